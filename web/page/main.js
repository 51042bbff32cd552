// The playground's page: it keeps the editor, the address and the answers in step.
import { Console } from "./console.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { Pointing } from "./pointing.js";
import { plotRequest, showAnswer, showProblem, watchPlot } from "./results.js";

// Work that takes longer than this is announced, and gives way to a newer edit.
const PATIENCE_MS = 1500;
// The address and the underlines wait for a pause in the typing.
const PAUSE_MS = 350;

const tabs = [...document.querySelectorAll("[role=tab]")];
const engine = new Engine();
const editor = new Editor(byId("editor"), {
  onChange: edited,
  onPoint: (line) => pointing.point(line),
});
const pointing = new Pointing(byId("answer"), editor);
const input = () => ({ source: editor.source, language: byId("language").value });
const lua = new Console({ input, onBusy: showStatus });

let view = "summary";
// Counts the changes. An answer to an earlier one is dropped.
let version = 0;
let isAsking = false;
let isSlow = false;
let pauseTimer;

function showStatus() {
  const isWorking = isSlow || lua.engine.isBusy;
  const isLoading = engine.isBusy && !engine.isReady;
  byId("status").textContent = isLoading ? "Loading…" : isWorking ? "Working…" : "";
  byId("stop").hidden = !isWorking;
}

async function ask(name) {
  const asked = version;
  const timer = setInterval(() => {
    isSlow = engine.isReady || isSlow;
    if (isSlow && asked !== version) engine.stop();
    showStatus();
  }, PATIENCE_MS);
  const answer = await engine.ask({ kind: "view", view: name, plot: plotRequest, ...input() });
  clearInterval(timer);
  isSlow = false;
  showStatus();
  return asked === version ? answer : null;
}

function present(answer) {
  if (answer.refusal) {
    showProblem(answer.refusal.whole, view);
  } else if (answer.ended || answer.failure) {
    showProblem(
      `The analysis ended early: ${answer.ended ?? answer.failure}. Edit the code to try again.`,
      view,
    );
  } else {
    showAnswer(answer, view);
    pointing.connect(answer.loops, input().language);
  }
  byId("panel").ariaBusy = false;
}

async function underline() {
  const answer = await ask("marks");
  if (!answer) return;
  const marks = answer.refusal?.line ? [answer.refusal] : (answer.marks ?? []);
  editor.underline(marks, answer.refusal ? "error" : "warning");
  byId("finding-count").textContent = answer.marks ? ` (${marks.length})` : "";
}

/** Asks until the answer is for the present state, so that edits never queue up. */
async function refresh() {
  version++;
  byId("panel").ariaBusy = true;
  clearTimeout(pauseTimer);
  if (isAsking) return;
  isAsking = true;
  // One action may make several changes.
  await Promise.resolve();
  let answer = null;
  while (!answer && view !== "lua") answer = await ask(view);
  isAsking = false;
  if (answer) present(answer);
  pauseTimer = setTimeout(() => {
    history.replaceState(null, "", link());
    if (!answer?.ended) underline();
  }, PAUSE_MS);
}

function setLanguage(name) {
  byId("language").value = editor.language = name;
  tabs.find((tab) => tab.dataset.view === "ir").hidden = name === "ir";
  if (name === "ir" && view === "ir") select("summary");
}

function edited(isPasted) {
  byId("examples").value = "";
  // The editor cannot be changed from within its own report of a change.
  queueMicrotask(() => {
    if (isPasted)
      setLanguage(
        /^\s*define .*@/m.test(editor.source)
          ? "ir"
          : /;\s*}/.test(editor.source)
            ? "c"
            : input().language,
      );
    refresh();
  });
}

function select(name) {
  view = tabs.some((tab) => tab.dataset.view === name && !tab.hidden) ? name : "summary";
  for (const tab of tabs) {
    tab.ariaSelected = tab.dataset.view === view;
    tab.tabIndex = tab.dataset.view === view ? 0 : -1;
  }
  byId("panel").hidden = byId("text-switch").hidden = view === "lua";
  byId("console").hidden = view !== "lua";
  refresh();
}

function link() {
  const extra = view === "lua" && lua.shared ? { lua: lua.shared } : {};
  return `#${new URLSearchParams({ view, ...input(), ...extra })}`;
}

function open(state) {
  editor.source = state.source;
  setLanguage(state.language === "ir" ? "ir" : "c");
  editor.underline([]);
  select(state.view);
}

function followLink() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  open(state.source === undefined ? EXAMPLES[0] : state);
  if (state.lua) lua.offer(state.lua);
}

function setTheme(name) {
  document.documentElement.dataset.theme = name;
  byId("theme").textContent = name === "dark" ? "Light" : "Dark";
  byId("theme").ariaLabel = `${byId("theme").textContent} theme`;
}

/** A browser may forbid storage, and then the theme is just not remembered. */
function remembered(theme) {
  try {
    return theme ? localStorage.setItem("theme", theme) : localStorage.getItem("theme");
  } catch {
    return null;
  }
}

for (const tab of tabs) {
  tab.onclick = () => select(tab.dataset.view);
  tab.onkeydown = ({ key }) => {
    const shown = tabs.filter((each) => !each.hidden);
    const index = shown.indexOf(tab);
    const target = {
      ArrowLeft: index - 1,
      ArrowRight: (index + 1) % shown.length,
      Home: 0,
      End: -1,
    }[key];
    if (target === undefined) return;
    shown.at(target).focus();
    shown.at(target).click();
  };
}

byId("examples").append(...EXAMPLES.map(({ title }, index) => new Option(title, index)));
byId("examples").onchange = ({ target }) => {
  const chosen = target.value;
  // The Back button then returns to the reader's own code.
  history.replaceState(null, "", link());
  open(EXAMPLES[chosen]);
  history.pushState(null, "", link());
  target.value = chosen;
};
byId("language").onchange = ({ target }) => {
  setLanguage(target.value);
  refresh();
};
byId("as-text").onchange = refresh;
byId("stop").onclick = () => (lua.engine.isBusy ? lua.engine : engine).stop();
byId("share").onclick = async ({ target }) => {
  history.replaceState(null, "", link());
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  target.textContent = copied ? "Copied" : "Copy the address";
  setTimeout(() => (target.textContent = "Copy link"), 2000);
};
byId("theme").onclick = () => {
  setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  remembered(document.documentElement.dataset.theme);
};

watchPlot(refresh);
addEventListener("hashchange", followLink);
setTheme(remembered() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
followLink();

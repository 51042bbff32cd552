// Shows the analysis's answers in the panel.
import { byId, element, figure } from "./dom.js";

const NO_LOOP = "No function has a loop.";

/** For each tab: a line for a newcomer, and what to say if there is nothing to show. */
const WORDS = {
  summary: [
    "What each loop does. {a,+,b} is a value that starts at a and grows by b on each iteration.",
    NO_LOOP,
  ],
  why: ["How each loop's count was found, or what stands in the way.", NO_LOOP],
  cost: ["How often each loop's body runs in one call of its function.", NO_LOOP],
  deps: [
    "Which accesses to memory must stay in order, and which loops may run in parallel.",
    NO_LOOP,
  ],
  lint: [
    "Mistakes in loops, such as an index out of bounds.",
    "Nothing was found. That is no proof that the code is right.",
  ],
  graph: ["The control-flow graph, with its loops.", "There is no function."],
  plot: [
    "A value by iteration, with its bits read as unsigned and as signed.",
    "No value in a loop has a formula.",
  ],
  ir: ["The LLVM IR that is analysed, without its debug info.", "There is no function."],
};

export const plotRequest = { value: "", iterations: 32, inputs: {} };

export function watchPlot(onChange) {
  byId("plot-controls").oninput = ({ target }) => {
    if (!target.validity.valid || target.value === "") return;
    if (target.id === "plot-value") plotRequest.value = target.value;
    else if (target.id === "plot-iterations") plotRequest.iterations = Number(target.value);
    else plotRequest.inputs[target.dataset.label] = target.value;
    onChange();
  };
}

function showPlotControls({ choices = [], chosen, inputs = [] }) {
  byId("plot-controls").hidden = choices.length === 0;
  byId("plot-value").replaceChildren(
    ...choices.map((label) => new Option(label, label, false, label === chosen)),
  );
  // Making the boxes again would take the cursor out of the one that is being typed in.
  if (byId("plot-inputs").contains(document.activeElement)) return;
  byId("plot-inputs").replaceChildren(
    ...inputs.map(({ label, value }) => {
      const box = element("input", { type: "number", value });
      box.dataset.label = label;
      return element("label", {}, `${label} `, box);
    }),
  );
}

/** While there is a problem, the last answer stays, dimmed, so that typing does not blank the panel. */
export function showProblem(text, view) {
  byId("problem").textContent = text;
  byId("problem").hidden = false;
  byId("answer").classList.add("stale");
  if (byId("answer").dataset.view !== view) showAnswer({ html: " " }, view, text);
}

export function showAnswer(answer, view, problem = answer.warning) {
  const [about, nothing] = WORDS[view];
  const asText = byId("as-text").checked && answer.text;
  byId("problem").textContent = problem ?? "";
  byId("problem").hidden = !problem;
  byId("about").textContent = about;
  byId("answer").classList.remove("stale");
  byId("answer").dataset.view = view;
  byId("answer").replaceChildren(
    asText
      ? element("pre", {}, answer.text)
      : answer.html
        ? figure(answer.html)
        : element("p", {}, nothing),
  );
  byId("text-switch").hidden = answer.text === undefined;
  showPlotControls(answer);
}

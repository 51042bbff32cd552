// The Lua console. It has a worker of its own, so that its variables outlast a stopped analysis.
import { acceptCompletion, autocompletion, startCompletion } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineAndIndent,
} from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { byId, element, figure } from "./dom.js";
import { Engine } from "./engine.js";
import { language } from "./languages.js";

// Lua prints this line where `display` was called, which keeps figures and printed text in order.
const MARKER = `\x1e${Math.random()}`;

function shown(forms) {
  const html = forms["text/html"] ?? forms["image/svg+xml"];
  return html ? element("div", {}, figure(html)) : element("pre", {}, forms["text/plain"]);
}

function outputs({ printed = "", displayed = [], forms, message, failure, ended }) {
  const error = ended
    ? `Lua ended (${ended}). A new one starts without its variables.`
    : (message ?? failure);
  const parts = printed
    .split(`${MARKER}\n`)
    .flatMap((text, index) => [
      text && element("pre", {}, text),
      displayed[index] && shown(displayed[index]),
    ]);
  return [
    ...parts,
    forms && shown(forms),
    error && element("pre", { className: "error" }, error),
  ].filter(Boolean);
}

export class Console {
  engine = new Engine();
  #view;
  #input;
  #onBusy;
  #earlier = [];
  #recalled = 0;

  /** `input` gives the source and its language. `onBusy` is called when a run starts or ends. */
  constructor({ input, onBusy }) {
    this.#input = input;
    this.#onBusy = onBusy;
    const keys = [
      { key: "Enter", run: () => (this.#enter(), true), shift: insertNewlineAndIndent },
      {
        key: "Tab",
        run: (view) =>
          acceptCompletion(view) || (/[\w.:]$/.test(this.#beforeCursor) && startCompletion(view)),
      },
      { key: "ArrowUp", run: () => !this.#beforeCursor.includes("\n") && this.#recall(-1) },
      {
        key: "ArrowDown",
        run: () => !this.code.includes("\n", this.#beforeCursor.length) && this.#recall(1),
      },
    ];
    this.#view = new EditorView({
      parent: byId("lua"),
      extensions: [
        [language("lua"), history(), placeholder("f:loops()[1]:count()"), EditorView.lineWrapping],
        autocompletion({
          override: [(context) => this.#complete(context)],
          activateOnTyping: false,
          icons: false,
          interactionDelay: 0,
        }),
        keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "Lua code" }),
      ],
    });
    byId("run").onclick = () => this.#run();
  }

  get code() {
    return this.#view.state.doc.toString();
  }

  set code(text) {
    const insert = this.#view.state.toText(text);
    this.#view.dispatch({
      changes: { from: 0, to: this.code.length, insert },
      selection: { anchor: insert.length },
    });
  }

  /** What a link to this page should carry: the code that is being typed, or else the last. */
  get shared() {
    return this.code || (this.#earlier.at(-1) ?? "");
  }

  /** Shows the code of a link, and runs nothing. */
  offer(code) {
    this.code = code;
    byId("from-link").hidden = !code;
  }

  get #beforeCursor() {
    return this.#view.state.sliceDoc(0, this.#view.state.selection.main.head);
  }

  #ask(kind, code) {
    return this.engine.ask({ kind, code, marker: MARKER, ...this.#input() });
  }

  #recall(step) {
    const index = this.#recalled + step;
    const isEdited = this.code !== (this.#earlier[this.#recalled] ?? "");
    if (isEdited || index < 0 || index > this.#earlier.length) return false;
    this.#recalled = index;
    this.code = this.#earlier[index] ?? "";
    return true;
  }

  async #complete({ pos }) {
    const { names = [], length = 0 } = await this.#ask("complete", this.code.slice(0, pos));
    return { from: pos - length, options: names.map((label) => ({ label })), validFor: /^\w*$/ };
  }

  async #enter() {
    if (this.engine.isBusy || !byId("from-link").hidden) return byId("run").focus();
    const { status } = await this.#ask("status", this.code);
    return status === "incomplete" ? insertNewlineAndIndent(this.#view) : this.#run();
  }

  async #run() {
    const code = this.code;
    if (!code.trim()) return;
    this.#recalled = this.#earlier.push(code);
    this.offer("");
    const entry = element(
      "div",
      { className: "entry" },
      element("pre", { className: "typed" }, code),
    );
    byId("log").append(entry);
    const answer = this.#ask("execute", code);
    this.#onBusy();
    entry.append(...outputs(await answer));
    byId("log").scrollTop = entry.offsetTop;
    this.#onBusy();
  }
}

// The editor of the source, with its underlines and its lit lines.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Compartment, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { language } from "./languages.js";

const light = StateEffect.define();
const LIT = Decoration.line({ class: "lit" });

const litLines = StateField.define({
  create: () => Decoration.none,
  update: (lines, change) =>
    change.effects.find((effect) => effect.is(light))?.value ??
    (change.docChanged ? Decoration.none : lines),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  #view;
  #mode = new Compartment();

  /** `onPoint` gets the line under the mouse or the cursor. */
  constructor(parent, { onChange, onPoint }) {
    const pointAt = (position) => onPoint(this.#view.state.doc.lineAt(position).number);
    const pointAtCursor = () => pointAt(this.#view.state.selection.main.head);
    this.#view = new EditorView({
      parent,
      extensions: [
        [lineNumbers(), lintGutter(), history(), indentOnInput(), bracketMatching(), litLines],
        matchMedia("(max-width: 760px)").matches ? EditorView.lineWrapping : [],
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
        this.#mode.of([]),
        EditorView.contentAttributes.of({
          "aria-label": "Source code. Escape and then Tab leaves it.",
        }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged)
            onChange(update.transactions.some((change) => change.isUserEvent("input.paste")));
          if (update.selectionSet) pointAtCursor();
        }),
        EditorView.domEventObservers({
          mousemove: (event, view) => pointAt(view.posAtCoords(event, false)),
          mouseleave: (_, view) => (view.hasFocus ? pointAtCursor() : onPoint(null)),
        }),
      ],
    });
  }

  get source() {
    return this.#view.state.doc.toString();
  }

  set source(text) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  set language(name) {
    this.#view.dispatch({ effects: this.#mode.reconfigure(language(name)) });
  }

  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }

  /** Lights one line, or none. */
  light(number) {
    const lines = number ? Decoration.set(LIT.range(this.#line(number).from)) : Decoration.none;
    this.#view.dispatch({ effects: light.of(lines) });
  }

  reveal(number) {
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(this.#line(number).from, { y: "nearest" }),
    });
  }

  /** Underlines the word at each mark's column, which counts characters from 1, or else its line. */
  underline(marks, severity) {
    const diagnostics = marks.map(({ line, column, text }) => {
      const { from, text: row } = this.#line(line);
      const before = (column ? [...row].slice(0, column - 1).join("") : row.match(/^\s*/)[0])
        .length;
      const word = row.slice(before).match(column ? /^(?:[%@]?[\w.]+|.?)/u : /.*/)[0];
      return { from: from + before, to: from + before + word.length, severity, message: text };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}

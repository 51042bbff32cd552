// Ties the rows of an answer to the lines of the source, by the places that they name.

const ROWS = 'li, .row, [style*="table-row"]';
const PLACE = /\binput\.(?:c|ll):(\d+)/;

export class Pointing {
  #panel;
  #loops = {};
  #line = null;

  constructor(panel, editor) {
    this.#panel = panel;
    const lineAt = (event) => Number(event.target.closest("[data-line]")?.dataset.line) || null;
    for (const type of ["mouseover", "focusin"]) {
      panel.addEventListener(type, (event) => editor.light(lineAt(event)));
    }
    for (const type of ["mouseleave", "focusout"]) {
      panel.addEventListener(type, () => editor.light(null));
    }
    panel.addEventListener("click", (event) => lineAt(event) && editor.reveal(lineAt(event)));
  }

  /** Marks each row with the first place in its own text. `loops` gives the loop around each line. */
  connect(loops) {
    this.#loops = loops ?? {};
    const texts = document.createTreeWalker(this.#panel, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const place = texts.currentNode.data.match(PLACE);
      const row = place && texts.currentNode.parentElement.closest(ROWS);
      if (row) row.dataset.line ??= place[1];
    }
    this.point(this.#line);
  }

  /** Lights the rows about a line, or else those about the loop that it is in. */
  point(line) {
    this.#line = line;
    const about = (number) => this.#panel.querySelectorAll(`[data-line="${number}"]`);
    for (const row of this.#panel.querySelectorAll(".lit")) row.classList.remove("lit");
    for (const row of about(line).length ? about(line) : about(this.#loops[line]))
      row.classList.add("lit");
  }
}

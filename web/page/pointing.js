// Ties the rows of an answer to the lines of the source, by the places that they name.

const ROWS = 'li, .row, [style*="table-row"]';
const PLACES = { c: /\b(?:input\.c:|line )(\d+)/, ir: /\binput\.ll:(\d+)/ };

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

  /**
   * A row that does not say which line it is about gets the first place in its own text. `loops`
   * gives the loop around each line.
   */
  connect(loops, language) {
    this.#loops = loops ?? {};
    for (const row of language === "ir" ? this.#panel.querySelectorAll("[data-ir-line]") : []) {
      row.dataset.line = row.dataset.irLine;
    }
    const texts = document.createTreeWalker(this.#panel, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const place = texts.currentNode.data.match(PLACES[language]);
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

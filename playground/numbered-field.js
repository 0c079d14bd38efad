/** A text field with its lines numbered in a gutter. */
export class NumberedField {
  #field;
  #gutter;

  constructor(field, gutter) {
    this.#field = field;
    this.#gutter = gutter;
    field.addEventListener("input", () => this.#number());
    field.addEventListener("scroll", () => (gutter.scrollTop = field.scrollTop));
  }

  show(text) {
    this.#field.value = text;
    this.#number();
  }

  /** Selects a line, counted from 1, and scrolls to it. */
  goTo(line) {
    const lines = this.#field.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    this.#field.focus();
    this.#field.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#field.scrollTo(0, (line - 3) * parseFloat(getComputedStyle(this.#field).lineHeight));
  }

  #number() {
    const numbers = this.#field.value.split("\n").map((_, at) => at + 1);
    this.#gutter.textContent = numbers.join("\n");
    this.#gutter.scrollTop = this.#field.scrollTop;
    this.#field.style.setProperty("--digits", String(numbers.length).length);
  }
}

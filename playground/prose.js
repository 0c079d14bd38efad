import { element, moveByArrows, onPointing, revealIn } from "./dom.js";

/** A text whose sentences and a board's items light each other up. A sentence is `{ start, end, items }`. */
export class Prose {
  #box;
  #board;
  #items = new Map();

  constructor(box, board) {
    this.#box = box;
    this.#board = board;
    moveByArrows(box, ".sentence");
    onPointing(box, ".sentence", (pointed) => {
      this.#light((span) => span === pointed);
      board.light(this.#items.get(pointed) ?? []);
    });
    board.onPoint = (indexes) => {
      this.#light((span) => this.#items.get(span).some((index) => indexes.includes(index)));
      revealIn(box, box.querySelector(".lit"));
    };
  }

  get text() {
    return this.#box.textContent;
  }

  clear(...opening) {
    this.#items.clear();
    this.#box.replaceChildren(...opening);
    this.#board.light([]);
  }

  /** For a sentence that has just arrived. */
  append(sentence) {
    if (this.#box.hasChildNodes()) this.#box.append(" ");
    this.#box.append(this.#spanOf(sentence, [sentence.text]));
  }

  /** A whole text, with its unsupported spans marked. */
  show(text, sentences, unsupported) {
    this.clear();
    let at = 0;
    for (const sentence of sentences) {
      this.#box.append(...marked(text, at, sentence.start, unsupported));
      this.#box.append(this.#spanOf(sentence, marked(text, sentence.start, sentence.end, unsupported)));
      at = sentence.end;
    }
    this.#box.append(...marked(text, at, text.length, unsupported));
  }

  #spanOf({ items, writer }, children) {
    const span = element("span", { className: "sentence", tabIndex: this.#items.size === 0 ? 0 : -1 }, ...children);
    if (writer === "template") Object.assign(span, { className: "sentence template", title: "Made from a template" });
    this.#items.set(span, items);
    return span;
  }

  #light(isLit) {
    for (const span of this.#items.keys()) span.classList.toggle("lit", isLit(span));
  }
}

/** Spans may overlap each other, and run past the range. */
function marked(text, from, to, spans) {
  const parts = [];
  const inside = spans.filter(({ start, end }) => start < to && end > from).sort((a, b) => a.start - b.start);
  let at = from;
  for (const span of inside) {
    const [start, end] = [Math.max(at, span.start), Math.min(to, span.end)];
    if (start >= end) continue;
    parts.push(text.slice(at, start), element("mark", { title: `Unsupported ${span.kind}` }, text.slice(start, end)));
    at = end;
  }
  return [...parts, text.slice(at, to)].filter(Boolean);
}

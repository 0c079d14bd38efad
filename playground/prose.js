import { element, revealIn } from "./dom.js";

/** A text whose sentences can be pointed at. A sentence is `{ start, end, items, writer? }`. */
export class Prose {
  #box;
  #pointer;
  /** What each sentence's span points at. */
  #targets = new Map();

  constructor(box, pointer) {
    this.#box = box;
    this.#pointer = pointer;
    pointer.add(this);
    pointer.watch(this, box, ".sentence", (span) => this.#targets.get(span));
  }

  get text() {
    return this.#box.textContent;
  }

  clear(...opening) {
    this.#targets.clear();
    this.#box.replaceChildren(...opening);
    this.#pointer.choose();
  }

  /** For a sentence that has just arrived. */
  append(sentence, gap = " ") {
    if (this.#box.hasChildNodes()) this.#box.append(gap);
    this.#box.append(this.#spanOf(sentence, [sentence.text]));
  }

  /** A whole text, with its faults marked. */
  show(text, sentences = [], faults = []) {
    this.clear();
    let at = 0;
    for (const sentence of sentences) {
      this.#box.append(...marked(text, at, sentence.start, faults));
      this.#box.append(this.#spanOf(sentence, marked(text, sentence.start, sentence.end, faults)));
      at = sentence.end;
    }
    this.#box.append(...marked(text, at, text.length, faults));
  }

  light(pointed, chosen) {
    for (const [span, own] of this.#targets) {
      span.classList.toggle("lit", isMeant(own, pointed));
      span.classList.toggle("chosen", isMeant(own, chosen));
    }
  }

  reveal() {
    revealIn(this.#box, this.#box.querySelector(".lit")?.getBoundingClientRect());
  }

  #spanOf({ items, writer }, children) {
    const span = element("span", { className: "sentence", tabIndex: this.#targets.size === 0 ? 0 : -1 }, ...children);
    if (writer === "template") Object.assign(span, { className: "sentence template", title: "A fact’s plain reading" });
    this.#targets.set(span, { items, sentence: this.#targets.size });
    return span;
  }
}

const isMeant = (own, { sentence, items }) =>
  sentence === undefined ? own.items.some((index) => items.includes(index)) : own.sentence === sentence;

/** Spans may overlap each other, run past the range, or have no place. */
function marked(text, from, to, spans) {
  const parts = [];
  const inside = spans.filter(({ start, end }) => start < to && end > from).sort((a, b) => a.start - b.start);
  let at = from;
  for (const span of inside) {
    const [start, end] = [Math.max(at, span.start), Math.min(to, span.end)];
    if (start >= end) continue;
    parts.push(text.slice(at, start), element("mark", { title: span.message }, text.slice(start, end)));
    at = end;
  }
  return [...parts, text.slice(at, to)].filter(Boolean);
}

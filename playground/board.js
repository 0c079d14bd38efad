import { element, moveByArrows, onPointing, revealIn } from "./dom.js";
import { Drawing } from "./drawing.js";

/** As many as can be read in one drawing. It also bounds the page's work, however large the graph. */
const PAGE = 24;

/**
 * Facts or paths, a page at a time: as a drawing, and as a list that a keyboard and a screen reader can use.
 * An item is `{ index, nodes: [{ id, label }], relations, aside?, state?, tone? }`, and its tone good, bad or faint.
 */
export class Board {
  /** Told the indexes of the items that are pointed at. */
  onPoint = () => {};
  #items = [];
  #page = 0;
  #drawing;
  #list = element("ol", { className: "items" });
  #range = element("span", { className: "hint", role: "status" });
  #previous = element("button", { onclick: () => this.#turnTo(this.#page - 1) }, "Previous");
  #next = element("button", { onclick: () => this.#turnTo(this.#page + 1) }, "Next");
  #pager = element("div", { className: "row pager", hidden: true }, this.#previous, this.#range, this.#next);

  constructor(section) {
    const canvas = element("div", { className: "drawing", role: "img", ariaLabel: "A drawing of the list below" });
    section.append(canvas, this.#pager, this.#list);
    this.#list.setAttribute("aria-labelledby", section.getAttribute("aria-labelledby"));
    this.#drawing = new Drawing(canvas, (indexes) => this.#point(indexes, false));
    moveByArrows(this.#list, "li");
    onPointing(this.#list, "li", (row) => this.#point(row ? [Number(row.dataset.index)] : [], true));
  }

  show(items) {
    this.#items = items;
    this.#turnTo(this.#page * PAGE < items.length ? this.#page : 0);
  }

  /** Lights items from outside, turning to their page if none is on this one. */
  light(indexes) {
    const wanted = new Set(indexes);
    const isWanted = ({ index }) => wanted.has(index);
    const first = this.#items.findIndex(isWanted);
    if (first >= 0 && !this.#shown().some(isWanted)) this.#turnTo(Math.floor(first / PAGE));
    this.#mark(wanted, true);
    revealIn(this.#list, this.#list.querySelector(".lit"));
  }

  #point(indexes, approach) {
    this.#mark(new Set(indexes), approach);
    this.onPoint(indexes);
  }

  #mark(indexes, approach) {
    this.#drawing.light(indexes, approach);
    for (const row of this.#list.children) row.classList.toggle("lit", indexes.has(Number(row.dataset.index)));
  }

  #shown() {
    return this.#items.slice(this.#page * PAGE, (this.#page + 1) * PAGE);
  }

  #turnTo(page) {
    this.#page = page;
    const shown = this.#shown();
    const [first, last, all] = [page * PAGE + 1, page * PAGE + shown.length, this.#items.length];
    this.#pager.hidden = all <= PAGE;
    this.#range.textContent = `${first} to ${last} of ${all}`;
    this.#previous.disabled = page === 0;
    this.#next.disabled = last === all;
    this.#list.replaceChildren(...shown.map(rowOf));
    this.#drawing.show(shown);
  }
}

function rowOf({ index, nodes, relations, aside = "", state = "", tone = "" }, position) {
  const steps = relations.flatMap((relation, step) => [
    element("span", { className: "relation" }, ` ${relation || "→"} `),
    nodes[step + 1].label,
  ]);
  const row = element(
    "li",
    { className: tone, tabIndex: position === 0 ? 0 : -1 },
    element("span", {}, nodes[0].label, ...steps, aside),
    element("span", { className: "state" }, state),
  );
  row.dataset.index = index;
  return row;
}

import { button, element, revealIn } from "./dom.js";
import { Drawing } from "./drawing.js";

/** As many as can be read in one drawing. It also bounds the page's work, however large the graph. */
const PAGE = 24;

/**
 * Facts or paths, a page at a time: as a drawing, and as a list that a keyboard and a screen reader can use.
 * An item is `{ index, nodes: [{ id, label }], relations, aside?, reading?, state?, tone? }`, and its tone good, bad or faint.
 */
export class Board {
  #pointer;
  #items = [];
  #page = 0;
  #drawing;
  #list = element("ol", { className: "items" });
  #range = element("span", { className: "hint", role: "status" });
  #previous = button("Previous", () => this.#turnTo(this.#page - 1));
  #next = button("Next", () => this.#turnTo(this.#page + 1));
  #pager = element("div", { className: "row pager small", hidden: true }, this.#previous, this.#range, this.#next);

  constructor(section, pointer) {
    this.#pointer = pointer;
    // Firefox and Chrome make a box that scrolls a stop for Tab, and the list serves the keyboard.
    const frame = element("div", {
      className: "drawing",
      role: "img",
      ariaLabel: "A drawing of the list below",
      tabIndex: -1,
    });
    section.append(frame, this.#pager, this.#list);
    this.#list.setAttribute("aria-labelledby", section.getAttribute("aria-labelledby"));
    // The list turns to a target's page before the drawing looks for it.
    pointer.add(this);
    pointer.watch(this, this.#list, "li", (row) => ({ items: [Number(row.dataset.index)] }));
    this.#drawing = new Drawing(frame, pointer);
  }

  show(items) {
    this.#items = items;
    this.#turnTo(this.#page * PAGE < items.length ? this.#page : 0);
  }

  light({ items }) {
    for (const row of this.#list.children) row.classList.toggle("lit", items.includes(Number(row.dataset.index)));
  }

  reveal({ items }) {
    const isWanted = ({ index }) => items.includes(index);
    const first = this.#items.findIndex(isWanted);
    if (first >= 0 && !this.#shown().some(isWanted)) this.#turnTo(Math.floor(first / PAGE));
    revealIn(this.#list, this.#list.querySelector(".lit")?.getBoundingClientRect());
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
    this.#pointer.relight();
  }
}

function rowOf({ index, nodes, relations, aside = "", reading = "", state = "", tone = "" }, position) {
  const steps = relations.flatMap((relation, step) => [
    element("span", { className: "relation" }, ` ${relation || "→"} `),
    nodes[step + 1].label,
  ]);
  const row = element(
    "li",
    { className: tone, tabIndex: position === 0 ? 0 : -1 },
    element("span", {}, nodes[0].label, ...steps, aside),
    element("span", { className: "state" }, state),
    element("span", { className: "reading" }, reading),
  );
  row.dataset.index = index;
  return row;
}

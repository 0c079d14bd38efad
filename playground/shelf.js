import { keep } from "./kept.js";

/** Holds the visitor's own work when something takes its place. A button brings each piece back in turn. */
export class Shelf {
  #button;
  #place;
  #items = [];

  /** `place.current()` gives what is there now if it is the visitor's own, and `place.use(item)` puts an item there. */
  constructor(name, button, place) {
    this.#button = button;
    this.#place = place;
    button.onclick = () => {
      const [last, ...others] = this.#items;
      this.#hold([...others, place.current()]);
      place.use(last);
    };
    keep(
      name,
      () => this.#items,
      (items) => this.#hold(items),
    );
  }

  /** Shelves what is there now. */
  put() {
    this.#hold([this.#place.current(), ...this.#items]);
  }

  replace(item) {
    this.put();
    this.#place.use(item);
  }

  #hold(items) {
    this.#items = [...new Map(items.filter(Boolean).map((item) => [JSON.stringify(item), item])).values()];
    this.#button.hidden = this.#items.length === 0;
  }
}

import { moveByArrows } from "./dom.js";

const NOTHING = { items: [] };

/**
 * What the visitor means, shared by the views that light it up. A target is `{ items, sentence? }`. One that is chosen,
 * by a click, a tap or the keyboard, stays so until another is; one under the mouse is lit only in passing.
 */
export class Pointer {
  #views = [];
  #hovered;
  #chosen;

  constructor() {
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose());
  }

  /** A view has `light(pointed, chosen)`, and `reveal(target)` to bring a target into sight. */
  add(view) {
    this.#views.push(view);
  }

  /** Follows the mouse, a finger and the keyboard over the members of a view's group. */
  watch(view, group, selector, targetOf) {
    const targetAt = ({ target }) => (target.closest(selector) ? targetOf(target.closest(selector)) : undefined);
    moveByArrows(group, selector);
    group.onpointerover = (event) => event.pointerType === "mouse" && this.hover(targetAt(event), view);
    group.onpointerleave = () => this.hover();
    for (const type of ["click", "focusin"])
      group.addEventListener(type, (event) => this.choose(targetAt(event), view));
  }

  hover(target, from) {
    this.#hovered = target;
    this.#show(target, from);
  }

  choose(target, from) {
    this.#hovered = undefined;
    this.#chosen = target;
    this.#show(target, from);
  }

  relight() {
    for (const view of this.#views) view.light(this.#hovered ?? this.#chosen ?? NOTHING, this.#chosen ?? NOTHING);
  }

  /** The view that is being pointed at must not move. */
  #show(target, from) {
    this.relight();
    if (target) for (const view of this.#views) if (view !== from) view.reveal(target);
  }
}

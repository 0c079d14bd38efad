import cytoscape from "./cytoscape.js";
import { element, revealIn } from "./dom.js";
import { drawingStyle, EDGE_FONT, EDGE_MARGIN, NODE_FONT } from "./drawing-style.js";
import { layOut } from "./layout.js";

const LABEL_LENGTH = 26;
const PADDING = 14;
const MAX_ZOOM = 1.15;
const READABLE_ZOOM = 0.9;
const ruler = document.createElement("canvas").getContext("2d");

/** The list beside the drawing has the whole of a long label. */
const shortened = (label) =>
  label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH - 1).toWellFormed()}…` : label;

/**
 * Draws items, each a chain of nodes: `{ index, nodes: [{ id, label, tag? }], relations, tone }`.
 * What is too large for its frame scrolls there. Pointing never zooms it, so it stays still under a finger.
 */
export class Drawing {
  #frame;
  #container = element("div", { className: "canvas" });
  #cy;

  constructor(frame, pointer) {
    const container = frame.appendChild(this.#container);
    this.#frame = frame;
    // The wheel and a finger are left to scroll.
    const still = { userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false };
    // A phone refuses a canvas of too many pixels.
    const look = { style: drawingStyle(container), pixelRatio: Math.min(devicePixelRatio, 2) };
    this.#cy = cytoscape({ container, ...look, ...still, autoungrabify: true, autounselectify: true });
    this.#follow(pointer);
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(frame);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
      this.#cy.style(drawingStyle(container)),
    );
  }

  show(items) {
    const { nodes, edges } = this.#graphOf(items);
    const branches = layOut(nodes, edges, ({ width }) => width + 2 * EDGE_MARGIN + 4);
    this.#cy.elements().remove();
    this.#cy.add([...nodes.values()].map(({ position, ...data }) => ({ data, position })));
    this.#cy.add(
      edges.map((edge, at) => ({
        data: { ...edge, offset: edge.width / 2 + EDGE_MARGIN - 10, bend: 60 + 36 * (at % 3) },
        classes: [branches.has(edge) ? "branch" : "cross", edge.tone ?? "plain"],
      })),
    );
    this.#fit();
  }

  light({ items }) {
    const edges = this.#cy.edges().filter((edge) => edge.data("items").some((index) => items.includes(index)));
    this.#cy.elements().removeClass("lit");
    edges.union(edges.connectedNodes()).addClass("lit");
  }

  reveal() {
    const targets = this.#cy.edges(".lit").targets();
    if (targets.empty()) return;
    const [{ x1, y1, w, h }, { left, top }] = [targets.renderedBoundingBox(), this.#container.getBoundingClientRect()];
    revealIn(this.#frame, new DOMRect(left + x1, top + y1, w, h));
  }

  #follow(pointer) {
    let isMouse = false;
    const targetOf = (part) => (part === this.#cy ? undefined : { items: part.data("items") });
    pointer.add(this);
    this.#frame.onpointerover = ({ pointerType }) => {
      isMouse = pointerType === "mouse";
      // Cytoscape remembers where it stood on the page, which may have shifted since.
      this.#cy.resize();
    };
    this.#frame.onpointerleave = () => pointer.hover();
    this.#cy.on("tap", ({ target }) => pointer.choose(targetOf(target), this));
    this.#cy.on("mouseover", "node, edge", ({ target }) => isMouse && pointer.hover(targetOf(target), this));
    this.#cy.on("mouseout", "node, edge", () => pointer.hover());
  }

  #fit() {
    const { x1, y1, w, h } = this.#cy.elements().boundingBox();
    const zoom = Math.max(READABLE_ZOOM, Math.min(MAX_ZOOM, (this.#frame.clientWidth - 2 * PADDING) / w));
    const [width, height] = [w, h].map((length) => `${Math.floor(length * zoom) + 2 * PADDING}px`);
    Object.assign(this.#container.style, { width, height });
    this.#cy.resize().viewport({ zoom, pan: { x: PADDING - x1 * zoom, y: PADDING - y1 * zoom } });
  }

  #graphOf(items) {
    const [nodes, edges] = [new Map(), new Map()];
    const { fontFamily } = getComputedStyle(this.#container);
    const join = (parts, id, index, label, size, fields) => {
      ruler.font = `${size}px ${fontFamily}`;
      const width = ruler.measureText(shortened(label)).width + (parts === nodes ? 20 : 0);
      if (!parts.has(id)) parts.set(id, { id, label: shortened(label), width, items: [], ...fields });
      parts.get(id).items.push(index);
    };
    for (const { index, nodes: chain, relations, tone } of items) {
      for (const { id, label, tag = "" } of chain) join(nodes, id, index, tag + label, NODE_FONT);
      relations.forEach((relation, step) => {
        const [source, target] = [chain[step].id, chain[step + 1].id];
        const fields = { source, target, tone: step === relations.length - 1 ? tone : undefined };
        join(edges, JSON.stringify([source, relation, target]), index, relation, EDGE_FONT, fields);
      });
    }
    return { nodes, edges: [...edges.values()] };
  }
}

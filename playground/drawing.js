import cytoscape from "./cytoscape.js";
import { drawingStyle, EDGE_FONT, EDGE_MARGIN, NODE_FONT } from "./drawing-style.js";
import { layOut } from "./layout.js";

const LABEL_LENGTH = 26;
const PADDING = 14;
const MAX_ZOOM = 1.15;
const READABLE_ZOOM = 0.75;
const ruler = document.createElement("canvas").getContext("2d");

/** The list beside the drawing has the whole of a long label. */
const shortened = (label) =>
  label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH - 1).toWellFormed()}…` : label;

/** Draws items, each a chain of nodes: `{ index, nodes: [{ id, label, tag? }], relations, tone }`. */
export class Drawing {
  #container;
  #cy;

  /** `onPoint` is told the indexes of the items under the pointer. */
  constructor(container, onPoint) {
    this.#container = container;
    // The wheel and a finger are left to scroll the page.
    const still = { userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false };
    const style = drawingStyle(container);
    this.#cy = cytoscape({ container, style, ...still, autoungrabify: true, autounselectify: true, maxZoom: MAX_ZOOM });
    this.#cy.on("mouseover tap", "node, edge", ({ target }) => onPoint(target.data("items")));
    this.#cy.on("mouseout", "node, edge", () => onPoint([]));
    container.addEventListener("mouseleave", () => onPoint([]));
    new ResizeObserver(() => this.#cy.resize().fit(PADDING)).observe(container);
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
    const { w, h } = this.#cy.elements().boundingBox();
    this.#container.style.aspectRatio = `${w + 2 * PADDING} / ${h + 2 * PADDING}`;
    this.#container.style.maxHeight = `min(70vh, ${h * MAX_ZOOM + 3 * PADDING}px)`;
    this.#cy.resize().fit(PADDING);
  }

  /** With `approach`, a drawing too small to read closes in on what is lit. */
  light(indexes, approach) {
    const edges = this.#cy.edges().filter((edge) => edge.data("items").some((index) => indexes.has(index)));
    const lit = edges.union(edges.connectedNodes());
    this.#cy.elements().removeClass("lit");
    lit.addClass("lit");
    this.#cy.fit(PADDING);
    if (approach && lit.nonempty() && this.#cy.zoom() < READABLE_ZOOM) this.#cy.fit(lit, PADDING);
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

export const NODE_FONT = 13;
export const EDGE_FONT = 11.5;
/** How far before an edge's label it turns, and how far its arrow stands after it. */
export const EDGE_MARGIN = 20;

/** Cytoscape draws on a canvas, so the page's colours are read out for it. */
export function drawingStyle(container) {
  const page = getComputedStyle(container);
  const colour = (name) => page.getPropertyValue(`--${name}`).trim();
  const inked = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name), color: colour(name) });
  const font = { "font-family": page.fontFamily, "overlay-opacity": 0 };
  const rules = {
    core: { "active-bg-opacity": 0 },
    node: {
      ...font,
      label: "data(label)",
      "font-size": NODE_FONT,
      "text-valign": "center",
      color: colour("ink"),
      shape: "round-rectangle",
      width: "data(width)",
      height: 28,
      "background-color": colour("card"),
      "border-color": colour("line"),
      "border-width": 1,
    },
    edge: {
      ...font,
      ...inked("line"),
      color: colour("muted"),
      "font-size": EDGE_FONT,
      width: 1.3,
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
      "text-events": "yes",
      "text-background-color": colour("well"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.branch": {
      "curve-style": "round-taxi",
      "taxi-direction": "rightward",
      "taxi-turn": EDGE_MARGIN - 6,
      "taxi-turn-min-distance": 2,
      "taxi-radius": 8,
      "target-label": "data(label)",
      "target-text-offset": "data(offset)",
    },
    "edge.cross": {
      "curve-style": "unbundled-bezier",
      "control-point-distances": "data(bend)",
      label: "data(label)",
      "text-rotation": "autorotate",
    },
    "edge.faint, edge.bad": { "line-style": "dashed" },
    "edge.lit": { ...inked("accent"), width: 2.2, "z-index": 2 },
    "node.lit": { "background-color": colour("lit"), "border-color": colour("accent"), "border-width": 1.5 },
    "edge.bad": inked("bad"),
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

import type { Draft, ParseOptions } from "../draft.js";
import { shortKey } from "../keys.js";
import { checkCells } from "../limits.js";
import { addPropertyGraph, type GraphEdge, type GraphNode } from "../property-graph.js";
import type { Attributes } from "../scalars.js";
import { badFile } from "../source.js";
import { childrenNamed, descendants, type XmlElement } from "./parse.js";

/** Where Neo4j and TinkerPop put a node's types. */
const TYPE_KEYS = ["labels", "labelV"];

export function addGraphml(root: XmlElement, file: string, draft: Draft, options: ParseOptions): void {
  const keys = childrenNamed(root, "key");
  const names = new Map(keys.map(({ attributes }) => [attributes.id, attributes["attr.name"]]));
  const nameOf = (id = "") => names.get(id) ?? id;
  const defaults = keys.flatMap((key) =>
    childrenNamed(key, "default").map(({ text }) => ({ id: key.attributes.id, scope: key.attributes.for, text })),
  );
  const [nodes, edges]: [GraphNode[], GraphEdge[]] = [[], []];
  const skip = (code: "metadata" | "machine_data" | "unsupported", what: string, { line }: XmlElement) =>
    draft.skips.add(code, what, () => `${file}, line ${line}: ${what}`);

  const attributesOf = (element: XmlElement): Attributes => {
    checkCells(file, defaults.length * (nodes.length + edges.length));
    const values = new Map<string, string>();
    for (const { id, scope = "all", text } of defaults) {
      if (scope === element.name || scope === "all") values.set(nameOf(id), text.trim());
    }
    for (const data of childrenNamed(element, "data")) {
      if (data.children.length === 0) {
        values.set(nameOf(data.attributes.key), data.text.trim());
        continue;
      }
      // yEd keeps the label inside the drawing.
      const label = descendants(data).find(({ name, text }) => /^(Node|Edge)Label$/.test(name) && text.trim());
      if (label && !values.get("label")) values.set("label", label.text.trim().replace(/\s+/g, " "));
      skip("machine_data", "a drawing", data);
    }
    return [...values].filter(([, value]) => value !== "");
  };
  const lacks = ({ name, attributes, line }: XmlElement, ...required: string[]): boolean => {
    const missing = required.find((attribute) => !attributes[attribute]);
    if (missing) draft.faults.add(badFile(file, `<${name}> has no ${missing}. Give it one.`, line));
    return missing !== undefined;
  };

  const addContents = (graph: XmlElement): void => {
    for (const element of graph.children) {
      if (element.name === "node") {
        if (lacks(element, "id")) continue;
        const attributes = attributesOf(element);
        const types = attributes.filter(([key]) => TYPE_KEYS.includes(key)).flatMap(([, it]) => String(it).split(":"));
        const rest = attributes.filter(([key]) => !TYPE_KEYS.includes(key));
        nodes.push({ id: element.attributes.id!, types: types.filter(Boolean), attributes: rest });
        childrenNamed(element, "graph").forEach(addContents);
      } else if (element.name === "edge") {
        if (lacks(element, "source", "target")) continue;
        const { id, label, source, target, directed } = element.attributes;
        const undirected = directed ? /^(false|0)$/.test(directed) : graph.attributes.edgedefault === "undirected";
        edges.push({ id, source: source!, target: target!, label, undirected, attributes: attributesOf(element) });
      } else if (element.name === "hyperedge") skip("unsupported", "a hyperedge", element);
      else if (element.text.trim())
        skip("metadata", `the graph's ${nameOf(element.attributes.key) || "description"}`, element);
    }
  };
  childrenNamed(root, "graph").forEach(addContents);
  // networkx writes a multigraph's keys as ids, which then repeat.
  const ids = edges.flatMap(({ id }) => (id === undefined ? [] : shortKey(id)));
  if (new Set(ids).size < ids.length) for (const edge of edges) [edge.key, edge.id] = [edge.id, undefined];
  addPropertyGraph(nodes, edges, file, draft, options);
}

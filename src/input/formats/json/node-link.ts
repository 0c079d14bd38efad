import { isRecord, quote } from "../../../core/parse.js";
import { ATTRIBUTE_HOLDERS } from "../attributes.js";
import { endColumns } from "../columns.js";
import type { Draft, ParseOptions } from "../draft.js";
import { shortKey } from "../keys.js";
import { addPropertyGraph, type GraphEdge, type GraphNode } from "../property-graph.js";
import { type Attributes, type Json, scalarText } from "../scalars.js";
import { badFile } from "../source.js";
import type { Item } from "./triple-records.js";

const EDGE_LISTS = ["edges", "links", "rels", "relationships", "relations"];
/** What graphology and networkx say of the graph as a whole. */
const SETTINGS = ["options", "attributes", "graph", "directed", "multigraph"];

/** Cytoscape wraps its lists, and JSON Graph Format its whole graph. */
const unwrapped = (document: Json): Json =>
  [document.elements, document.graph].filter(isRecord).find((inner) => "nodes" in inner) ?? document;

function nodeListOf(graph: Json): string | undefined {
  if (Array.isArray(graph.nodes) || isRecord(graph.nodes)) return "nodes";
  const hasEdges = EDGE_LISTS.some((key) => Array.isArray(graph[key]) && graph[key].every(isRecord));
  const isNode = (item: unknown) => isRecord(item) && ("id" in item || "name" in item);
  return ["entities", "vertices"].find((key) => hasEdges && Array.isArray(graph[key]) && graph[key].every(isNode));
}

export const isNodeLink = (document: Json): boolean => nodeListOf(unwrapped(document)) !== undefined;

/** A list of nodes and a list of edges, as graphology, APOC, networkx, D3, Cytoscape and LangChain save them. */
export function addNodeLink(document: Json, name: string, draft: Draft, options: ParseOptions): void {
  const graph = unwrapped(document);
  const nodeList = nodeListOf(graph);
  const fault = (problem: string): [] => (draft.faults.add(badFile(name, problem)), []);
  const list = (key = "edges"): { record: Json; index: string }[] =>
    Object.entries(graph[key] ?? []).flatMap(([index, item]: [string, unknown]) => {
      if (typeof item === "string" && key === nodeList) return { record: { id: item }, index };
      if (!isRecord(item)) return fault(`${key}[${index}] is not an object. Make it one.`);
      const fields = isRecord(item.data) && !("id" in item) ? item.data : item;
      return { record: Array.isArray(graph[key]) ? fields : { id: index, ...fields }, index };
    });
  const listed = list(nodeList ?? "nodes");
  const hasIds = listed.some(({ record }) => (record.id ?? record.key) != null);
  const records = listed.flatMap((item) => {
    const { id, key, name: label } = item.record;
    return hasIds && (id ?? key ?? label) == null ? fault(`${nodeList}[${item.index}] has no id. Give it one.`) : item;
  });
  const nodes = records.map(({ record, index }) => nodeOf(record, scalarText(record.name) ?? index));
  const ids = new Set(nodes.map(({ id }) => shortKey(id)));
  // D3's older files give nodes no ids, and link them by position.
  const positions = new Map(
    "id" in (records[0]?.record ?? {}) ? [] : records.map(({ index }, at) => [index, nodes[at]!.id]),
  );
  const byPosition = (end: string) => (ids.has(shortKey(end)) ? end : (positions.get(end) ?? end));
  const isUndirected = graph.directed === false || (isRecord(graph.options) && graph.options.type === "undirected");
  // Only graphology's keys identify edges. A multigraph's tell apart those between two nodes.
  const hasKeys = !("multigraph" in graph) && records.every(({ record }) => !("id" in record));
  const cited = citationOf(document.source);
  const edgeList = EDGE_LISTS.find((key) => key in graph);
  const edges = list(edgeList).flatMap(({ record, index }) => {
    const edge = edgeOf(record, hasKeys);
    if (!edge) return fault(`${edgeList}[${index}] lacks an end. Give it a source and a target.`);
    for (const end of [record.source, record.target].filter(isRecord).map((node) => nodeOf(node, ""))) {
      if (!ids.has(shortKey(end.id)) && ids.add(shortKey(end.id))) nodes.push(end);
    }
    [edge.source, edge.target] = [byPosition(edge.source), byPosition(edge.target)];
    edge.undirected ??= isUndirected;
    edge.attributes = edge.attributes.concat(cited);
    return edge;
  });
  for (const key of Object.keys([graph.attributes, graph.graph].find(isRecord) ?? {})) {
    draft.skips.add("metadata", name, () => `${name}: the graph's ${key}`);
  }
  const isRead = (key: string) =>
    [nodeList, edgeList, ...SETTINGS].includes(key) ||
    document[key] === graph ||
    (key === "source" && cited.length > 0);
  for (const key of new Set([document, graph].flatMap(Object.keys))) {
    if (!isRead(key)) draft.skips.add("other_field", name, () => `${name}: the field ${quote(key)}`);
  }
  addPropertyGraph(nodes, edges, name, draft, options);
}

/** LangChain keeps the document that a graph was extracted from. */
function citationOf(source: unknown): Attributes {
  if (!isRecord(source)) return [];
  const { id, metadata } = source;
  return [["document", { id, ...(isRecord(metadata) && metadata) }]];
}

/** The nodes and relationships in a line of an APOC export, or in a row of an exported query. */
export function apocElements(value: unknown): Json[] {
  if (Array.isArray(value)) return value.flatMap(apocElements);
  if (!isRecord(value)) return [];
  // Neo4j Browser saves a query's results as its driver gives them.
  if ("identity" in value && isRecord(value.properties)) {
    const { identity: id, labels, start, end, type, properties } = value;
    return [
      labels
        ? { type: "node", id, labels, properties }
        : { type: "relationship", id, label: type, start, end, properties },
    ];
  }
  const isElement = (value.type === "node" && "id" in value) || (value.type === "relationship" && "start" in value);
  return isElement ? [value] : Object.values(value).flatMap(apocElements);
}

export function apocGraph(items: Item[], name: string, draft: Draft): [GraphNode[], GraphEdge[]] {
  const nodes = new Map<string, GraphNode>();
  // A query's rows repeat their nodes and relationships.
  const edges = new Map<unknown, GraphEdge>();
  const addNode = (record: Json) => {
    const node = nodeOf(record, "");
    if (node.attributes.length >= (nodes.get(node.id)?.attributes.length ?? 0)) nodes.set(node.id, node);
  };
  const otherColumns = new Set<string>();
  items.forEach(({ value, line }, index) => {
    const elements = apocElements(value);
    const isQueryRow = isRecord(value) && !("properties" in value) && elements[0] !== value;
    for (const [column, cell] of isQueryRow ? Object.entries(value) : []) {
      if (cell !== null && apocElements(cell).length === 0) otherColumns.add(column);
    }
    const problem = "is not a node, or a relationship with a start and an end. Correct it.";
    const fail = () => draft.faults.add(badFile(name, `record ${index + 1} ${problem}`, line));
    if (elements.length === 0) fail();
    for (const element of elements) {
      if (element.type === "node") {
        addNode(element);
        continue;
      }
      const edge = edgeOf(element);
      if (edge) edges.set(edge.id === undefined ? edge : shortKey(JSON.stringify(edge)), edge);
      else fail();
      [element.start, element.end].filter(isRecord).forEach(addNode);
    }
  });
  for (const column of otherColumns) draft.skips.add("other_field", name, () => `${name}: the column ${column}`);
  return [[...nodes.values()], [...edges.values()]];
}

function attributesOf(record: Json, structural: string[]): Attributes {
  return Object.entries(record).flatMap(([key, value]): Attributes => {
    if (ATTRIBUTE_HOLDERS.includes(key) && isRecord(value)) return Object.entries(value);
    return structural.includes(key) ? [] : [[key, value]];
  });
}

function nodeOf(record: Json, otherwise: string): GraphNode {
  const types = Array.isArray(record.labels) ? record.labels.map(String) : undefined;
  const structural = [
    "id" in record ? "id" : "key",
    ...(types ? ["labels"] : []),
    ...(record.type === "node" ? ["type"] : []),
  ];
  return { id: scalarText(record.id ?? record.key) ?? otherwise, types, attributes: attributesOf(record, structural) };
}

function edgeOf(record: Json, hasKeys = false): GraphEdge | undefined {
  const keys = Object.keys(record);
  const roles = endColumns(keys);
  if (!roles) return undefined;
  const ends = [keys[roles.subject]!, keys[roles.object]!];
  const [source, target] = ends.map((key) => record[key]).map((end) => scalarText(isRecord(end) ? end.id : end));
  if (!source || !target) return undefined;
  const isApoc = record.type === "relationship";
  // graphology makes up a new `geid_` key on every run, which would be no id to cite.
  const id = scalarText(record.id ?? (hasKeys ? record.key : undefined))?.replace(/^geid_.*/, "") || undefined;
  const { directed, undirected = typeof directed === "boolean" ? !directed : undefined } = record;
  const structural = [...ends, "id", "key", ...(typeof undirected === "boolean" ? ["directed", "undirected"] : [])];
  return {
    id,
    source,
    target,
    key: hasKeys ? undefined : scalarText(record.key),
    label: isApoc ? scalarText(record.label) : undefined,
    undirected: typeof undirected === "boolean" ? undirected : undefined,
    attributes: attributesOf(record, [...structural, ...(isApoc ? ["type", "label"] : [])]),
  };
}

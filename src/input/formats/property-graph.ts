import { wordSet } from "../../core/language/word-set.js";
import { quote } from "../../core/parse.js";
import { isBlank } from "../../core/triple-input.js";
import { addAttributes, notesOf } from "./attributes.js";
import { columnKey, isAmong, UNLABELLED_EDGE } from "./columns.js";
import { type Draft, type ParseOptions, type Statement, Thing } from "./draft.js";
import { undirectedNote } from "./edges.js";
import { shortKey } from "./keys.js";
import { takeName, takeOtherName } from "./node-names.js";
import { looksOpaque } from "./opaque.js";
import { RDF, wikidataId } from "./rdf/iri.js";
import { negatesRow, type Role } from "../../core/language/roles.js";
import { spelt } from "../../core/spelling.js";
import { type Attributes, isNumber, scalarText, unlisted } from "./scalars.js";
import type { Reason } from "./skips.js";
import { badFile, shortened } from "./source.js";
import { cellOf, headingOf, type Mapping, toolFor } from "./tools.js";

export interface GraphNode {
  id: string;
  types?: string[];
  attributes: Attributes;
}

export interface GraphEdge {
  id?: string;
  source: string;
  target: string;
  label?: string;
  /** What tells a multigraph's edge from others between the same nodes. */
  key?: string;
  undirected?: boolean;
  attributes: Attributes;
}

/** Best first. */
const EDGE_LABELS = [
  ...wordSet(`label predicate relation relationship relationtype relationshiptype reltype edgetype interaction labele
    edgelabel type name`),
];
const DRAWING = /^(x|y|z|r|g|b|size|colou?r|shape|hidden|zindex|highlighted|forcelabel|fixed|viz)$/;
const DRAWING_STYLES = /^(arrow|line|curved?)$/i;
const FOREIGN_IDS = /^(element|edge|uu|imdb|tmdb|wikidata|freebase|neo4j)?id$/;
/** A model number or a date is no longer than this, and a hash is. */
const LONGEST_CODE = 10;

/** Nodes' attributes become triples, and edges' attributes become notes on theirs. */
export function addPropertyGraph(
  nodes: GraphNode[],
  edges: GraphEdge[],
  file: string,
  draft: Draft,
  options: ParseOptions,
): void {
  if (!options.amongOthers) {
    checkAttribute(nodes, "node", file, spelt("labelColumn"), options.labelColumn);
    checkAttribute(edges, "edge", file, spelt("predicateColumn"), options.predicateColumn);
  }
  const tool = toolOf(nodes, edges);
  for (const elements of [nodes, edges]) {
    for (const { attributes } of elements) {
      for (const entry of attributes) entry[1] = cellOf(entry[0], unlisted(entry[1], true), tool);
    }
  }
  // LightRAG's older files put quotes around every name.
  const bare = (id: string) => (/^"[^"]+"$/.test(id) ? id.slice(1, -1) : id);
  for (const node of nodes) node.id = bare(node.id);
  for (const edge of edges) [edge.source, edge.target] = [bare(edge.source), bare(edge.target)];

  const things = new Map<string, Thing>();
  const isDrawn = nodes.some(({ attributes }) => ["x", "y"].every((axis) => attributes.some(([key]) => key === axis)));
  const noiseOf = (key: string, value?: unknown): Reason | undefined => {
    if (isDrawn && DRAWING.test(columnKey(key))) return "machine_data";
    const isHash = /ids?$/.test(columnKey(key)) && /[\da-f]{12}/i.test(scalarText(value) ?? "");
    return isHash || FOREIGN_IDS.test(columnKey(key)) ? "external_id" : undefined;
  };
  // Among keys that are names, 1984 and A380 are names too.
  const isName = (id: string) => /^\p{Lu}\p{L}/u.test(id) && !looksOpaque(id);
  const keysAreNames = nodes.some(({ id }) => isName(id)) || edges.some(({ source }) => isName(source));
  const asName = (id: string) => (keysAreNames && id.length <= LONGEST_CODE && !wikidataId(id) ? id : undefined);
  const nameOf = ({ id, types = [], attributes }: GraphNode): [string | undefined, Attributes] => {
    const named = takeName(attributes, options.labelColumn ?? attributes.find(([key]) => tool.name?.test(key))?.[0]);
    if (named[0] !== undefined || !looksOpaque(id)) return named;
    const [label = asName(id), rest] = takeOtherName(attributes, types);
    return [label, rest];
  };

  const roleOf = (key: string): Role | undefined => {
    if (isAmong(key, options.qualifierColumns)) return "qualifier";
    return tool.citations?.test(key) || isAmong(key, options.citationColumns) ? "citation" : undefined;
  };
  const nodeRoleOf = (key: string) => roleOf(key) ?? (/negat/i.test(key) && negatesRow(key) ? "negation" : undefined);

  for (const node of nodes) {
    const { id, types = [] } = node;
    const [label, rest] = nameOf(node);
    // Every export numbers its nodes from 0, so another file's node 0 is another thing.
    const isTaken = !things.has(shortKey(id)) && (draft.node(id).label ?? label) !== label;
    const thing =
      things.get(shortKey(id)) ?? (isTaken ? new Thing("key", draft.thingIds.take(`${id}#${label}`)) : draft.node(id));
    things.set(shortKey(id), thing);
    thing.label ??= label;
    const about = rest.flatMap(([key, value]) => (nodeRoleOf(key) ? notesOf(key, value, draft, nodeRoleOf(key)) : []));
    const notes = about.length > 0 ? about : undefined;
    for (const type of types) {
      draft.state(thing, { predicate: draft.iri(`${RDF}type`), object: draft.attribute(type), notes });
    }
    const own: Attributes = rest.flatMap(([key, value]) =>
      nodeRoleOf(key) ? [] : [[tool.rename ? headingOf(key, tool) : key, value]],
    );
    addAttributes(thing, own, draft, {
      noiseOf: (key, value) =>
        columnKey(key) === "label" ? "other_name" : tool.noise?.test(key) ? "metadata" : noiseOf(key, value),
      notes,
    });
  }

  const end = (id: string) => {
    const known = things.get(shortKey(id));
    const thing = known ?? draft.node(id);
    if (!known && looksOpaque(id)) thing.label ??= asName(id);
    return thing;
  };
  const labelKeys = options.predicateColumn ? [columnKey(options.predicateColumn), ...EDGE_LABELS] : EDGE_LABELS;
  const isStyle = ([key, value]: Attributes[number]) => key === "type" && DRAWING_STYLES.test(String(value));
  // A direction, a score or a flag is no predicate, whatever its key.
  const isLabel = (text = "") => !isBlank(text) && !isNumber(text) && !/^((un)?directed|true|false)$/i.test(text);
  for (const { id, source, target, label, key: parallel, undirected, attributes } of edges) {
    const labels = attributes.filter((it) => isLabel(scalarText(it[1])) && !isStyle(it));
    const keys = labels.map(([key]) => columnKey(key));
    const chosen = labelKeys.find((key) => keys.includes(key));
    const named = chosen === undefined ? undefined : scalarText(labels[keys.indexOf(chosen)]![1]);
    const wordedKey = isLabel(parallel) && !looksOpaque(parallel!) ? parallel : undefined;
    const predicate = (options.predicateColumn ? named || label : label || named) || wordedKey || UNLABELLED_EDGE;
    const notes = attributes.flatMap(([key, value]): Statement[] => {
      if (value === predicate && labelKeys.includes(columnKey(key))) return [];
      const isDrawing = isStyle([key, value]) || tool.noise?.test(key) || noiseOf(key) === "machine_data";
      const role = roleOf(key) ?? (noiseOf(key, value) === "external_id" ? "citation" : undefined);
      const own = notesOf(key, value, draft, role);
      return isDrawing ? own.map((note) => ({ ...note, noise: "machine_data" })) : own;
    });
    if (undirected) notes.push(undirectedNote(draft));
    draft.state(end(source), {
      predicate: draft.attribute(predicate),
      object: end(target),
      id: id === undefined ? undefined : draft.statementIds.take(id),
      notes: notes.length > 0 ? notes.slice() : undefined,
    });
  }
  for (const { id, label, statements, isObject } of things.values()) {
    if (!statements && !isObject)
      draft.skips.add("no_value", file, () => `${file}: ${label ?? id}, a node with no attributes or edges`);
  }
}

type Elements = { attributes: Attributes }[];

function keysOf(elements: Elements): string[] {
  const keys = new Set<string>();
  for (const { attributes } of elements) for (const [key] of attributes) keys.add(key);
  return [...keys];
}

/** `<SEP>` parts the descriptions that an extractor has merged, in whichever tool's graph. */
const toolOf = (nodes: Elements, edges: Elements): Mapping => ({
  lists: { columns: /./, separator: "<SEP>" },
  ...toolFor([...keysOf(nodes), ...keysOf(edges)]),
});

function checkAttribute(elements: Elements, kind: string, file: string, flag: string, wanted?: string): void {
  if (wanted === undefined) return;
  const keys = keysOf(elements);
  if (isAmong(wanted, keys)) return;
  const next = keys.length > 0 ? `Give ${flag} one of: ${shortened(keys.join(", "), 400)}.` : `Drop ${flag}.`;
  throw badFile(file, `no ${kind} has the attribute ${quote(wanted)}. ${next}`);
}

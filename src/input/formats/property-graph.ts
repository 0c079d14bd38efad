import { isRecord, quote } from "../../core/parse.js";
import { isBlank } from "../../core/triple-input.js";
import { columnKey, UNLABELLED_EDGE } from "./columns.js";
import { type Draft, type ParseOptions, type Statement, Thing } from "./draft.js";
import { READ_LIMITS } from "./limits.js";
import { takeName, takeOtherName } from "./node-names.js";
import { looksOpaque } from "./opaque.js";
import { RDF, wikidataId } from "./rdf/iri.js";
import { type Attributes, scalarText } from "./scalars.js";
import type { Reason } from "./skips.js";
import { badFile, shortened } from "./source.js";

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
  attributes: Attributes;
}

const EDGE_LABELS = [
  "label",
  "predicate",
  "relation",
  "relationship",
  "relationtype",
  "relationshiptype",
  "reltype",
  "edgetype",
  "interaction",
  "labele",
  "edgelabel",
  "type",
  "name",
];
const DRAWING = /^(x|y|z|r|g|b|size|colou?r|shape|hidden|zindex|highlighted|forcelabel|fixed|viz)$/;
const DRAWING_STYLES = /^(arrow|line|curved?|directed|undirected)$/i;
const FOREIGN_IDS = /^(element|edge|uu|imdb|tmdb|wikidata|freebase|neo4j)?id$/;
/** A model number or a date is no longer than this, and a hash is. */
const LONGEST_CODE = 10;
/** More numbers than this in one attribute are an embedding. */
const LONGEST_SERIES = 16;

/** Nodes' attributes become triples, and edges' attributes become qualifiers. */
export function addPropertyGraph(
  nodes: GraphNode[],
  edges: GraphEdge[],
  file: string,
  draft: Draft,
  options: ParseOptions,
): void {
  if (!options.amongOthers) checkNamingAttribute(nodes, file, options.labelColumn);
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
    const named = takeName(attributes, options.labelColumn);
    if (named[0] !== undefined || !looksOpaque(id)) return named;
    const [label = asName(id), rest] = takeOtherName(attributes, types);
    return [label, rest];
  };

  for (const node of nodes) {
    const { id, types = [] } = node;
    const [label, rest] = nameOf(node);
    // Every export numbers its nodes from 0, so another file's node 0 is another thing.
    const isTaken = !things.has(id) && (draft.node(id).label ?? label) !== label;
    const thing =
      things.get(id) ?? (isTaken ? new Thing("key", draft.thingIds.take(`${id}#${label}`)) : draft.node(id));
    things.set(id, thing);
    thing.label ??= label;
    for (const type of types) draft.state(thing, { predicate: draft.iri(`${RDF}type`), object: draft.attribute(type) });
    addAttributes(thing, rest, draft, (key, value) =>
      columnKey(key) === "label" ? "other_name" : noiseOf(key, value),
    );
  }

  const weighsNothing = edges.every(({ attributes }) =>
    attributes.every(([key, value]) => columnKey(key) !== "weight" || Number(value) === 1),
  );
  const end = (id: string) => {
    const thing = things.get(id) ?? draft.node(id);
    if (!things.has(id) && looksOpaque(id)) thing.label ??= asName(id);
    return thing;
  };
  for (const { id, source, target, label, attributes } of edges) {
    const filled = attributes.filter(([, value]) => value != null && !isBlank(scalarText(value) ?? "?"));
    const isStyle = ([key, value]: Attributes[number]) => key === "type" && DRAWING_STYLES.test(String(value));
    const naming = label
      ? undefined
      : EDGE_LABELS.map((name) => filled.find((it) => columnKey(it[0]) === name && !isStyle(it))).find(Boolean);
    const predicate = label || scalarText(naming?.[1]) || UNLABELLED_EDGE;
    const qualifiers = filled
      .filter(([key, value]) => !(EDGE_LABELS.includes(columnKey(key)) && value === predicate))
      .map(([key, value]): Statement => {
        const parts = [value].flat().map(scalarText);
        const isIdle = isStyle([key, value]) || (isDrawn && weighsNothing && columnKey(key) === "weight");
        const noise = isIdle || parts.includes(undefined) || isVector(value) ? "machine_data" : noiseOf(key, value);
        return { predicate: draft.attribute(key), object: { value: parts.join(", ") }, noise };
      });
    draft.state(end(source), {
      predicate: draft.attribute(predicate),
      object: end(target),
      id: id === undefined ? undefined : draft.statementIds.take(id),
      qualifiers,
    });
  }
  for (const { id, label, statements, isObject } of things.values()) {
    if (!statements && !isObject)
      draft.skips.add("no_value", file, () => `${file}: ${label ?? id}, a node with no attributes or edges`);
  }
}

function checkNamingAttribute(nodes: GraphNode[], file: string, wanted?: string): void {
  if (wanted === undefined) return;
  const keys = [...new Set(nodes.flatMap(({ attributes }) => attributes.map(([key]) => key)))];
  if (keys.some((key) => columnKey(key) === columnKey(wanted))) return;
  const next =
    keys.length > 0 ? `Give --label-column one of: ${shortened(keys.join(", "), 400)}.` : "Drop --label-column.";
  throw badFile(file, `no node has the attribute ${quote(wanted)}. ${next}`);
}

const isVector = (value: unknown): boolean =>
  Array.isArray(value) && value.length > LONGEST_SERIES && value.every((item) => Number.isFinite(Number(item)));

/** A list gives a triple for each item, and a nested object is a blank node. */
export function addAttributes(
  thing: Thing,
  attributes: Attributes,
  draft: Draft,
  noiseOf: (key: string, value: unknown) => Reason | undefined = () => undefined,
  depth = 0,
): void {
  for (const [key, value] of attributes) {
    if (depth > READ_LIMITS.nesting) {
      throw badFile(
        `The attribute ${key}`,
        `it is nested past the limit of ${READ_LIMITS.nesting} levels. Flatten it.`,
      );
    }
    const [predicate, noise] = [draft.attribute(key), noiseOf(key, value)];
    if (isVector(value)) {
      draft.state(thing, { predicate, object: { value: (value as unknown[]).join(", ") }, noise: "machine_data" });
    } else if (Array.isArray(value)) {
      const items: Attributes = value.map((item) => [key, item]);
      addAttributes(thing, items, draft, noiseOf, depth + 1);
    } else if (isRecord(value) && !(value instanceof Date)) {
      const part = new Thing("blank", key);
      const [label, rest] = takeName(Object.entries(value));
      part.label = label;
      draft.state(thing, { predicate, object: part, noise });
      addAttributes(part, rest, draft, undefined, depth + 1);
    } else {
      draft.state(thing, { predicate, object: { value: scalarText(value) ?? "" }, noise });
    }
  }
}

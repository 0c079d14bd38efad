import type { GraphtellError } from "../../../core/errors.js";
import { isRecord, quote } from "../../../core/parse.js";
import { edgeColumns } from "../columns.js";
import type { Draft, ParseOptions } from "../draft.js";
import { checkCells } from "../limits.js";
import { addPropertyGraph } from "../property-graph.js";
import { scalarText } from "../scalars.js";
import { badFile } from "../source.js";
import { addSolutions } from "../sparql.js";
import { termIn } from "../triples.js";
import { addNodeLink, apocElements, apocGraph, isNodeLink } from "./node-link.js";
import { addRdfJson, isRdfJson, jsonTerm } from "./rdf-json.js";
import { addTripleRecords, asItems, type Item } from "./triple-records.js";
import { addWikidata, isWikidataEntity } from "./wikidata.js";

type Json = Record<string, unknown>;

const LIST_KEYS = [
  "triples",
  "triplets",
  "facts",
  "statements",
  "edges",
  "relations",
  "relationships",
  "links",
  "data",
];

const isJsonLd = (value: unknown) =>
  isRecord(value) && ["@context", "@graph", "@id", "@type"].some((key) => key in value);
const isResults = (value: Json) => isRecord(value.head) && ("results" in value || "boolean" in value);
const entitiesOf = ({ entities }: Json) => (isRecord(entities) ? Object.values(entities) : []);
const listKeyOf = (value: Json) => LIST_KEYS.find((key) => Array.isArray(value[key]));

/** Whether a JSON value is a graph in some form other than a request's. */
export function isGraphFile(value: unknown): boolean {
  if (!isRecord(value)) return Array.isArray(value);
  if ("triples" in value) {
    const first: unknown = Array.isArray(value.triples) && value.triples[0];
    return isRecord(first) && !("subject" in first) && edgeColumns(Object.keys(first)) !== undefined;
  }
  const isWikidata = [value, ...entitiesOf(value)].some(isWikidataEntity);
  return isWikidata || [isJsonLd, isResults, isNodeLink, listKeyOf, isRdfJson].some((test) => test(value));
}

/** A document's shape says which kind of graph it is. `setAside` is told the key of a list that is not the whole. */
export async function addDocument(
  document: unknown,
  name: string,
  draft: Draft,
  options: ParseOptions,
  setAside: (listKey: string) => void,
): Promise<void> {
  const addList = (values: unknown[]) => addItems(asItems(values), name, draft, options);
  if (Array.isArray(document)) return addList(typeof document[0] === "string" ? [document] : document);
  if (!isRecord(document)) throw unknownKind(name);
  if (options.format === "jsonld" || isJsonLd(document)) return addList([document]);
  if (isResults(document)) return addResults(document, name, draft);
  if (isRdfJson(document)) return addRdfJson(document, draft);
  if (entitiesOf(document).some(isWikidataEntity)) return addWikidata(entitiesOf(document), name, draft, options);
  if (isNodeLink(document) && !("triples" in document)) return addNodeLink(document, name, draft, options);

  const lists = Object.keys(document).filter((key) => Array.isArray(document[key]));
  const key = options.format === "table" && lists.length === 1 ? lists[0] : listKeyOf(document);
  if (key === undefined || isWikidataEntity(document)) return addList([document]);
  setAside(key);
  return addList(document[key] as unknown[]);
}

export async function addItems(items: Item[], name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const values = items.map(({ value }) => value);
  const [first] = values;
  if (options.format === "jsonld" || isJsonLd(first)) {
    return (await import("../rdf/json-ld.js")).readJsonLd(values.length === 1 ? first : values, name, draft);
  }
  if (isWikidataEntity(first)) return addWikidata(values, name, draft, options);
  if (apocElements(first).length > 0) return addPropertyGraph(...apocGraph(items, name, draft), name, draft, options);
  if (!isRecord(first) || (Array.isArray(first.triples) && options.format !== "table")) {
    return addTripleRecords(items, name, draft);
  }
  if (options.format !== "table" && edgeColumns(Object.keys(first)) && !Object.keys(first).some(isLabelKey)) {
    return addTripleRecords(items, name, draft);
  }
  return addRecords(items, name, draft, options);
}

const isLabelKey = (key: string) => /^(item|s|subject)Label$/.test(key);

/** Records with a key for each attribute: a table, or a query's results as Wikidata's service saves them. */
async function addRecords(items: Item[], name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const [{ isResults }, { addTable }] = await Promise.all([import("../tables/index.js"), import("../tables/table.js")]);
  const records = items.map(({ value, line }, index) => {
    if (isRecord(value)) return value;
    throw badFile(name, `record ${index + 1} is not an object, as the first is. Make it one.`, line);
  });
  const header = [...new Set(records.flatMap(Object.keys))];
  checkCells(name, header.length * records.length);
  const rows = records.map((record, index) => ({
    cells: header.map((key) => (Object.hasOwn(record, key) ? record[key] : undefined)),
    line: items[index]!.line,
  }));
  if (options.format === "table") return addTable({ cells: header }, rows, name, draft, options);
  if (isResults(header, [], options) && header.length > 0) {
    const solutions = rows.map(({ cells }) => cells.map(scalarText).map((cell) => (cell ? termIn(cell) : undefined)));
    return addSolutions(header, solutions, name, draft);
  }
  // The first record may be the one that lacks a key.
  const areTriples = edgeColumns(header) || header.includes("subject") || header.includes("predicate");
  if (areTriples) return addTripleRecords(items, name, draft);
  throw unknownKind(name, header);
}

function addResults({ head, results }: Json, name: string, draft: Draft): void {
  const [variables, bindings] = [(head as Json).vars, isRecord(results) && results.bindings];
  if (!Array.isArray(variables) || !Array.isArray(bindings) || !bindings.every(isRecord)) {
    throw badFile(name, "expected the lists head.vars and results.bindings. Give a SELECT query's results.");
  }
  checkCells(name, variables.length * bindings.length);
  const solutions = bindings.map((binding) =>
    variables.map((variable) => {
      const term = binding[variable];
      return isRecord(term) ? jsonTerm(term) : undefined;
    }),
  );
  addSolutions(variables.map(String), solutions, name, draft);
}

function unknownKind(name: string, keys: string[] = []): GraphtellError {
  const found = keys.length > 0 ? `, and found the keys ${quote(keys.join(", "))}` : "";
  const expected = "triples, nodes and edges, JSON-LD, SPARQL results or Wikidata entities";
  return badFile(name, `expected ${expected}${found}. For a record per thing, add --format table.`);
}

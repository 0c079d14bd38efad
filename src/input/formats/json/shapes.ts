import type { GraphtellError } from "../../../core/errors.js";
import { isRecord, quote } from "../../../core/parse.js";
import { edgeColumns, namingColumn } from "../columns.js";
import { Draft, type ParseOptions } from "../draft.js";
import { choosesEdges, eitherKind, likelyEdge } from "../edge-header.js";
import { AS_TABLE, withWays } from "../fixes.js";
import { checkCells } from "../limits.js";
import { addOboGraphs, isOboGraphs } from "../obo.js";
import { addPropertyGraph } from "../property-graph.js";
import { roleOf } from "../../../core/language/roles.js";
import { type Json, scalarText } from "../scalars.js";
import { badFile } from "../source.js";
import { addSolutions, addTextResults, isResults as namesVariables } from "../sparql.js";
import { cellsOf, KeyOrder } from "../tables/record-keys.js";
import { SAMPLE_ROWS } from "../tables/rows.js";
import { addTable } from "../tables/table.js";
import { toolFor } from "../tools.js";
import { addNodeLink, apocElements, apocGraph, isNodeLink } from "./node-link.js";
import { addRdfJson, isRdfJson, jsonTerm } from "./rdf-json.js";
import { addTripleRecords, asItems, type Item } from "./triple-records.js";
import { addWikidata, isWikidataEntity } from "./wikidata.js";

const LIST_KEYS = "triples triplets facts statements edges relations relationships links data".split(" ");

const isJsonLd = (value: unknown) =>
  isRecord(value) && ["@context", "@graph", "@id", "@type"].some((key) => key in value);
const isResults = (value: Json) => isRecord(value.head) && ("results" in value || "boolean" in value);
const entitiesOf = ({ entities }: Json) => (isRecord(entities) ? Object.values(entities) : []);
const listKeyOf = (value: Json) => LIST_KEYS.find((key) => Array.isArray(value[key]));

/** Whether a JSON value is a graph in some form other than a request's. */
export function isGraphFile(value: unknown): boolean {
  if (!isRecord(value)) return Array.isArray(value);
  if ("triples" in value) {
    const triples: unknown[] = Array.isArray(value.triples) ? value.triples : [];
    const [first] = triples;
    // A request's unknown keys are ignored, and one that denies its triple must not be.
    const keys = new Set(triples.filter(isRecord).flatMap(Object.keys));
    if ([...keys].some((key) => ["negation", "truth"].includes(roleOf(key)))) return true;
    return isRecord(first) && !("subject" in first) && edgeColumns(Object.keys(first)) !== undefined;
  }
  const isWikidata = [value, ...entitiesOf(value)].some(isWikidataEntity);
  return isWikidata || [isJsonLd, isResults, isNodeLink, listKeyOf, isRdfJson, isOboGraphs].some((test) => test(value));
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
  if (isResults(document)) return addResults(document, name, draft, options);
  if (isOboGraphs(document)) return addOboGraphs(document, name, draft);
  if (isRdfJson(document)) return addRdfJson(document, draft);
  if (entitiesOf(document).some(isWikidataEntity)) return addWikidata(entitiesOf(document), name, draft, options);
  if (isNodeLink(document) && !("triples" in document)) return addNodeLink(document, name, draft, options);

  // A wrapper holds one list of records. A record that holds a list has a name of its own.
  const keys = Object.keys(document);
  const lists = keys.filter((key) => Array.isArray(document[key]) && isRecord(document[key][0]));
  const isWrapper = lists.length === 1 && (options.format === "table" || namingColumn(keys) < 0) && !edgeColumns(keys);
  const key =
    isWrapper && options.format === "table" ? lists[0] : (listKeyOf(document) ?? (isWrapper ? lists[0] : undefined));
  if (key === undefined || isWikidataEntity(document)) return addList([document]);
  setAside(key);
  return addList(document[key] as unknown[]);
}

export async function addItems(items: Item[], name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const values = items.map(({ value }) => value);
  // The first record may be the one at fault.
  const sample = values.slice(0, SAMPLE_ROWS);
  const records = sample.filter(isRecord);
  if (options.format === "jsonld" || records.some(isJsonLd)) {
    return (await import("../rdf/json-ld.js")).readJsonLd(values.length === 1 ? values[0] : values, name, draft);
  }
  if (records.some(isWikidataEntity)) return addWikidata(values, name, draft, options);
  if (records.some((record) => isNodeLink(record) && !("triples" in record) && "nodes" in record)) {
    for (const record of recordsOf(items, name, draft))
      addNodeLink(record.value, name, draft, { ...options, amongOthers: true });
    return;
  }
  if (sample.some((value) => apocElements(value).length > 0)) {
    return addPropertyGraph(...apocGraph(items, name, draft), name, draft, options);
  }
  const isTable = options.format === "table";
  const holdsTriples =
    !isTable && (Array.isArray(values[0]) || records.some((record) => Array.isArray(record.triples)));
  if (holdsTriples || records.length === 0) return addTripleRecords(items, name, draft, options);

  const keys = [...new Set(records.flatMap(Object.keys))];
  const sampleRows = records.map((record) => cellsOf(record, keys));
  const edge = likelyEdge(keys, sampleRows);
  const firstRow = sampleRows[0]!.map((cell) => scalarText(cell) ?? "");
  const areResults =
    !isTable && (keys.some(isLabelKey) || !edge) && keys.length > 0 && namesVariables(keys, firstRow, options);
  const isTool = toolFor(keys).subject !== undefined;
  if (isTool || (!areResults && (!isTable || (options.amongOthers && edge && !edge.doubtful)))) {
    const isChosen = choosesEdges(options) && !options.amongOthers;
    if (edge?.doubtful && !isChosen && !options.labelColumn) throw eitherKind(keys, edge, name);
    if (isChosen || (edge && !edge.doubtful) || keys.includes("predicate"))
      return addTripleRecords(items, name, draft, options);
  }

  // What is left has a key for each attribute: a table, or a query's results as Wikidata's service saves them.
  const all = recordsOf(items, name, draft);
  const header = draft.settings.orderFree
    ? all.reduce((order, { value }) => order.see(value), new KeyOrder()).keys()
    : [...new Set(all.flatMap(({ value }) => Object.keys(value)))];
  checkCells(name, header.length * all.length);
  const rows = all.map(({ value, line }) => ({ cells: cellsOf(value, header), line }));
  if (areResults) {
    const solutions = rows.map(({ cells }) => cells);
    return addTextResults(header, solutions, name, draft, options);
  }
  const hasName = namingColumn(header) >= 0 || options.labelColumn !== undefined;
  if (!firstRow.some(Boolean) || !(isTable || hasName || all.length > 1))
    throw unknownKind(name, header, firstRow.filter(Boolean).length > 1);
  addTable({ cells: header }, rows, name, draft, options);
}

/** Whether a file that starts with these records is a table. */
export async function areRows(items: Item[], name: string, options: ParseOptions): Promise<boolean> {
  const trial = new Draft({ keepsTable: true });
  await addItems(items, name, trial, options);
  return trial.table !== undefined;
}

const isLabelKey = (key: string) => /^(item|s|subject)Label$/.test(key);

function recordsOf(items: Item[], name: string, draft: Draft): { value: Json; line?: number }[] {
  return items.flatMap(({ value, line }, index) => {
    if (isRecord(value)) return { value, line };
    draft.faults.add(badFile(name, `record ${index + 1} is not an object, as the others are. Make it one.`, line));
    return [];
  });
}

function addResults({ head, results }: Json, name: string, draft: Draft, options: ParseOptions): void {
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
  addSolutions(variables.map(String), solutions, name, draft, options);
}

function unknownKind(name: string, keys: string[] = [], isFlat = false): GraphtellError {
  const found = keys.length > 0 ? `, and found the keys ${quote(keys.join(", "))}` : "";
  const expected = "triples, nodes and edges, JSON-LD, SPARQL results or Wikidata entities";
  const problem = `expected ${expected}${found}.`;
  if (isFlat) return withWays(badFile(name, problem), ["If the record is a thing", AS_TABLE]);
  return badFile(name, `${problem} Export it as one of those, or as a list of records.`);
}

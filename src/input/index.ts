import { GraphtellError } from "../core/errors.js";
import { isRecord, quote } from "../core/parse.js";
import { KgToTextRequest, type Skipped, type Triple, VerifyRequest } from "../core/schemas.js";
import { type Database, fromDatabase } from "./database/index.js";
import type { Neo4jRecord, RecordReader } from "./database/neo4j/records.js";
import { addNodeLink } from "./formats/json/node-link.js";
import { QuadReader, type RdfQuad } from "./formats/rdf/quads.js";
import type { ReadOptions } from "./options.js";
import { type Fill, fromSources, read, type Reading } from "./read.js";

export type { ReadOptions };

export interface Graph {
  triples: Triple[];
  /** What the source holds and `triples` does not. Past the first few of a kind, entries are counts. */
  skipped: Skipped[];
}

/** A path or several, a database, a graphology graph, or RDF/JS quads or Neo4j records in a list, a store or a stream. */
export type GraphSource =
  | string
  | readonly string[]
  | { export(): { nodes: unknown[]; edges: unknown[] } }
  | Database
  | { records: Neo4jRecord[] }
  | Iterable<RdfQuad | Neo4jRecord>
  | AsyncIterable<RdfQuad | Neo4jRecord>;

/** Reads a graph as triples in words, each with its ids. The path `-` is standard input. */
export async function readGraph(source: GraphSource, options: ReadOptions = {}): Promise<Graph> {
  return graphOf(await read(fillFrom(source), options));
}

export function graphOf({ triples, skips, fields }: Reading): Graph {
  for (const { key } of fields) {
    const isRequest = [KgToTextRequest, VerifyRequest].some(({ shape }) => Object.hasOwn(shape, key));
    skips.add(isRequest ? "request_field" : "other_field", key, () => `the field ${quote(key)}`);
  }
  return { triples, skipped: skips.list() };
}

const isQuad = (value: unknown): value is RdfQuad =>
  isRecord(value) &&
  [value.subject, value.predicate, value.object].every((term) => isRecord(term) && "termType" in term);

const isNeo4jRecord = (value: unknown): value is Neo4jRecord =>
  isRecord(value) && Array.isArray(value.keys) && typeof value.toObject === "function";

export function fillFrom(source: GraphSource): Fill {
  if (typeof source === "string") return fromSources([source]);
  if (Array.isArray(source) && source.every((item) => typeof item === "string")) return fromSources(source);
  const refusal = () =>
    new GraphtellError(
      "invalid_request",
      "readGraph takes a path, a list of paths, a database, a graphology graph, RDF/JS quads or Neo4j records.",
    );
  if (typeof source !== "object" || source === null) throw refusal();
  if ("sparql" in source || "neo4j" in source) return fromDatabase(source);
  if ("records" in source) return fillFrom(source.records);
  if ("export" in source) return async (draft, options) => addNodeLink(source.export(), "The graph", draft, options);
  if (!(Symbol.iterator in source || Symbol.asyncIterator in source)) throw refusal();
  return async (draft, options) => {
    const quads = new QuadReader(draft);
    let records: RecordReader | undefined;
    for await (const item of source) {
      if (isQuad(item)) quads.add(item);
      else if (!isNeo4jRecord(item)) throw refusal();
      else (records ??= new (await import("./database/neo4j/records.js")).RecordReader("The records")).add(item);
    }
    await records?.finish(draft, options);
  };
}

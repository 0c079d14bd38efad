import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import { type Facts, KgToTextRequest, LIMITS, type Triple } from "../../core/schemas.js";
import { Draft } from "../formats/draft.js";
import { shortKey } from "../formats/keys.js";
import type { Skips } from "../formats/skips.js";
import type { ReadOptions } from "../options.js";
import { type Fill, type Settled, settle, tell } from "../read.js";
import { fieldsOf } from "../requests.js";
import { chunksOf } from "./chunks.js";
import { entitiesOf } from "./graph.js";
import { sortStatements } from "./order.js";
import { StoredTable } from "./table.js";
import type { Told } from "./told.js";

export interface EntitySettings {
  /** The request fields that the user gave, which override a file's. */
  given: Pick<Facts, "names" | "glossary">;
  /** The most facts in one text. */
  chunkSize?: number;
  /** Told how many of a table's rows have been read. */
  onRead?(rows: number): void;
}

/** A graph or a table, as something to say of each entity. None of it depends on the input's order, but their own. */
export interface Entities {
  all(): AsyncGenerator<Told, void>;
  /** Unknown for a table that is cut into chunks. */
  total: number | undefined;
  /** Whether every record could be read. */
  isWhole: boolean;
  /** The request fields that the files set. */
  fields: object;
  /** A table's are complete once `all` has ended. */
  skips: Skips;
  table?: StoredTable;
}

/** Close the `table`, if there is one. */
export async function readEntities(fill: Fill, given: ReadOptions, settings: EntitySettings): Promise<Entities> {
  const options = await settle(given);
  const draft = new Draft({ orderFree: true, keepsTable: options.entity === undefined });
  await fill(draft, options);
  const entities = await (draft.table ? ofTable : ofGraph)(draft, options, settings);
  if ((entities.table?.count ?? entities.total) !== 0) return entities;
  entities.table?.close();
  const [first] = draft.skips.list();
  const cause = first ? `all was set aside, such as ${quote(first.what)}. ${first.why}` : "it has no rows or triples.";
  throw new GraphtellError("invalid_graph", `Nothing is left to describe: ${cause}`);
}

async function ofTable(
  draft: Draft,
  options: Settled,
  { given, chunkSize, onRead }: EntitySettings,
): Promise<Entities> {
  const { skips } = draft;
  const fields = fieldsOf({ ...draft, triples: [], wiki: false }, KgToTextRequest, given);
  const table = await StoredTable.of(draft.table!, draft, options, onRead);
  async function* inChunks(most: number) {
    for await (const told of table.things()) yield* chunked(told, most);
  }
  const isWhole = table.isWhole && !skips.has("bad_record");
  return chunkSize === undefined
    ? { all: () => table.things(), total: table.count, isWhole, fields, skips, table }
    : { all: () => inChunks(chunkSize), total: undefined, isWhole, fields, skips, table };
}

async function ofGraph(draft: Draft, options: Settled, { given, chunkSize }: EntitySettings): Promise<Entities> {
  sortStatements(draft);
  const worded = new Set<Triple>();
  const reading = await tell(draft, options, { ...given, perEntity: true, worded });
  const { skips } = reading;
  const told = entitiesOf(reading.triples, (triple) => worded.has(triple)).flatMap(({ id, triples }) => {
    const skipped = skips.bySubject?.get(shortKey(id))?.list() ?? [];
    return chunked({ id, triples, about: id, skipped }, chunkSize ?? LIMITS.triples);
  });
  async function* all() {
    for (const [index, each] of told.entries()) {
      // Timers keep a run's lock and show its progress.
      if (index % 128 === 0) await new Promise(setImmediate);
      yield each;
    }
  }
  const fields = fieldsOf(reading, KgToTextRequest, given);
  return { all, total: told.length, isWhole: !skips.has("bad_record"), fields, skips };
}

function chunked(told: Told, most: number): Told[] {
  if ("error" in told || told.triples.length <= most) return [told];
  const { id, about, blanks = [], skipped } = told;
  // To a glossary's entry, a column that another chunk tells is an empty one.
  const columns = new Map(told.blanks ? told.triples.map((triple) => [triple.predicateId, triple]) : []);
  const others = [...columns.values()].map(({ subject, predicate, subjectId, predicateId }) => ({
    ...{ subject, predicate, object: "", subjectId, predicateId },
  }));
  return chunksOf(told.triples, most).map((triples, index) => ({
    id: index === 0 ? id : `${id} (part ${index + 1})`,
    triples,
    blanks: [...blanks, ...others],
    about,
    skipped: index === 0 ? skipped : [],
  }));
}

import { remember } from "../../../core/remember.js";
import { isRecord, parseRequest, quote } from "../../../core/parse.js";
import { TripleInput, Verdict } from "../../../core/schemas.js";
import { asTriple, refuseBlank, unknownKeys } from "../../../core/triple-input.js";
import type { Draft, ParseOptions, Worded } from "../draft.js";
import { chosenColumns, likelyEdge } from "../edge-header.js";
import { EdgeMaker } from "../edges.js";
import { shortKey } from "../keys.js";
import type { Json } from "../scalars.js";
import { at } from "../source.js";
import { toolFor } from "../tools.js";
import { TripleReader } from "../triples.js";

/** An item of a JSON list, or a line of JSON Lines. */
export interface Item {
  value: unknown;
  line?: number;
}

export const asItems = (values: unknown[]): Item[] => values.map((value) => ({ value }));

const RESULT_KEYS = Object.keys(Verdict.shape.triples.element.shape);
const EDGE_KEYS = ["subject", "predicate", "object", "id", "subjectId", "predicateId", "objectId"];

/** Whether a key holds what a request's triple, or a result's, has under it. */
function isOwnKey(key: string, record: Json): boolean {
  const value = record[key];
  if (key === "qualifiers") return Array.isArray(value) && value.every(isRecord);
  if (key === "citation") return isRecord(value) && Object.values(value).every((it) => typeof it === "string");
  if (key === "symmetric") return typeof value === "boolean";
  return "inputIndex" in record && RESULT_KEYS.includes(key) && !EDGE_KEYS.includes(key);
}

/** Triples as lists, or as objects under any of the usual keys. A line may also hold a list under `triples`. */
export function addTripleRecords(items: Item[], name: string, draft: Draft, options: ParseOptions): void {
  const reader = new TripleReader(draft);
  const inputs: TripleInput[] = [];
  const makers = new Map<string, EdgeMaker | undefined>();
  const makerFor = (keys: string[], cells: unknown[]) =>
    remember(makers, shortKey(keys.join("\0")), () => {
      const columns = chosenColumns(keys, likelyEdge(keys, [cells]), name, options);
      // Where a predicate is due, its absence is a fault.
      const isWhole = columns && (columns.predicates.length > 0 || keys[columns.subject] !== "subject");
      return isWhole ? new EdgeMaker(keys, columns, [cells], toolFor(keys, cells), draft) : undefined;
    });

  const tripleOf = (record: unknown, index: number): Worded => {
    const keys = isRecord(record) ? Object.keys(record) : [];
    const others = keys.filter((key) => !isOwnKey(key, record as Json));
    const cells = others.map((key) => (record as Json)[key]);
    const { notes, keyed, ...edge }: Partial<Worded> =
      (others.length > 0 && makerFor(others, cells)?.edgeOf(cells)) || {};
    const own = keys.filter((key) => !others.includes(key)).map((key) => [key, (record as Json)[key]]);
    const given = "subject" in edge ? { ...Object.fromEntries(own), ...edge } : record;
    const input = parseRequest(TripleInput, given, ["triples", index]);
    const triple: Worded = asTriple(input);
    refuseBlank(triple, index);
    inputs[index] = input;
    return notes || keyed ? { ...triple, notes, keyed } : triple;
  };

  let count = 0;
  for (const { value, line } of items) {
    const isGroup = isRecord(value) && Array.isArray(value.triples);
    for (const key of isGroup ? Object.keys(value) : []) {
      if (key !== "triples") draft.skips.add("other_field", key, () => `${name}: the field ${quote(key)}`);
    }
    for (const record of isGroup ? (value.triples as unknown[]) : [value]) {
      const place = line === undefined ? name : `${name}, line ${line}`;
      const triple = draft.faults.try(() => at(place, () => tripleOf(record, count++)));
      if (triple) reader.add(triple);
    }
  }
  draft.skips.addWorded(unknownKeys(inputs));
}

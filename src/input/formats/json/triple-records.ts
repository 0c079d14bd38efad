import { isRecord, parseRequest, quote } from "../../../core/parse.js";
import { TripleInput } from "../../../core/schemas.js";
import { asTriple, refuseBlank, unknownKeys } from "../../../core/triple-input.js";
import { edgeColumns, UNLABELLED_EDGE } from "../columns.js";
import type { Draft } from "../draft.js";
import { at } from "../source.js";
import { TripleReader } from "../triples.js";

/** An item of a JSON list, or a line of JSON Lines. */
export interface Item {
  value: unknown;
  line?: number;
}

export const asItems = (values: unknown[]): Item[] => values.map((value) => ({ value }));

/** Triples as lists, or as objects under any of the usual keys. A line may also hold a list under `triples`. */
export function addTripleRecords(items: Item[], name: string, draft: Draft): void {
  const reader = new TripleReader(draft);
  const inputs: TripleInput[] = [];
  for (const { value, line } of items) {
    const isGroup = isRecord(value) && Array.isArray(value.triples);
    for (const key of isGroup ? Object.keys(value) : []) {
      if (key !== "triples") draft.skips.add("other_field", key, () => `${name}: the field ${quote(key)}`);
    }
    at(line === undefined ? name : `${name}, line ${line}`, () => {
      for (const record of isGroup ? (value.triples as unknown[]) : [value]) {
        const input = parseRequest(TripleInput, withOurKeys(record), ["triples", inputs.length]);
        const triple = asTriple(input);
        refuseBlank(triple, inputs.length);
        inputs.push(input);
        reader.add(triple);
      }
    });
  }
  draft.skips.addWorded(unknownKeys(inputs));
}

function withOurKeys(record: unknown): unknown {
  if (!isRecord(record) || ("subject" in record && "object" in record && "predicate" in record)) return record;
  const entries = Object.entries(record);
  const roles = edgeColumns(entries.map(([key]) => key));
  if (!roles || ("subject" in record && roles.predicates.length === 0)) return record;
  const columns = [roles.subject, roles.predicates[0] ?? -1, roles.object];
  const [subject, predicate = UNLABELLED_EDGE, object] = columns.map((column) => entries[column]?.[1]);
  return {
    ...Object.fromEntries(entries.filter((_, column) => !columns.includes(column))),
    subject,
    predicate,
    object,
  };
}

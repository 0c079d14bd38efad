import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Triple } from "../../core/schemas.js";
import { wordsOf } from "./fact-of.js";
import { PREPOSITIONS } from "./words.js";

const PLACEHOLDER = /\{(?!(?:subject|object)\})([^{}]*)\}/g;
const LINK = `(?:${[...PREPOSITIONS].join("|")})`;
const GAP = "\0";
/** An empty slot that can go, with its brackets or preposition, and leave a sentence. */
const DROPPABLE = new RegExp(
  ` ?\\([^(){}]*${GAP}[^(){}]*\\)|(?:,? ${LINK}(?: an?| the)? \\p{Sc}?|(?<=\\}),? ?)${GAP}%?(?=$|[,.;]| ${LINK} | \\()`,
  "gu",
);

export const columnKey = (predicate: string): string => wordsOf({ predicate }).toLowerCase();

/** What an entry names besides the subject and the object. */
export const placeholdersIn = (entry: string): string[] =>
  [...entry.matchAll(PLACEHOLDER)].map((match) => match[1] as string);

export function refuseUnknown(key: string, entry: string, known: ReadonlySet<string>): void {
  const unknown = placeholdersIn(entry).find((name) => !known.has(columnKey(name)));
  if (unknown === undefined) return;
  const message = `The glossary's entry for ${quote(key)} has the placeholder ${quote(`{${unknown}}`)}, but the graph has no such predicate or qualifier. Use {subject}, {object}, or the name of a qualifier or another column.`;
  throw new GraphtellError("invalid_request", message);
}

export interface Resolved<Column> {
  /** With `{0}` for the first qualifier. Undefined if the entry makes no sense without a column that is empty. */
  entry: string | undefined;
  /** They follow the triple's own qualifiers. */
  columns: Column[];
}

/** Gives each placeholder the triple's qualifier of that name, or else the subject's one value of that predicate. */
export function resolve<Column>(
  entry: string,
  triple: Triple,
  columnNamed: (key: string) => Column | undefined,
): Resolved<Column> {
  const own = (triple.qualifiers ?? []).map(({ predicate }) => columnKey(predicate));
  const columns: Column[] = [];
  const slotted = entry.replace(PLACEHOLDER, (_, name: string) => {
    const key = columnKey(name);
    if (own.includes(key)) return `{${own.indexOf(key)}}`;
    if (key === columnKey(triple.predicate)) return "{object}";
    const column = columnNamed(key);
    if (column === undefined) return GAP;
    if (!columns.includes(column)) columns.push(column);
    return `{${own.length + columns.indexOf(column)}}`;
  });
  const closed = slotted.replace(DROPPABLE, "");
  return closed.includes(GAP) ? { entry: undefined, columns: [] } : { entry: closed, columns };
}

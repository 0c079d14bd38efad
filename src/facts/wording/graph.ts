import { looksWiki } from "../../core/language/labels.js";
import type { Facts, Skipped, Triple, Warning } from "../../core/schemas.js";
import { asTriple, isBlank, refuseBlank } from "../../core/triple-input.js";
import type { FramedFact } from "../fact.js";
import { meaningOf, type Choice } from "./choose.js";
import { columnKey, placeholdersIn, refuseUnknown, resolve } from "./columns.js";
import { kindOfTriple, named, worded, wordsOf, type Naming } from "./fact-of.js";
import { Glossary } from "./glossary.js";
import type { Kind } from "./values.js";

export const NAME_IT = "Give words in its place or in `glossary`, or read the graph with --labels.";

interface Kept {
  /** With its names in words, and its predicate as it was given. */
  triple: Triple;
  inputIndex: number;
}

export interface Row extends Kept {
  kind: Kind;
  fact: FramedFact;
  choice: Choice;
  /** The row whose glossary entry names this one's column, and so tells it. */
  toldBy?: Row;
}

const readsAsWiki = (triples: readonly Triple[]): boolean =>
  triples.every(({ subject, subjectId }) => !/\s/.test(subject.trim()) && subjectId === undefined) &&
  triples.some(({ subject, object }) => looksWiki(subject) || looksWiki(object));

const cellKey = ({ subject, subjectId }: Triple, column: string): string => `${subjectId ?? subject.trim()}\n${column}`;

/** Words every triple that can be told, in input order. */
export function wordGraph({ triples, names = "auto", glossary: entries = {} }: Facts): {
  rows: Row[];
  skipped: Skipped[];
  warnings: Warning[];
} {
  const given = triples.map(asTriple);
  const naming: Naming = names === "auto" ? (readsAsWiki(given) ? "wiki" : "plain") : names;
  const glossary = new Glossary(entries);
  const skipped: Skipped[] = [];
  const kept = given.flatMap((raw, inputIndex) => {
    const triple = tellable(named(raw, naming), inputIndex, skipped, (opaque) =>
      Boolean(glossary.entryFor(opaque, kindOfTriple(opaque, naming))),
    );
    return triple ? [{ triple, inputIndex }] : [];
  });

  const subjects = new Set(kept.map(({ triple }) => triple.subject.trim()));
  const cells = new Map<string, { rows: Kept[]; values: Set<string> }>();
  for (const row of kept) {
    const key = cellKey(row.triple, columnKey(row.triple.predicate));
    const cell = cells.get(key) ?? { rows: [], values: new Set() };
    cell.rows.push(row);
    cell.values.add(row.triple.object.trim());
    cells.set(key, cell);
  }
  let columnNames: Set<string> | undefined;
  const allColumns = (): Set<string> =>
    (columnNames ??= new Set(
      [
        ...given.flatMap((triple) => [triple, ...(triple.qualifiers ?? [])].map(({ predicate }) => predicate)),
        ...glossary.keys,
      ].map(columnKey),
    ));

  const tellers = new Map<number, Row>();
  const borrowers = new Set<Row>();
  const rows = kept.map(({ triple, inputIndex }): Row => {
    const own = kindOfTriple(triple, naming);
    const isOneOfMany =
      !triple.qualifiers?.length && (cells.get(cellKey(triple, columnKey(triple.predicate)))?.values.size ?? 0) > 1;
    const kind = own === "thing" && isOneOfMany ? "several" : own;
    const found = glossary.entryFor(triple, kind);
    if (found && placeholdersIn(found.entry).length > 0) refuseUnknown(found.key, found.entry, allColumns());
    const { entry, columns = [] } = found
      ? resolve(found.entry, triple, (column) => {
          const cell = cells.get(cellKey(triple, column));
          return cell?.values.size === 1 ? cell.rows : undefined;
        })
      : {};
    const borrowed = columns.map(([first]) => (first as Kept).triple);
    const whole = borrowed.length > 0 ? { ...triple, qualifiers: [...(triple.qualifiers ?? []), ...borrowed] } : triple;
    const { fact, choice } = worded(whole, kind, { naming, entry, isNamed: subjects.has(triple.object.trim()) });
    const row = { triple, inputIndex, kind, fact, choice: found && entry ? { ...choice, frame: found.entry } : choice };
    if (borrowed.length > 0) borrowers.add(row);
    for (const column of columns.flat()) if (!tellers.has(column.inputIndex)) tellers.set(column.inputIndex, row);
    return row;
  });
  for (const row of rows)
    if (!borrowers.has(row) && !row.triple.qualifiers?.length) row.toldBy = tellers.get(row.inputIndex);
  return { rows, skipped, warnings: glossary.warnings() };
}

/** The triple without its blank qualifiers, or nothing if it cannot be told. What is left out is noted. */
function tellable(
  triple: Triple,
  index: number,
  skipped: Skipped[],
  hasEntry: (triple: Triple) => boolean,
): Triple | undefined {
  const skip = (code: string, what: string, why: string): undefined =>
    void skipped.push({
      code,
      what: `triples[${index}]: ${what}`,
      why,
      ...(triple.id !== undefined && { id: triple.id }),
    });
  const { subject, object } = triple;
  const predicate = wordsOf(triple);
  refuseBlank({ subject, predicate }, index);
  if (isBlank(object)) return skip("empty_object", `${subject} | ${predicate}`, "Its object is null or blank.");
  if (meaningOf(triple).opaque && !hasEntry(triple))
    return skip("opaque_id", `${subject} | ${triple.predicate} | ${object}`, `Its predicate is an id. ${NAME_IT}`);
  const qualifiers = triple.qualifiers?.filter((qualifier) => {
    const words = wordsOf(qualifier);
    if (!isBlank(words) && !isBlank(qualifier.object)) return true;
    return skip("empty_qualifier", `${words} | ${qualifier.object}`, "The qualifier is blank. Its triple is kept.");
  });
  return { ...triple, ...(qualifiers && { qualifiers }) };
}

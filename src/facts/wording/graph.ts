import { looksWiki } from "../../core/language/labels.js";
import type { Facts, Skipped, Triple, Warning } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { asTriple, type Denial, denialOf, isBlank, refuseBlank } from "../../core/triple-input.js";
import type { FramedFact } from "../fact.js";
import { meaningOf, type Choice } from "./choose.js";
import { Table, type Cell } from "./columns.js";
import { kindOfTriple, named, worded, wordsOf, type Naming } from "./fact-of.js";
import { Glossary } from "./glossary.js";
import { shapeOf } from "./lean.js";
import type { Kind } from "./values.js";

export const nameIt = (): string =>
  `Give words in its place or in \`glossary\`, or read the graph with ${spelt("labels")}.`;

interface Kept {
  /** With its names in words, and its predicate as it was given. */
  triple: Triple;
  inputIndex: number;
}

export interface Row extends Kept {
  kind: Kind;
  fact: FramedFact;
  choice: Choice;
  /** The key of its glossary entry. */
  entryKey?: string;
  /** The row whose glossary entry names this one's column, and so tells it. */
  toldBy?: Row;
}

const readsAsWiki = (triples: readonly Triple[]): boolean =>
  triples.every(({ subject, subjectId }) => !/\s/.test(subject.trim()) && subjectId === undefined) &&
  triples.some(({ subject, object }) => looksWiki(subject) || looksWiki(object));

export interface WordedGraph {
  rows: Row[];
  skipped: Skipped[];
  warnings: Warning[];
}

/** Words every triple that can be told, in input order. */
export function wordGraph({ triples, names = "auto", glossary: entries = {} }: Facts): WordedGraph {
  const given = triples.map(asTriple);
  const naming: Naming = names === "auto" ? (readsAsWiki(given) ? "wiki" : "plain") : names;
  const glossary = new Glossary(entries);
  const skipped: Skipped[] = [];
  const hasEntry = (triple: Triple): boolean => Boolean(glossary.entryFor(triple, kindOfTriple(triple, naming)));
  const kept = given.flatMap((raw, inputIndex) => {
    const triple = tellable(named(raw, naming), inputIndex, skipped, hasEntry, denialOf(triples[inputIndex]!));
    return triple ? [{ triple, inputIndex }] : [];
  });
  const subjects = new Set(kept.map(({ triple }) => triple.subject.trim()));
  const table = new Table(
    kept.map(({ triple }) => triple),
    [
      ...given.flatMap((triple) => [triple, ...(triple.qualifiers ?? [])]).map(({ predicate }) => predicate),
      ...glossary.keys,
    ],
  );
  const columns = new Map(kept.map(({ triple }) => [triple.predicate, triple]));
  const shape = shapeOf([...columns.values()].map((triple) => [meaningOf(triple), kindOfTriple(triple, naming)]));

  const tellers = new Map<Cell, Row>();
  const borrowers = new Set<Row>();
  const rows = kept.map(({ triple, inputIndex }): Row => {
    const own = kindOfTriple(triple, naming);
    const kind = own === "thing" && table.hasSeveral(triple.predicate) ? "several" : own;
    const found = glossary.entryFor(triple, kind);
    const { entry, cells = [] } = found ? table.resolve(found.key, found.entry, triple) : {};
    const qualifiers = [...(triple.qualifiers ?? []), ...cells.map(({ first }) => first)];
    const whole = cells.length > 0 ? { ...triple, qualifiers } : triple;
    const { fact, choice } = worded(whole, kind, { naming, entry, shape, isNamed: subjects.has(triple.object.trim()) });
    const row: Row = { triple, inputIndex, kind, fact, choice };
    if (found) [row.entryKey, row.choice] = [found.key, { frame: found.entry, source: "glossary", doubtful: false }];
    if (cells.length > 0) borrowers.add(row);
    for (const cell of cells) if (!tellers.has(cell)) tellers.set(cell, row);
    return row;
  });
  for (const row of tellers.size > 0 ? rows : []) {
    if (!borrowers.has(row) && !row.triple.qualifiers?.length) row.toldBy = tellers.get(table.cellOf(row.triple));
  }
  return { rows, skipped, warnings: glossary.warnings() };
}

/** The triple without its blank qualifiers, or nothing if it cannot be told. What is left out is noted. */
function tellable(
  triple: Triple,
  index: number,
  skipped: Skipped[],
  hasEntry: (triple: Triple) => boolean,
  denial: Denial | undefined,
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
  if (denial) {
    const why = `It ${denial.code === "negated" ? "is" : "may be"} denied, so it is not told. To tell a denial, put it in the predicate.`;
    return skip(denial.code, `${subject} | ${predicate} | ${object} (${denial.note})`, why);
  }
  if (meaningOf(triple).opaque && !hasEntry(triple))
    return skip("opaque_id", `${subject} | ${triple.predicate} | ${object}`, `Its predicate is an id. ${nameIt()}`);
  const qualifiers = triple.qualifiers?.filter((qualifier) => {
    const words = wordsOf(qualifier);
    if (!isBlank(words) && !isBlank(qualifier.object)) return true;
    return skip("empty_qualifier", `${words} | ${qualifier.object}`, "The qualifier is blank. Its triple is kept.");
  });
  return qualifiers ? { ...triple, qualifiers } : triple;
}

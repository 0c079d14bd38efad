import { groupBy } from "../../core/group-by.js";
import type { Facts, Frame, Skipped, Triple, Warning } from "../../core/schemas.js";
import { readingOf } from "../fact.js";
import { keyForKind, NOTE } from "./glossary.js";
import { wordGraph, type Row } from "./graph.js";

/** An example is for a glance, and a note must fit in a glossary. */
const LONGEST_EXAMPLE = 300;

/** One line of a glossary. Its `predicate` is its key there. */
export interface Listed extends Frame {
  /** The triple that the example reads. */
  sample: Triple;
}

export interface Listing {
  lines: Listed[];
  skipped: Skipped[];
  warnings: Warning[];
}

/** Each predicate with its frame: doubtful ones first, then the commonest. */
export function listFrames(request: Facts): Listing {
  const { rows, skipped, warnings } = wordGraph(request);
  const lines: Listed[] = [];
  for (const [entryKey, keyed] of groupBy(rows, (row) => row.entryKey)) {
    if (entryKey !== undefined) lines.push(lineOf(entryKey, keyed));
    else
      for (const [predicate, named] of groupBy(keyed, ({ triple }) => triple.predicate))
        lines.push(...linesFor(predicate, named));
  }
  lines.sort((a, b) => Number(b.doubtful) - Number(a.doubtful) || b.count - a.count);
  return { lines, skipped, warnings };
}

/** Two vocabularies may give one name different meanings. Each then goes by its id. */
function linesFor(predicate: string, rows: readonly Row[]): Listed[] {
  const isOne = [...groupBy(rows, ({ kind }) => kind).values()].every((alike) => groupBy(alike, frameOf).size === 1);
  const meanings = groupBy(rows, ({ triple }) => (isOne ? predicate : (triple.predicateId ?? predicate)));
  return [...meanings].flatMap(([key, meant]) => linesByKind(key, meant));
}

const frameOf = ({ choice }: Row): string => choice.frame;

/** `founded` may have one frame for a company and another for a year. The bare key gets one that suits any value. */
function linesByKind(key: string, rows: readonly Row[]): Listed[] {
  const rank = (group: Row[]): number =>
    group.length + (frameOf(group[0] as Row).includes("{object}") ? rows.length : 0);
  const [main = [], ...others] = [...groupBy(rows, frameOf).values()].sort((a, b) => rank(b) - rank(a));
  const byKind = [...groupBy(others.flat(), ({ kind }) => kind)];
  return [lineOf(key, main), ...byKind.map(([kind, alike]) => lineOf(keyForKind(key, kind), alike))];
}

function lineOf(predicate: string, rows: readonly Row[]): Listed {
  const { choice, fact, triple } = rows[0] as Row;
  return { predicate, ...choice, count: rows.length, example: clipped(readingOf(fact)), sample: triple };
}

export const clipped = (text: string): string =>
  text.length > LONGEST_EXAMPLE ? `${text.slice(0, LONGEST_EXAMPLE).replace(/[\ud800-\udbff]$/, "")}…` : text;

export const asFrame = ({ predicate, frame, source, doubtful, count, example }: Listed): Frame => ({
  predicate,
  frame,
  source,
  doubtful,
  count,
  example,
});

/** A file that `glossary` takes, with a note above each entry. The given glossary's unused entries are kept. */
export function glossaryFile(lines: readonly Frame[], given: Record<string, string> = {}): string {
  const entry = (key: string, value: string): string => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const listed = new Set(lines.map(({ predicate }) => predicate));
  const blocks = lines.map(({ predicate, frame, source, doubtful, count, example }) => {
    const note = `${doubtful ? "CHECK: " : ""}${example} (${source}, ${count} ${count === 1 ? "triple" : "triples"})`;
    return `${entry(NOTE + predicate, note)},\n${entry(predicate, frame)}`;
  });
  const unused = Object.entries(given).filter(([key]) => !listed.has(key) && !key.startsWith(NOTE));
  return `{\n${[...blocks, ...unused.map(([key, frame]) => entry(key, frame))].join(",\n\n")}\n}`;
}

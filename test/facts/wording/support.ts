import { readingOf } from "../../../src/facts/fact.js";
import { prepare } from "../../../src/facts/prepare.js";

/** One for each triple that is told. */
export function readings(triples, fields = {}): string[] {
  const graph = prepare({ triples, ...fields });
  return graph.triples.map(({ fact }) => readingOf(graph.facts[fact]));
}

export const qualified = (subject, predicate, object, qualifiers: Record<string, string>) => ({
  ...{ subject, predicate, object },
  qualifiers: Object.entries(qualifiers).map(([predicate, object]) => ({ predicate, object })),
});

/** A table with a row to a line, and "|" between its cells. */
export const cellsOf = (rows: string) =>
  rows
    .trim()
    .split("\n")
    .map((row) => row.split("|").map((cell) => cell.trim()));

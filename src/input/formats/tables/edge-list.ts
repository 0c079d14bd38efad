import { LIMITS, type Triple } from "../../../core/schemas.js";
import { isBlank } from "../../../core/triple-input.js";
import { columnKey, edgeColumns, UNLABELLED_EDGE } from "../columns.js";
import type { Draft } from "../draft.js";
import { badFile } from "../source.js";
import { TripleReader } from "../triples.js";
import type { Row } from "./rows.js";

const ID_FIELDS = ["id", "subjectId", "predicateId", "objectId"] as const;
const MAX_LENGTHS = { subject: LIMITS.valueLength, predicate: LIMITS.predicateLength, object: LIMITS.valueLength };

/** Without a header, the three columns start at `offset`. `areLines` is for WebNLG's `s | p | o`. */
export function addEdges(
  { header, offset = 0 }: { header?: Row; offset?: number },
  rows: Row[],
  name: string,
  draft: Draft,
  areLines: boolean,
): void {
  const headings = header?.cells ?? [];
  const { subject, object, predicates } = edgeColumns(headings) ?? {
    subject: offset,
    predicates: [offset + 1],
    object: offset + 2,
  };
  const ids = ID_FIELDS.map((field) => [field, headings.map(columnKey).indexOf(columnKey(field))] as const).filter(
    ([, column]) => column >= 0,
  );
  // Gephi's Type column holds the direction.
  const holdsDirections = (column: number) => rows.every(({ cells }) => /^(un)?directed$/i.test(cells[column] ?? ""));
  const naming = predicates.find((column) => rows.some(({ cells }) => cells[column]) && !holdsDirections(column));
  const used = [subject, object, naming ?? subject];
  headings.forEach((heading, column) => {
    if (used.includes(column) || ids.some(([, id]) => id === column) || !rows.some(({ cells }) => cells[column]))
      return;
    draft.skips.add("other_column", name, () => `${name}: the column ${heading || column + 1}`);
  });

  const reader = new TripleReader(draft);
  const isGephi = predicates.some(holdsDirections);
  const needed = Math.max(...used) + 1;
  for (const { cells, line } of rows) {
    if (cells.length < needed) {
      const problem = `expected ${needed} cells, and found ${cells.length}. Give a subject, a predicate and an object.`;
      throw badFile(name, problem, line);
    }
    const isUnlabelled = predicates.length === 0 || (isGephi && !cells[naming ?? -1]);
    const predicate = isUnlabelled ? UNLABELLED_EDGE : (cells[naming ?? -1] ?? "");
    const triple: Triple = { subject: cells[subject]!, predicate, object: cells[object]! };
    for (const [field, column] of ids) if (cells[column]) triple[field] = cells[column];
    check(triple, name, line);
    reader.add(triple);
    if (areLines) draft.lines.add(triple);
  }
}

function check(triple: Triple, name: string, line: number): void {
  for (const part of ["subject", "predicate", "object"] as const) {
    if (part !== "object" && isBlank(triple[part])) {
      throw badFile(name, `the ${part} is blank. Fill it in, or remove the row.`, line);
    }
    if (triple[part].length > MAX_LENGTHS[part]) {
      const limit = MAX_LENGTHS[part].toLocaleString("en");
      throw badFile(name, `the ${part} is longer than the limit of ${limit} characters. Shorten it.`, line);
    }
  }
}

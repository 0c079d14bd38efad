import { notesOf } from "../attributes.js";
import type { Draft, Statement } from "../draft.js";
import { namesTime, roleOf } from "../../../core/language/roles.js";
import { type Attributes, isAmount, isPlaceholder, scalarText } from "../scalars.js";
import { splitTied } from "../ties.js";

/**
 * The columns in which the rows about one thing differ, if there are several: a size and its price are true only
 * together. `isWhole` says whether a blank cell means that its row has no such value.
 */
export function differingColumns(
  rows: unknown[][],
  columns: number[],
  isWhole: (row: number, column: number) => boolean,
): Set<number> {
  // A row that only adds a picture is no variant.
  const variants = [...rows.keys()].filter((row) => columns.some((column) => rows[row]![column] !== undefined));
  const differing = columns.filter((column) => {
    const counted = variants.filter((row) => rows[row]![column] !== undefined || isWhole(row, column));
    const [first, ...rest] = counted.map((row) => JSON.stringify(rows[row]![column]));
    return rest.some((value) => value !== first);
  });
  return new Set(differing.length > 1 ? differing : []);
}

/** One row's cells of those columns, as attributes and the notes on them. */
export function tiedCells(cells: Attributes, draft: Draft): [Attributes, Statement[]] {
  const filled = cells.filter(([, value]) => !isPlaceholder(scalarText(value) ?? ""));
  const { facts, qualifiers } = splitTied(filled, ([heading, value]) => {
    if (namesTime(heading)) return "time";
    if (roleOf(heading) === "unit") return "unit";
    // A variant is known by its size, even one in figures.
    return isAmount(scalarText(value) ?? "") && !/size$/i.test(heading) ? "amount" : "other";
  });
  return [
    facts,
    qualifiers.flatMap(([heading, value]) =>
      notesOf(heading, value, draft, roleOf(heading) === "unit" ? "unit" : "qualifier"),
    ),
  ];
}

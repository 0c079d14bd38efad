import { LIMITS, type Triple } from "../../../core/schemas.js";
import { isBlank } from "../../../core/triple-input.js";
import type { EdgeColumns } from "../columns.js";
import type { Draft } from "../draft.js";
import { EdgeMaker } from "../edges.js";
import { badFile } from "../source.js";
import { toolFor } from "../tools.js";
import { TripleReader } from "../triples.js";
import type { Row } from "./rows.js";

const MAX_LENGTHS = { subject: LIMITS.valueLength, predicate: LIMITS.predicateLength, object: LIMITS.valueLength };

/** `areLines` is for WebNLG's `s | p | o`. */
export function addEdges(
  header: string[],
  columns: EdgeColumns,
  rows: Row[],
  name: string,
  draft: Draft,
  areLines: boolean,
): void {
  const all = rows.map(({ cells }) => cells);
  const maker = new EdgeMaker(header, columns, all, toolFor(header, all[0]), draft);
  const reader = new TripleReader(draft);
  const { width } = maker;
  for (const { cells, line } of rows) {
    const edge = maker.edgeOf(cells);
    const fault =
      cells.length < width
        ? `expected ${width} cells, and found ${cells.length}. Give a subject, a predicate and an object.`
        : faultOf(edge);
    if (fault) {
      draft.faults.add(badFile(name, fault, line));
      continue;
    }
    reader.add(edge);
    if (areLines) draft.lines.add(edge);
  }
}

function faultOf(triple: Triple): string | undefined {
  for (const part of ["subject", "predicate", "object"] as const) {
    if (part !== "object" && isBlank(triple[part])) return `the ${part} is blank. Fill it in, or remove the row.`;
    if (triple[part].length > MAX_LENGTHS[part]) {
      return `the ${part} is longer than the limit of ${MAX_LENGTHS[part].toLocaleString("en")} characters. Shorten it.`;
    }
  }
}

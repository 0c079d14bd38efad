import { quote } from "../../core/parse.js";
import { columnKey, type EdgeColumns, edgeColumns, endColumns, namingColumn, predicateColumns } from "./columns.js";
import type { ColumnChoices, ParseOptions } from "./draft.js";
import { asEdgesBy } from "./edges.js";
import { AS_TABLE, withWays } from "./fixes.js";
import { isAttribute } from "./headings.js";
import { namesTime, roleOf } from "../../core/language/roles.js";
import { spelt } from "../../core/spelling.js";
import { isAmount, scalarText } from "./scalars.js";
import { badFile, shortened } from "./source.js";
import { columnOf, toolFor } from "./tools.js";

/** The index of the column that a user names, by its heading or its number, or -1. */
export function namedColumn(header: readonly string[], wanted: string): number {
  if (header.includes(wanted)) return header.indexOf(wanted);
  const column = columnKey(wanted) ? header.map(columnKey).indexOf(columnKey(wanted)) : -1;
  return column < 0 && /^\d+$/.test(wanted) && Number(wanted) <= header.length ? Number(wanted) - 1 : column;
}

export function requiredColumn(header: string[], wanted: string, flag: string, file: string, line?: number): number {
  const column = namedColumn(header, wanted);
  if (column >= 0) return column;
  const columns = shortened(header.filter(Boolean).join(", "), 400) || `1 to ${header.length}`;
  throw badFile(file, `there is no column ${quote(wanted)}. Give ${flag} one of: ${columns}.`, line);
}

export const choosesEdges = (options: ColumnChoices): boolean =>
  (options.objectColumn ?? options.predicateColumn) !== undefined;

/** The columns that the user names, with the usual ones for the rest. */
export function chosenColumns(
  header: string[],
  usual: EdgeColumns | undefined,
  file: string,
  options: ParseOptions,
): EdgeColumns | undefined {
  const wanted = [options.subjectColumn, options.predicateColumn, options.objectColumn];
  if (!choosesEdges(options) && !(usual && options.subjectColumn)) return usual;
  // Of several files, the flags are for those that have the columns.
  if (options.amongOthers && wanted.some((name) => name && namedColumn(header, name) < 0)) return usual;
  const chosen = ["subject", "predicate", "object"].map((part, index) =>
    wanted[index] === undefined ? undefined : requiredColumn(header, wanted[index], spelt(`${part}Column`), file),
  );
  const [subject = usual?.subject, predicate, object = usual?.object] = chosen;
  if (subject === undefined || object === undefined || subject === object) {
    throw badFile(
      file,
      `an edge list needs two ends. Give both ${spelt("subjectColumn")} and ${spelt("objectColumn")}.`,
    );
  }
  const candidates = predicate === undefined ? (usual?.predicates ?? predicateColumns(header)) : [predicate];
  return { subject, object, predicates: candidates.filter((column) => column !== subject && column !== object) };
}

const RELATION = /(predicate|relation(ship)?)(type|name|label)?$/;

/** The edge that a header may name. It is `doubtful` if the columns would also do for a table. */
export function likelyEdge(header: string[], sample: unknown[][]): (EdgeColumns & { doubtful?: boolean }) | undefined {
  const tool = toolFor(header);
  if (tool.subject) {
    const predicates = [columnOf(header, tool.predicate), ...predicateColumns(header)].filter((it) => it >= 0);
    return { subject: columnOf(header, tool.subject), object: columnOf(header, tool.object), predicates };
  }
  const keys = header.map(columnKey);
  const values = (column: number) => sample.map((cells) => scalarText(cells[column]) ?? "").filter(Boolean);
  const holdsTimes = (column: number) => values(column).some((text) => isAmount(text) && /^\d{4}\b|[:/]/.test(text));
  // The columns that could be a triple's parts, as an index, a date, a flag or a citation could not.
  const own = header.flatMap((heading, column) =>
    heading && !namesTime(heading) && /^(qualifier|status)$/.test(roleOf(heading)) ? column : [],
  );
  const relation = keys.findIndex((key, column) => RELATION.test(key) && !values(column).includes(header[column]!));
  const isBetween = own.length >= 3 && own[1] === relation;

  const found = endColumns(header);
  // Beside a triple's own columns, `from` and `to` are its dates, and a last `source` is its citation.
  const isAside =
    found &&
    (found.everyday
      ? (holdsTimes(found.subject) && keys[found.subject] !== "subject") || (isBetween && found.subject > own[2]!)
      : isBetween && found.object === own[2] && found.subject > found.object && keys[found.subject] === "source");
  const ends = isAside && (own.length > 1 || relation < 0) && header.length > 3 ? undefined : found;
  const strict = ends && edgeColumns(header);
  if (strict) return strict;
  if (ends && keys[ends.object] !== "value") {
    const predicates = predicateColumns(header);
    const before = own.filter((column) => column < Math.min(ends.subject, ends.object) && !predicates.includes(column));
    const isNamed = namingColumn(header.filter((_, column) => !predicates.includes(column))) >= 0;
    if (before.length === 0 && !isNamed) return { ...ends, predicates };
    if (!ends.everyday) return { ...ends, predicates, doubtful: true };
  }
  const [subject, object] = own.filter((column) => column !== relation);
  if (relation < 0 || subject === undefined || object === undefined) return undefined;
  return { subject, object, predicates: [relation], doubtful: !isBetween || isAttribute(header[object]!) };
}

export function eitherKind(header: string[], edge: EdgeColumns, file: string, line?: number): Error {
  const problem = `the columns ${quote(header.join(", "))} can be read in two ways.`;
  return withWays(
    badFile(file, problem, line),
    ["For a thing in each row", AS_TABLE],
    ["For a triple in each row", asEdgesBy(header, edge)],
  );
}

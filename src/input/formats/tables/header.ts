import { quote } from "../../../core/parse.js";
import { spelt } from "../../../core/spelling.js";
import { columnKey, edgeColumns, type EdgeColumns, isAmong, namesPredicate, namingColumn } from "../columns.js";
import type { ParseOptions } from "../draft.js";
import { choosesEdges, chosenColumns, eitherKind, likelyEdge } from "../edge-header.js";
import { asEdgesBy } from "../edges.js";
import { AS_EDGES, AS_TABLE, withWays } from "../fixes.js";
import { iriIn } from "../rdf/iri.js";
import { isAmount } from "../scalars.js";
import { badFile } from "../source.js";
import { isResults } from "../sparql.js";
import { NO_TOOL, toolFor } from "../tools.js";
import { firstRowOf, isName, isVerbal } from "./first-row.js";
import { commonest, type Row, widthOf } from "./rows.js";

export const APOC_COLUMNS = ["_id", "_labels", "_start", "_end", "_type"];

/** What a file of rows is. `start` is its header, or without one its first record, and what stands above is a title. */
export type Layout =
  | { kind: "table" | "results" | "apoc"; start: number }
  | { kind: "edges"; start: number; columns: EdgeColumns }
  | { kind: "headerless"; start: number; columns: EdgeColumns; width: number };

const filledCells = ({ cells }: Row) => cells.filter(Boolean);
const marginOf = ({ cells }: Row) => cells.findIndex(Boolean);
const cellsOf = (rows: Row[]) => rows.map(({ cells }) => cells);

/** By the user's flags, else by the headings, else by what stands in the first row. */
export function layoutOf(sample: Row[], name: string, options: ParseOptions): Layout {
  const { format } = options;
  const start = headerRow(sample, options);
  const [{ cells: header, line }, body] = [sample[start]!, cellsOf(sample.slice(start + 1))];
  const tool = toolFor(header);
  if (APOC_COLUMNS.every((column) => header.includes(column))) return { kind: "apoc", start };
  if (format === "edges" && !edgeColumns(header) && !tool.subject && !hasChosen(header, options)) {
    return headerless(sample, name, options);
  }

  const likely = likelyEdge(header, body);
  // Beside a table of nodes, a file of edges is still one.
  const isEdgeFile = tool.subject || (options.amongOthers && likely && !likely.doubtful);
  if (format === "table" && !isEdgeFile) return { kind: "table", start };
  // Without an IRI, a query's triples are an edge list like any other.
  const isPlain = likely?.predicates.length && !body[0]?.some(iriIn) && !header[0]!.startsWith("?");
  if (!tool.subject && !isPlain && isResults(header, body[0], options)) return { kind: "results", start };
  const columns = chosenColumns(header, likely, name, options);
  if (columns && !(columns === likely && likely.doubtful)) return { kind: "edges", start, columns };
  if (tool !== NO_TOOL || hasChosen(header, options)) return { kind: "table", start };
  // pandas numbers the columns that have no names.
  if (filledCells(sample[start]!).join() === "0,1,2") {
    return { kind: "edges", start, columns: threeFrom(header.indexOf("0")) };
  }

  const margin = Math.min(...sample.slice(start).map(marginOf));
  const offset = header[margin] === "" ? margin + 1 : margin;
  const first = header.slice(offset, widthOf(sample[start]!));
  const records = body.filter((cells) => cells.join() !== header.join()).map((cells) => cells.slice(offset));
  if (!likely && first.map(columnKey).includes("predicate") && records.length > 0) {
    const next = `Name them with ${spelt("subjectColumn")} and ${spelt("objectColumn")}. For a thing in each row, add ${spelt({ format: "table" })}.`;
    throw badFile(name, `the header has a predicate, and lacks a subject or an object. ${next}`, line);
  }
  const verdict = first.length < 2 ? "record" : firstRowOf(first, records);
  if (verdict === "record" && offset === margin) return checked(headerless(sample, name, options), sample, name);
  if (likely) throw eitherKind(header, likely, name, line);
  if (verdict === "header" && format !== "webnlg") return { kind: "table", start };
  throw withWays(
    badFile(name, `the first row, ${quote(first.join(", "))}, can be read in more than one way.`, line),
    records.length > 0 && ["If it is a header above a thing in each row", AS_TABLE],
    records.length > 0 && ["If it is a header above edges", asEdgesBy(header, threeFrom(offset, first.length))],
    offset === margin && ["If it is an edge like the rest", AS_EDGES],
  );
}

/** The first three columns, or two that are an edge's ends. */
const threeFrom = (offset: number, count = 3): EdgeColumns =>
  count < 3
    ? { subject: offset, predicates: [], object: offset + 1 }
    : { subject: offset, predicates: [offset + 1], object: offset + 2 };

function hasChosen(cells: string[], options: ParseOptions): boolean {
  const { labelColumn, idColumn, subjectColumn, objectColumn, predicateColumn } = options;
  return [labelColumn, idColumn, subjectColumn, objectColumn, predicateColumn].some(
    (column) => column !== undefined && !/^\d+$/.test(column) && isAmong(column, cells),
  );
}

function headerless(sample: Row[], name: string, options: ParseOptions): Layout & { kind: "headerless" } {
  const start = firstFullRow(sample);
  const rows = sample.slice(start);
  const margin = Math.min(...rows.map(marginOf));
  const widths = rows.map(widthOf);
  // Among triples, a longer or a shorter row is at fault, even the first.
  const areTriples = widths.filter((width) => width === margin + 3).length * 2 >= widths.length;
  const width = areTriples ? margin + 3 : widths[0]!;
  const columns = chosenColumns(Array(width).fill(""), threeFrom(margin, width - margin), name, options)!;
  if (width - margin >= 2) return { kind: "headerless", start, columns, width };
  const problem = `expected several columns, and found one (${quote(rows[0]!.cells[margin] ?? "")}).`;
  throw badFile(
    name,
    `${problem} Give a graph or a table, or name what parts its cells with ${spelt("delimiter")}.`,
    rows[0]!.line,
  );
}

/** Rows that have no header are taken for triples only if they can be nothing else. */
function checked(layout: Layout & { kind: "headerless" }, sample: Row[], name: string): Layout {
  const { start, width, columns } = layout;
  const rows = cellsOf(sample.slice(start));
  const { subject: margin } = columns;
  const refusal = (problem: string) => badFile(name, problem, sample[start]!.line);
  if (width - margin !== 3) {
    const found = `${width - margin} columns (${quote(rows[0]!.slice(margin, width).join(", "))}) and no header`;
    const parts = width - margin < 3 ? "two ends of an edge" : "a subject, a predicate, an object and notes on them";
    const mayHead = rows.length > 1 && !rows[0]!.some((cell) => isAmount(cell) || /[.!?]$/.test(cell));
    throw withWays(
      refusal(`found ${found}. Add a row that names the columns.`),
      mayHead && ["If the first row is that", AS_TABLE],
      [`If they are ${parts}`, AS_EDGES],
    );
  }
  const isEnd = (cell = "") => isName(cell) || isAmount(cell);
  if (rows.every((cells) => isEnd(cells[margin + 1])) && rows.some((cells) => isVerbal(cells[margin + 2] ?? ""))) {
    const third = { format: "edges", predicateColumn: `${margin + 3}`, objectColumn: `${margin + 2}` };
    throw withWays(
      refusal("no header says which column is the predicate."),
      ["If it is the second", { ...AS_EDGES, label: "It is the second" }],
      ["If it is the third", { label: "It is the third", options: third }],
    );
  }
  return layout;
}

function headerRow(sample: Row[], options: ParseOptions): number {
  const named = sample.findIndex((row) => widthOf(row) > 1 && hasChosen(row.cells, options));
  if (named >= 0) return named;
  const edges = options.format === "table" && !options.amongOthers ? -1 : edgeHeader(sample);
  return edges >= 0 && !choosesEdges(options) ? edges : tableHeader(sample);
}

/** The index of the row that heads an edge list, or -1. Below a triple, "head, opposite of, tail" is another. */
function edgeHeader(sample: Row[]): number {
  const firstTriple = sample.findIndex((row) => filledCells(row).length >= 3);
  return sample.findIndex(
    ({ cells }, index) => edgeColumns(cells) && (firstTriple < 0 || index <= firstTriple || cells.some(namesPredicate)),
  );
}

/** What stands above it is a title. */
function firstFullRow(sample: Row[]): number {
  const filled = sample.filter(({ cells }) => cells.filter(Boolean).length > 1);
  const usual = commonest(filled.map(widthOf).reverse()).value;
  // Three cells are a triple or a header, even above slightly longer rows that are at fault.
  const first = filled.find((row) => widthOf(row) >= Math.min(usual, 3) && widthOf(row) * 2 > usual);
  return first ? sample.indexOf(first) : 0;
}

/** A title, or a row of headings that group the columns, leaves gaps or repeats where the header has none. */
function tableHeader(sample: Row[]): number {
  const first = firstFullRow(sample);
  const [own = [], next = []] = sample.slice(first, first + 2).map(filledCells);
  // A header may repeat itself too, as in "Name, Tag, Tag, Tag", and the row below it is then a record.
  const holdsAmount = next.some((cell) => isAmount(cell) && !/^(19|20)\d\d$/.test(cell));
  const isRecord = holdsAmount || (namingColumn(own) >= 0 && namingColumn(next) < 0);
  return new Set(next).size >= new Set(own).size + 2 && !isRecord ? first + 1 : first;
}

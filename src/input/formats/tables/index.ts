import { quote } from "../../../core/parse.js";
import type { Draft, ParseOptions } from "../draft.js";
import { addPropertyGraph, type GraphEdge, type GraphNode } from "../property-graph.js";
import type { Attributes } from "../scalars.js";
import { badFile } from "../source.js";
import { addTextResults } from "../sparql.js";
import { addEdges } from "./edge-list.js";
import { APOC_COLUMNS, layoutOf } from "./header.js";
import { BAR, type Row, SAMPLE_ROWS, splitRows, widthOf } from "./rows.js";
import { addTable } from "./table.js";

export function readRows(text: string, name: string, draft: Draft, options: ParseOptions): void {
  const { rows, delimiter } = splitRows(text, name, draft.faults, delimiterFor(options));
  addRows(rows, name, draft, options, delimiter);
}

export const delimiterFor = ({ delimiter, format }: ParseOptions): string | undefined =>
  delimiter?.replace(/^(\\t|tab)$/, "\t") ?? (format === "webnlg" ? BAR : undefined);

export const skipRow = ({ cells, line }: Row, name: string, { skips }: Draft): void =>
  skips.add("not_a_row", name, () => `${name}, line ${line}: ${cells.filter(Boolean).join(" ")}`);

export function tooWide(row: Row, width: number, delimiter?: string): string {
  const next = delimiter ? `Put quotes around a cell that holds ${quote(delimiter.trim() || delimiter)}` : "Head them";
  return `expected ${width} cells, and found ${widthOf(row)}. ${next}.`;
}

/** An edge list, a table, or SPARQL's or APOC's CSV, as the options and the header say. */
export function addRows(rows: Row[], name: string, draft: Draft, options: ParseOptions, delimiter?: string): void {
  if (rows.length === 0) return;
  const sample = rows.slice(0, SAMPLE_ROWS);
  const layout = layoutOf(sample, name, options);
  const { start, kind } = layout;
  const skip = (row: Row) => skipRow(row, name, draft);
  rows.slice(0, start).forEach(skip);

  const isHeaderless = layout.kind === "headerless";
  const header: Row = isHeaderless ? { cells: Array(layout.width).fill(""), line: 0 } : rows[start]!;
  const width = header.cells.length;
  const body = rows.slice(isHeaderless ? start : start + 1).filter((row) => {
    const isComment = widthOf(row) === 1 && row.cells[0]!.startsWith("#") && kind !== "table";
    if (isComment || row.cells.every((cell, index) => cell === header.cells[index])) return skip(row);
    if (widthOf(row) <= width) return true;
    return draft.faults.add(badFile(name, tooWide(row, width, delimiter), row.line));
  });

  if ("columns" in layout) {
    // WebNLG's lines are still that when a spreadsheet has changed their bars to tabs.
    const areLines = delimiter === BAR || (isHeaderless && sample.some(({ cells }) => cells.some(hasJoinedName)));
    return addEdges(header.cells, layout.columns, body, name, draft, areLines);
  }
  if (kind === "table") return addTable(header, body, name, draft, options);
  if (kind === "apoc") return addApoc(header.cells, body, name, draft, options);
  const solutions = body.map(({ cells }) => cells);
  addTextResults(header.cells, solutions, name, draft, options);
}

const hasJoinedName = (cell: string) => /\p{Ll}_\p{Lu}/u.test(cell);

function addApoc(header: string[], rows: Row[], name: string, draft: Draft, options: ParseOptions): void {
  const [nodes, edges]: [GraphNode[], GraphEdge[]] = [[], []];
  for (const { cells, line } of rows) {
    const [id, labels = "", source, target, label] = APOC_COLUMNS.map((column) => cells[header.indexOf(column)]);
    const attributes: Attributes = header.flatMap((key, index) =>
      cells[index] && !APOC_COLUMNS.includes(key) ? [[key, cells[index]] as Attributes[number]] : [],
    );
    if (source && target) edges.push({ source, target, label, attributes });
    else if (id) nodes.push({ id, types: labels.split(":").filter(Boolean), attributes });
    else draft.faults.add(badFile(name, "expected an _id, or a _start and an _end. Fill them in.", line));
  }
  addPropertyGraph(nodes, edges, name, draft, options);
}

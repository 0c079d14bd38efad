import { quote } from "../../../core/parse.js";
import { edgeColumns, isPredicateColumn } from "../columns.js";
import type { Draft, ParseOptions } from "../draft.js";
import { addPropertyGraph, type GraphEdge, type GraphNode } from "../property-graph.js";
import { iriIn } from "../rdf/iri.js";
import type { Attributes } from "../scalars.js";
import { badFile } from "../source.js";
import { addSolutions, labelColumns } from "../sparql.js";
import { termIn } from "../triples.js";
import { addEdges } from "./edge-list.js";
import { edgeHeader, firstFullRow, isLooseHeader, refuseTable, tableHeader } from "./header.js";
import { BAR, type Row, SAMPLE_ROWS, splitRows, widthOf } from "./rows.js";
import { addTable } from "./table.js";

const APOC_COLUMNS = ["_id", "_labels", "_start", "_end", "_type"];

/** An edge list, a table, or SPARQL's or APOC's CSV, as the options and the header say. */
export function readRows(text: string, name: string, draft: Draft, options: ParseOptions): void {
  const given = options.delimiter?.replace(/^(\\t|tab)$/, "\t") ?? (options.format === "webnlg" ? BAR : undefined);
  const { rows, delimiter } = splitRows(text, name, given);
  if (rows.length === 0) return;
  const sample = rows.slice(0, SAMPLE_ROWS);
  const edges = edgeHeader(sample);
  // Beside a table of nodes, a file of edges is still one.
  const isTable = options.format === "table" && !(options.amongOthers && edges >= 0);
  const start = isTable ? tableHeader(sample, options.labelColumn) : edges < 0 ? firstFullRow(sample) : edges;
  const skip = ({ cells, line }: Row) =>
    draft.skips.add("not_a_row", name, () => `${name}, line ${line}: ${cells.filter(Boolean).join(" ")}`);
  rows.slice(0, start).forEach(skip);

  const header = rows[start]!;
  const isHeaderless =
    !isTable && edges < 0 && !isResults(header.cells, rows[start + 1]?.cells, options) && !isApoc(header);
  const top: [Row, ...Row[]] = [header, ...sample.slice(start + 1)];
  const isLoose = isHeaderless && header.cells.filter(Boolean).length === 3 && isLooseHeader(top);
  if (isLoose) skip(header);
  else if (isHeaderless) refuseTable([header, ...rows.slice(start + 1)], name, options.labelColumn);
  const width = isHeaderless ? widthOf(header) : header.cells.length;
  const body = rows.slice(isHeaderless && !isLoose ? start : start + 1).filter((row) => {
    const isComment = widthOf(row) === 1 && row.cells[0]!.startsWith("#") && !isTable;
    if (isComment || (!isHeaderless && row.cells.every((cell, index) => cell === header.cells[index])))
      return skip(row);
    if (widthOf(row) <= width) return true;
    const problem = `expected ${width} cells, and found ${widthOf(row)}. Put quotes around a cell that holds ${quote(delimiter.trim() || delimiter)}.`;
    throw badFile(name, problem, row.line);
  });

  if (isTable) return addTable(header, body, name, draft, options);
  if (isApoc(header)) return addApoc(header.cells, body, name, draft, options);
  if (!isHeaderless && isResults(header.cells, body[0]?.cells, options)) {
    const variables = header.cells.map((cell) => cell.replace(/^\?/, ""));
    const solutions = body.map(({ cells }) => cells.map((cell) => (cell ? termIn(cell) : undefined)));
    return addSolutions(variables, solutions, name, draft);
  }
  // WebNLG's lines are still that when a spreadsheet has changed their bars to tabs.
  const areLines = delimiter === BAR || (isHeaderless && sample.some(({ cells }) => cells.some(hasJoinedName)));
  addEdges(isHeaderless ? { offset: width - 3 } : { header }, body, name, draft, areLines);
}

/** A query's results have `?variables`, Wikidata's `xLabel` columns, or a first column of IRIs under a header. */
export function isResults(header: string[], firstRow: string[] = [], { format }: ParseOptions): boolean {
  if (format === "sparql" || header.every((cell) => /^\?\w+$/.test(cell))) return true;
  const labels = labelColumns(header);
  if (labels[0]! >= 0 || (labels.some((index) => index >= 0) && header.some(isPredicateColumn))) return true;
  return (
    header.length <= 3 &&
    !edgeColumns(header) &&
    header.every((cell) => /^\w+$/.test(cell)) &&
    iriIn(firstRow[0] ?? "") !== undefined
  );
}

const hasJoinedName = (cell: string) => /\p{Ll}_\p{Lu}/u.test(cell);
const isApoc = ({ cells }: Row) => APOC_COLUMNS.every((column) => cells.includes(column));

function addApoc(header: string[], rows: Row[], name: string, draft: Draft, options: ParseOptions): void {
  const [nodes, edges]: [GraphNode[], GraphEdge[]] = [[], []];
  for (const { cells } of rows) {
    const [id, labels = "", source, target = "", label] = APOC_COLUMNS.map((column) => cells[header.indexOf(column)]);
    const attributes: Attributes = header.flatMap((key, index) =>
      cells[index] && !APOC_COLUMNS.includes(key) ? [[key, cells[index]] as Attributes[number]] : [],
    );
    if (source) edges.push({ source, target, label, attributes });
    else nodes.push({ id: id ?? "", types: labels.split(":").filter(Boolean), attributes });
  }
  addPropertyGraph(nodes, edges, name, draft, options);
}

import Papa from "papaparse";
import { edgeColumns } from "../columns.js";
import type { Faults } from "../faults.js";
import { checkCells, checkRecords } from "../limits.js";
import { filledLines } from "../lines.js";
import { badFile } from "../source.js";

/** A row that is not blank, with its cells trimmed. */
export interface Row {
  cells: string[];
  line: number;
}

/** How many rows show a file's layout. */
export const SAMPLE_ROWS = 30;
export const SAMPLE_LENGTH = 2 ** 18;
/** WebNLG's, under which quotes belong to the value. */
export const BAR = " | ";
/** Each may have been read to the end of the file. */
const MAX_BAD_QUOTES = 20;
const DELIMITERS = ["\t", BAR, ";", ",", "|"];
const QUOTED = '"[^"]*(?:""[^"]*)*"';
const QUOTED_CELL = new RegExp(`(?<=^|[\\t\\n])${QUOTED}(?=[\\t\\n]|$)`, "g");
const PYTHON_STRING = /(^|, *)'((?:[^'\\]|\\.)*)'(?= *(?:,|$))/g;

/** Excel's, of the delimiter. It is blanked and not removed, so that lines keep their numbers. */
export const HINT = /^"?sep=(.)"?.*/i;
export const BAD_QUOTE =
  'a quoted cell does not end where it should. Close its quote, and write a quote inside it as "".';

/** Up to the last cell that is filled. */
export const widthOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;

export function splitRows(
  source: string,
  name: string,
  faults: Faults,
  given?: string,
  most = Infinity,
): { rows: Row[]; delimiter: string } {
  const normal = source.replace(/\r\n?/g, "\n");
  const [hint = "", hinted] = HINT.exec(normal) ?? [];
  const text = withoutFrame(normal.slice(hint.length));
  const delimiter = given ?? hinted ?? likeliestDelimiter(text.slice(0, SAMPLE_LENGTH));
  const rows: Row[] = [];
  let cells = 0;
  let badQuotes = 0;
  parse(text, delimiter, (row, hasBadQuote) => {
    if (hasBadQuote) {
      // Without its first row, which may be the header, the rest could be misread.
      if (rows.length === 0 || ++badQuotes > MAX_BAD_QUOTES) throw badFile(name, BAD_QUOTE, row.line);
      faults.add(badFile(name, BAD_QUOTE, row.line));
      return true;
    }
    rows.push(row);
    checkRecords(name, rows.length);
    checkCells(name, (cells += row.cells.length));
    return rows.length < most;
  });
  return { rows, delimiter };
}

/** Triples copied from a document or a chat: a Markdown table, or `(s, p, o)` on each line. */
export function withoutFrame(text: string): string {
  if (/^ *\|? *:?-{3,}:? *\|[-|: ]*$/m.test(text.slice(0, SAMPLE_LENGTH)) || /^\s*\|/.test(text)) {
    const lines = text.split("\n").map((line) => line.trim());
    const rows = lines.filter((line) => line.includes("|"));
    const isFramed = rows.every((line) => /^\|.*\|$/.test(line));
    const inside = (line: string) => (isFramed && line.includes("|") ? line.slice(1, -1) : line);
    // A table that has no frame has no quoted cell that could hold its rule.
    if (isFramed || !text.includes('"'))
      return lines.map((line) => (/^[-|: ]*$/.test(line) ? "" : inside(line))).join("\n");
  }
  const lines = /^\s*(([-*]|\d+\.) +)?\(/.test(text)
    ? text.split("\n").map((line) => line.trim().replace(/^([-*]|\d+\.) +/, ""))
    : [];
  if (lines.length === 0 || !lines.every((line) => line === "" || /^\([^,;|()]*[,;|].*\),?$/.test(line))) return text;
  const asCsv = (_: string, before: string, value: string) =>
    `${before}"${value.replace(/\\(.)/g, "$1").replaceAll('"', '""')}"`;
  return lines.map((line) => line.replace(/^\(|\),?$/g, "").replace(PYTHON_STRING, asCsv)).join("\n");
}

/** To Papa, the quotes in `"Oslo", "Norway"` are plain characters once a space stands before them. */
function withoutPadding(text: string, delimiter: string): string {
  if (!/^[,;]$/.test(delimiter) || !text.includes(`${delimiter} `)) return text;
  const quoted = `(?<=^|${delimiter}) *(${QUOTED}) *(?=${delimiter}|$)`;
  return text.replace(new RegExp(quoted, "gm"), "$1");
}

/** Fixed-width exports pad a cell with NULs. */
function trimmed(cell: string): string {
  let end = cell.length;
  while (cell[end - 1] === "\0") end--;
  return cell.slice(0, end).trim();
}

/** Gives `take` each row that is not blank, for as long as it answers true. */
export function parse(
  text: string,
  delimiter: string,
  take: (row: Row, hasBadQuote: boolean) => boolean,
  { line = 1, isQuoted }: { line?: number; isQuoted?: boolean } = {},
): void {
  const goesOn = (parts: string[], line: number, hasBadQuote = false) => {
    const cells = parts.map(trimmed);
    return !(hasBadQuote || cells.some(Boolean)) || take({ cells, line }, hasBadQuote);
  };
  if (delimiter === BAR || (delimiter === "\t" && !(isQuoted ?? new Quoting().see(text).isUsed))) {
    for (const { text: row, line: own } of filledLines(text)) {
      if (!goesOn(delimiter === BAR ? splitAtBars(row) : row.split("\t"), line + own - 1)) return;
    }
    return;
  }
  let width = 0;
  for (let rest = withoutPadding(text, delimiter); rest !== "";) {
    const part = rest;
    let start = 0;
    rest = "";
    Papa.parse<string[]>(part, {
      delimiter,
      newline: "\n",
      // The fast mode splits the whole text first, so it cannot stop at a limit.
      fastMode: false,
      step({ data, errors, meta }, parser) {
        if (!goesOn(data, line, errors.length > 0)) return parser.abort();
        // An open quote swallows the rows after it. They are read again if the next looks whole.
        const after = errors.length > 0 ? part.slice(part.indexOf("\n", start) + 1 || part.length) : "";
        const next = /.*/.exec(after)![0];
        const isWhole = next.split('"').length % 2 === 1 && next.split(delimiter).length >= width;
        if (after && (isWhole || !after.includes('"'))) {
          [rest, line] = [after, line + 1];
          return parser.abort();
        }
        if (errors.length === 0 && data.length > 1) width = data.length;
        start = meta.cursor;
        line += data.reduce((count, cell) => count + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 1);
      },
    });
  }
}

/** The offset after the last line feed that is in no quoted cell, or 0. */
export function lastRowEnd(text: string, delimiter: string): number {
  const mark = delimiter.replace(/[^\w\s]/g, "\\$&");
  const cell = new RegExp(`(?<=^|${mark}) *"[^"]*(?:""[^"]*)*(?:"(?= *(?:${mark}|$))|(?![^]))`, "gm");
  let end = text.lastIndexOf("\n");
  for (const { index, 0: quoted } of [...text.matchAll(cell)].reverse()) {
    if (index + quoted.length <= end) break;
    if (index < end) end = text.lastIndexOf("\n", index);
  }
  return end + 1;
}

function splitAtBars(line: string): string[] {
  const spaced = line.split(/(?<=\s)\|(?=\s)|\|$/);
  const cells = spaced.length >= 3 ? spaced : line.split("|");
  const object = cells.slice(2).join("|").trim();
  return cells.length > 3 && /^".*"$/.test(object) ? [...cells.slice(0, 2), object] : cells;
}

/**
 * In TSV a quote is a plain character, but a spreadsheet saves tabs with CSV's quoting. Then every quote belongs to a
 * quoted cell, and either some cell needed its quotes or the very first has them.
 */
export class Quoting {
  private isFirst = true;
  private isNeeded = false;
  private isBroken = false;

  get isUsed(): boolean {
    return this.isNeeded && !this.isBroken;
  }

  /** Takes the file's next rows. */
  see(text: string): this {
    if (this.isFirst) [this.isNeeded, this.isBroken] = [text.trimStart().startsWith('"'), /^\s*\?\w/.test(text)];
    this.isFirst = false;
    if (!text.includes('"')) return this;
    const rest = text.replace(QUOTED_CELL, (cell) => {
      this.isNeeded ||= /[",;\t\n]/.test(cell.slice(1, -1));
      return "";
    });
    // A sample may end inside a cell.
    this.isBroken ||= rest.slice(0, text.length === SAMPLE_LENGTH ? rest.length / 2 : undefined).includes('"');
    return this;
  }
}

/** Papa's own guess is misled by a title and by decimal commas. This is the one under which most rows agree. */
function likeliestDelimiter(sample: string): string {
  const merits = DELIMITERS.map((delimiter) => {
    const rows: Row[] = [];
    parse(sample, delimiter, (row) => rows.push(row) < SAMPLE_ROWS);
    const { value: width, count } = commonest(rows.map(({ cells }) => cells.length).filter((length) => length > 1));
    if (delimiter === BAR && !sample.includes(BAR)) return 0;
    if (rows.some(({ cells }) => edgeColumns(cells))) return Infinity;
    return count * (width >= 3 ? 1.5 : 1);
  });
  return Math.max(...merits) > 0 ? DELIMITERS[merits.indexOf(Math.max(...merits))]! : ",";
}

/** The earliest of the most frequent. */
export function commonest(values: number[]): { value: number; count: number } {
  const counts = values.map((value) => values.filter((other) => other === value).length);
  const count = Math.max(0, ...counts);
  return { value: values[counts.indexOf(count)] ?? 0, count };
}

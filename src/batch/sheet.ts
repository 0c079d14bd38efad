// An output that ends in .csv. A row cannot hold a whole result, so the lines that a run resumes from lie beside it.
import { createReadStream, existsSync } from "node:fs";
import { appendFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import Papa from "papaparse";
import type { JobResultLine } from "../core/jobs.js";
import { Journal, writeFailure } from "../system/journal.js";
import { writeWhole } from "../system/whole-file.js";
import { earlierLines, leftAlone, startsOurLine } from "./output.js";

/** Without it, Excel does not take the file for UTF-8. */
export const BYTE_ORDER_MARK = "\ufeff";
/** A spreadsheet would run a cell that starts so, unless it is only a number. */
const FORMULA = /^(?![-+]\d[\d.,]*%?$)[=+\-@\t\r]/;
/** A spreadsheet may part cells at any of these, whichever the file uses. */
const DELIMITERS = /[,;\t]/;
const LONGEST_HEADER = 2 ** 20;

export const csvRow = (cells: unknown[], delimiter = ","): string =>
  `${Papa.unparse([cells], { delimiter, escapeFormulae: FORMULA, quotes: (cell) => DELIMITERS.test(cell) })}\r\n`;

/** A sheet's columns. */
export interface Layout {
  header: string;
  /** The header with which a text starts, if it is that of such a sheet. */
  headerIn(start: string): string | undefined;
  rows(journal: Journal): AsyncIterable<string>;
}

const HEADER = BYTE_ORDER_MARK + csvRow(["id", "text", "verified", "warnings", "error"]);
const RESULTS: Layout = {
  header: HEADER,
  headerIn: (start) => (start.startsWith(HEADER) ? HEADER : undefined),
  async *rows(journal) {
    for await (const { line } of earlierLines(journal)) yield csvRow(cellsOf(line));
  },
};

export const isSheet = (name: string): boolean => /\.csv$/i.test(name);
const journalBeside = (sheet: string): string => `${sheet}.jsonl`;

/** The file that has an output's whole results. */
export const linesFileOf = (name: string): string =>
  isSheet(name) && existsSync(journalBeside(name)) ? journalBeside(name) : name;

/** The journal has the sheet's texts, so no more people may read it. */
export async function openJournalOf(sheet: string): Promise<Journal> {
  const existing = await stat(sheet).catch(() => undefined);
  return Journal.open(journalBeside(sheet), { name: sheet, mode: existing && existing.mode | 0o600 });
}

/** A sheet that is missing counts as deleted, so a run that may be interrupted leaves at least its header. */
export async function beginSheet(sheet: string, { header } = RESULTS): Promise<void> {
  if (existsSync(sheet)) return;
  await appendFile(sheet, header).catch((cause: unknown) => Promise.reject(writeFailure(sheet, cause)));
}

/** Refuses a file that writing the sheet would destroy. Version 0.1.0 wrote JSON Lines here, which move to the journal. */
export async function checkSheet(sheet: string, journal: Journal, layout = RESULTS): Promise<void> {
  const start = existsSync(sheet) ? (await buffer(createReadStream(sheet, { end: LONGEST_HEADER }))).toString() : "";
  if (start === "") return;
  const header = layout.headerIn(start);
  if (startsOurLine(start)) {
    if (journal.isEmpty) await journal.rewrite(createReadStream(sheet));
  } else if (header === undefined) {
    throw leftAlone(sheet, "it is not the output of graphtell batch");
  } else if (journal.isEmpty && start !== header) {
    throw leftAlone(sheet, `${journalBeside(sheet)}, which a run resumes from, is gone`);
  }
}

export async function writeSheet(sheet: string, journal: Journal, layout = RESULTS): Promise<void> {
  async function* rows() {
    yield layout.header;
    yield* layout.rows(journal);
  }
  await writeWhole(sheet, rows()).catch((cause: unknown) => Promise.reject(writeFailure(sheet, cause)));
}

function cellsOf(line: JobResultLine): unknown[] {
  if ("error" in line) return [line.id, "", "", "", line.error.message];
  const skipped = "skipped" in line ? line.skipped.map(({ what, why }) => `Skipped ${what}. ${why}`) : [];
  const warnings = [...line.warnings.map(({ message }) => message), ...skipped].join(" ");
  return [line.id, "text" in line ? line.text : "", "verified" in line ? line.verified : "", warnings, ""];
}

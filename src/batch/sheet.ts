// An output that ends in .csv. A row cannot hold a whole result, so the lines that a run resumes from lie beside it.
import { createReadStream, existsSync } from "node:fs";
import { appendFile, stat } from "node:fs/promises";
import Papa from "papaparse";
import type { JobResultLine } from "../core/jobs.js";
import { Journal, readJournal, writeFailure } from "../system/journal.js";
import { writeWhole } from "../system/whole-file.js";
import { earlierLines, leftAlone, startsOurLine } from "./output.js";

/** Without the mark, Excel does not take the file for UTF-8. */
const HEADER = "\ufeffid,text,verified,warnings,error\r\n";
/** A spreadsheet would run a cell that starts so. */
const FORMULA = /^[=+\-@\t\r]/;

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
export async function beginSheet(sheet: string): Promise<void> {
  if (existsSync(sheet)) return;
  await appendFile(sheet, HEADER).catch((cause: unknown) => Promise.reject(writeFailure(sheet, cause)));
}

/** Refuses a file that writing the sheet would destroy. Version 0.1.0 wrote JSON Lines here, which move to the journal. */
export async function checkSheet(sheet: string, journal: Journal): Promise<void> {
  const first = await firstLineOf(sheet);
  if (first === undefined) return;
  if (startsOurLine(first)) {
    if (journal.isEmpty) await journal.rewrite(createReadStream(sheet));
  } else if (first !== HEADER) {
    throw leftAlone(sheet, "it is not the output of graphtell batch");
  } else if (journal.isEmpty && (await stat(sheet)).size > Buffer.byteLength(HEADER)) {
    throw leftAlone(sheet, `${journalBeside(sheet)}, which a run resumes from, is gone`);
  }
}

export async function writeSheet(sheet: string, journal: Journal): Promise<void> {
  async function* rows() {
    yield HEADER;
    for await (const { line } of earlierLines(journal))
      yield `${Papa.unparse([cellsOf(line)], { escapeFormulae: FORMULA })}\r\n`;
  }
  await writeWhole(sheet, rows()).catch((cause: unknown) => Promise.reject(writeFailure(sheet, cause)));
}

function cellsOf(line: JobResultLine): unknown[] {
  if ("error" in line) return [line.id, "", "", "", line.error.message];
  const skipped = "skipped" in line ? line.skipped.map(({ what, why }) => `Skipped ${what}. ${why}`) : [];
  const warnings = [...line.warnings.map(({ message }) => message), ...skipped].join(" ");
  return [line.id, "text" in line ? line.text : "", "verified" in line ? line.verified : "", warnings, ""];
}

async function firstLineOf(path: string): Promise<string | undefined> {
  if (existsSync(path)) for await (const { text } of readJournal(path)) return text;
}

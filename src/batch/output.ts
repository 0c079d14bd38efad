import { tryJson } from "../system/json.js";
import { GraphtellError } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { spelt } from "../core/spelling.js";
import { type Journal, type JournalLine, readLineBytes } from "../system/journal.js";
import { formatOfLine, isOutdated, OUTPUT_FORMAT } from "./fingerprint.js";

export const leftAlone = (name: string, why: string): GraphtellError =>
  new GraphtellError(
    "invalid_file",
    `${name} was left as it is: ${why}. Choose another ${spelt("out")}, or delete it.`,
  );

/** The whole lines of earlier runs. Refuses a file that is anything else. */
export async function* earlierLines(output: Journal): AsyncGenerator<JournalLine & { line: JobResultLine }, void> {
  for await (const { text, number, end, isTorn } of output.lines()) {
    if (isTorn && (number > 1 || startsOurLine(text))) return;
    const line = tryJson<JobResultLine>(text);
    const format = formatOfLine(line);
    if (!line || !format) throw leftAlone(output.name, `its line ${number} is not the output of graphtell batch`);
    if (format !== OUTPUT_FORMAT)
      throw leftAlone(output.name, `it has the format ${format}, and this graphtell writes ${OUTPUT_FORMAT}`);
    yield { text, number, end, isTorn, line };
  }
}

/** It reads all lines, and so refuses someone else's file without waiting for a model. */
export async function hasOutdatedLines(output: Journal): Promise<boolean> {
  let found = false;
  for await (const { line } of earlierLines(output)) found ||= isOutdated(line);
  return found;
}

/** A line's first fields. One without a text is an error. */
export type Head = Pick<JobResultLine, "id" | "fingerprint"> & { text?: string };

/** Most of a line comes after its text, and takes most of the time to parse. Damaged lines are left out. */
export async function* headsOf(output: Journal): AsyncGenerator<Head, void> {
  for await (const bytes of readLineBytes(output.path)) {
    const start = tryJson<Head>(`${bytes.toString("utf8", 0, Math.max(0, bytes.indexOf(',"sentences":[')))}}`);
    const head = start?.text === undefined ? tryJson<Head>(bytes.toString()) : start;
    if (typeof head?.fingerprint === "string") yield head;
  }
}

/** Whether the text could be the start of one of our lines. */
export function startsOurLine(text: string): boolean {
  const id = /^\{"id":(?:"(?:[^"\\]|\\.?)*"?|[-+.\de]*)/.exec(text)?.[0];
  if (id === undefined) return '{"id":'.startsWith(text);
  const next = `,"fingerprint":"${OUTPUT_FORMAT}-`;
  return next.startsWith(text.slice(id.length, id.length + next.length));
}

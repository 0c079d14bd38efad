import { stat } from "node:fs/promises";
import { tryJson } from "../system/json.js";
import { GraphtellError } from "../core/errors.js";
import { isRecord } from "../core/parse.js";
import { spelt } from "../core/spelling.js";
import { readLines } from "../input/formats/lines.js";
import { nameOf } from "../input/formats/text.js";
import { type BatchRecord, readRecords, type RecordSettings } from "./records.js";

/** An input with no request this early is something else. */
const LEADING_LINES = 1000;

export interface BatchInput {
  records(settings: Omit<RecordSettings, "name">): AsyncGenerator<BatchRecord, void>;
  /** Unknown for a pipe. */
  total: number | undefined;
  /** False if records may be missing, as from a pipe whose writer failed. */
  isWhole: boolean;
  close(): Promise<void>;
}

export const isPlainFile = async (file: string): Promise<boolean> => file !== "-" && (await stat(file)).isFile();

/** Refuses an input that is empty or is not requests. A file is read once through, which also finds a wrong encoding. */
export async function openInput(input: string, encoding?: string): Promise<BatchInput> {
  const source = readLines(input, encoding);
  const close = async () => {
    // A read that is waiting on a pipe would hold up the generator's end, and the process's.
    if (input === "-") process.stdin.destroy();
    void source.return();
  };
  try {
    const leading = await readToFirstRequest(source, nameOf(input));
    const isFile = await isPlainFile(input);
    let total = 0;
    if (isFile) for await (const line of readLines(input, encoding)) total += Number(line.trim() !== "");
    const lines = (async function* () {
      yield* leading;
      yield* source;
    })();
    const records: BatchInput["records"] = (settings) => readRecords(lines, { ...settings, name: nameOf(input) });
    return { records, total: isFile ? total : undefined, isWhole: isFile, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function readToFirstRequest(source: AsyncIterator<string, void>, name: string): Promise<string[]> {
  const lines: string[] = [];
  let filled = 0;
  while (filled < LEADING_LINES) {
    const { done, value: line } = await source.next();
    if (done) break;
    lines.push(line);
    if (line.trim() === "") continue;
    if (isRequest(line)) return lines;
    filled++;
  }
  const message =
    filled === 0
      ? `${name} holds no requests. Give one JSON object on each line.`
      : `${name} is not a file of requests. Each line needs "triples" or "topic". For a graph file, run graphtell text with ${spelt("perEntity")} and ${spelt("out")}.`;
  throw new GraphtellError("invalid_file", message);
}

/** A damaged one counts, to get its own error line. A graph's JSON does not, whether it is on one line or many. */
function isRequest(line: string): boolean {
  const value = tryJson(line);
  if (value === undefined) return /^\s*\{/.test(line) && /"(triples|topic)"/.test(line) && line.trimEnd().endsWith("}");
  return isRecord(value) && ("triples" in value || "topic" in value);
}

import { stat } from "node:fs/promises";
import { GraphtellError } from "../core/errors.js";
import { readLines } from "../input/formats/lines.js";
import { nameOf } from "../input/formats/text.js";

/** An input with no request this early is something else. */
const LEADING_LINES = 1000;

export interface BatchInput {
  lines: AsyncGenerator<string, void>;
  /** Unknown for a pipe. */
  total: number | undefined;
  close(): Promise<void>;
}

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
    const isFile = input !== "-" && (await stat(input)).isFile();
    let total = 0;
    if (isFile) for await (const line of readLines(input, encoding)) total += Number(line.trim() !== "");
    const lines = (async function* () {
      yield* leading;
      yield* source;
    })();
    return { lines, total: isFile ? total : undefined, close };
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
    // Any object may open the input, to get its own error line. A lone brace opens a JSON document.
    if ((filled++ === 0 ? /^\s*\{\s*\S/ : /^\s*\{.*"(triples|topic)"/).test(line)) return lines;
  }
  const message =
    filled === 0
      ? `${name} holds no requests. Give one JSON object on each line.`
      : `${name} is not a file of requests. Give one request on each line. For a graph file, use text, or pipe triples --per-entity to batch.`;
  throw new GraphtellError("invalid_file", message);
}

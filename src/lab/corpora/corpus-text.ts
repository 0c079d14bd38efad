import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { messageOf } from "../../core/errors.js";
import { isGzipped } from "../../input/formats/gzip.js";
import { decodeText } from "../../input/formats/text.js";

export function corpusText(bytes: Uint8Array): string {
  try {
    // Files that were joined end to end each bring their byte-order mark.
    return decodeText(bytes, "The corpus").replace(/^\uFEFF/gm, "");
  } catch (cause) {
    // Its own message advises `encoding`, which does not apply to a corpus.
    throw new Error("it is neither UTF-8 nor UTF-16 with a byte-order mark", { cause });
  }
}

/** A list, or an object that is spread over lines, as against JSON Lines. */
const isWholeJson = (text: string): boolean => /^\s*(\[\s*\{|\{\s*[\r\n])/.test(text);

/** The text of a file of JSON Lines, plain or gzipped. */
export async function readJsonLines(file: string, refusal: (why: string, cause?: unknown) => Error): Promise<string> {
  let whole: string;
  try {
    const bytes = await readFile(file);
    whole = corpusText(isGzipped(bytes) ? gunzipSync(bytes) : bytes);
  } catch (cause) {
    throw refusal(`Cannot read ${file}: ${messageOf(cause)}`, cause);
  }
  if (!whole.trim()) throw refusal(`${file} is empty`);
  if (isWholeJson(whole)) throw refusal(`${file} is a JSON list or indented JSON, not JSON Lines`);
  return whole;
}

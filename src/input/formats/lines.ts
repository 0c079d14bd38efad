import { GraphtellError } from "../../core/errors.js";
import { MAX_JSON_BYTES } from "./json.js";
import { MEBIBYTE } from "./limits.js";
import { decoderFor, nameOf, readChunks } from "./text.js";

const LINE_FEED = 0x0a;

/** Streams the lines of a file, or of standard input for `-`, whatever their endings. */
export async function* readLines(file: string, encoding?: string): AsyncGenerator<string, void> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let unfinished = "";
  let count = 0;
  const place = () => `${nameOf(file)}, line ${count + 1},`;
  for await (const bytes of readByteLines(file)) {
    decode ??= decoderFor(bytes, encoding);
    const [first, ...rest] = decode(bytes, place(), true).split("\n");
    unfinished += first;
    for (const next of rest) {
      for (const line of splitAtReturns(unfinished)) {
        count++;
        yield line;
      }
      unfinished = next;
    }
  }
  unfinished += decode?.(new Uint8Array(), place()) ?? "";
  if (unfinished !== "") yield* splitAtReturns(unfinished);
}

/** Streams a file's bytes, cut after each line feed. Only the last piece can lack one. */
export async function* readByteLines(file: string, maxBytes = MAX_JSON_BYTES): AsyncGenerator<Buffer, void> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of readChunks(file)) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      start = end;
      if (size > maxBytes) {
        const message = `${nameOf(file)} has a line longer than ${maxBytes / MEBIBYTE} MiB. Put one record on each line.`;
        throw new GraphtellError("input_too_long", message);
      }
      if (chunk[end - 1] !== LINE_FEED) continue;
      yield Buffer.concat(pieces);
      pieces = [];
      size = 0;
    }
  }
  if (size > 0) yield Buffer.concat(pieces);
}

const splitAtReturns = (line: string) => line.replace(/\r$/, "").split("\r");

/** The lines of a text that are not blank, one at a time. */
export function* filledLines(whole: string): Generator<{ text: string; line: number }, void> {
  let line = 0;
  for (const [, text = ""] of whole.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    if (text.trim()) yield { text, line };
  }
}

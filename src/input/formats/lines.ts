import { GraphtellError } from "../../core/errors.js";
import { byteLines } from "../../system/byte-lines.js";
import { MAX_JSON_BYTES } from "./json.js";
import { MEBIBYTE } from "./limits.js";
import { decoderFor, nameOf, readChunks } from "./text.js";

/** Streams the lines of a file, or of standard input for `-`, whatever their endings. */
export async function* readLines(file: string, encoding?: string): AsyncGenerator<string, void> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let unfinished = "";
  let count = 0;
  const place = () => `${nameOf(file)}, line ${count + 1},`;
  const tooLong = () => {
    const message = `${nameOf(file)} has a line longer than ${MAX_JSON_BYTES / MEBIBYTE} MiB. Put one record on each line.`;
    return new GraphtellError("input_too_long", message);
  };
  for await (const bytes of byteLines(readChunks(file), MAX_JSON_BYTES, tooLong)) {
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

const splitAtReturns = (line: string) => line.replace(/\r$/, "").split("\r");

/** The lines of a text that are not blank, one at a time. */
export function* filledLines(whole: string): Generator<{ text: string; line: number }, void> {
  let line = 0;
  for (const [, text = ""] of whole.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    if (text.trim()) yield { text, line };
  }
}

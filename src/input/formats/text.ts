import { createReadStream } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import { spelt } from "../../core/spelling.js";
import { type Fix, withFixes } from "./fixes.js";

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  EISDIR: "it is a folder. Name a file.",
  EACCES: "permission is denied. Check who may read it.",
};

const nameTheEncoding = () =>
  `Save it as UTF-8, or name its encoding with ${spelt("encoding")}, such as windows-1252 or utf-16le.`;
const ENCODINGS: Fix[] = [
  { label: "Read it as Windows-1252, as Excel saves it", options: { encoding: "windows-1252" } },
  { label: "Read it as UTF-16", options: { encoding: "utf-16le" } },
];

/** What a message calls a file. */
export const nameOf = (file: string): string => (file === "-" ? "standard input" : file);

export async function* readChunks(file: string): AsyncGenerator<Buffer, void> {
  if (file === "-" && process.stdin.readableEnded) {
    throw new GraphtellError("invalid_request", "Standard input can be read only once. Give - for one file only.");
  }
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (error) {
    const why = READ_FAILURES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new GraphtellError("invalid_file", `Cannot read ${nameOf(file)}: ${why}`, { cause: error });
  }
}

/** Bytes that do not decode are refused, never guessed at. `name` is what a message calls them. */
export const decodeText = (bytes: Uint8Array, name: string, encoding?: string, advice?: string): string =>
  decoderFor(bytes, encoding, advice)(bytes, name);

/** A function that decodes the successive pieces of a text that begins with `start`. */
export function decoderFor(
  start: Uint8Array,
  encoding = "utf-8",
  advice?: string,
  allowsNul = false,
): (bytes: Uint8Array, name: string, more?: boolean) => string {
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(getBOMEncoding(start) ?? encoding, { fatal: true });
  } catch (cause) {
    const message = `${quote(encoding)} is not an encoding. Give one such as utf-8, windows-1252, utf-16le or shift_jis.`;
    throw new GraphtellError("invalid_request", message, { cause });
  }
  let isFirst = true;
  return (bytes, name, more = false) => {
    const refusal = (cause?: unknown) => {
      const problem = `${name} is not ${decoder.encoding} text.`;
      if (advice) return new GraphtellError("invalid_file", `${problem} ${advice}`, { cause });
      const others = ENCODINGS.filter(({ options }) => options.encoding !== decoder.encoding);
      return withFixes(new GraphtellError("invalid_file", problem, { cause }), nameTheEncoding(), others);
    };
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: more });
    } catch (cause) {
      throw refusal(cause);
    }
    // UTF-16 without its byte-order mark is valid UTF-8, with a NUL beside every letter.
    if (isFirst && /(\0[^\0]){3}/.test(text.slice(0, 1000))) throw refusal();
    isFirst = false;
    const nul = allowsNul ? -1 : text.indexOf("\0");
    if (nul < 0) return text;
    const before = quote(text.slice(Math.max(0, nul - 30), nul));
    throw new GraphtellError("invalid_file", `${name} has a NUL character after ${before}. Remove it.`);
  };
}

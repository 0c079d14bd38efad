import { stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { MEBIBYTE } from "./limits.js";
import { decoderFor, nameOf, readChunks } from "./text.js";

/** The bytes of a graph, wherever they come from. */
export interface Source {
  /** What a message calls it. */
  name: string;
  /** In lower case, without its dot. */
  extension?: string;
  size?: number;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A file, or standard input for `-`. */
export async function fileSource(file: string): Promise<Source> {
  const [, extension, gzip] = /(?:\.(?!gz$)(\w+))?(\.gz)?$/.exec(file.toLowerCase())!;
  const size = file === "-" ? undefined : (await stat(file).catch(() => undefined))?.size;
  return { name: nameOf(file), extension, size, chunks: () => (gzip ? gunzipped(file) : readChunks(file)) };
}

async function* gunzipped(file: string): AsyncGenerator<Uint8Array, void> {
  try {
    yield* pipeline(Readable.from(readChunks(file)), createGunzip(), () => {});
  } catch (cause) {
    if (cause instanceof GraphtellError) throw cause;
    throw badFile(file, `it does not unzip (${messageOf(cause)}). Fetch it again, or drop .gz from its name.`);
  }
}

export async function* textPieces(source: Source, maxBytes: number, encoding?: string): AsyncGenerator<string, void> {
  const checkSize = (size: number) => {
    if (size <= maxBytes) return;
    const message = `${source.name} is larger than the limit of ${maxBytes / MEBIBYTE} MiB. Split it.`;
    throw new GraphtellError("input_too_long", message);
  };
  checkSize(source.size ?? 0);
  let decode: ReturnType<typeof decoderFor> | undefined;
  let size = 0;
  for await (const chunk of source.chunks()) {
    checkSize((size += chunk.length));
    decode ??= decoderFor(chunk, encoding);
    yield decode(chunk, source.name, true);
  }
  if (decode) yield decode(new Uint8Array(), source.name);
}

/** `problem` says what was expected and what to do. */
export function badFile(name: string, problem: string, line?: number): GraphtellError {
  if (line === undefined) return new GraphtellError("invalid_file", `${name}: ${problem}`);
  return new GraphtellError("invalid_file", `${name}, line ${line}: ${problem}`, { details: { line } });
}

/** Adds a place to a complaint about what lies there. */
export function at<Result>(place: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof GraphtellError)) throw error;
    throw new GraphtellError(error.code, `${place}: ${error.message}`, { details: error.details });
  }
}

/** Short enough for a message or a report. */
export const shortened = (text: string, length = 80): string =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…` : text;

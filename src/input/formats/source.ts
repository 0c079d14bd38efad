import { stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { checkBytes } from "./limits.js";
import { decoderFor, decodeText, nameOf, readChunks } from "./text.js";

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

/** How a source begins, a character for each byte, and the source again with nothing used up. */
export async function peeked(source: Source): Promise<{ start: string; source: Source }> {
  async function* all() {
    yield* source.chunks();
  }
  const rest = all();
  const { value: first = new Uint8Array() } = await rest.next();
  async function* chunks() {
    try {
      yield first;
      yield* rest;
    } finally {
      await rest.return();
    }
  }
  return { start: String.fromCharCode(...first.subarray(0, 8)), source: { ...source, chunks } };
}

export async function bytesOf(source: Source, maxBytes?: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.chunks()) {
    checkBytes(source.name, Math.max((size += chunk.length), source.size ?? 0), maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

interface TextOptions {
  /** A WHATWG label such as `windows-1252`. Default UTF-8. A byte-order mark overrides it. */
  encoding?: string;
  maxBytes?: number;
  /** What to do about bytes that do not decode, where `encoding` would not help. */
  advice?: string;
}

/** Reads a file, or standard input for `-`, as text. */
export async function readText(file: string, { encoding, maxBytes, advice }: TextOptions = {}): Promise<string> {
  const name = nameOf(file);
  return decodeText(await bytesOf({ name, chunks: () => readChunks(file) }, maxBytes), name, encoding, advice);
}

/** A stray NUL is let through, so that it costs only its record. */
export async function* textPieces(source: Source, maxBytes: number, encoding?: string): AsyncGenerator<string, void> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let size = 0;
  for await (const chunk of source.chunks()) {
    checkBytes(source.name, Math.max((size += chunk.length), source.size ?? 0), maxBytes);
    decode ??= decoderFor(chunk, encoding, undefined, true);
    yield decode(chunk, source.name, true);
  }
  if (decode) yield decode(new Uint8Array(), source.name);
}

/** `problem` says what was expected and what to do. */
export function badFile(name: string, problem: string, line?: number): GraphtellError {
  if (line === undefined) return new GraphtellError("invalid_file", `${name}: ${problem}`);
  return new GraphtellError("invalid_file", `${name}, line ${line}: ${problem}`, { details: { line } });
}

export const emptyFile = (name: string): GraphtellError => badFile(name, "it is empty. Give a graph.");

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

import { open } from "node:fs/promises";
import { z } from "zod";
import { type ErrorCode, GraphtellError, messageOf } from "../../core/errors.js";

export interface SourceTensor {
  shape: number[];
  /** Yields whole rows as 32-bit floats, a few megabytes at a time. */
  read(): AsyncGenerator<Float32Array>;
}

/** The limit that the safetensors format sets. */
const MAX_HEADER_BYTES = 100_000_000;
const VALUES_AT_A_TIME = 1 << 20;

const Size = z.int().nonnegative();
const Entry = z.object({ dtype: z.string(), shape: z.array(Size), data_offsets: z.tuple([Size, Size]) });
type Entry = z.infer<typeof Entry>;

const encodings: Record<string, { bytes: number; decode(data: ArrayBuffer): Float32Array }> = {
  F32: { bytes: 4, decode: (data) => new Float32Array(data) },
  F16: { bytes: 2, decode: (data) => new Float32Array(new Uint16Array(data)).map(halfToFloat) },
  BF16: {
    bytes: 2,
    decode: (data) => new Float32Array(new Uint32Array(new Uint16Array(data)).map((bits) => bits << 16).buffer),
  },
};

const HALF_UNITS = Array.from({ length: 32 }, (_, exponent) =>
  exponent < 31 ? 2 ** (Math.max(exponent, 1) - 25) : NaN,
);

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  return (bits >> 15 ? -1 : 1) * ((bits & 1023) + (exponent ? 1024 : 0)) * HALF_UNITS[exponent]!;
}

/** Lists a file's tensors by name, without reading their values. Failures carry `code`. */
export async function listTensors(path: string, code: ErrorCode): Promise<Map<string, SourceTensor>> {
  const unusable = (cause: unknown) =>
    new GraphtellError(code, `Cannot use ${path}: ${messageOf(cause)}. Download or save it again.`, { cause });
  const { entries, dataStart } = await readHeader(path).catch((cause) => Promise.reject(unusable(cause)));
  async function* read(name: string, entry: Entry) {
    try {
      yield* readRows(path, dataStart, name, entry);
    } catch (cause) {
      throw unusable(cause);
    }
  }
  return new Map(entries.map(([name, entry]) => [name, { shape: entry.shape, read: () => read(name, entry) }]));
}

async function readHeader(path: string) {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const length = Number((await file.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE());
    if (length > MAX_HEADER_BYTES || length === 0) {
      throw new Error("it is not a safetensors file (after `git clone`, run `git lfs pull`)");
    }
    const dataStart = 8 + length;
    if (dataStart > size) throw new Error("it is cut short");
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, 8);
    const header = z
      .object({ __metadata__: z.unknown().optional() })
      .catchall(Entry)
      .safeParse(JSON.parse(buffer.toString()));
    if (!header.success) throw new Error("its header is damaged");
    const entries = Object.entries(header.data).filter(([name]) => name !== "__metadata__") as [string, Entry][];
    if (entries.some(([, entry]) => dataStart + entry.data_offsets[1] > size)) throw new Error("it is cut short");
    return { entries, dataStart };
  } finally {
    await file.close();
  }
}

async function* readRows(
  path: string,
  dataStart: number,
  name: string,
  { dtype, shape, data_offsets: [start, end] }: Entry,
) {
  const encoding = encodings[dtype];
  if (!encoding) throw new Error(`${name} is ${dtype}, and only F32, F16 and BF16 can be converted`);
  if (end - start !== shape.reduce((a, b) => a * b, encoding.bytes)) throw new Error(`${name} has the wrong length`);
  const columns = shape.at(-1) ?? 1;
  const step = Math.ceil(VALUES_AT_A_TIME / columns) * columns * encoding.bytes;
  const file = await open(path);
  try {
    for (let at = start; at < end; at += step) {
      const bytes = new Uint8Array(Math.min(step, end - at));
      const { bytesRead } = await file.read(bytes, 0, bytes.length, dataStart + at);
      if (bytesRead < bytes.length) throw new Error("it is cut short");
      const values = encoding.decode(bytes.buffer);
      if (!allFinite(values)) throw new Error(`${name} holds NaN or infinity`);
      yield values;
    }
  } finally {
    await file.close();
  }
}

/** A plain loop: this sees every weight, and `every` is several times slower. */
function allFinite(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

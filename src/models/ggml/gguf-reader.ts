import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import koffi from "koffi";
import { type ErrorCode, GraphtellError, messageOf } from "../../core/errors.js";
import { TYPE, type Native, type Pointer } from "./api.js";

export interface StoredTensor {
  name: string;
  type: number;
  /** Innermost first, without trailing ones. */
  shape: number[];
  offset: number;
  bytes: number;
}

const VALUE_TYPE = { u32: 4, f32: 6, string: 8 };
const TensorHead = koffi.struct({ type: "int", buffer: "void*", ne: koffi.array("int64_t", 4, "Array") });
const CHUNK_BYTES = 1 << 20;

/** An open GGUF file. Its errors are plain clauses, such as "it is truncated", for the caller to place. */
export class GgufReader {
  readonly tensors = new Map<string, StoredTensor>();
  private readonly chunk = Buffer.allocUnsafe(CHUNK_BYTES);

  static using<T>(native: Native, path: string, use: (file: GgufReader) => T): T {
    const descriptor = openSync(path, "r");
    const ctx = new BigUint64Array(1);
    const { result, log } = native.libraries.withLog(() => native.gguf.init_from_file(path, { no_alloc: true, ctx }));
    try {
      if (!result) throw new Error(`it is not a whole GGUF file (${log})`);
      return use(new GgufReader(native, descriptor, result, ctx[0]!));
    } finally {
      closeSync(descriptor);
      if (result) {
        native.gguf.free(result);
        native.ggml.free(ctx[0]!);
      }
    }
  }

  private constructor(
    private readonly native: Native,
    private readonly descriptor: number,
    private readonly header: Pointer,
    context: Pointer,
  ) {
    const { ggml, gguf } = native;
    const { size } = fstatSync(descriptor);
    for (let i = 0; i < gguf.get_n_tensors(header); i++) {
      const name = gguf.get_tensor_name(header, i);
      const { type, ne } = koffi.decode(ggml.get_tensor(context, name), TensorHead) as { type: number; ne: number[] };
      const offset = gguf.get_data_offset(header) + gguf.get_tensor_offset(header, i);
      const bytes = gguf.get_tensor_size(header, i);
      if (offset + bytes > size) throw new Error(`it is truncated: it ends at byte ${size}, before the end of ${name}`);
      const shape = ne.slice(0, Math.max(1, ne.findLastIndex((length) => length !== 1) + 1));
      this.tensors.set(name, { name, type, shape, offset, bytes });
    }
  }

  /** Undefined when the key is absent or of another type, on which ggml's own getters abort. */
  value(key: string): number | string | undefined {
    const { gguf } = this.native;
    const index = gguf.find_key(this.header, key);
    const type = index < 0 ? undefined : gguf.get_kv_type(this.header, index);
    if (type === VALUE_TYPE.u32) return gguf.get_val_u32(this.header, index);
    if (type === VALUE_TYPE.f32) return gguf.get_val_f32(this.header, index);
    return type === VALUE_TYPE.string ? gguf.get_val_str(this.header, index) : undefined;
  }

  tensor(name: string, shape?: readonly number[]): StoredTensor {
    const found = this.tensors.get(name);
    if (!found) throw new Error(`it lacks the tensor ${name}`);
    const length = Math.max(shape?.length ?? 0, found.shape.length);
    if (shape && Array.from({ length }).some((_, axis) => (found.shape[axis] ?? 1) !== (shape[axis] ?? 1))) {
      throw new Error(`its tensor ${name} is ${found.shape.join(" x ")}, not ${shape.join(" x ")}`);
    }
    return found;
  }

  /** Passes on a tensor's bytes through one small buffer, so that weights are never in memory twice. */
  stream(tensor: StoredTensor, take: (chunk: Buffer, position: number) => void): void {
    for (let position = 0; position < tensor.bytes;) {
      const wanted = Math.min(CHUNK_BYTES, tensor.bytes - position);
      const got = readSync(this.descriptor, this.chunk, 0, wanted, tensor.offset + position);
      if (got === 0) throw new Error("it shrank while being read");
      take(this.chunk.subarray(0, got), position);
      position += got;
    }
  }

  floats(tensor: StoredTensor): Float32Array {
    const bytes = new Uint8Array(tensor.bytes);
    this.stream(tensor, (chunk, position) => bytes.set(chunk, position));
    const { fp16_to_fp32_row, bf16_to_fp32_row } = this.native.ggml;
    const values = new Float32Array(tensor.type === TYPE.f32 ? bytes.buffer : new ArrayBuffer(2 * bytes.length));
    if (tensor.type === TYPE.f16) fp16_to_fp32_row(bytes, values, values.length);
    else if (tensor.type === TYPE.bf16) bf16_to_fp32_row(bytes, values, values.length);
    else if (tensor.type !== TYPE.f32) throw new Error(`its tensor ${tensor.name} is not F32, F16 or BF16`);
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i])) throw new Error(`its tensor ${tensor.name} holds ${values[i]}`);
    }
    return values;
  }
}

/** `GgufReader.using`, with any failure placed in a message that names the file. */
export function useGguf<T>(
  native: Native,
  path: string,
  code: ErrorCode,
  advice: string,
  use: (file: GgufReader) => T,
): T {
  try {
    return GgufReader.using(native, path, use);
  } catch (cause) {
    if (cause instanceof GraphtellError) throw cause;
    throw new GraphtellError(code, `Cannot use ${path}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

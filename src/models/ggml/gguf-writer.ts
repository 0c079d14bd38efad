import { open } from "node:fs/promises";
import type { LibraryHandle } from "koffi";
import type { GgufContents, GgufTensor, GgufValue, WriteGguf } from "./gguf.js";

const TENSOR_TYPES = { F32: 0, F16: 1, Q8_0: 8 };
const ARRAY_TYPES = { uint8: 0, int32: 5, float32: 6 };
/** GGUF's default, to which ggml pads the header and counts each tensor. */
const ALIGNMENT = 32;

type Ggml = ReturnType<typeof bind>;

/**
 * ggml lays out the header and quantises; the tensors then stream to the file, so memory does not grow with the model.
 * Native code is loaded by the first call, never by the import.
 */
export const writeGguf: WriteGguf = async (path, contents) => {
  const [{ default: koffi }, { loadGgml }] = await Promise.all([import("koffi"), import("./libraries.js")]);
  const ggml = bind((await loadGgml("off")).base, koffi);
  const file = await open(path, "w");
  try {
    await file.appendFile(header(ggml, contents));
    for (const tensor of contents.tensors) {
      for await (const bytes of encode(ggml, tensor)) await file.appendFile(bytes);
    }
  } finally {
    await file.close();
  }
};

function bind(base: LibraryHandle, koffi: typeof import("koffi").default) {
  const initParams = koffi.struct({ mem_size: "size_t", mem_buffer: "void*", no_alloc: "bool" });
  return {
    newContext: base.func("ggml_init", "void*", [initParams]),
    freeContext: base.func("void ggml_free(void*)"),
    tensorOverhead: base.func("size_t ggml_tensor_overhead()"),
    newTensor: base.func("void* ggml_new_tensor_2d(void*, int, int64_t, int64_t)"),
    setName: base.func("void* ggml_set_name(void*, const char*)"),
    rowSize: base.func("size_t ggml_row_size(int, int64_t)"),
    quantize: base.func("size_t ggml_quantize_chunk(int, const void*, void*, int64_t, int64_t, int64_t, const void*)"),
    newFile: base.func("void* gguf_init_empty()"),
    freeFile: base.func("void gguf_free(void*)"),
    addTensor: base.func("void gguf_add_tensor(void*, void*)"),
    setString: base.func("void gguf_set_val_str(void*, const char*, const char*)"),
    setBoolean: base.func("void gguf_set_val_bool(void*, const char*, bool)"),
    setUint32: base.func("void gguf_set_val_u32(void*, const char*, uint32_t)"),
    setFloat32: base.func("void gguf_set_val_f32(void*, const char*, float)"),
    setStrings: base.func("void gguf_set_arr_str(void*, const char*, const char**, size_t)"),
    setNumbers: base.func("void gguf_set_arr_data(void*, const char*, int, const void*, size_t)"),
    headerSize: base.func("size_t gguf_get_meta_size(void*)"),
    copyHeader: base.func("void gguf_get_meta_data(void*, void*)"),
  };
}

function header(ggml: Ggml, { metadata, tensors }: GgufContents): Uint8Array {
  const file: unknown = ggml.newFile();
  const context: unknown = ggml.newContext({
    mem_size: ggml.tensorOverhead() * tensors.length,
    mem_buffer: null,
    no_alloc: true,
  });
  try {
    for (const [key, value] of Object.entries(metadata)) setValue(ggml, file, key, value);
    for (const { name, type, shape } of tensors) {
      const rows = shape.length > 1 ? shape[0] : 1;
      ggml.addTensor(file, ggml.setName(ggml.newTensor(context, TENSOR_TYPES[type], shape.at(-1), rows), name));
    }
    const bytes = new Uint8Array(ggml.headerSize(file));
    ggml.copyHeader(file, bytes);
    return bytes;
  } finally {
    ggml.freeFile(file);
    ggml.freeContext(context);
  }
}

function setValue(ggml: Ggml, file: unknown, key: string, value: GgufValue): void {
  if (typeof value === "string") ggml.setString(file, key, value);
  else if (typeof value === "boolean") ggml.setBoolean(file, key, value);
  else if ("uint32" in value) ggml.setUint32(file, key, value.uint32);
  else if ("float32" in value) ggml.setFloat32(file, key, value.float32);
  else if (value instanceof Uint8Array) ggml.setNumbers(file, key, ARRAY_TYPES.uint8, value, value.length);
  else if (value instanceof Int32Array) ggml.setNumbers(file, key, ARRAY_TYPES.int32, value, value.length);
  else if (value instanceof Float32Array) ggml.setNumbers(file, key, ARRAY_TYPES.float32, value, value.length);
  else ggml.setStrings(file, key, value, value.length);
}

async function* encode(ggml: Ggml, tensor: GgufTensor): AsyncGenerator<Uint8Array> {
  const type = TENSOR_TYPES[tensor.type];
  const columns = tensor.shape.at(-1)!;
  let written = 0;
  for await (const values of tensor.read()) {
    const rows = values.length / columns;
    const bytes = new Uint8Array(rows * ggml.rowSize(type, columns));
    written += ggml.quantize(type, values, bytes, 0, rows, columns, null);
    yield bytes;
  }
  yield new Uint8Array((ALIGNMENT - (written % ALIGNMENT)) % ALIGNMENT);
}

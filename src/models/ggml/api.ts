import koffi, { type LibraryHandle, type TypeObject } from "koffi";
import type { GgmlLibraries } from "./libraries.js";

export type Pointer = bigint;
export type Tensor = Pointer;

/** `enum ggml_type`. */
export const TYPE = { f32: 0, f16: 1, q8_0: 8, i32: 26, bf16: 30 } as const;

// Struct layouts follow the headers of the exact node-llama-cpp version in package.json.
const C_TYPES = {
  void: "void",
  ptr: "void*",
  data: "void*",
  int: "int",
  long: "int64_t",
  size: "size_t",
  float: "float",
  bool: "bool",
  text: "const char*",
  context: koffi.struct({ mem_size: "size_t", mem_buffer: "void*", no_alloc: "bool" }),
  gguf: koffi.struct({ no_alloc: "bool", ctx: "void*" }),
} satisfies Record<string, string | TypeObject>;

interface JsTypes extends Record<"int" | "long" | "size" | "float", number> {
  void: void;
  ptr: Pointer;
  data: Pointer | ArrayBufferView | null;
  bool: boolean;
  text: string;
  context: { mem_size: number; mem_buffer: Pointer | null; no_alloc: boolean };
  gguf: { no_alloc: boolean; ctx: BigUint64Array };
}

/** The result's type, then the arguments'. */
type Signature = readonly [keyof JsTypes, ...(keyof JsTypes)[]];
type Arguments<Names> = { -readonly [I in keyof Names]: JsTypes[Names[I] & keyof JsTypes] };
type Bound<Table> = {
  [Name in keyof Table]: Table[Name] extends readonly [infer Result extends keyof JsTypes, ...infer Rest]
    ? (...args: Arguments<Rest> & unknown[]) => JsTypes[Result]
    : never;
};

const GGML = {
  init: ["ptr", "context"],
  free: ["void", "ptr"],
  tensor_overhead: ["size"],
  graph_overhead_custom: ["size", "size", "bool"],
  row_size: ["size", "int", "long"],
  nrows: ["long", "ptr"],
  nelements: ["long", "ptr"],
  get_data: ["ptr", "ptr"],
  get_tensor: ["ptr", "ptr", "text"],
  new_tensor_4d: ["ptr", "ptr", "int", "long", "long", "long", "long"],
  set_input: ["void", "ptr"],
  set_output: ["void", "ptr"],
  view_2d: ["ptr", "ptr", "ptr", "long", "long", "size", "size"],
  view_4d: ["ptr", "ptr", "ptr", "long", "long", "long", "long", "size", "size", "size", "size"],
  reshape_3d: ["ptr", "ptr", "ptr", "long", "long", "long"],
  transpose: ["ptr", "ptr", "ptr"],
  add: ["ptr", "ptr", "ptr", "ptr"],
  mul: ["ptr", "ptr", "ptr", "ptr"],
  mul_mat: ["ptr", "ptr", "ptr", "ptr"],
  mul_mat_set_prec: ["void", "ptr", "int"],
  scale: ["ptr", "ptr", "ptr", "float"],
  get_rows: ["ptr", "ptr", "ptr", "ptr"],
  cpy: ["ptr", "ptr", "ptr", "ptr"],
  concat: ["ptr", "ptr", "ptr", "ptr", "int"],
  geglu: ["ptr", "ptr", "ptr"],
  cont: ["ptr", "ptr", "ptr"],
  permute: ["ptr", "ptr", "ptr", "int", "int", "int", "int"],
  gelu: ["ptr", "ptr", "ptr"],
  gelu_erf: ["ptr", "ptr", "ptr"],
  norm: ["ptr", "ptr", "ptr", "float"],
  rms_norm: ["ptr", "ptr", "ptr", "float"],
  soft_max: ["ptr", "ptr", "ptr"],
  soft_max_ext: ["ptr", "ptr", "ptr", "data", "float", "float"],
  top_k: ["ptr", "ptr", "ptr", "int"],
  custom_4d: ["ptr", "ptr", "int", "long", "long", "long", "long", "data", "int", "ptr", "int", "size"],
  new_graph_custom: ["ptr", "ptr", "size", "bool"],
  build_forward_expand: ["void", "ptr", "ptr"],
  gallocr_new: ["ptr", "ptr"],
  gallocr_reserve: ["bool", "ptr", "ptr"],
  gallocr_alloc_graph: ["bool", "ptr", "ptr"],
  fp16_to_fp32_row: ["void", "data", "data", "long"],
  bf16_to_fp32_row: ["void", "data", "data", "long"],
  quantize_chunk: ["size", "int", "data", "data", "long", "long", "long", "data"],
  backend_alloc_ctx_tensors: ["ptr", "ptr", "ptr"],
  backend_buffer_clear: ["void", "ptr", "int"],
  backend_buffer_is_host: ["bool", "ptr"],
  backend_buffer_get_base: ["ptr", "ptr"],
  backend_buffer_get_size: ["size", "ptr"],
  backend_buffer_free: ["void", "ptr"],
  backend_get_default_buffer_type: ["ptr", "ptr"],
  backend_graph_compute: ["int", "ptr", "ptr"],
  backend_tensor_set: ["void", "ptr", "data", "size", "size"],
  backend_tensor_get: ["void", "ptr", "data", "size", "size"],
  backend_dev_init: ["ptr", "ptr", "data"],
  backend_dev_type: ["int", "ptr"],
  backend_dev_description: ["text", "ptr"],
  backend_dev_backend_reg: ["ptr", "ptr"],
  backend_reg_dev_count: ["size", "ptr"],
  backend_reg_dev_get: ["ptr", "ptr", "size"],
  backend_reg_get_proc_address: ["ptr", "ptr", "text"],
  threadpool_params_init: ["void", "data", "int"],
} as const;

const GGUF = {
  init_from_file: ["ptr", "text", "gguf"],
  free: ["void", "ptr"],
  find_key: ["long", "ptr", "text"],
  get_kv_type: ["int", "ptr", "long"],
  get_val_u32: ["int", "ptr", "long"],
  get_val_f32: ["float", "ptr", "long"],
  get_val_str: ["text", "ptr", "long"],
  get_n_tensors: ["long", "ptr"],
  get_tensor_name: ["text", "ptr", "long"],
  get_tensor_size: ["size", "ptr", "long"],
  get_tensor_offset: ["size", "ptr", "long"],
  get_data_offset: ["size", "ptr"],
} as const;

const REGISTRY = { dev_by_type: ["ptr", "int"] } as const;

/** The C functions that we call, named as in the headers less their prefix. */
export interface Native {
  libraries: GgmlLibraries;
  ggml: Bound<typeof GGML>;
  gguf: Bound<typeof GGUF>;
  registry: Bound<typeof REGISTRY>;
}

export const bindNative = (libraries: GgmlLibraries): Native => ({
  libraries,
  ggml: bind(libraries.base, "ggml_", GGML),
  gguf: bind(libraries.base, "gguf_", GGUF),
  registry: bind(libraries.registry, "ggml_backend_", REGISTRY),
});

function bind<Table extends Record<string, Signature>>(library: LibraryHandle, prefix: string, table: Table) {
  const functions = Object.entries(table).map(([name, [result, ...args]]) => {
    const types = args.map((type) => C_TYPES[type]);
    return [name, library.func(prefix + name, C_TYPES[result], types)];
  });
  return Object.fromEntries(functions) as Bound<Table>;
}

import koffi from "koffi";
import type { Pointer } from "./api.js";
import type { GgmlLibraries } from "./libraries.js";

/** `llama_model_params`, in the exact node-llama-cpp version in package.json. */
const ModelParams = koffi.struct({
  devices: "void*",
  tensor_buft_overrides: "void*",
  n_gpu_layers: "int",
  split_mode: "int",
  load_mode: "int",
  lazy_mode: "int",
  main_gpu: "int",
  tensor_split: "void*",
  progress_callback: "void*",
  progress_callback_user_data: "void*",
  kv_overrides: "void*",
  vocab_only: "bool",
  check_tensors: "bool",
  use_extra_bufts: "bool",
  no_host: "bool",
  no_alloc: "bool",
  load_mtp: "bool",
});
const NORMAL_TOKEN = 1 << 2;

/** Loads a GGUF with llama.cpp: onto `gpu`, or the CPU, or only as far as its vocabulary. */
export function loadWithLlamaCpp(
  { llama, withLog }: GgmlLibraries,
  path: string,
  { gpu, vocabularyOnly = false }: { gpu?: Pointer; vocabularyOnly?: boolean },
): Pointer {
  const defaults = llama.func("llama_model_default_params", ModelParams, [])() as object;
  const load = llama.func("llama_model_load_from_file", "void*", ["const char*", ModelParams]);
  const params = { ...defaults, devices: BigUint64Array.of(gpu ?? 0n, 0n), vocab_only: vocabularyOnly };
  const { result, log } = withLog(() => load(path, params) as Pointer | null);
  if (!result) throw new Error(`${vocabularyOnly ? "its vocabulary" : "it"} did not load (${log})`);
  return result;
}

/** llama.cpp's tokeniser for a loaded model. It adds no token, and reads text as a special one only if asked. */
export class Vocabulary {
  readonly size: number;
  protected readonly handle: Pointer;
  readonly end: number;
  /** llama.cpp's `llama_token_attr`. */
  protected readonly attributes: (token: number) => number;
  /** As the vocabulary stores it. */
  protected readonly textOf: (token: number) => string;
  private readonly tokenize: (text: Buffer, into: Int32Array, parseSpecial: boolean) => number;

  constructor({ llama }: GgmlLibraries, model: Pointer) {
    const handle = (this.handle = llama.func("void* llama_model_get_vocab(void*)")(model) as Pointer);
    const tokenize = llama.func("int llama_tokenize(void*, void*, int, void*, int, bool, bool)");
    this.tokenize = (bytes, into, parseSpecial) =>
      tokenize(handle, bytes, bytes.length, into, into.length, false, parseSpecial);
    this.attributes = llama.func("int llama_vocab_get_attr(void*, int)").bind(null, handle);
    this.textOf = llama.func("const char* llama_vocab_get_text(void*, int)").bind(null, handle);
    this.end = llama.func("int llama_vocab_eos(void*)")(handle);
    this.size = llama.func("int llama_vocab_n_tokens(void*)")(handle);
  }

  /** False for special, unknown and unused tokens. */
  isText(token: number): boolean {
    return (this.attributes(token) & NORMAL_TOKEN) !== 0;
  }

  encode(text: string, { parseSpecial = false } = {}): number[] {
    if (text === "") return [];
    const bytes = Buffer.from(text);
    let tokens = new Int32Array(bytes.length + 1);
    let count = this.tokenize(bytes, tokens, parseSpecial);
    // Normalising can lengthen a text; a negative count is the room needed.
    if (count < 0) count = this.tokenize(bytes, (tokens = new Int32Array(-count)), parseSpecial);
    return Array.from(tokens.subarray(0, count));
  }
}

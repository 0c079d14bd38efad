import koffi, { type LibraryHandle } from "koffi";
import type { Pointer } from "../ggml/api.js";

const each = (type: string, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, type]));

// `llama_context_params` and `llama_batch`, in the exact node-llama-cpp version in package.json.
const ContextParams = koffi.struct({
  ...each("uint32_t", "n_ctx n_batch n_ubatch n_seq_max n_rs_seq n_outputs_max n_outputs_max_per_seq"),
  ...each("int", "n_threads n_threads_batch ctx_type rope_scaling_type pooling_type attention_type flash_attn_type"),
  ...each("float", "rope_freq_base rope_freq_scale yarn_ext_factor yarn_attn_factor yarn_beta_fast yarn_beta_slow"),
  yarn_orig_ctx: "uint32_t",
  defrag_thold: "float",
  ...each("void*", "cb_eval cb_eval_user_data"),
  ...each("int", "type_k type_v"),
  ...each("void*", "abort_callback abort_callback_data"),
  ...each("bool", "embeddings offload_kqv no_perf op_offload swa_full kv_unified"),
  samplers: "void*",
  n_samplers: "size_t",
  ctx_other: "void*",
});
const Batch = koffi.struct({ n_tokens: "int", ...each("void*", "token embd pos n_seq_id seq_id logits") });

/** The C functions that we call, named as in llama.h less their prefix. */
export interface LlamaApi {
  context_default_params(): object;
  init_from_model(model: Pointer, params: object): Pointer | null;
  free(context: Pointer): void;
  model_n_ctx_train(model: Pointer): number;
  model_has_encoder(model: Pointer): boolean;
  model_is_diffusion(model: Pointer): boolean;
  attach_threadpool(context: Pointer, pool: Pointer, batchPool: Pointer): void;
  adapter_lora_init(model: Pointer, path: string): Pointer | null;
  set_adapters_lora(context: Pointer, adapters: BigUint64Array, count: number, scales: Float32Array): number;
  decode(context: Pointer, batch: object): number;
  get_logits_ith(context: Pointer, row: number): Pointer;
  /** Null for a model that only embeds. */
  get_memory(context: Pointer): Pointer | null;
  memory_clear(memory: Pointer, data: boolean): void;
  memory_seq_keep(memory: Pointer, sequence: number): void;
  memory_seq_rm(memory: Pointer, sequence: number, from: number, to: number): boolean;
  memory_seq_cp(memory: Pointer, source: number, target: number, from: number, to: number): void;
}

export const bindLlama = (llama: LibraryHandle): LlamaApi => ({
  context_default_params: llama.func("llama_context_default_params", ContextParams, []),
  init_from_model: llama.func("llama_init_from_model", "void*", ["void*", ContextParams]),
  free: llama.func("void llama_free(void*)"),
  model_n_ctx_train: llama.func("int llama_model_n_ctx_train(void*)"),
  model_has_encoder: llama.func("bool llama_model_has_encoder(void*)"),
  model_is_diffusion: llama.func("bool llama_model_is_diffusion(void*)"),
  attach_threadpool: llama.func("void llama_attach_threadpool(void*, void*, void*)"),
  adapter_lora_init: llama.func("void* llama_adapter_lora_init(void*, const char*)"),
  set_adapters_lora: llama.func("int llama_set_adapters_lora(void*, void*, size_t, void*)"),
  decode: llama.func("llama_decode", "int", ["void*", Batch]),
  get_logits_ith: llama.func("void* llama_get_logits_ith(void*, int)"),
  get_memory: llama.func("void* llama_get_memory(void*)"),
  memory_clear: llama.func("void llama_memory_clear(void*, bool)"),
  memory_seq_keep: llama.func("void llama_memory_seq_keep(void*, int)"),
  memory_seq_rm: llama.func("bool llama_memory_seq_rm(void*, int, int, int)"),
  memory_seq_cp: llama.func("void llama_memory_seq_cp(void*, int, int, int, int)"),
});

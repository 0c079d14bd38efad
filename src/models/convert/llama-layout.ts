import { z } from "zod";
import { BPE_FILES, readBpeVocabulary } from "./bpe-vocabulary.js";
import { readJson } from "../store/files.js";
import type { Family, LayoutTensor, Metadata } from "./layout.js";
import { RopeScaling, scalingMetadata, scalingTensors } from "./rope-scaling.js";

const ADVICE =
  "Give a Llama model of the kind of Llama 2, Llama 3 or SmolLM2, such as hf:HuggingFaceTB/SmolLM2-135M-Instruct. " +
  "Any other decoder runs from its GGUF, but cannot be trained.";

const Count = z.int().positive();
const TokenId = z.int().nonnegative();
const off = z.literal(false, "expected false").nullish();
const absent = z.null("expected none").optional();

const LlamaConfig = z
  .object({
    model_type: z.literal("llama", "expected llama"),
    hidden_act: z.literal("silu", "expected silu").optional(),
    attention_bias: off,
    mlp_bias: off,
    rope_interleaved: off,
    rope_scaling: RopeScaling.nullish(),
    quantization_config: absent,
    rope_theta: z.number().positive().default(10_000),
    // Where transformers 5 keeps the two settings above.
    rope_parameters: RopeScaling.and(z.object({ rope_theta: z.number().positive() })).nullish(),
    vocab_size: Count,
    hidden_size: Count,
    intermediate_size: Count,
    num_hidden_layers: Count.max(512),
    num_attention_heads: Count,
    num_key_value_heads: Count.nullish(),
    head_dim: Count.nullish(),
    max_position_embeddings: Count.default(2048),
    rms_norm_eps: z.number().default(1e-6),
    tie_word_embeddings: z.boolean().default(false),
    bos_token_id: TokenId.nullish(),
    eos_token_id: z.union([TokenId, z.tuple([TokenId], TokenId).transform(([first]) => first)]),
  })
  .transform((config) => ({
    ...config,
    rope_theta: config.rope_parameters?.rope_theta ?? config.rope_theta,
    rope_scaling: config.rope_scaling ?? config.rope_parameters ?? { rope_type: "default" as const },
    num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
    head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
  }))
  .refine((config) => config.head_dim % 2 === 0, { path: ["head_dim"], error: "expected an even number" })
  .refine((config) => config.num_attention_heads % config.num_key_value_heads === 0, {
    path: ["num_key_value_heads"],
    error: "expected a divisor of num_attention_heads",
  });
type LlamaConfig = z.infer<typeof LlamaConfig>;

export const LLAMA: Family = {
  advice: ADVICE,
  checkpoint: "LlamaForCausalLM",
  optionalFiles: BPE_FILES,
  async readLayout(configPath) {
    const config = await readJson(configPath, LlamaConfig, "model_unavailable", ADVICE);
    return {
      tensors: llamaTensors(config),
      derived: scalingTensors(config.rope_scaling, config.rope_theta, config.head_dim),
      metadata: { ...describe(config), ...scalingMetadata(config.rope_scaling) },
      readVocabulary: (files) => readBpeVocabulary(files, config, ADVICE),
    };
  },
};

function llamaTensors(config: LlamaConfig): LayoutTensor[] {
  const { hidden_size: width, intermediate_size: hidden, vocab_size: vocabulary, head_dim: head } = config;
  const [queries, keys] = [config.num_attention_heads * head, config.num_key_value_heads * head];
  const tensors: LayoutTensor[] = [];
  const add = (module: string, name: string, shape: number[], rotaryHead?: number) =>
    tensors.push({ source: `${module}.weight`, name: `${name}.weight`, shape, rotaryHead });

  add("model.embed_tokens", "token_embd", [vocabulary, width]);
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const [layer, block] = [`model.layers.${index}`, `blk.${index}`];
    add(`${layer}.input_layernorm`, `${block}.attn_norm`, [width]);
    add(`${layer}.self_attn.q_proj`, `${block}.attn_q`, [queries, width], head);
    add(`${layer}.self_attn.k_proj`, `${block}.attn_k`, [keys, width], head);
    add(`${layer}.self_attn.v_proj`, `${block}.attn_v`, [keys, width]);
    add(`${layer}.self_attn.o_proj`, `${block}.attn_output`, [width, queries]);
    add(`${layer}.post_attention_layernorm`, `${block}.ffn_norm`, [width]);
    add(`${layer}.mlp.gate_proj`, `${block}.ffn_gate`, [hidden, width]);
    add(`${layer}.mlp.up_proj`, `${block}.ffn_up`, [hidden, width]);
    add(`${layer}.mlp.down_proj`, `${block}.ffn_down`, [width, hidden]);
  }
  add("model.norm", "output_norm", [width]);
  // Without this tensor, llama.cpp uses the embeddings.
  if (!config.tie_word_embeddings) add("lm_head", "output", [vocabulary, width]);
  return tensors;
}

const describe = (config: LlamaConfig): Metadata => ({
  "llama.vocab_size": { uint32: config.vocab_size },
  "llama.context_length": { uint32: config.max_position_embeddings },
  "llama.embedding_length": { uint32: config.hidden_size },
  "llama.feed_forward_length": { uint32: config.intermediate_size },
  "llama.block_count": { uint32: config.num_hidden_layers },
  "llama.attention.head_count": { uint32: config.num_attention_heads },
  "llama.attention.head_count_kv": { uint32: config.num_key_value_heads },
  "llama.attention.key_length": { uint32: config.head_dim },
  "llama.attention.value_length": { uint32: config.head_dim },
  "llama.attention.layer_norm_rms_epsilon": { float32: config.rms_norm_eps },
  "llama.rope.dimension_count": { uint32: config.head_dim },
  "llama.rope.freq_base": { float32: config.rope_theta },
});

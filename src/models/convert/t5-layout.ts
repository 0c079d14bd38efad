import { z } from "zod";
import { readJson } from "../store/files.js";
import { type Family, type LayoutTensor, type Metadata, TOKENIZER } from "./layout.js";
import { readUnigramVocabulary } from "./vocabulary.js";

const Count = z.int().positive();
const Layers = Count.max(1024);

const T5Config = z
  .object({
    model_type: z.literal("t5", "expected t5"),
    feed_forward_proj: z.literal("gated-gelu", "expected gated-gelu"),
    vocab_size: Count,
    d_model: Count,
    d_ff: Count,
    d_kv: Count,
    num_heads: Count,
    num_layers: Layers,
    num_decoder_layers: Layers.nullish(),
    n_positions: Count.default(512),
    layer_norm_epsilon: z.number().default(1e-6),
    relative_attention_num_buckets: Count.default(32),
    // GGUF has no key for this distance; llama.cpp assumes 128.
    relative_attention_max_distance: z.literal(128).optional(),
    tie_word_embeddings: z.boolean().default(true),
    scale_decoder_outputs: z.boolean().optional(),
    decoder_start_token_id: z.int().default(0),
    pad_token_id: z.int().default(0),
    eos_token_id: z.int().default(1),
  })
  .refine((config) => !(config.scale_decoder_outputs ?? config.tie_word_embeddings), {
    path: ["tie_word_embeddings"],
    error: "expected false",
  });
export type T5Config = z.infer<typeof T5Config>;

const ADVICE = "Only Flan-T5 and models of its shape fit here, such as hf:google/flan-t5-small.";

export const T5: Family = {
  advice: ADVICE,
  checkpoint: "T5ForConditionalGeneration",
  optionalFiles: [],
  async readLayout(configPath) {
    const config = await readJson(configPath, T5Config, "model_unavailable", ADVICE);
    return {
      tensors: t5Tensors(config),
      metadata: describe(config),
      readVocabulary: (files) => readUnigramVocabulary(files.get(TOKENIZER)!, config),
    };
  },
};

const describe = (config: T5Config): Metadata => ({
  "t5.context_length": { uint32: config.n_positions },
  "t5.embedding_length": { uint32: config.d_model },
  "t5.feed_forward_length": { uint32: config.d_ff },
  "t5.block_count": { uint32: config.num_layers },
  "t5.decoder_block_count": { uint32: config.num_decoder_layers ?? config.num_layers },
  "t5.decoder_start_token_id": { uint32: config.decoder_start_token_id },
  "t5.attention.head_count": { uint32: config.num_heads },
  "t5.attention.key_length": { uint32: config.d_kv },
  "t5.attention.value_length": { uint32: config.d_kv },
  "t5.attention.layer_norm_epsilon": { float32: config.layer_norm_epsilon },
  "t5.attention.layer_norm_rms_epsilon": { float32: config.layer_norm_epsilon },
  "t5.attention.relative_buckets_count": { uint32: config.relative_attention_num_buckets },
});

function t5Tensors(config: T5Config): LayoutTensor[] {
  const { d_model: width, d_ff: hidden, vocab_size: vocabulary, num_heads: heads } = config;
  const inner = heads * config.d_kv;
  const tensors: LayoutTensor[] = [];
  const add = (module: string, shape: number[], name = blockTensorName(module)!) =>
    tensors.push({ source: `${module}.weight`, name, shape });

  add("shared", [vocabulary, width], "token_embd.weight");
  for (const [side, blocks, attentions] of [
    ["encoder", config.num_layers, ["SelfAttention"]],
    ["decoder", config.num_decoder_layers ?? config.num_layers, ["SelfAttention", "EncDecAttention"]],
  ] as const) {
    add(`${side}.block.0.layer.0.SelfAttention.relative_attention_bias`, [
      config.relative_attention_num_buckets,
      heads,
    ]);
    for (let block = 0; block < blocks; block++) {
      const layer = (index: number) => `${side}.block.${block}.layer.${index}`;
      for (const [index, attention] of attentions.entries()) {
        add(`${layer(index)}.layer_norm`, [width]);
        for (const part of ["q", "k", "v"]) add(`${layer(index)}.${attention}.${part}`, [inner, width]);
        add(`${layer(index)}.${attention}.o`, [width, inner]);
      }
      const feedForward = layer(attentions.length);
      add(`${feedForward}.layer_norm`, [width]);
      for (const part of ["wi_0", "wi_1"]) add(`${feedForward}.DenseReluDense.${part}`, [hidden, width]);
      add(`${feedForward}.DenseReluDense.wo`, [width, hidden]);
    }
    add(`${side}.final_layer_norm`, [width], `${side.slice(0, 3)}.output_norm.weight`);
  }
  add("lm_head", [vocabulary, width], "output.weight");
  return tensors;
}

const SUBLAYERS: Record<string, string[]> = { enc: ["attn", "ffn"], dec: ["attn", "cross_attn", "ffn"] };
const PARTS: Record<string, string> = {
  layer_norm: "norm",
  relative_attention_bias: "rel_b",
  q: "q",
  k: "k",
  v: "v",
  o: "o",
  wi_0: "gate",
  wi_1: "up",
  wo: "down",
};

/** llama.cpp's name for a module in a block: `decoder.block.3.layer.1.EncDecAttention.q` is `dec.blk.3.cross_attn_q.weight`. */
export function blockTensorName(module: string): string | undefined {
  const [, side = "", block, layer, part = ""] =
    /^(enc|dec)oder\.block\.(\d+)\.layer\.(\d)\.(?:\w+\.)?(\w+)$/.exec(module) ?? [];
  const sublayer = SUBLAYERS[side]?.[Number(layer)];
  return sublayer && PARTS[part] && `${side}.blk.${block}.${sublayer}_${PARTS[part]}.weight`;
}

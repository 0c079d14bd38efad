import { z } from "zod";
import { readJson } from "../store/files.js";
import { type Family, type LayoutTensor, TOKENIZER } from "./layout.js";
import { readUnigramVocabulary } from "./vocabulary.js";

const Count = z.int().positive();

const Config = z.object({
  model_type: z.literal("deberta-v2"),
  share_att_key: z.literal(true),
  position_biased_input: z.literal(false),
  vocab_size: Count,
  hidden_size: Count,
  intermediate_size: Count,
  num_attention_heads: Count,
  num_hidden_layers: Count.max(1024),
  max_position_embeddings: Count,
  position_buckets: Count,
  layer_norm_eps: z.number(),
  label2id: z.object({ entailment: z.int(), neutral: z.int(), contradiction: z.int() }),
});
type Config = z.infer<typeof Config>;

const ADVICE = "Only a DeBERTa-v3 that was trained for entailment fits here.";
const [PAD, SEPARATOR] = [0, 2];

/**
 * The checker. llama.cpp does not know DeBERTa, and reads only the file's vocabulary, so the file calls itself a BERT.
 */
export const DEBERTA: Family = {
  advice: ADVICE,
  checkpoint: "DebertaV2ForSequenceClassification",
  optionalFiles: [],
  async readLayout(configPath) {
    const config = await readJson(configPath, Config, "model_unavailable", ADVICE);
    const tokens = { vocab_size: config.vocab_size, pad_token_id: PAD, eos_token_id: SEPARATOR };
    return {
      tensors: tensorsOf(config),
      metadata: {
        "deberta.block_count": { uint32: config.num_hidden_layers },
        "deberta.context_length": { uint32: config.max_position_embeddings },
        "deberta.head_count": { uint32: config.num_attention_heads },
        "deberta.layer_norm_epsilon": { float32: config.layer_norm_eps },
        "deberta.entailment_label": { uint32: config.label2id.entailment },
        "deberta.contradiction_label": { uint32: config.label2id.contradiction },
      },
      readVocabulary: (files) => readUnigramVocabulary(files.get(TOKENIZER)!, tokens),
    };
  },
};

const PARTS: Record<string, string> = {
  "attention.self.query_proj": "attn_q",
  "attention.self.key_proj": "attn_k",
  "attention.self.value_proj": "attn_v",
  "attention.output.dense": "attn_output",
  "attention.output.LayerNorm": "attn_norm",
  "intermediate.dense": "ffn_up",
  "output.dense": "ffn_down",
  "output.LayerNorm": "ffn_norm",
};

/** `deberta.encoder.layer.3.output.dense` is `blk.3.ffn_down`. */
export function debertaModuleName(module: string): string | undefined {
  const [, layer, part = ""] = /^deberta\.encoder\.layer\.(\d+)\.(.+)$/.exec(module) ?? [];
  return PARTS[part] && `blk.${layer}.${PARTS[part]}`;
}

function tensorsOf(config: Config): LayoutTensor[] {
  const { hidden_size: width, intermediate_size: hidden } = config;
  const withBias = (module: string, name: string, shape: number[], type?: "F32"): LayoutTensor[] => [
    { source: `${module}.weight`, name: `${name}.weight`, shape, type },
    { source: `${module}.bias`, name: `${name}.bias`, shape: shape.slice(0, 1) },
  ];
  const shapeOf = (name: string): number[] =>
    name.endsWith("norm") ? [width] : [name === "ffn_up" ? hidden : width, name === "ffn_down" ? hidden : width];
  const layers = Array.from({ length: config.num_hidden_layers }, (_, layer) =>
    Object.entries(PARTS).flatMap(([part, name]) =>
      withBias(`deberta.encoder.layer.${layer}.${part}`, `blk.${layer}.${name}`, shapeOf(name)),
    ),
  );
  const [words, distances] = ["deberta.embeddings.word_embeddings.weight", "deberta.encoder.rel_embeddings.weight"];
  return [
    { source: words, name: "token_embd.weight", shape: [config.vocab_size, width] },
    { source: distances, name: "distance_embd.weight", shape: [2 * config.position_buckets, width], type: "F32" },
    ...withBias("deberta.embeddings.LayerNorm", "token_norm", [width]),
    ...withBias("deberta.encoder.LayerNorm", "distance_norm", [width]),
    ...layers.flat(),
    ...withBias("pooler.dense", "pooler", [width, width]),
    ...withBias("classifier", "classifier", [3, width], "F32"),
  ];
}

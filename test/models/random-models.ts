import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/core/random.js";
import { FAMILIES } from "../../src/models/convert/families.js";
import { convertModel } from "../../src/models/convert/model.js";
import { writeGguf } from "../../src/models/ggml/gguf-writer.js";
import { filesOfFolder } from "../../src/models/store/source.js";
import { CONFIG, folderOf, safetensors, TOKENIZER } from "./store/tiny-t5.js";

const LETTERS = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));
const WORDS = "Ada Lovelace Charles Babbage Analytical Engine London Cambridge birth the |".split(" ");
const PIECES = ["▁", ...LETTERS, ...WORDS.map((word) => `▁${word}`)].map((piece) => [piece, -1]);
const UNIGRAM = {
  ...TOKENIZER,
  model: { ...TOKENIZER.model, vocab: [...TOKENIZER.model.vocab.slice(0, 3), ...PIECES] },
};
const BPE = {
  added_tokens: [{ id: 0, content: "<end>", special: true }],
  normalizer: null,
  pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
  model: {
    type: "BPE",
    vocab: Object.fromEntries(["<end>", "Ġ", "Ċ", "Ġa", ...LETTERS].map((piece, id) => [piece, id])),
    merges: [["Ġ", "a"]],
  },
};

const SIZES = { vocab_size: 128, hidden_size: 128, intermediate_size: 256, num_hidden_layers: 2 };
const MODELS = {
  t5: [{ ...CONFIG, vocab_size: 128, d_model: 128, d_ff: 256, d_kv: 64, num_layers: 2 }, UNIGRAM],
  llama: [{ ...SIZES, model_type: "llama", num_attention_heads: 2, num_key_value_heads: 1, eos_token_id: 0 }, BPE],
  bert: [
    {
      ...SIZES,
      model_type: "deberta-v2",
      num_attention_heads: 2,
      share_att_key: true,
      position_biased_input: false,
      max_position_embeddings: 512,
      position_buckets: 256,
      layer_norm_eps: 1e-7,
      label2id: { entailment: 0, neutral: 1, contradiction: 2 },
    },
    UNIGRAM,
  ],
};

/** How far a tensor's values spread, where 1 keeps the size of a layer's input. */
function gainOf(source: string): number {
  // A product of two such projections spreads by 90,000, and half precision ends at 65,504.
  if (/block\.1\..*wi_/.test(source)) return 300;
  // T5 does not scale its attention's scores.
  if (/Attention\.q\./.test(source)) return 1 / 8;
  return /classifier|lm_head/.test(source) ? 3 : 1;
}

/**
 * The GGUF of a two-layer model with seeded weights, in Q8_0 unless `type` is given. In the T5, as in Flan-T5, the last
 * feed-forward layers' activations overflow half precision.
 */
export async function randomModel(architecture: keyof typeof MODELS, type?: "F16" | "F32", seed = "") {
  const [config, tokenizer] = MODELS[architecture];
  const folder = folderOf({ "config.json": JSON.stringify(config), "tokenizer.json": JSON.stringify(tokenizer) });
  const random = new Random(architecture + seed);
  const { tensors } = await FAMILIES[architecture].readLayout(join(folder, "config.json"));
  const filled = tensors.map(({ source, shape }) => {
    const spread = shape.length === 1 ? 0.05 : gainOf(source) / Math.sqrt(/emb|shared/.test(source) ? 1 : shape[1]);
    const centre = /norm\.weight/i.test(source) ? 1 : 0;
    const draw = () => centre + spread * Math.sqrt(12) * (random.next() - 0.5);
    return [source, { shape, values: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw) }];
  });
  writeFileSync(join(folder, "model.safetensors"), safetensors(Object.fromEntries(filled)));

  const path = join(folder, `${architecture}.gguf`);
  const files = await filesOfFolder(folder, architecture);
  const retyped = (tensor) => (type && tensor.type === "Q8_0" ? { ...tensor, type } : tensor);
  await convertModel({ name: "random", architecture, revision: null, license: null, files }, path, {
    writeGguf: (out, { metadata, tensors }) => writeGguf(out, { metadata, tensors: tensors.map(retyped) }),
  });
  return path;
}

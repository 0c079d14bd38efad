import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export type Tensors = Record<string, { shape: number[]; values: Float32Array }>;
export type Files = Record<string, Buffer | string>;

export const CONFIG = {
  model_type: "t5",
  feed_forward_proj: "gated-gelu",
  tie_word_embeddings: false,
  vocab_size: 8,
  d_model: 32,
  d_ff: 96,
  d_kv: 32,
  num_heads: 2,
  num_layers: 1,
  num_decoder_layers: 2,
};

export const TOKENIZER = {
  added_tokens: ["<pad>", "</s>", "<unk>"].map((content, id) => ({ id, content, special: true })),
  normalizer: null,
  model: {
    type: "Unigram",
    unk_id: 2,
    vocab: [
      ["<pad>", 0],
      ["</s>", 0],
      ["<unk>", 0],
      ["▁", -1],
      ["a", -2],
      ["é", -3],
    ],
  },
};

/** Multiples of 1/64 below 2, which F32, F16 and BF16 all hold exactly. */
export function tensor(shape: number[], seed: number) {
  const length = shape.reduce((a, b) => a * b);
  return { shape, values: Float32Array.from({ length }, (_, i) => (((i * 37 + seed * 101) % 255) - 127) / 64) };
}

/** The tensors that transformers saves for CONFIG. */
export function tinyTensors(seed = 0): Tensors {
  const tensors: Tensors = {};
  const add = (name: string, ...shape: number[]) => (tensors[`${name}.weight`] = tensor(shape, ++seed));
  add("shared", 8, 32);
  add("lm_head", 8, 32);
  for (const side of ["encoder", "decoder"]) {
    add(`${side}.final_layer_norm`, 32);
    add(`${side}.block.0.layer.0.SelfAttention.relative_attention_bias`, 32, 2);
  }
  for (const block of ["encoder.block.0", "decoder.block.0", "decoder.block.1"]) {
    const layers = ["SelfAttention", ...(block.startsWith("decoder") ? ["EncDecAttention"] : []), "DenseReluDense"];
    for (const [index, layer] of layers.entries()) {
      add(`${block}.layer.${index}.layer_norm`, 32);
      const parts =
        layer === "DenseReluDense"
          ? { wi_0: [96, 32], wi_1: [96, 32], wo: [32, 96] }
          : { q: [64, 32], k: [64, 32], v: [64, 32], o: [32, 64] };
      for (const [part, shape] of Object.entries(parts)) add(`${block}.layer.${index}.${layer}.${part}`, ...shape);
    }
  }
  return tensors;
}

function encode(values: Float32Array, dtype: string) {
  const bits = new Uint32Array(values.buffer);
  if (dtype === "BF16") return Uint16Array.from(bits, (b) => b >>> 16);
  // Right for zero and for normal numbers that need no rounding.
  if (dtype === "F16")
    return Uint16Array.from(bits, (b) => b && ((b >>> 16) & 0x8000) | (((b & 0x7fffffff) >>> 13) - (112 << 10)));
  return values;
}

export function pack(entries: Record<string, { dtype: string; shape: number[]; data: ArrayBufferView }>) {
  let offset = 0;
  const header = Object.entries(entries).map(([name, { dtype, shape, data }]) => [
    name,
    { dtype, shape, data_offsets: [offset, (offset += data.byteLength)] },
  ]);
  const json = Buffer.from(JSON.stringify({ __metadata__: { format: "pt" }, ...Object.fromEntries(header) }));
  const length = Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer);
  return Buffer.concat([length, json, ...Object.values(entries).map(({ data }) => Buffer.from(data.buffer))]);
}

export const safetensors = (tensors: Tensors, dtype = "F32") =>
  pack(
    Object.fromEntries(
      Object.entries(tensors).map(([name, { shape, values }]) => [name, { dtype, shape, data: encode(values, dtype) }]),
    ),
  );

export const tinyFiles = (tensors = tinyTensors(), dtype = "F32"): Files => ({
  "config.json": JSON.stringify(CONFIG),
  "tokenizer.json": JSON.stringify(TOKENIZER),
  "tokenizer_config.json": "{}",
  "model.safetensors": safetensors(tensors, dtype),
});

export function shardedFiles(): Files {
  const entries = Object.entries(tinyTensors());
  const shards = {
    "model-00001-of-00002.safetensors": entries.slice(0, 9),
    "model-00002-of-00002.safetensors": entries.slice(9),
  };
  const files = tinyFiles();
  delete files["model.safetensors"];
  const weight_map = {};
  for (const [file, shard] of Object.entries(shards)) {
    files[file] = safetensors(Object.fromEntries(shard));
    for (const [name] of shard) weight_map[name] = file;
  }
  return { ...files, "model.safetensors.index.json": JSON.stringify({ weight_map }) };
}

/** Writes files into a folder; by default a new one, which goes when the test ends. */
export function folderOf(files: Files = {}, folder?: string) {
  if (!folder) {
    const made = (folder = mkdtempSync(join(tmpdir(), "graphtell-store-")));
    onTestFinished(() => rmSync(made, { recursive: true, force: true }));
  }
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

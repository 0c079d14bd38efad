import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { beforeEach, describe, expect, test } from "vitest";
import { diagnose } from "../../../src/engine/diagnose.js";
import { convertAdapter, fetchSource, findModel, inspectCache, resolveModel } from "../../../src/models/store/index.js";
import { isolate, mockHub } from "./mock-hub.js";
import { folderOf, safetensors, tensor, tinyFiles } from "./tiny-t5.js";

const CONFIG = {
  model_type: "llama",
  vocab_size: 6,
  hidden_size: 8,
  intermediate_size: 12,
  num_hidden_layers: 1,
  num_attention_heads: 2,
  num_key_value_heads: 1,
  rope_theta: 1000,
  tie_word_embeddings: true,
  eos_token_id: 0,
};
const TOKENIZER = {
  added_tokens: [{ id: 0, content: "<end>", special: true }],
  normalizer: null,
  pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
  model: { type: "BPE", vocab: { "<end>": 0, Ġ: 1, a: 2, Ġa: 3, "1": 4 }, merges: [["Ġ", "a"]] },
};
const SHAPES = {
  embed_tokens: [6, 8],
  norm: [8],
  "layers.0.input_layernorm": [8],
  "layers.0.post_attention_layernorm": [8],
  "layers.0.self_attn.q_proj": [8, 8],
  "layers.0.self_attn.k_proj": [4, 8],
  "layers.0.self_attn.v_proj": [4, 8],
  "layers.0.self_attn.o_proj": [8, 8],
  "layers.0.mlp.gate_proj": [12, 8],
  "layers.0.mlp.up_proj": [12, 8],
  "layers.0.mlp.down_proj": [8, 12],
};
const llamaFiles = (config = {}, tokenizer = {}) => ({
  "config.json": JSON.stringify({ ...CONFIG, ...config }),
  "tokenizer.json": JSON.stringify({ ...TOKENIZER, ...tokenizer }),
  "tokenizer_config.json": JSON.stringify({ chat_template: "{{ messages }}" }),
  "model.safetensors": safetensors(
    Object.fromEntries(Object.entries(SHAPES).map(([name, shape], i) => [`model.${name}.weight`, tensor(shape, i)])),
  ),
});
const LLAMA = { architecture: "llama" } as const;
const header = (path: string) => gguf(path, { allowLocalFile: true });

beforeEach(() => void isolate());

test("a Llama's sizes, vocabulary and chat template are carried over", async () => {
  const model = await resolveModel(folderOf(llamaFiles()), LLAMA);
  expect(model.architecture).toBe("llama");
  expect((await header(model.path)).metadata).toMatchObject({
    "general.architecture": "llama",
    "llama.attention.head_count_kv": 1,
    "llama.rope.dimension_count": 4,
    "llama.rope.freq_base": 1000,
    "tokenizer.ggml.tokens": ["<end>", "Ġ", "a", "Ġa", "1", "[PAD5]"],
    "tokenizer.ggml.token_type": [3, 1, 1, 1, 1, 5],
    "tokenizer.ggml.merges": ["Ġ a"],
    "tokenizer.chat_template": "{{ messages }}",
  });
});

test("a model of the other architecture is refused, as a folder, on the hub, in the cache or as a GGUF", async () => {
  const hub = await mockHub(llamaFiles());
  await expect(resolveModel("hf:acme/tiny")).rejects.toThrow(/Only Flan-T5/);
  expect(hub.ranges).toEqual([]);
  const folder = await fetchSource("hf:acme/tiny", LLAMA);
  const model = await resolveModel("hf:acme/tiny", LLAMA);
  expect(await findModel("hf:acme/tiny", LLAMA)).toEqual(model);
  for (const name of ["hf:acme/tiny", folder, model.path]) {
    await expect(resolveModel(name)).rejects.toThrow(/Only Flan-T5/);
    await expect(findModel(name)).rejects.toThrow(/Only Flan-T5/);
  }
  await expect(fetchSource("hf:acme/tiny")).rejects.toThrow(/Only Flan-T5/);
  await expect(resolveModel(folderOf(tinyFiles()), LLAMA)).rejects.toThrow(/expected llama.*Give a Llama/);
});

test.each([
  ["rope_scaling", { rope_scaling: { type: "yarn", factor: 8 } }, {}],
  ["rope_type", { rope_parameters: { rope_type: "dynamic", rope_theta: 1000 } }, {}],
  ["attention_bias", { attention_bias: true }, {}],
  ["hidden_act", { hidden_act: "gelu" }, {}],
  ["num_key_value_heads", { num_key_value_heads: 3 }, {}],
  ["pre_tokenizer", {}, { pre_tokenizer: { type: "Metaspace" } }],
  ["byte_fallback", {}, { model: { ...TOKENIZER.model, byte_fallback: true } }],
  ["ignore_merges", {}, { model: { ...TOKENIZER.model, ignore_merges: true } }],
])("a Llama with another %s is refused before its weights are fetched", async (setting, config, tokenizer) => {
  const hub = await mockHub(llamaFiles(config, tokenizer));
  await expect(resolveModel("hf:acme/tiny", LLAMA)).rejects.toMatchObject({
    code: "model_unavailable",
    message: expect.stringMatching(`of hf:acme/tiny: .*${setting}.*Give a Llama`),
  });
  expect(hub.ranges).toEqual([]);
  expect((await inspectCache()).problems).toEqual([]);
});

test("the story model's name means its pinned commit, without asking the hub which that is", async () => {
  const hub = await mockHub();
  await expect(fetchSource("hf:HuggingFaceTB/SmolLM2-360M-Instruct", LLAMA)).rejects.toThrow(/404/);
  expect(hub.requests).toEqual([
    "/HuggingFaceTB/SmolLM2-360M-Instruct/resolve/a10cc1512eabd3dde888204e902eca88bddb4951/config.json",
  ]);
});

test("a cached model whose record names no architecture is a T5", async () => {
  const folder = folderOf(tinyFiles());
  const model = await resolveModel(folder);
  const record = JSON.parse(readFileSync(`${model.path}.json`, "utf8"));
  delete record.architecture;
  writeFileSync(`${model.path}.json`, JSON.stringify(record));
  expect(await findModel(folder)).toEqual({ ...model, architecture: "t5" });
});

describe("a Llama's LoRA", () => {
  /** Row i of B holds 2^i, whose F16 has the exponent i + 15 and no fraction. */
  async function convert(part: string, rows: number, recordedBase: string, base?: string) {
    const module = `base_model.model.model.layers.0.self_attn.${part}`;
    const peft = folderOf({
      "adapter_config.json": JSON.stringify({
        peft_type: "LORA",
        r: 1,
        lora_alpha: 2,
        base_model_name_or_path: recordedBase,
      }),
      "adapter_model.safetensors": safetensors({
        [`${module}.lora_B.weight`]: {
          shape: [rows, 1],
          values: Float32Array.from({ length: rows }, (_, i) => 2 ** i),
        },
        [`${module}.lora_A.weight`]: tensor([1, 8], 0),
      }),
    });
    const path = join(peft, "adapter.gguf");
    await convertAdapter(peft, path, 1, base);
    const { tensorInfos, tensorDataOffset } = await header(path);
    const data = readFileSync(path).subarray(Number(tensorDataOffset));
    return [tensorInfos[0].name, Array.from({ length: rows }, (_, i) => (data.readUInt16LE(2 * i) >> 10) - 15)];
  }

  test("has each query and key head's halves interleaved, and no others", async () => {
    const base = folderOf(llamaFiles());
    expect(await convert("q_proj", 8, base)).toEqual(["blk.0.attn_q.weight.lora_b", [0, 2, 1, 3, 4, 6, 5, 7]]);
    expect(await convert("k_proj", 4, "moved", base)).toEqual(["blk.0.attn_k.weight.lora_b", [0, 2, 1, 3]]);
    expect(await convert("v_proj", 4, base)).toEqual(["blk.0.attn_v.weight.lora_b", [0, 1, 2, 3]]);
  });

  test("is refused without its base, or with another", async () => {
    await expect(convert("q_proj", 8, "moved")).rejects.toThrow(/config.json, which is not in "moved"/);
    await expect(convert("k_proj", 8, folderOf(llamaFiles()))).rejects.toThrow(/does not fit its base/);
  });
});

test("doctor finds no fault with a Llama in the cache", async () => {
  await resolveModel(folderOf(llamaFiles()), LLAMA);
  expect(await diagnose({ gpu: "off" })).toMatchObject({ models: [{ architecture: "llama" }], problems: [] });
});

import { createHash } from "node:crypto";
import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { writeGguf } from "../../../src/models/ggml/gguf-writer.js";
import { fetchSource, resolveModel } from "../../../src/models/store/index.js";
import { listTensors } from "../../../src/models/convert/safetensors.js";
import { isolate } from "./mock-hub.js";
import { CONFIG, folderOf, pack, shardedFiles, tinyFiles, tinyTensors, TOKENIZER } from "./tiny-t5.js";

beforeEach(() => void isolate());
const resolve = (name: string) => resolveModel(name);
const convert = (files = tinyFiles()) => resolve(folderOf(files));
const half = (bits: number) =>
  (bits >> 15 ? -1 : 1) *
  ((bits >> 10) & 31
    ? 2 ** (((bits >> 10) & 31) - 15) * (1 + (bits & 1023) / 1024)
    : 2 ** -14 * ((bits & 1023) / 1024));

async function read(path: string) {
  const header = await gguf(path, { allowLocalFile: true });
  return { ...header, data: readFileSync(path).subarray(Number(header.tensorDataOffset)) };
}

test("tensors get llama.cpp's names, and keep their values to within half a Q8_0 step", async () => {
  const { tensorInfos, data } = await read((await convert()).path);
  const source = tinyTensors();
  expect(tensorInfos).toHaveLength(Object.keys(source).length);
  for (const [name, from] of Object.entries({
    token_embd: "shared",
    output: "lm_head",
    "enc.blk.0.attn_o": "encoder.block.0.layer.0.SelfAttention.o",
    "enc.blk.0.ffn_gate": "encoder.block.0.layer.1.DenseReluDense.wi_0",
    "dec.blk.1.cross_attn_k": "decoder.block.1.layer.1.EncDecAttention.k",
    "dec.blk.1.ffn_up": "decoder.block.1.layer.2.DenseReluDense.wi_1",
    "dec.blk.1.ffn_down": "decoder.block.1.layer.2.DenseReluDense.wo",
  })) {
    const { shape, values } = source[`${from}.weight`];
    const info = tensorInfos.find((tensor) => tensor.name === `${name}.weight`)!;
    expect(info).toMatchObject({ dtype: 8, shape: shape.map(BigInt).reverse() });
    const errors = values.map((value, i) => {
      // A block is an F16 scale and 32 signed bytes.
      const block = Number(info.offset) + 34 * Math.floor(i / 32);
      return Math.abs(value - half(data.readUInt16LE(block)) * data.readInt8(block + 2 + (i % 32)));
    });
    expect(Math.max(...errors), name).toBeLessThan(0.5 / 64 + 0.001);
  }
});

test("sizes and the vocabulary are carried over", async () => {
  expect((await read((await convert()).path)).metadata).toMatchObject({
    "general.architecture": "t5",
    "t5.block_count": 1,
    "t5.decoder_block_count": 2,
    "t5.feed_forward_length": 96,
    "tokenizer.ggml.tokens": ["<pad>", "</s>", "<unk>", "▁", "a", "é", "[PAD6]", "[PAD7]"],
    "tokenizer.ggml.scores": [0, 0, 0, -1, -2, -3, -10000, -10000],
    "tokenizer.ggml.token_type": [3, 3, 2, 1, 1, 1, 5, 5],
  });
});

test.each([
  ["F16", () => tinyFiles(tinyTensors(), "F16")],
  ["BF16", () => tinyFiles(tinyTensors(), "BF16")],
  ["shards", shardedFiles],
  [
    "a UTF-16 config",
    () => ({ ...tinyFiles(), "config.json": Buffer.from(`\ufeff${JSON.stringify(CONFIG)}`, "utf16le") }),
  ],
])("%s gives the same tensors as plain F32", async (_, files) => {
  const [plain, other] = [await read((await convert()).path), await read((await convert(files())).path)];
  expect(other.data.equals(plain.data)).toBe(true);
});

test("every finite F16 is read exactly", async () => {
  const path = join(folderOf(), "x.safetensors");
  const finite = fc.integer({ min: 0, max: 0xffff }).filter((bits) => (bits & 0x7c00) !== 0x7c00);
  const property = fc.asyncProperty(fc.array(finite, { minLength: 1, maxLength: 200, size: "max" }), async (bits) => {
    folderOf(
      { "x.safetensors": pack({ x: { dtype: "F16", shape: [bits.length], data: Uint16Array.from(bits) } }) },
      join(path, ".."),
    );
    const values = [];
    for await (const rows of (await listTensors(path, "invalid_file")).get("x")!.read()) values.push(...rows);
    expect(values).toEqual(bits.map(half));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("the fingerprint is the SHA-256 of the norms in name order, from a folder or from its GGUF", async () => {
  const decoder = (block: number) => [0, 1, 2].map((layer) => `decoder.block.${block}.layer.${layer}.layer_norm`);
  const norms = [
    ...decoder(0),
    ...decoder(1),
    "decoder.final_layer_norm",
    "encoder.block.0.layer.0.layer_norm",
    "encoder.block.0.layer.1.layer_norm",
    "encoder.final_layer_norm",
  ];
  const tensors = tinyTensors();
  const expected = norms
    .reduce((hash, name) => hash.update(tensors[`${name}.weight`].values), createHash("sha256"))
    .digest("hex");
  const model = await convert();
  expect(model.fingerprint).toBe(expected);
  expect(await resolve(model.path)).toEqual(model);
});

test("a folder is converted again only when it changes", async () => {
  const folder = folderOf(tinyFiles());
  const before = await resolve(folder);
  const converter = vi.fn(writeGguf);
  await resolveModel(folder, { writeGguf: converter });
  expect(converter).not.toHaveBeenCalled();
  folderOf(tinyFiles(tinyTensors(1)), folder);
  expect((await resolve(folder)).fingerprint).not.toBe(before.fingerprint);
});

const config = (change: object) => ({ "config.json": JSON.stringify({ ...CONFIG, ...change }) });
const weights = (change: (tensors) => unknown, dtype?: string) => {
  const tensors = tinyTensors();
  change(tensors);
  return tinyFiles(tensors, dtype);
};

test.each([
  ["the original T5", config({ feed_forward_proj: "relu" }), /feed_forward_proj.*Only Flan-T5/],
  ["a scaled output layer", config({ tie_word_embeddings: true }), /tie_word_embeddings/],
  ["a config of other weights", config({ d_ff: 64 }), /wi_0.weight is 96×32, not 64×32/],
  ["a broken config", { "config.json": "{" }, /config.json/],
  ["a missing tensor", weights((tensors) => delete tensors["lm_head.weight"]), /lm_head.weight is missing/],
  ["NaN", weights((tensors) => (tensors["shared.weight"].values[3] = NaN)), /shared.weight holds NaN/],
  ["integer weights", weights(() => {}, "I32"), /is I32/],
  ["cut weights", { "model.safetensors": tinyFiles()["model.safetensors"].slice(0, -1) }, /cut short/],
  ["a Git LFS pointer", { "model.safetensors": "version https://git-lfs.github.com/spec/v1\n" }, /git lfs pull/],
  [
    "too many tokens",
    { "tokenizer.json": JSON.stringify({ ...TOKENIZER, added_tokens: [{ id: 8, content: "x", special: false }] }) },
    /more tokens/,
  ],
])("a folder with %s is refused", async (_, files, message) => {
  await expect(convert({ ...tinyFiles(), ...files })).rejects.toMatchObject({
    code: "model_unavailable",
    message: expect.stringMatching(message),
  });
});

test("a folder's missing files are named", async () => {
  await expect(convert(config({}))).rejects.toThrow(/lacks tokenizer.json and model.safetensors/);
});

test.each(["", "bsae", "hf:flan-t5-base", "hf:google/flan-t5-base@", "missing.gguf"])(
  "%j is not a model",
  async (name) => {
    await expect(resolve(name)).rejects.toMatchObject({
      code: "invalid_request",
      message: expect.stringContaining("Give a preset"),
    });
  },
);

test("a GGUF cut anywhere is refused", async () => {
  const { path } = await convert();
  for (const size of [statSync(path).size - 32, 10_000, 2000, 500, 30, 3, 0]) {
    truncateSync(path, size);
    await expect(resolve(path), `${size} bytes`).rejects.toMatchObject({ code: "model_unavailable" });
  }
});

test("a GGUF of another architecture is refused, and no GGUF can be trained on", async () => {
  const path = join(folderOf(), "llama.gguf");
  await writeGguf(path, { metadata: { "general.architecture": "llama" }, tensors: [] });
  await expect(resolve(path)).rejects.toThrow(/"llama". Only Flan-T5/);
  await expect(fetchSource(path)).rejects.toThrow(/Training needs the original weights/);
});

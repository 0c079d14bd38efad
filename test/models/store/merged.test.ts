import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { afterEach, expect, test, vi } from "vitest";
import { mergeLora } from "../../../src/models/ggml/merge.js";
import { convertAdapter, inspectCache, resolveMerged, resolveModel } from "../../../src/models/store/index.js";
import { folderOf, safetensors, tinyFiles, tinyTensors } from "./tiny-t5.js";

const CHANGED = "dec.blk.1.cross_attn_q.weight";
afterEach(() => vi.unstubAllEnvs());

/** A rank-2 adapter with alpha 4, which adds 2 · (1 · 1 + 0.5 · 0) = 2 to the first column of one matrix. */
async function setUp() {
  const cache = folderOf();
  vi.stubEnv("GRAPHTELL_CACHE", cache);
  const source = folderOf(tinyFiles());
  const model = await resolveModel(source);
  const module = "base_model.model.decoder.block.1.layer.1.EncDecAttention.q";
  const peft = folderOf({
    "adapter_config.json": JSON.stringify({ peft_type: "LORA", r: 2, lora_alpha: 4 }),
    "adapter_model.safetensors": safetensors({
      [`${module}.lora_A.weight`]: { shape: [2, 32], values: new Float32Array(64).fill(1, 0, 1) },
      [`${module}.lora_B.weight`]: {
        shape: [64, 2],
        values: Float32Array.from({ length: 128 }, (_, i) => (i % 2 ? 0.5 : 1)),
      },
    }),
  });
  const weightsPath = join(peft, "adapter.gguf");
  await convertAdapter(peft, weightsPath);
  const spy = vi.fn(mergeLora);
  const merge = (sha256 = "aaaa", shipped = true, base = model) =>
    resolveMerged(base, { weightsPath, shipped, manifest: { name: "tiny", weights: { sha256 } } } as never, {
      mergeLora: spy,
    });
  return { cache, source, model, merge, spy };
}

/** Q8_0: each block is a half-precision scale and 32 signed bytes. */
async function weightsOf(path: string) {
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const data = readFileSync(path).subarray(
    Number(tensorDataOffset + tensorInfos.find(({ name }) => name === CHANGED)!.offset),
  );
  return Array.from({ length: 64 * 32 }, (_, i) => {
    const block = 34 * Math.floor(i / 32);
    const half = data.readUInt16LE(block);
    return 2 ** ((half >> 10) - 15) * (1 + (half & 1023) / 1024) * data.readInt8(block + 2 + (i % 32));
  });
}

test("the merged weights are W + alpha / r · B A, to within a rounding step", async () => {
  const { model, merge } = await setUp();
  const [before, after] = [await weightsOf(model.path), await weightsOf((await merge())!)];
  const errors = after.map((value, i) => Math.abs(value - before[i]! - (i % 32 === 0 ? 2 : 0)));
  expect(Math.max(...errors)).toBeLessThan(4 / 127);
});

test("a copy is made once, made again if cut short, and replaced when the adapter changes", async () => {
  const { cache, merge, spy } = await setUp();
  const [path] = await Promise.all([merge(), merge()]);
  expect(spy).toHaveBeenCalledTimes(1);
  truncateSync(path!, 100);
  expect(await merge()).toBe(path);
  expect(spy).toHaveBeenCalledTimes(2);
  await merge("bbbb");
  expect(readdirSync(join(cache, "merged")).sort()).toEqual(
    [/bbbb\.gguf$/, /bbbb\.gguf\.json$/].map((name) => expect.stringMatching(name)),
  );
});

test("a model that is converted again, to other weights, is merged again", async () => {
  const { source, merge } = await setUp();
  const before = readFileSync((await merge())!);
  const model = await resolveModel(folderOf(tinyFiles(tinyTensors(1)), source));
  expect(readFileSync((await merge("aaaa", true, model))!).equals(before)).toBe(false);
});

test("a copy that is changed in place is a problem of the cache", async () => {
  const path = (await (await setUp()).merge())!;
  expect((await inspectCache()).problems).toEqual([]);
  writeFileSync(path, readFileSync(path).reverse());
  expect((await inspectCache()).problems).toEqual([expect.stringContaining(path)]);
});

test("a user's adapter, and a cache that cannot be written, leave the two apart", async () => {
  const { cache, merge } = await setUp();
  expect(await merge("aaaa", false)).toBeNull();
  rmSync(join(cache, "merged"), { recursive: true, force: true });
  writeFileSync(join(cache, "merged"), "");
  expect(await merge()).toBeNull();
});

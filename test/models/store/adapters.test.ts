import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { convertAdapter, resolveAdapter, resolveModel } from "../../../src/models/store/index.js";
import { sha256 } from "./mock-hub.js";
import { folderOf, safetensors, tensor } from "./tiny-t5.js";

const installed = vi.hoisted(() => ({ root: "" }));
vi.mock("../../../src/core/package.js", () => ({ packagePath: (relative: string) => `${installed.root}/${relative}` }));

describe("resolving", () => {
  const model = { name: "acme/tiny", fingerprint: "aaaa" };
  const manifest = (change = {}) =>
    JSON.stringify({
      format: 1,
      name: "mine",
      task: "kg-to-text",
      license: null,
      base: { ...model, revision: null },
      weights: { file: "adapter.gguf", sha256: sha256("weights") },
      templates: {},
      verifier: null,
      training: { data: [], graphKeys: null, steps: 1, examples: 1, minutes: 1, devLoss: null },
      ...change,
    });
  const files = (change = {}) => ({ "manifest.json": manifest(change), "adapter.gguf": "weights" });
  const otherBase = { base: { name: "acme/big", revision: null, fingerprint: "bbbb" } };
  beforeEach(() => {
    installed.root = folderOf({ "adapters/README.md": "" });
    folderOf(files({ name: "big", ...otherBase }), join(installed.root, "adapters/big"));
    folderOf(files({ name: "tiny" }), join(installed.root, "adapters/tiny"));
  });

  test("the default is the shipped adapter made for the model, if any", async () => {
    expect((await resolveAdapter(undefined, model))?.manifest.name).toBe("tiny");
    expect(await resolveAdapter(undefined, { ...model, fingerprint: "cccc" })).toBeNull();
  });

  test("a shipped adapter needs only its folder, and open is the default", async () => {
    for (const name of ["open", "webnlg"]) folderOf(files({ name }), join(installed.root, "adapters", name));
    expect((await resolveAdapter(undefined, model))?.manifest.name).toBe("open");
    expect(await resolveAdapter("webnlg", model)).toMatchObject({ shipped: true, manifest: { name: "webnlg" } });
  });

  test("takes none, a shipped name or a folder", async () => {
    expect(await resolveAdapter("none", model)).toBeNull();
    expect((await resolveAdapter("tiny", model))?.manifest.name).toBe("tiny");
    const folder = folderOf({ ...files(), "manifest.json": `\ufeff${manifest()}\r\n` });
    expect(await resolveAdapter(folder, model)).toMatchObject({ folder, weightsPath: join(folder, "adapter.gguf") });
    await expect(resolveAdapter("tnyi", model)).rejects.toThrow(/one of: big, tiny, none/);
  });

  test.each([
    ["another base", files(otherBase), /made for acme\/big .*not for acme\/tiny/],
    ["a later format", { "manifest.json": '{"format": 2}' }, /format 2.*Upgrade/],
    ["changed weights", { ...files(), "adapter.gguf": "weight" }, /adapter.gguf is damaged/],
    ["no weights", { "manifest.json": manifest() }, /Cannot read the adapter's weights/],
    ["no manifest", {}, /manifest.json: there is no such file/],
    ["a field missing", files({ templates: undefined }), /manifest.json: templates/],
  ])("refuses %s", async (_, contents, message) => {
    await expect(resolveAdapter(folderOf(contents), model)).rejects.toMatchObject({
      code: "invalid_adapter",
      message: expect.stringMatching(message),
    });
  });
});

describe("converting", () => {
  const MODULE = "base_model.model.decoder.block.1.layer.1.EncDecAttention.q";
  const A = { [`${MODULE}.lora_A.weight`]: { shape: [4, 3], values: new Float32Array(12).fill(1) } };
  const B = { [`${MODULE}.lora_B.weight`]: { shape: [5, 4], values: new Float32Array(20).fill(-2) } };
  async function convert(out: string, change = {}, tensors: object = { ...A, ...B }, strength?: number) {
    const config = { peft_type: "LORA", r: 4, lora_alpha: 16, rank_pattern: {}, use_dora: false, ...change };
    const peft = folderOf({
      "adapter_config.json": JSON.stringify(config),
      "adapter_model.safetensors": safetensors(tensors),
    });
    await convertAdapter(peft, join(out, "lora.gguf"), strength);
    return { path: join(out, "lora.gguf"), ...(await gguf(join(out, "lora.gguf"), { allowLocalFile: true })) };
  }

  test("gives llama.cpp's names, shapes and metadata", async () => {
    const { path, metadata, tensorInfos, tensorDataOffset } = await convert(folderOf());
    expect(metadata).toMatchObject({ "general.type": "adapter", "adapter.type": "lora", "adapter.lora.alpha": 16 });
    expect(tensorInfos).toMatchObject([
      { name: "dec.blk.1.cross_attn_q.weight.lora_a", shape: [3n, 4n], dtype: 1, offset: 0n },
      { name: "dec.blk.1.cross_attn_q.weight.lora_b", shape: [4n, 5n], dtype: 1, offset: 32n },
    ]);
    const data = readFileSync(path).subarray(Number(tensorDataOffset));
    expect([data.readUInt16LE(0), data.readUInt16LE(32)]).toEqual([0x3c00, 0xc000]);
    await expect(resolveModel(path)).rejects.toThrow(/an adapter, not a model/);
  });

  test("a strength scales alpha", async () => {
    expect((await convert(folderOf(), {}, undefined, 0.625)).metadata["adapter.lora.alpha"]).toBe(10);
  });

  test("keeps rank-stabilised LoRA's scale of alpha / √r", async () => {
    const { metadata } = await convert(folderOf(), { use_rslora: true });
    expect(metadata["adapter.lora.alpha"] / 4).toBe(16 / 2);
  });

  const diverged = { [`${MODULE}.lora_B.weight`]: { shape: [5, 4], values: new Float32Array(20).fill(NaN) } };
  test.each([
    ["DoRA", { use_dora: true }, undefined, /use_dora/],
    ["a rank pattern", { rank_pattern: { q: 2 } }, undefined, /rank_pattern/],
    ["an alpha pattern", { alpha_pattern: { q: 2 } }, undefined, /alpha_pattern/],
    ["PiSSA", { init_lora_weights: "pissa" }, undefined, /init_lora_weights/],
    ["another method", { peft_type: "IA3" }, undefined, /peft_type/],
    ["another rank", { r: 8 }, undefined, /not of rank 8/],
    ["half a pair", {}, A, /lora_B.weight is missing/],
    ["a fully trained layer", {}, { ...A, ...B, "base_model.model.lm_head.weight": tensor([8, 32], 1) }, /lm_head/],
    ["no tensors", {}, {}, /no tensors/],
    ["NaN", {}, { ...A, ...diverged }, /NaN/],
  ])("refuses %s and writes nothing", async (_, change, tensors, message) => {
    const out = folderOf();
    await expect(convert(out, change, tensors)).rejects.toMatchObject({
      code: "invalid_adapter",
      message: expect.stringMatching(message),
    });
    expect(readdirSync(out)).toEqual([]);
  });
});

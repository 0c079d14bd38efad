import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../../src/engine/index.js";
import { importAdapter } from "../../../src/lab/training/import-adapter.js";
import { folderOf, safetensors } from "../../models/store/tiny-t5.js";
import { SMALL_LLAMA, SMALL_MODEL as model } from "../../support/models.js";

const MODULE = "base_model.model.encoder.block.0.layer.0.SelfAttention.q";
const zeros = (...shape) => ({ shape, values: new Float32Array(shape[0] * shape[1]) });
/** flan-t5-small's queries take 512 values to 384. */
const peft = (inputs = 512) =>
  folderOf({
    "adapter_config.json": JSON.stringify({ peft_type: "LORA", r: 2, lora_alpha: 4 }),
    "adapter_model.safetensors": safetensors({
      [`${MODULE}.lora_A.weight`]: zeros(2, inputs),
      [`${MODULE}.lora_B.weight`]: zeros(384, 2),
    }),
  });
const prompt = "Tell: {facts}";

test("an imported adapter writes with its own prompt and licence", async () => {
  const out = join(folderOf(), "mine");
  const fact = "{subject}, {predicate}, {object}";
  const manifest = await importAdapter(peft(), { out, model, prompt, fact, license: "MIT" });
  expect(manifest.templates).toMatchObject({ source: prompt, fact, between: "; " });
  const engine = await createEngine({ model, adapter: out, threads: 1 });
  onTestFinished(() => engine.close());
  expect(await engine.kgToText({ triples: [["Oslo", "country", "Norway"]] })).toMatchObject({
    text: expect.stringContaining("Oslo"),
    model: { adapter: "mine", verifier: "checker", license: "MIT" },
  });
});

test("a decoder's is imported for its base", async () => {
  const module = "base_model.model.model.layers.0.self_attn.q_proj";
  const folder = folderOf({
    "adapter_config.json": JSON.stringify({ peft_type: "LORA", r: 2, lora_alpha: 4 }),
    "adapter_model.safetensors": safetensors({
      [`${module}.lora_A.weight`]: zeros(2, 576),
      [`${module}.lora_B.weight`]: zeros(576, 2),
    }),
  });
  const manifest = await importAdapter(folder, { out: folderOf(), model: SMALL_LLAMA, prompt });
  expect(manifest).toMatchObject({ base: { name: "HuggingFaceTB/SmolLM2-135M-Instruct" }, verifier: null });
});

test("one for another base is refused, and leaves nothing", async () => {
  const out = folderOf();
  await expect(importAdapter(peft(768), { out, model, prompt })).rejects.toThrow(/does not fit.*--model/);
  expect(readdirSync(out)).toEqual([]);
});

test.each([
  ["no prompt", () => [peft(), {}], /Give the prompt/],
  ["a prompt without the facts", () => [peft(), { prompt: "Tell:" }], /--prompt\) lacks \{facts\}/],
  ["no adapter", () => [folderOf(), { prompt }], /has no adapter_config\.json/],
  ["a pickle", () => [folderOf({ "adapter_model.bin": "" }), { prompt }], /save_pretrained/],
  ["a folder in use", () => [peft(), { prompt, out: peft() }], /new or empty/],
])("an import is refused for %s", async (_, given, message) => {
  const [folder, settings] = given();
  await expect(importAdapter(folder, { out: folderOf(), model, ...settings })).rejects.toThrow(message);
});

import { readFileSync, truncateSync } from "node:fs";
import { basename } from "node:path";
import { expect, test, vi } from "vitest";
import { findModel, inspectCache, resolveAdapterOrLora, resolveModel } from "../../../src/models/store/index.js";
import { failure, ggufWith } from "../support.js";
import { COMMIT, mockHub, sha256 } from "./mock-hub.js";
import { tinyFiles } from "./tiny-t5.js";

const gguf = (metadata = {}) => ggufWith({ "general.architecture": "qwen2", ...metadata }, { weight: [1, 32] });
const hubOf = async (...names: string[]) => {
  const files = names.map(async (name) => [name, readFileSync(await gguf({ "general.name": name }))]);
  return mockHub(Object.fromEntries(await Promise.all(files)));
};
const resolve = (selector = "") => resolveModel(`hf:acme/tiny${selector}`, { architecture: "any" });
const downloads = (hub) => hub.requests.filter((url) => url.includes("/resolve/")).map((url) => basename(url));

test("a repository of GGUFs gives its Q4_K_M, once, and then needs no network", async () => {
  const hub = await hubOf("tiny-F16.gguf", "tiny-Q8_0.gguf", "tiny.Q4_K_M.gguf", "mmproj-Q4_K_M.gguf");
  const model = await resolve();
  expect(model).toMatchObject({ name: "acme/tiny:tiny.Q4_K_M.gguf", architecture: "qwen2", revision: COMMIT });
  expect(model).toMatchObject({ license: "mit", sha256: sha256(readFileSync(model.path)) });
  expect(downloads(hub)).toEqual(["tiny.Q4_K_M.gguf"]);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect([await resolve(), await findModel("hf:acme/tiny", { architecture: "any" })]).toEqual([model, model]);
  expect(await inspectCache()).toMatchObject({ models: [{ name: model.name }], problems: [] });
});

test("a name picks a quantisation or a file, with all of its parts", async () => {
  const parts = ["tiny-q8_0-00001-of-00002.gguf", "tiny-q8_0-00002-of-00002.gguf"];
  const hub = await hubOf("tiny-BF16.gguf", "tiny-F16.gguf", ...parts.map((part) => `big/${part}`));
  expect(basename((await resolve(":Q8_0")).path)).toBe(parts[0]);
  await resolve(":f16");
  await resolve(":tiny-BF16.gguf");
  expect(downloads(hub)).toEqual([...parts, "tiny-F16.gguf", "tiny-BF16.gguf"]);
});

test("where the name does not settle the file, the error lists them and nothing is fetched", async () => {
  const hub = await hubOf("a-Q5_0.gguf", "b-Q5_0.gguf", "c-Q6_K-00001-of-00002.gguf");
  await expect(resolve()).rejects.toMatchObject(failure("invalid_request", /several GGUFs.*a-Q5_0.gguf, b-Q5_0/));
  await expect(resolve(":Q2_K")).rejects.toMatchObject(failure("invalid_request", /no GGUF for "Q2_K"/));
  await expect(resolve(":Q6_K")).rejects.toMatchObject(failure("model_unavailable", /lacks c-Q6_K-00002/));
  expect(downloads(hub)).toEqual([]);
});

test("a fetched file that was cut short is reported, and fetched again", async () => {
  const hub = await hubOf("tiny.gguf");
  const model = await resolve();
  truncateSync(model.path, 10);
  expect((await inspectCache()).problems).toEqual([expect.stringContaining("damaged")]);
  expect(await resolve()).toEqual(model);
  expect(downloads(hub)).toHaveLength(2);
});

test("weights are converted where there are any, and another architecture's are not fetched", async () => {
  await mockHub({ ...tinyFiles(), "tiny.gguf": "unused" });
  expect(await resolve()).toMatchObject({ name: "acme/tiny", architecture: "t5" });
  const hub = await mockHub({ ...tinyFiles(), "config.json": '{"model_type": "qwen2"}' });
  await expect(resolve()).rejects.toMatchObject(failure("model_unavailable", /t5 or llama.*give a GGUF/));
  expect(downloads(hub)).toEqual(["config.json"]);
});

test("a LoRA GGUF is an adapter for its own architecture, and is not mistaken for a model or the reverse", async () => {
  const lora = await gguf({ "general.type": "adapter", "adapter.type": "lora" });
  const model = await resolveModel(await gguf(), { architecture: "any" });
  expect(await resolveAdapterOrLora(lora, model)).toMatchObject({ name: "file", sha256: sha256(readFileSync(lora)) });
  await expect(resolveAdapterOrLora(lora, { ...model, architecture: "llama" })).rejects.toThrow(/for a qwen2 model/);
  await expect(resolveAdapterOrLora(model.path, model)).rejects.toThrow(/not a LoRA/);
  await expect(resolveModel(lora, { architecture: "any" })).rejects.toThrow(/Give it with --adapter/);
});

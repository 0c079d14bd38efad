import { join } from "node:path";
import { expect, test } from "vitest";
import { modelKeyOf } from "../../src/jobs/model-key.js";
import { folderOf } from "../models/store/tiny-t5.js";

const adapter = (hash) => folderOf({ "manifest.json": JSON.stringify({ name: "house", weights: { sha256: hash } }) });
const gguf = (weights) => join(folderOf({ "model.gguf": weights }), "model.gguf");
const distinct = async (...settings) => new Set(await Promise.all(settings.map(modelKeyOf))).size;

test("settings that load the same have one key, wherever their files lie", async () => {
  const spelt = [{ model: "hf:google/flan-t5-base" }, { adapter: "open" }, { domains: ["product"], threads: 1 }];
  expect(await distinct({}, ...spelt)).toBe(1);
  expect(await distinct(...[1, 2].map(() => ({ model: gguf("a"), adapter: adapter("a") })))).toBe(1);
});

test("other weights have another, even under the same name", async () => {
  const others = [
    ...[{}, { model: "large" }, { adapter: "webnlg" }, { adapter: "none" }, { adapters: ["open"] }],
    ...[{ shapes: false }, { realiser: "small" }],
    ...["a", "b"].flatMap((x) => [{ adapter: adapter(x) }, { model: gguf(x) }, { domains: [adapter(x)] }]),
  ];
  expect(await distinct(...others)).toBe(others.length);
});

import { copyFileSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { diagnose } from "../../src/engine/diagnose.js";
import { describeModel } from "../../src/engine/describe.js";
import { resolveModel } from "../../src/models/store/index.js";
import { readPrompts } from "../../src/core/prompts.js";
import { sha256 } from "../models/store/mock-hub.js";
import { folderOf, tinyFiles, tinyTensors } from "../models/store/tiny-t5.js";

vi.mock("../../src/models/t5/index.js", () => ({ describeDevice: async () => ({ device: "CPU", reasons: [] }) }));
beforeEach(() => {
  vi.stubEnv("GRAPHTELL_CACHE", folderOf());
  vi.stubEnv("HF_HUB_OFFLINE", "1");
});
afterEach(() => vi.unstubAllEnvs());

const resolve = (name) => resolveModel(name);
const manifestFor = (fingerprint, change = {}) => ({
  format: 1,
  name: "mine",
  task: "kg-to-text",
  license: null,
  base: { name: "tiny", revision: null, fingerprint },
  weights: { file: "adapter.gguf", sha256: sha256("weights") },
  templates: readPrompts("bdmg"),
  verifier: null,
  training: { data: [], graphKeys: null, steps: 1, examples: 1, minutes: 1, devLoss: null },
  ...change,
});

test("the digest follows the weights, the prompts and the house style, where the fingerprint does not", async () => {
  const base = await resolve(folderOf(tinyFiles()));
  expect(describeModel(base, null)).toMatchObject({ baseHash: sha256(readFileSync(base.path)), canPlan: false });
  expect((await resolve(base.path)).sha256).toBe(base.sha256);

  const own = join(folderOf(), "own.gguf");
  copyFileSync(base.path, own);
  const copied = await resolve(own);
  utimesSync(own, 1, 1);
  const changes = [
    {},
    { weights: { sha256: "other" } },
    { templates: readPrompts("plain") },
    { verifier: { style: {} } },
  ];
  const digests = [
    ...[base, copied, await resolve(own)].map((model) => describeModel(model, null)),
    ...changes.map((change) => describeModel(base, { manifest: manifestFor("", change) })),
  ].map(({ digest }) => digest);
  expect(new Set(digests).size).toBe(7);
});

test("on an empty cache, doctor checks the names that it is given and fetches nothing", async () => {
  expect((await diagnose({})).problems).toEqual([]);
  expect((await diagnose({ model: "typo", adapter: "typo" })).problems).toEqual([
    expect.stringContaining('no model "typo"'),
    expect.stringContaining('no adapter "typo"'),
  ]);
  expect((await diagnose({ model: "large" })).problems).toEqual([expect.stringContaining("not in the cache")]);
  expect(readdirSync(process.env.GRAPHTELL_CACHE)).toEqual([]);
});

test("doctor holds an adapter against the named model only", async () => {
  const [model, other] = [0, 1].map((seed) => folderOf(tinyFiles(tinyTensors(seed))));
  const [{ fingerprint }] = [await resolve(model), await resolve(other)];
  const adapter = folderOf({ "manifest.json": JSON.stringify(manifestFor(fingerprint)), "adapter.gguf": "weights" });
  expect(await diagnose({ model, adapter, verifier: "none" })).toMatchObject({
    chosen: { adapter: "mine" },
    problems: [],
  });
  expect((await diagnose({ model: other, adapter })).problems).toEqual([expect.stringContaining("was made for")]);
});

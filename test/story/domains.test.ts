import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { diagnoseStories, StoredDomains } from "../../src/story/domain/index.js";
import { DomainStoryteller } from "../../src/story/storyteller.js";
import { readPrompts } from "../../src/core/prompts.js";
import { sha256 } from "../models/store/mock-hub.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { tempFile } from "../support/temp-file.js";

beforeEach(() => {
  vi.stubEnv("GRAPHTELL_CACHE", folderOf());
  vi.stubEnv("HF_HUB_OFFLINE", "1");
});
afterEach(() => vi.unstubAllEnvs());

/** A domain whose base is not in the cache. */
function domainFolder(change = {}) {
  const contents = { graph: '[["dog", 0.5, [1]], ["park", 0.5, []]]', labeller: "l", tokenizer: "t", realiser: "r" };
  const effort = { steps: 1, examples: 1, minutes: 1, devLoss: null };
  const labeller = { ...effort, base: "tiny", scores: { f1: {}, ranking: {} } };
  const manifest = {
    ...{ format: 1, name: "mine", task: "story", license: null, templates: readPrompts("story"), sentenceTokens: 32 },
    base: { model: "hf:example/tiny", name: "example/tiny", fingerprint: "f" },
    files: Object.fromEntries(Object.entries(contents).map(([file, text]) => [file, { file, sha256: sha256(text) }])),
    training: { data: [], texts: 20, labeller, realiser: effort },
    ...change,
  };
  return folderOf({ ...contents, "manifest.json": JSON.stringify(manifest) });
}
const stored = (options) => new StoredDomains({ onProgress() {}, ...options });

test("doctor names a base that is not fetched, a changed file and a later format", async () => {
  const [sound, changed, later] = [domainFolder(), domainFolder(), domainFolder({ format: 3 })];
  writeFileSync(join(changed, "graph"), "[]");
  expect(await diagnoseStories([sound, changed, later])).toEqual({
    domains: [{ name: "mine", base: "example/tiny", ready: false }],
    conceptNet: false,
    problems: [/pull --domain/, /graph is missing, or its SHA-256/, /format 3.*Upgrade/].map((text) =>
      expect.stringMatching(text),
    ),
  });
});

test("the large realiser is for the shipped story domain alone", async () => {
  const { domains } = await diagnoseStories(["story", "product", domainFolder()], "large");
  expect(domains.map(({ base }) => base)).toEqual([
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "example/tiny",
  ]);
  const [large, small] = [stored({ realiser: "large" }), stored({ realiser: "small" })];
  expect(await large.digest({})).not.toBe(await small.digest({}));
  expect(await stored({}).digest({})).toBe(await large.digest({}));
  expect(await large.digest({ domain: "product" })).toBe(await small.digest({ domain: "product" }));
});

test("two folders may not hold domains of one name", async () => {
  await expect(stored({ domains: [domainFolder(), domainFolder()] }).check()).rejects.toThrow(/both hold.*"mine"/);
});

test("a ConceptNet file is kept even if the story walks the domain's own graph", async () => {
  const domains = stored({ domains: [domainFolder()], conceptNet: tempFile("list.tsv", "dog\tAtLocation\tpark\n") });
  await expect(domains.open({ domain: "mine" })).rejects.toMatchObject({ code: "model_unavailable" });
  expect((await diagnoseStories([])).conceptNet).toBe(true);
});

test("a ConceptNet file that joins none of the domain's concepts is refused", async () => {
  const domains = stored({ domains: [domainFolder()], conceptNet: tempFile("list.tsv", "cat\tIsA\tpet\n") });
  await expect(domains.open({ domain: "mine", conceptGraph: "conceptnet" })).rejects.toThrow(/No assertion.*"mine"/);
});

test("a request that waits for a domain to load stops when it is aborted, and when the storyteller closes", async () => {
  const storyteller = new DomainStoryteller({ open: () => new Promise(() => {}), close: async () => {} });
  const leaving = new AbortController();
  const aborted = storyteller.story({ topic: "dog" }, { signal: leaving.signal });
  const closed = storyteller.story({ topic: "dog" });
  leaving.abort(new Error("left"));
  await expect(aborted).rejects.toThrow("left");
  await Promise.all([expect(closed).rejects.toMatchObject({ code: "model_unavailable" }), storyteller.close()]);
});

import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { createEngine, createStoryteller } from "../../src/engine/index.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { needPython } from "../support/python.js";
import { ADAPTER_FLAGS, inputFiles } from "./inputs.js";
import { unpack } from "./support.js";

let root;
beforeEach(() => void (root = folderOf(inputFiles())));
afterEach(() => vi.unstubAllEnvs());
const ownCache = () => vi.stubEnv("GRAPHTELL_CACHE", join(root, "cache"));
const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

test("an adapter writes", async () => {
  ownCache();
  const adapter = join(unpack("adapter", root), "adapter");
  const engine = await createEngine({
    model: join(root, "t5"),
    adapter,
    verifier: "none",
    threads: 1,
    onProgress() {},
  });
  onTestFinished(() => engine.close());
  const { model, text } = await engine.kgToText({ triples: [["Orla", "depot", "Leeds"]], beams: 1, check: false });
  expect([model.adapter, text]).toEqual(["adapter", expect.stringMatching(/\S/)]);
});

test.each([
  ["domain-1", "llama"],
  ["domain-2", undefined],
])("%s tells a story along its own graph", async (domain, model) => {
  ownCache();
  const domains = [join(unpack(domain, root), domain)];
  const teller = createStoryteller({ domains, model: model && join(root, model), threads: 1, onProgress() {} });
  onTestFinished(() => teller.close());
  const story = await teller.story({ topic: "A dog.", domain, sentences: 1, seed: 1 });
  expect(story.model.adapter).toBe(domain);
  // In its texts only a park and a ball follow a dog, besides the verbs that follow everything.
  for (const { concepts } of story.sentences[0].paths) expect(concepts[1]).toMatch(/^(park|ball|come|love)$/);
  expect(story.sentences).toHaveLength(1);
});

test(
  "a run moves out of its adapter's folder and resumes, and a worse result replaces nothing",
  { timeout: 600_000 },
  async (context) => {
    vi.stubEnv("GRAPHTELL_PYTHON", needPython(context));
    ownCache();
    unpack("adapter", root);
    const before = readJson("adapter/manifest.json");
    // No training can beat this.
    const summary = { ...readJson("adapter/run/summary.json"), devLoss: 0 };
    writeFileSync(join(root, "adapter/run/summary.json"), JSON.stringify(summary));

    const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
    const args = `train kg-to-text ${ADAPTER_FLAGS} --steps 4 --threads 1 --verifier none`.split(" ");
    const run = promisify(execFile);
    const { stderr } = await run(process.execPath, ["--import", tsx, packagePath("src/main.ts"), ...args], {
      cwd: root,
    });
    expect(stderr).toMatch(/Resuming at step 2.*Step 4: dev loss.*the weights of step 2, with 0.000, are kept/s);
    expect(readJson("adapter/manifest.json")).toMatchObject({ weights: before.weights, training: { steps: 2 } });
    expect(["adapter/run", "adapter.run/train.jsonl"].map((path) => existsSync(join(root, path)))).toEqual([
      false,
      true,
    ]);
  },
);

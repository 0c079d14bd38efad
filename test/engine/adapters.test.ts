import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { createEngine, type Engine } from "../../src/index.js";
import { runBatch } from "../../src/jobs/batch.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { findModel } from "../../src/models/store/index.js";
import { readPrompts } from "../../src/core/prompts.js";
import { failure, ggufWith } from "../models/support.js";
import { ready } from "../http/support.js";
import { sha256 } from "../models/store/mock-hub.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { smallLlama } from "../support/models.js";
import { tempFile } from "../support/temp-file.js";

const SHIPPED = JSON.parse(readFileSync(packagePath("adapters/webnlg/manifest.json"), "utf8"));
const ON_CPU = { threads: 1, gpu: "off" } as const;
const request = { triples: [["Oslo", "country", "Norway"]], mode: "direct", check: false } as const;

function adapterFolder(path: string, change: object, folder?: string) {
  const weights = readFileSync(path);
  const manifest = { ...SHIPPED, weights: { file: "adapter.gguf", sha256: sha256(weights) }, ...change };
  return folderOf({ "manifest.json": JSON.stringify(manifest), "adapter.gguf": weights }, folder);
}
const copyOfShipped = (change: object, folder?: string) =>
  adapterFolder(packagePath("adapters/webnlg/adapter.gguf"), change, folder);

describe("an engine with several adapters", () => {
  let engine: Engine, folder: string;
  beforeAll(async () => {
    // Its template puts the same fact in the place of any, which shows in the text.
    const templates = { ...SHIPPED.templates, fact: "Lima | country | Peru" };
    folder = copyOfShipped(
      { name: "mine", license: "MIT", templates },
      mkdtempSync(join(tmpdir(), "graphtell-adapter-")),
    );
    engine = await createEngine({ adapter: "webnlg", adapters: [folder, "none", "webnlg"], ...ON_CPU });
  });
  afterAll(() => engine.close().finally(() => rmSync(folder, { recursive: true })));
  const borrowed = async () => Object.create(engine, { close: { value: async () => {} } });

  test("writes each request of a burst with the one that it names", async () => {
    expect(engine.adapters).toEqual(["webnlg", "mine", "none"]);
    const names = [undefined, "mine", "none"];
    expect(await Promise.all(names.map((adapter) => engine.kgToText({ ...request, adapter })))).toMatchObject([
      { text: expect.stringContaining("Norway"), model: { adapter: "webnlg" } },
      { text: expect.stringContaining("Peru"), model: { adapter: "mine", license: "MIT" } },
      { text: expect.stringContaining("Norway"), model: { adapter: null } },
    ]);
  });

  test("over HTTP lists them, and takes a name in the body or the query, but never a path", async () => {
    const { url, post } = await ready(borrowed);
    expect((await (await fetch(`${url}/health`)).json()).adapters).toEqual(["webnlg", "mine", "none"]);
    const csv = { headers: { "content-type": "text/csv" } };
    for (const response of [
      await post("/kg-to-text", { ...request, adapter: "mine" }),
      await post("/kg-to-text?adapter=mine&check=false&mode=direct", "subject,predicate,object\nA,country,B", csv),
    ])
      expect((await response.json()).model.adapter).toBe("mine");
    const refused = await post("/kg-to-text", { ...request, adapter: folder });
    expect([refused.status, (await refused.json()).error]).toMatchObject([
      400,
      failure("invalid_request", /"webnlg", "mine", "none", not/),
    ]);
  });

  test("takes a name over MCP, and on each line of a batch", async () => {
    expect(await TOOLS[0].call(engine, { ...request, adapter: "mine" }, {})).toMatchObject({
      model: { adapter: "mine" },
    });
    const lines = ["mine", "other"].map((adapter) => JSON.stringify({ ...request, adapter }));
    const [input, output] = [tempFile("in.jsonl", lines.join("\n")), tempFile("out.jsonl")];
    await runBatch({ input, output, task: "text", loadEngine: borrowed });
    const results = readFileSync(output, "utf8").trim().split("\n");
    expect(results.map((line) => JSON.parse(line))).toMatchObject([
      { model: { adapter: "mine" } },
      { error: { code: "invalid_request" } },
    ]);
  });
});

test("two adapters may not share a name", async () => {
  await expect(createEngine({ adapter: "webnlg", adapters: [copyOfShipped({})] })).rejects.toThrow(
    /Two adapters are called "webnlg"/,
  );
});

test("a decoder writes with an adapter's own templates and weights", async (context) => {
  const model = await smallLlama();
  const { name, fingerprint } = await findModel(model, { architecture: "any" });
  const lora = (value: number) =>
    ggufWith(
      { "general.architecture": "llama", "general.type": "adapter", "adapter.type": "lora" },
      { "blk.9.ffn_down.weight.lora_a": [8, 1536], "blk.9.ffn_down.weight.lora_b": [576, 8] },
      value,
    );
  const templates = { ...readPrompts("bdmg"), source: "[a] Ripe figs. [a] Ripe figs. [a] Ripe figs. ", result: "[a]" };
  const base = { name, revision: null, fingerprint };
  const [idle, loud] = [await lora(0), await lora(4)];
  const adapters = [adapterFolder(loud, { name: "loud", base, templates }), loud];
  const adapter = adapterFolder(idle, { name: "idle", base, templates });
  const engine = await createEngine({ model, adapter, adapters, verifier: "none", ...ON_CPU });
  context.onTestFinished(() => engine.close());

  expect(engine.adapters).toEqual(["idle", "loud", "file"]);
  expect(engine.model).toMatchObject({ adapter: "idle", verifier: null, canPlan: true });
  expect((await engine.kgToText(request)).text).toBe("Ripe figs.");
  expect((await engine.kgToText({ ...request, adapter: "loud" })).text).not.toBe("Ripe figs.");
});

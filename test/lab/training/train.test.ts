import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../../src/core/package.js";
import { folderOf } from "../../models/store/tiny-t5.js";
import { SMALL_LLAMA, SMALL_MODEL } from "../../support/models.js";
import { needPython } from "../../support/python.js";
import { ENTRIES, release } from "./tiny-webnlg.js";

const read = (...path) => readFileSync(join(...path), "utf8");

/** The run's first LoRA factor A, which starts at random by the seed and which a few steps barely move. */
function factorOf(out) {
  const file = readFileSync(join(`${out}.run`, "peft/adapter_model.safetensors"));
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString("utf8", 8, start));
  const [from, to] =
    header[
      Object.keys(header)
        .sort()
        .find((name) => name.includes("lora_A"))
    ].data_offsets;
  return Array.from({ length: (to - from) / 4 }, (_, i) => file.readFloatLE(start + from + 4 * i));
}

function commandFor(context) {
  const env = {
    ...process.env,
    GRAPHTELL_PYTHON: needPython(context),
    GRAPHTELL_MODEL: SMALL_MODEL,
    GRAPHTELL_THREADS: "1",
  };
  return function graphtell(args, signal?) {
    const child = spawn(process.execPath, ["--import", "tsx", packagePath("src/main.ts"), ...args], { env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    child.stdout.on("data", (text) => (output.stdout += text));
    child.stderr.on("data", (text) => {
      output.stderr += text;
      if (signal && String(text).includes("Step 0: dev loss")) child.kill(signal);
    });
    return once(child, "close").then(([status]) => ({ status, ...output }));
  };
}

// One story, because each step needs the last one's folder and PyTorch is slow to import.
test("a run stops, resumes, gives a working adapter, and can be continued", { timeout: 900_000 }, async (context) => {
  const graphtell = commandFor(context);
  const [data, root] = [release(), folderOf({ "graph.json": '[["Oslo", "country", "Norway"]]' })];
  const [first, second] = [join(root, "first"), join(root, "second")];
  const train = (out, ...flags) => ["train", "kg-to-text", "--data", data, "--out", out, ...flags];

  const stopped = await graphtell(train(first, "--examples", "8", "--license", "MIT"), "SIGTERM");
  expect(stopped, stopped.stderr).toMatchObject({ status: 143, stdout: "", stderr: expect.stringContaining("resume") });
  const saved = JSON.parse(read(`${first}.run`, "summary.json"));
  expect(saved.finished).toBe(false);
  expect(existsSync(join(first, "manifest.json"))).toBe(false);

  // The first runs of this format did not record their tuning.
  const record = JSON.parse(read(`${first}.run`, "settings.json"));
  writeFileSync(join(`${first}.run`, "settings.json"), JSON.stringify({ ...record, tuning: undefined }));

  const changed = await graphtell([...train(first, "--seed", "1"), "--data", release(ENTRIES.slice(1))]);
  expect(changed).toMatchObject({ status: 2, stderr: expect.stringContaining("different --data, --seed (it was 0)") });

  const resumed = await graphtell(train(first, "--minutes", (saved.minutes + 0.02).toFixed(2), "--json"));
  expect(resumed.status, resumed.stderr).toBe(0);
  expect(JSON.parse(resumed.stdout)).toMatchObject({ name: "first", license: "CC-BY-NC-SA-4.0 AND MIT" });
  expect(JSON.parse(resumed.stdout).steps).toBeGreaterThan(saved.steps);
  expect(read(first, "graphs.txt").match(/^\w{12}$/gm).length).toBeGreaterThan(2000);
  expect(read(first, "README.md") + read(first, "manifest.json")).not.toMatch(/[ "`]\/\w/);

  const text = await graphtell(["text", join(root, "graph.json"), "--adapter", first, "--json"]);
  expect(text.status, text.stderr).toBe(0);
  expect(JSON.parse(text.stdout)).toMatchObject({ model: { adapter: "first" }, text: expect.stringContaining("Oslo") });

  // Killed outright, the command still takes its trainer with it, an hour early and saved.
  await graphtell(train(second, "--examples", "8", "--drafts", "99", "--from", first, "--seed", "5"), "SIGKILL");
  await vi.waitFor(() => expect(JSON.parse(read(`${second}.run`, "summary.json")).finished).toBe(false), 100_000);
  // A fresh start from another seed would differ by about as much as the weights themselves.
  const [parent, child] = [factorOf(first), factorOf(second)];
  const moved = Math.hypot(...child.map((weight, i) => weight - parent[i]));
  expect(moved).toBeLessThan(Math.hypot(...parent) / 4);
  expect(read(`${second}.run`, "train.jsonl")).not.toBe(read(`${first}.run`, "train.jsonl"));
});

test(
  "a user's pairs give an adapter with scores and a plot, by the paper's settings",
  { timeout: 900_000 },
  async (context) => {
    const graphtell = commandFor(context);
    const rows = ["Orla", "Bexley", "Corvin", "Dunlin"].map((name, index) =>
      JSON.stringify({
        triples: [[name, "depot", "Leeds"]],
        text: `${name} is kept in ${index === 1 ? "York" : "Leeds"}.`,
      }),
    );
    const root = folderOf({ "pairs.jsonl": rows.join("\n") });
    const out = join(root, "fleet");
    const train = ["train", "kg-to-text", "--data", join(root, "pairs.jsonl"), "--out", out];

    const checked = await graphtell([...train, "--dry-run"]);
    expect(checked).toMatchObject({ status: 2, stderr: expect.stringContaining('Line 2: The text lacks "Leeds"') });
    expect(existsSync(out)).toBe(false);

    const settings = "--rank 4 --alpha 32 --learning-rate 3e-5 --batch-size 2 --steps 3 --examples 8 --json";
    const trained = await graphtell([...train, ...settings.split(" ")]);
    expect(trained.status, trained.stderr).toBe(0);
    const scores = { sacrebleu: expect.any(Number), verified: expect.any(Number) };
    expect(JSON.parse(trained.stdout)).toMatchObject({
      ...{ license: null, steps: 3, examples: 6, skipped: [{ line: 2 }] },
      heldOut: { graphs: 1, before: scores, after: scores },
    });
    expect(JSON.parse(read(`${out}.run`, "peft/adapter_config.json"))).toMatchObject({ r: 4, lora_alpha: 32 });
    expect(read(out, "README.md")).toMatch(/2 pairs from pairs\.jsonl.*\| sacreBLEU \|.*loss\.svg/s);
    expect(read(out, "loss.svg")).toContain("dev, step 3");
  },
);

test("a decoder is tuned to write, and its folder runs with that model", { timeout: 900_000 }, async (context) => {
  const graphtell = commandFor(context);
  const root = folderOf({ "graph.json": '[["Oslo", "country", "Norway"]]' });
  const out = join(root, "smol");
  const train = ["train", "kg-to-text", "--data", release(), "--out", out, "--model", SMALL_LLAMA];

  const trained = await graphtell([...train, ..."--batch-size 2 --steps 2 --examples 4".split(" ")]);
  expect(trained.stdout, trained.stderr).toMatch(/2 steps.*--model hf:\S+ --adapter \S+smol/);
  expect(JSON.parse(read(out, "manifest.json"))).toMatchObject({
    base: { name: "HuggingFaceTB/SmolLM2-135M-Instruct" },
    license: "CC-BY-NC-SA-4.0 AND apache-2.0",
    verifier: null,
  });
  expect(read(`${out}.run`, "train.jsonl")).not.toContain('"task":"re"');

  const flags = [
    "--model",
    SMALL_LLAMA,
    "--adapter",
    out,
    ..."--verifier none --mode direct --no-check --json".split(" "),
  ];
  const text = await graphtell(["text", join(root, "graph.json"), ...flags]);
  expect(text.status, text.stderr).toBe(0);
  expect(JSON.parse(text.stdout)).toMatchObject({ model: { adapter: "smol" }, sentences: expect.any(Array) });
});

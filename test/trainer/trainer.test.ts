import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { fetchSource } from "../../src/models/store/index.js";
import { SMALL_MODEL } from "../support/models.js";
import { needPython } from "../support/python.js";

const trainer = fileURLToPath(new URL("../../trainer", import.meta.url));
const root = mkdtempSync(join(tmpdir(), "graphtell-trainer-"));
afterAll(() => rmSync(root, { recursive: true }));

const capitals = [
  ["France", "Paris"],
  ["the United States", "Washington"],
];
const rows = capitals.flatMap(([country, city]) => {
  const text = `${city} is the capital of ${country}.`;
  return [
    { task: "seq", kind: "steps", source: `Describe: 1 ${country} | capital | ${city}`, target: `[SEQ] 1: ${text}` },
    { task: "re", kind: "open", source: `${text} ${country} | ? | ${city}`, target: "capital" },
  ];
});
const jsonl = (list) => list.map((row) => `${JSON.stringify(row)}\n`).join("");
const readOutput = (...path) => readFileSync(join(root, ...path), "utf8");
const summaryOf = (out) => JSON.parse(readOutput(out, "summary.json"));
const logOf = (out) =>
  readOutput(out, "log.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function writeExamples(name, train) {
  mkdirSync(join(root, name));
  writeFileSync(join(root, name, "train.jsonl"), train);
  writeFileSync(join(root, name, "dev.jsonl"), jsonl(rows));
  return join(root, name);
}

/** Stops a real run once it has begun, then makes every other run and measurement in one process. */
async function exercise(python) {
  const base = await fetchSource(SMALL_MODEL);
  const good = writeExamples("good", jsonl(rows));
  const args = (examples, out, ...rest) => [
    ...["--base", base, "--examples", examples, "--out", join(root, out)],
    ...["--epochs", "6", "--learning-rate", "0.01", "--threads", "1", ...rest],
  ];
  const withTrain = (name, train) => args(writeExamples(name, train), `${name}-out`);
  const withSecondLine = (name, row) => withTrain(name, jsonl([rows[0], { ...rows[1], ...row }]));

  const child = spawn(python, [join(trainer, "train.py"), ...args(good, "resumed", "--minutes", "600")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  createInterface(child.stdout).on("line", (line) => JSON.parse(line).event === "dev" && child.kill("SIGTERM"));
  const [status] = await once(child, "close");
  const stopped = { status, summary: summaryOf("resumed") };

  const runs = {
    changedRate: args(good, "resumed", "--learning-rate", "0.02"),
    changedData: args(writeExamples("changed", jsonl(rows.slice(1))), "resumed"),
    resumed: args(good, "resumed"),
    unbroken: withTrain("windows", `\uFEFF${jsonl(rows).trim().replaceAll("\n", "\r\n")}`),
    continued: args(good, "continued", "--from", join(root, "resumed", "peft"), "--minutes", "1e-9"),
    tooLong: withSecondLine("long", { source: "word ".repeat(512).trim() }),
    unspellable: withSecondLine("unspellable", { target: "東京" }),
    wrongTask: withSecondLine("task", { task: "other" }),
    halfEmoji: withSecondLine("surrogate", { source: "\uD83D" }),
    utf16: withTrain("utf16", Buffer.from(`\uFEFF${jsonl(rows)}`, "utf16le")),
    missing: args(join(root, "nowhere"), "missing"),
  };
  const probe = fileURLToPath(new URL("probe.py", import.meta.url));
  const jobs = JSON.stringify({ examples: join(good, "train.jsonl"), runs });
  const env = { ...process.env, PYTHONPATH: trainer };
  const { stdout } = await promisify(execFile)(python, [probe, base, jobs], { env });
  return { stopped, ...JSON.parse(stdout) };
}

let exercised, report;
beforeEach(async (context) => {
  report = await (exercised ??= exercise(needPython(context)));
});

describe("the arithmetic", () => {
  test("gives plain PEFT's loss and gradient for 1.0 · L_seq + 0.6 · L_re", () => {
    for (const { precision, cosine, normRatio, lossRatio } of report.gradients) {
      const exact = precision === "fp32";
      expect(cosine, precision).toBeGreaterThan(exact ? 0.99999 : 0.99);
      expect(normRatio, precision).toBeCloseTo(1, exact ? 3 : 1);
      expect(lossRatio, precision).toBeCloseTo(1, exact ? 3 : 1);
    }
  });

  test("deals every example once, with both tasks in each step", () => {
    expect(report.plan.length).toBeGreaterThan(1);
    expect(report.plan.flat()).toHaveLength(rows.length * 10);
    for (const step of report.plan) expect(new Set(step)).toEqual(new Set(["seq", "re"]));
  });

  test("reads the names of special tokens as text, and ends with one end token", () => {
    const [pad, end, firstSentinel] = [0, 1, 32000];
    expect(report.markupIds.filter((id) => id === pad || id === end || id >= firstSentinel)).toEqual([end]);
    expect(report.markupIds.at(-1)).toBe(end);
  });
});

describe("a run", () => {
  test("lowers the dev loss of every kind", () => {
    const before = logOf("resumed").find(({ event }) => event === "dev").devLossByKind;
    const after = summaryOf("resumed").devLossByKind;
    for (const kind of ["steps", "open"]) expect(after[kind]).toBeLessThan(before[kind]);
  });

  test("saves on SIGTERM, and resumes to the adapter of a run that never stopped", () => {
    expect(report.stopped).toMatchObject({ status: 143, summary: { finished: false } });
    expect(logOf("resumed").findLast(({ event }) => event === "start").step).toBe(report.stopped.summary.steps);
    expect(report.runs).toMatchObject({ resumed: 0, unbroken: 0 });
    expect(summaryOf("resumed")).toMatchObject({ steps: 6, examples: 6 * rows.length, finished: true });
    const adapter = (out) => readFileSync(join(root, out, "peft", "adapter_model.safetensors"));
    expect(adapter("resumed").equals(adapter("windows-out"))).toBe(true);
  });

  test("goes on from a PEFT folder, and ends when its minutes are up", () => {
    expect(logOf("continued").find(({ event }) => event === "dev").devLoss).toBe(summaryOf("resumed").devLoss);
    expect(summaryOf("continued")).toMatchObject({ steps: 1, finished: true });
  });

  test.each([
    ["changedRate", /different --learning-rate\. Resume/],
    ["changedData", /different train\.jsonl\. Resume/],
    ["tooLong", /line 2: the source has 513 tokens/],
    ["unspellable", /line 2: the model cannot spell/],
    ["wrongTask", /line 2 has the task 'other'/],
    ["halfEmoji", /line 2 is not JSON in UTF-8/],
    ["utf16", /line 1 is not JSON in UTF-8/],
    ["missing", /nowhere.train\.jsonl.*Check/],
  ])("is refused with its cause: %s", (name, message) => {
    expect(report.runs[name]).toMatch(message);
  });
});

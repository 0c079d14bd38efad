import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { evalStoryCommand } from "../../../src/cli/eval-story.js";
import { GraphtellError } from "../../../src/core/errors.js";
import { tempFile } from "../../support/temp-file.js";

const STORIES = [
  { source: "Ann had a cat.", target: ["It ran off.", "She was sad."] },
  { source: "Bo was ill.", target: ["He slept."] },
  { source: "Cy had a kite.", target: ["It flew."] },
  { source: "Di was late.", target: ["She ran."] },
];
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

/** Every sentence is "It ran off.", and only a story's first holds a target. Story n takes n seconds. */
function teller(before = (request) => request, digest = "one") {
  const story = vi.fn(async (request) => {
    before(request);
    const sentences = Array.from({ length: request.sentences }, (_, at) => ({
      ...{ text: "It ran off.", start: 12 * at, end: 12 * at + 11 },
      paths: [{ concepts: ["cat", "run"], relations: ["OccursWith"], used: at === 0 }],
    }));
    const model = { base: "scripted", adapter: null, verifier: null, license: null };
    const usage = { promptTokens: 0, generatedTokens: 0, milliseconds: 1000 * request.seed };
    return {
      text: sentences.map(({ text }) => text).join(" "),
      sentences,
      seed: request.seed,
      warnings: [],
      model,
      usage,
    };
  });
  return Object.assign(
    vi.fn(async () => ({ story, storyDigest: async () => digest, close() {} })),
    { story },
  );
}

async function evaluate(open, ...args) {
  const stdout = vi.spyOn(process.stdout, "write").mockReset().mockReturnValue(true);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  await evalStoryCommand(open).parseAsync(args, { from: "user" });
  const printed = stdout.mock.calls.join("");
  return args.includes("--json") ? JSON.parse(printed) : printed;
}

function corpus() {
  const data = tempFile("test.jsonl", jsonLines(STORIES));
  return { data, beside: (name) => join(dirname(data), name) };
}

test("a spread of stories is written at people's lengths, and measured against the training file beside it", async () => {
  const { data, beside } = corpus();
  writeFileSync(beside("train.jsonl"), jsonLines([{ source: "It ran.", target: ["They won!"] }]));
  const open = teller();
  const flags = ["--limit", "2", "--domain", "fables", "--without", "paths", "--temperature", "0.5"];
  const report = await evaluate(open, "--data", data, ...flags, "--json");

  expect(open).toHaveBeenCalledWith(expect.objectContaining({ domains: ["fables"] }), "paths");
  expect(open.story.mock.calls.flat()).toEqual([
    { topic: "Ann had a cat.", sentences: 2, seed: 1, domain: "fables", temperature: 0.5 },
    { topic: "Cy had a kite.", sentences: 1, seed: 2, domain: "fables", temperature: 0.5 },
  ]);
  // "it ran off ." shares 3 of 4 words, and 1 of 4 bigrams, with "it ran .".
  expect(report.system).toMatchObject({ tokens: 12, dist: [4, 4, 4], jaccard: [75, 25, 0], repetition: 50 });
  expect(report.human).toMatchObject({ tokens: 11, repetition: 0, bleu: null });
  expect(report.generation.withTarget).toBeCloseTo(200 / 3);
});

test("a run that is cut short, even inside a line, resumes with each story once", async () => {
  const { data, beside } = corpus();
  const args = ["--data", data, "--out", beside("out"), "--json"];
  const dying = teller(({ seed }) => {
    if (seed === 3) throw new GraphtellError("model_unavailable", "The model stopped.");
  });
  await expect(evaluate(dying, ...args)).rejects.toThrow("The model stopped.");
  appendFileSync(beside("out/stories.jsonl"), '{"index":2,"source":"Cy h');

  const again = teller();
  const report = await evaluate(again, ...args);
  const kept = readFileSync(beside("out/stories.jsonl"), "utf8");
  expect(again.story.mock.calls.map(([{ seed }]) => seed)).toEqual([3, 4]);
  expect(
    kept
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject(STORIES);
  expect(report).toEqual(await evaluate(teller(), "--data", data, "--json"));

  await expect(evaluate(teller(), ...args, "--without", "labels")).rejects.toThrow(/another run \(settings/);
  await expect(evaluate(teller(undefined, "two"), ...args)).rejects.toThrow(/another run \(domain/);
  await expect(evaluate(teller(), ...args, "--limit", "2")).rejects.toThrow(/another run \(data/);
  expect(readFileSync(beside("out/stories.jsonl"), "utf8")).toBe(kept);
});

test("someone else's stories.jsonl is left alone", async () => {
  const data = tempFile("stories.jsonl", jsonLines(STORIES));
  await expect(evaluate(teller(), "--data", data, "--out", dirname(data))).rejects.toThrow("Move it away");
  expect(readFileSync(data, "utf8")).toBe(jsonLines(STORIES));
});

test("a story that cannot be written is reported and scored as empty", async () => {
  const refusing = teller(({ seed }) => {
    if (seed === 1) throw new GraphtellError("input_too_long", "topic is too long.");
  });
  const { system, generation } = await evaluate(refusing, "--data", corpus().data, "--json");
  expect(generation).toMatchObject({ failures: [{ index: 0, code: "input_too_long" }], secondsPerStory: 3 });
  expect([system.tokens, process.exitCode]).toEqual([12, 1]);
});

test("another system's texts are scored without a model, if there is one for each story", async () => {
  const { data } = corpus();
  const hypotheses = tempFile("theirs.txt", STORIES.map(({ target }) => `${target.join(" ")}\n`).join(""));
  const open = teller();
  const printed = await evaluate(open, "--data", data, "--hypotheses", hypotheses);
  expect(printed).toMatch(/Token +17 +17\n/);
  expect(printed).toMatch(/BLEU +100\.00\n/);
  expect(open).not.toHaveBeenCalled();
  await expect(evaluate(open, "--data", data, "--hypotheses", hypotheses, "--limit", "3")).rejects.toThrow(
    "has 4 lines",
  );
});

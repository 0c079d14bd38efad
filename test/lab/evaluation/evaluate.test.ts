import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { GraphtellError } from "../../../src/core/errors.js";
import { graphKey } from "../../../src/lab/corpora/graph-key.js";
import { evaluate } from "../../../src/lab/evaluation/evaluate.js";
import { exportBenchmark } from "../../../src/lab/evaluation/files.js";
import { reportText } from "../../../src/lab/evaluation/report-text.js";
import { readReferences } from "../../../src/input/formats/score-files.js";

let folder: string;
let out: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "graphtell-eval-"));
  out = join(folder, "out");
  vi.stubEnv("GRAPHTELL_CACHE", join(folder, "cache"));
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const say = (triples) => triples.map(([subject, , object]) => `${subject} is the home town of ${object}.`).join(" ");
const lines = (path: string) => readFileSync(path, "utf8").split("\n").slice(0, -1);

function file(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Even entries are seen towns of one triple, and odd ones unseen towns of two. */
function benchmarkOf(count: number, fields = {}) {
  const entries = Array.from({ length: count }, (_, index) => {
    const triples = ["Ada", "Bob"].slice(0, 1 + (index % 2)).map((name) => [`Town${index}`, "homeOf", name]);
    const seen = index % 2 === 0;
    return { key: `a.xml#${index + 1}`, category: seen ? "City" : "Artist", seen, triples, references: [say(triples)] };
  });
  const identity = { corpus: "WebNLG", source: "a.xml", release: null, split: null, names: "wiki" };
  return { ...identity, entriesInSplit: count, entries, ...fields };
}

/** Writes the reference, crediting a second triple to the template, unless `before` throws. */
function fakeEngine({ before = () => {}, ...model } = {}) {
  const info = { base: "fake", adapter: null, verifier: null, license: null };
  return {
    model: {
      ...info,
      baseHash: "base-1",
      digest: "1",
      canPlan: true,
      adapterHash: null,
      adapterFolder: null,
      ...model,
    },
    close: vi.fn(),
    kgToText: vi.fn(async ({ triples, check }) => {
      await before(Number(triples[0][0].slice("Town".length)));
      return {
        text: say(triples),
        verified: check === false ? null : triples.length === 1,
        triples: triples.map(([subject, predicate, object], inputIndex) => {
          return { subject, predicate, object, inputIndex, reading: "", stated: true, confidence: 1 };
        }),
        faults: [],
        sentences: triples.map((_, i) => ({
          supported: true,
          text: say(triples.slice(0, 1)),
          start: 0,
          end: 0,
          triples: [i],
          writer: i ? "template" : "model",
        })),
        unsupported: [],
        skipped: [],
        warnings: [],
        model: info,
        usage: { promptTokens: 1, generatedTokens: 10, milliseconds: 1 },
      };
    }),
  };
}

const failingAt = (code, fails) => ({
  before(index) {
    if (fails(index)) throw new GraphtellError(code, "It broke.");
  },
});

const run = (benchmark, engine, options = {}) =>
  evaluate(benchmark, {
    settings: {},
    openEngine: async () => engine ?? expect.fail("No model should be loaded."),
    startProgress: () => ({ update() {}, stop() {} }),
    onNotice() {},
    ...options,
  });

test("texts are scored in the entries' order, however they finish, 32 at a time", async () => {
  let [running, most] = [0, 0];
  const engine = fakeEngine({
    async before(index) {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, (index * 7) % 5));
      running--;
    },
  });
  const benchmark = benchmarkOf(40);
  const report = await run(benchmark, engine, { out });

  expect(most).toBe(32);
  expect(engine.kgToText).toHaveBeenCalledWith({ names: "wiki", triples: [["Town0", "homeOf", "Ada"]] });
  expect(engine.close).toHaveBeenCalledOnce();
  expect(lines(join(out, "hypotheses.txt"))).toEqual(benchmark.entries.map(({ references }) => references[0]));
  expect(report.scores.bleu.score).toBeCloseTo(100);
  expect(report.generation).toMatchObject({
    verified: 20,
    triplesByWriter: { model: { triples: 40 }, repair: { triples: 0 }, template: { triples: 20 } },
    // Every sentence of the fake names Ada, and so not the 20 triples' Bob.
    citedWithObject: { triples: 40 },
  });
  expect(reportText(report)).toContain("model 66.7%, repair 0.0%, template 33.3%");
  expect(JSON.parse(readFileSync(join(out, "report.json"), "utf8"))).toEqual(report);
});

test("failed entries are reported, count as empty in their own groups, and alone are tried again", async () => {
  const report = await run(benchmarkOf(4), fakeEngine(failingAt("input_too_long", (index) => index % 2 === 1)));
  const rouge = (groups) => groups.map(({ name, entries, scores }) => [name, entries, Math.round(scores.rougeL.score)]);

  expect(report.generation.failures).toMatchObject([{ key: "a.xml#2", code: "input_too_long" }, { key: "a.xml#4" }]);
  expect(report.scores.rougeL.score).toBeCloseTo(50);
  expect(rouge(report.byTripleCount).join(" ")).toBe("1,2,100 2,2,0");
  expect(rouge(report.byCategory).join(" ")).toBe("Artist,2,0 City,2,100");
  expect(rouge(report.bySeen).join(" ")).toBe("seen,2,100 unseen,2,0");
  expect(report.omissions).toMatchObject({ system: { percent: 50 }, references: { percent: 0 } });
  expect(report.worst[0]).toMatchObject({ key: "a.xml#2", text: "", lost: ["Town1", "Ada", "Bob"] });

  const engine = fakeEngine();
  expect((await run(benchmarkOf(4), engine)).generation.failures).toEqual([]);
  expect(engine.kgToText).toHaveBeenCalledTimes(2);
  expect(readdirSync(join(folder, "cache/evaluations"))).toEqual([]);
});

test("a run that dies mid-line resumes, and its speed counts the work of both attempts but not the pause", async () => {
  let clock = 0;
  vi.spyOn(performance, "now").mockImplementation(() => clock);
  const takingASecond = (limit) => ({
    async before(index) {
      await new Promise((resolve) => setImmediate(resolve));
      if (index >= limit) throw new GraphtellError("model_unavailable", "The model stopped.");
      clock += 1000;
    },
  });
  await expect(run(benchmarkOf(50), fakeEngine(takingASecond(10)), { out })).rejects.toThrow("The model stopped.");
  appendFileSync(join(out, "outputs.jsonl"), '{"index":10,"millis');
  clock += 3_600_000;

  const engine = fakeEngine(takingASecond(Infinity));
  const report = await run(benchmarkOf(50), engine, { out });
  expect(engine.kgToText).toHaveBeenCalledTimes(40);
  expect(report.generation.speed).toEqual({ seconds: 50, entriesPerSecond: 1, generatedTokensPerSecond: 10 });
  expect(await run(benchmarkOf(50), fakeEngine(takingASecond(0)), { out })).toEqual(report);
});

test.for([
  ["settings", 4, {}, { beams: 4 }],
  ["model or adapter", 4, { digest: "2" }, {}],
  ["data", 5, {}, {}],
])("--out is not resumed under other %s, and is left as it was", async ([part, count, model, settings]) => {
  await run(benchmarkOf(4), fakeEngine(), { out });
  const saved = lines(join(out, "outputs.jsonl"));
  await expect(run(benchmarkOf(count), fakeEngine(model), { out, settings })).rejects.toThrow(`another run (${part} `);
  expect(lines(join(out, "outputs.jsonl"))).toEqual(saved);
});

test("a file of the same name that is not ours is left as it was", async () => {
  const path = file("outputs.jsonl", "precious");
  await expect(run(benchmarkOf(1), fakeEngine(), { out: folder })).rejects.toMatchObject({ code: "invalid_file" });
  expect(readFileSync(path, "utf8")).toBe("precious");
});

test("texts in --out that are not this evaluation's are left as they were", async () => {
  const path = file("hypotheses.txt", "Mine.\r\n");
  const hypotheses = file("theirs.txt", "Theirs.\n");
  for (const options of [{}, { against: path }, { hypotheses }]) {
    await expect(run(benchmarkOf(1), null, { out: folder, ...options })).rejects.toThrow("Choose another --out");
  }
  await run(benchmarkOf(1), null, { out: folder, hypotheses: path });
  expect(readFileSync(path, "utf8")).toBe("Mine.\r\n");

  await run(benchmarkOf(1), fakeEngine(), { out });
  await expect(run(benchmarkOf(1), null, { out, against: join(out, "hypotheses.txt") })).rejects.toThrow("--against");
});

test("the report names the mode that ran", async () => {
  const report = await run(benchmarkOf(1), fakeEngine({ canPlan: false }), { settings: { mode: "bdmg" } });
  expect(reportText(report)).toMatch(/Mode +direct/);
  expect((await run(benchmarkOf(1), fakeEngine())).generation.mode).toBe("bdmg");
});

test("unchecked texts are not counted as unverified", async () => {
  const report = await run(benchmarkOf(2), fakeEngine(), { settings: { check: false } });
  expect(report.generation.verified).toBeNull();
});

test.each([
  ["", ""],
  [", though its manifest has a byte-order mark", "\ufeff"],
])("entries that the adapter was trained on are counted in a warning, before generating%s", async (_, mark) => {
  const training = { data: [], graphKeys: "keys.txt", steps: 1, examples: 1, minutes: 1, devLoss: null };
  const base = { name: "fake", revision: null, fingerprint: "" };
  const about = { format: 1, name: "a", task: "kg-to-text", license: null, templates: {}, verifier: null };
  file("manifest.json", mark + JSON.stringify({ ...about, base, training, weights: { file: "a.gguf", sha256: "" } }));
  file("keys.txt", `${graphKey([["town2", "home_of", '"Ada"']])}\r\n${graphKey([["Other", "homeOf", "Ada"]])}\r\n`);
  const engine = fakeEngine({ adapter: "a", adapterFolder: folder });
  const onNotice = vi.fn(() => expect(engine.kgToText).not.toHaveBeenCalled());

  const report = await run(benchmarkOf(4), engine, { onNotice });
  expect(onNotice).toHaveBeenCalledWith(expect.stringContaining("1 of these 4 entries"));
  expect(report).toMatchObject({ generation: { overlap: 1 }, warnings: [{ code: "training_overlap" }] });
});

test("published rows stand only beside the whole constrained test", async () => {
  const hypotheses = file("theirs.txt", "One.\nTwo.\n");
  const published = async (fields) => (await run(benchmarkOf(2, fields), null, { hypotheses })).published;
  const theirs = { release: "v2-constrained", split: "test" };

  expect(await published(theirs)).toContainEqual({ system: "BDMG-3B", bleu: 68.75, meteor: 48.9, rougeL: 79.58 });
  for (const other of [{ entriesInSplit: 1606 }, { split: "dev" }, { release: "2017" }, { release: null }]) {
    expect(await published({ ...theirs, ...other })).toEqual([]);
  }
});

test("another system answers the export, and is compared with a third, without a model", async () => {
  const benchmark = benchmarkOf(30);
  const [inputs, references] = await exportBenchmark(benchmark, out, () => {});
  expect(await readReferences(references)).toEqual(benchmark.entries.map((entry) => entry.references));

  const answers = lines(inputs).map((line) => say(JSON.parse(line).triples));
  const hypotheses = file("theirs.txt", `\ufeff${answers.join("\r\n")}`);
  const report = await run(benchmark, null, { hypotheses, against: file("third.txt", "Nothing.\n".repeat(30)) });
  expect(report.generation).toBeNull();
  expect(report.scores.bleu.score).toBeCloseTo(100);
  expect(report.scores.bleu.pValue).toBeLessThan(0.01);
});

test("what would spoil the scoring is refused before a model is loaded", async () => {
  const against = file("short.txt", "One.\nTwo.\n");
  await expect(run(benchmarkOf(3), null, { against })).rejects.toThrow(/has 2 lines.* 3 entries/);
  await expect(run(benchmarkOf(3), null, { paraphrases: join(folder, "gone.gz") })).rejects.toThrow("gone.gz");
  const bare = benchmarkOf(3);
  bare.entries[1].references = [];
  await expect(run(bare, null)).rejects.toThrow("a.xml#2");
});

test("the page has a chart, needs no other file, and shows markup in the data as text", async () => {
  const markup = "<i>slanted</i>";
  const benchmark = benchmarkOf(2, { source: markup });
  const hostile = { key: markup, category: markup, triples: [[markup, markup, markup]], references: [markup] };
  Object.assign(benchmark.entries[0], hostile);
  await run(benchmark, null, { out, hypotheses: file("theirs.txt", `${markup}\n\n`) });

  const page = readFileSync(join(out, "report.html"), "utf8");
  expect(page).toContain("<svg");
  expect(page).toContain("&lt;i&gt;slanted&lt;/i&gt;");
  expect(page).not.toMatch(/<i>|<script|\b(src|href)=/);
});

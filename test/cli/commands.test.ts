import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { run } from "../../src/cli/program.js";
import { packagePath } from "../../src/core/package.js";
import { KgToTextResult } from "../../src/core/schemas.js";
import { form } from "../input/support.js";
import { fakeEngine } from "../support/engine.js";
import { tempFile } from "../support/temp-file.js";

const EXAMPLE = packagePath("examples/ada-lovelace.json");
const json = (value) => tempFile("file.json", JSON.stringify(value));
const born = () => json([["Ada", "birthPlace", "London"]]);

async function graphtell(...args) {
  const outcome = { status: 0, stdout: "", stderr: "", engines: [] };
  for (const name of ["stdout", "stderr"]) {
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((outcome[name] += text)));
  }
  await run(args, (options) => {
    outcome.engines.push(options);
    return fakeEngine();
  });
  vi.restoreAllMocks();
  outcome.status = Number(process.exitCode ?? 0);
  process.exitCode = undefined;
  return outcome;
}
const resultOf = async (...args) => JSON.parse((await graphtell(...args, "--json")).stdout);

afterEach(() => vi.unstubAllEnvs());

describe("text", () => {
  test("the text alone goes to standard output, and --json gives the whole result", async () => {
    const result = KgToTextResult.parse(await resultOf("text", EXAMPLE));
    expect(result.text).toContain("Charles Babbage");
    expect(await graphtell("text", EXAMPLE)).toMatchObject({ status: 0, stdout: `${result.text}\n`, stderr: "" });
    const streamed = await graphtell("text", EXAMPLE, "--stream");
    expect(streamed.stdout).toBe(result.sentences.map(({ text }) => `${text}\n`).join(""));
  });

  test("--cite puts each triple under its sentence", async () => {
    expect((await graphtell("text", born(), "--cite")).stdout).toMatch(
      /^Ada.*London.*\n {2}Ada \| birth place \| London\n$/,
    );
  });

  test("--per-entity writes each row's text to --out, and needs no model to refuse a wrong one", async () => {
    const [table, out] = [packagePath("examples/catalogue.csv"), tempFile("texts.csv")];
    const args = ["text", table, "--id-column", "SKU", "--per-entity", "--out"];
    const stdout = `${out}: 2 records, 2 verified.\n${out}.changes.jsonl: 2 added, 0 changed, 0 removed.\n`;
    expect(await graphtell(...args, out)).toMatchObject({ status: 0, stdout });
    expect(readFileSync(out, "utf8")).toMatch(/^\ufeffSKU,.*,Price,text\r\nL-007,.*EUR,.*Harbour Desk Lamp/);
    for (const wrong of [[...args, table], args.slice(0, -1), ["text", table, "--out", out]])
      expect(await graphtell(...wrong)).toMatchObject({ status: 2, engines: [] });
  });

  test("several files make one graph, and a skipped triple is told and keeps its index", async () => {
    const { stdout, stderr } = await graphtell("text", json([["Ada", "pet", null]]), born(), "--json");
    expect(JSON.parse(stdout).triples).toMatchObject([{ object: "London", inputIndex: 1, id: expect.any(String) }]);
    expect(stderr).toMatch(/^skipped: .*pet/);
  });

  test("a file's own options count, and its other fields are told", async () => {
    const file = json({ triples: [["Ada", "birthPlace", "London"]], check: false, title: "Ada" });
    const { stdout, stderr } = await graphtell("text", file, "--json");
    expect(JSON.parse(stdout).verified).toBe(null);
    expect(stderr).toContain('"title"');
    expect((await resultOf("text", file, "--check")).verified).toBe(true);
  });

  test("a variable sets what a flag sets, and the flag wins", async () => {
    vi.stubEnv("GRAPHTELL_CHECK", "false");
    vi.stubEnv("GRAPHTELL_THREADS", "3");
    vi.stubEnv("GRAPHTELL_MODEL", "one");
    vi.stubEnv("GRAPHTELL_GPU", "");
    const { stdout, engines } = await graphtell("text", born(), "--model", "other", "--json");
    expect(engines).toEqual([{ model: "other", threads: 3, verifier: "none" }]);
    expect(JSON.parse(stdout).verified).toBe(null);
    expect((await resultOf("text", born(), "--check")).verified).toBe(true);
  });

  test("control characters never reach the terminal, and JSON keeps them", async () => {
    const subject = "A\u001b[2J\u009b\u202e\rB";
    const file = json({ triples: [[subject, "code", "x\u0007"]], [subject]: 1 });
    for (const args of [
      ["text", file],
      ["text", file, "--cite"],
      ["triples", file],
      ["triples", file, "--json"],
      [subject],
    ]) {
      const { stdout, stderr } = await graphtell(...args);
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    }
    expect((await resultOf("triples", file)).triples[0].subject).toBe(subject);
  });
});

test.each([
  [() => ["text"], "There is no graph"],
  [() => ["text", "missing.json"], "no such file"],
  [() => ["text", json([])], "triple"],
  [() => ["text", json([["a", "b"]])], "triples[0] has 2 items"],
  [() => ["text", json(Array(10_001).fill(["a", "b", "c"]))], "10,001 triples"],
  [() => ["text", born(), "--beams", "many"], "whole number"],
  [() => ["text", born(), "--beams", "99"], "at most 8"],
  [() => ["text", born(), "--glossary", json(["x"])], "glossary should be an object"],
  [() => ["text", json({ triples: [], mode: "bdmg" }), json({ triples: [], mode: "direct" })], "disagree on mode"],
  [() => ["text", json([["Q1", "P31", "Q5"]])], "--labels"],
  [() => ["triples", born(), "--format", "yaml"], "is not a format"],
  [() => ["triples", born(), "--labels", json({ Q1: 1 })], "labels.Q1 should be a string"],
  [() => ["text", born(), "--exclude", "birth place"], "Nothing is left"],
  [() => ["verify", born()], "--text"],
  [() => ["batch", "missing.jsonl", "--out", tempFile("out.jsonl")], "no such file"],
  [() => ["batch", tempFile("in.jsonl", "\n"), "--out", tempFile("out.jsonl")], "no requests"],
  [() => ["score", tempFile("h.txt", "a\nb\nc\n"), tempFile("r.txt", "a\n\nb\n")], /h.txt, 3; .*r.txt, 2/],
])("bad input exits with 2 and a message, before any model loads (%#)", async (args, message) => {
  const outcome = await graphtell(...args());
  expect(outcome).toMatchObject({ status: 2, stdout: "", engines: [] });
  expect(outcome.stderr).toMatch(message);
  expect(outcome.stderr).not.toMatch(/^\s+at /m);
});

describe("graph files", () => {
  test("what reading sets aside reaches every result", async () => {
    const swedish = [{ code: "other_language", what: expect.stringContaining("Skärviks fyr") }];
    expect((await resultOf("text", form("graph.ttl"))).skipped).toMatchObject(swedish);
    expect((await resultOf("verify", form("graph.ttl"), "--text", "No.")).skipped).toMatchObject(swedish);
    const { stdout } = await graphtell("text", form("graph.ttl"), "--stream", "--json");
    expect(JSON.parse(stdout.trim().split("\n").at(-1)).data.skipped).toMatchObject(swedish);
  });

  test("standard error gives one example of each reason", async () => {
    const rows = Array.from({ length: 9 }, (_, index) => `Ada,pet ${index},\n`).join("");
    const { stderr } = await graphtell("triples", tempFile("a.csv", `s,p,o\nAda,age,3\nAda,P31,poet\n${rows}`));
    expect(stderr.trim().split("\n")).toEqual([
      expect.stringContaining("Ada | P31 | poet"),
      expect.stringContaining("Ada | pet 0"),
      expect.stringContaining("--json"),
    ]);
  });

  test("flags choose the language, the entity and the predicates", async () => {
    const flags = ["--lang", "sv", "--entity", "e1", "--include", "nickname,architect", "--exclude", "nickname"];
    expect((await graphtell("triples", form("graph.ttl"), ...flags)).stdout).toBe(
      "Skärviks fyr | architect | Zofia Wrońska\n",
    );
  });

  test("a glossary words an opaque predicate, and --names verbatim keeps a line's underscores", async () => {
    const glossary = json({ P31: "{subject} is a {object}" });
    expect((await resultOf("text", json([["Ada", "P31", "poet"]]), "--glossary", glossary)).triples).toHaveLength(1);
    const { triples } = await resultOf("text", form("webnlg.txt"), "--names", "verbatim");
    expect(triples[0].subject).toBe("Skärvik_Lighthouse");
  });

  test("--encoding is the graph's, and not the glossary's", async () => {
    const graph = tempFile("a.csv", Buffer.from("Ada,P31,po\xe8te\n", "utf16le"));
    const glossary = json({ P31: "{subject} is a {object}" });
    const { triples } = await resultOf("text", graph, "--encoding", "utf-16le", "--glossary", glossary);
    expect(triples[0].object).toBe("poète");
  });

  test("--per-entity gives batch a request for each subject", async () => {
    const { stdout } = await graphtell("triples", form("graph.ttl"), "--per-entity");
    const out = tempFile("out.jsonl");
    // The lighthouse's Swedish label is set aside, and its result says so.
    expect(await resultOf("batch", tempFile("in.jsonl", stdout), "--out", out)).toMatchObject({ failed: 0, warned: 1 });
    const results = readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(results.map(({ id, triples }) => [id, triples.length])).toEqual([
      ["http://example.org/id/e1", 5],
      ["http://example.org/id/e2", 1],
      ["http://example.org/id/e3", 1],
    ]);
  });
});

test("verify exits with 0 or 3, and says what is wrong", async () => {
  const right = await graphtell(
    "verify",
    born(),
    "--text-file",
    tempFile("text.txt", "Ada's birth place is London.\n"),
  );
  expect(right).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Verified/) });
  const wrong = await graphtell("verify", born(), "--text", "Ada's birth place is Paris.");
  expect(wrong.status).toBe(3);
  expect(wrong.stdout).toContain('changed value at offset 21: The text has "Paris" in place of "London".');
});

test("batch exits with 1 if any record failed", async () => {
  const out = () => ["--out", tempFile("out.jsonl")];
  expect(await resultOf("batch", packagePath("examples/requests.jsonl"), ...out())).toMatchObject({
    records: 3,
    failed: 0,
  });
  const { status, stderr } = await graphtell(
    "batch",
    tempFile("in.jsonl", '{"triples": [["Ada", "age", 3]]}\n{}'),
    ...out(),
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining("triples is missing")]);
});

test("score gives a perfect text 100, and compares two systems", async () => {
  const text = tempFile("text.txt", "the cat sat on the mat\n");
  expect((await graphtell("score", text, text)).stdout).toMatch(/^sacreBLEU +100.00 /m);
  const { sacrebleu } = await resultOf("score", text, text, "--against", tempFile("other.txt", "\n"));
  expect(sacrebleu).toMatchObject({ against: 0, pValue: expect.any(Number) });
});

test("score does not count blank lines after the last hypothesis", async () => {
  const [text, padded] = ["\n", "\r\n\r\n \r\n"].map((end) => tempFile("text.txt", `the cat sat on the mat${end}`));
  expect((await resultOf("score", padded, text)).sacrebleu.score).toBeCloseTo(100);
});

test("several adapters come from repeated flags, or from a list in the variable", async () => {
  const expected = [{ adapter: "open", adapters: ["./mine", "none"] }];
  expect((await graphtell("text", born(), "--adapter", "open", "--adapter", "./mine,none")).engines).toEqual(expected);
  vi.stubEnv("GRAPHTELL_ADAPTER", "open, ./mine,none");
  expect((await graphtell("text", born())).engines).toEqual(expected);
  const path = tempFile("a,b.gguf", "weights");
  expect((await graphtell("text", born(), "--adapter", path)).engines).toEqual([{ adapter: path }]);
});

test("--adapter and --stream override the files' fields, and settle a disagreement", async () => {
  const files = [true, false].map((stream) => json({ triples: [["A", "b", "C"]], adapter: `a${stream}`, stream }));
  expect((await graphtell("text", ...files)).stderr).toContain("Settle it with --adapter");
  expect((await graphtell("text", ...files, "--adapter", "./mine")).stderr).toContain("Settle it with --stream");
  expect(await graphtell("text", ...files, "--adapter", "./mine", "--stream")).toMatchObject({ status: 0, stderr: "" });
});

test("flags that would fail every record are refused before a model is loaded", async () => {
  const batch = ["batch", json({ triples: [["A", "b", "C"]] }), "--out", tempFile("out.jsonl")];
  const rel2text = ["eval", "rel2text", "--data", json({ data: [{ in: "<head> A <rel> b <tail> C", out: "A b C." }] })];
  for (const command of [batch, rel2text]) {
    for (const flags of [
      ["--strict", "--no-check"],
      ["--glossary", json({ b: "is {object}" })],
    ]) {
      const stderr = expect.stringMatching(/Drop one|must hold both/);
      expect(await graphtell(...command, ...flags)).toMatchObject({ status: 2, engines: [], stderr });
    }
  }
});

describe("story", () => {
  test("prints the new sentences, and tells the seed that would write them again", async () => {
    const { stdout, stderr } = await graphtell("story", "Ada", "walked her dog.", "--sentences", "2");
    const [, seed] = /^seed: (\d+)\n$/.exec(stderr);
    const result = await resultOf("story", "Ada walked her dog.", "--sentences", "2", "--seed", seed);
    expect(result.sentences).toHaveLength(2);
    expect(stdout).toBe(`${result.text}\n`);
  });

  test("--paths draws each sentence's paths, and lists may be repeated or have commas", async () => {
    const flags = ["--sentences", "1", "--include", "storm", "--avoid", "park,ball", "--avoid", "fish", "--paths"];
    expect((await graphtell("story", "A dog.", ...flags)).stdout).toMatch(/^.*storm\.\n {2}● dog → river → storm\n$/);
  });

  test.each([[""], ["A dog.", "--temperature", "3"], ["A dog.", "--concept-graph", "wordnet"]])(
    "bad input exits with 2: %j",
    async (...args) => expect(await graphtell("story", ...args)).toMatchObject({ status: 2, stdout: "" }),
  );
});

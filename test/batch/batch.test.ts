import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { runBatch } from "../../src/jobs/batch.js";
import { tempFile } from "../support/temp-file.js";
import { watchedEngine } from "../support/watched-engine.js";

const request = (name) => JSON.stringify({ id: name, triples: [[name, "location", "Tórshavn"]] });
const names = (count) => Array.from({ length: count }, (_, index) => `Shop${index}`);
const crash = () => Promise.reject(new GraphtellError("model_unavailable", "The model stopped."));

function setUp(lines) {
  const input = tempFile("in.jsonl", lines.join("\n"));
  const output = tempFile("out.jsonl");
  const asked = [];
  const run = ({ before = (_name): unknown => _name, ...options } = {}) => {
    asked.length = 0;
    const loadEngine = () =>
      watchedEngine(({ triples }) => {
        asked.push(triples[0]?.[0]);
        return before(triples[0]?.[0]);
      });
    return runBatch({ input, output, task: "text", loadEngine, ...options });
  };
  const written = () =>
    readFileSync(output, "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { input, output, asked, run, written };
}

test("32 requests run at once, and results keep the input's order", async () => {
  const batch = setUp(names(40).map(request));
  let release;
  const full = new Promise((resolve) => (release = resolve));
  const before = async (name) => {
    if (batch.asked.length === 32) release();
    await full;
    if (name === "Shop0") await delay(20);
  };
  expect(await batch.run({ before })).toMatchObject({ records: 40, failed: 0, kept: 0 });
  expect(batch.written().map(({ id }) => id)).toEqual(names(40));
  for (const { id, text } of batch.written()) expect(text).toContain(`${id} `);
});

test("a bad record becomes an error line, and the rest go on", async () => {
  const batch = setUp([
    request("A"),
    "{oops",
    "",
    '{"triples": []}',
    request("A"),
    "[]",
    '{"triples": [["B", "price", 89.90]], "note": 1}',
  ]);
  expect(await batch.run()).toMatchObject({ records: 6, failed: 4, firstFailure: { id: 2 } });
  const lines = batch.written();
  expect(lines.map(({ id, error }) => [id, error?.code])).toEqual([
    ["A", undefined],
    [2, "invalid_file"],
    [4, "invalid_graph"],
    ["A", "invalid_request"],
    [6, "invalid_request"],
    [7, undefined],
  ]);
  expect(lines[1].error.message).toContain("line 2, column 2");
  expect(lines[3].error.message).toContain('repeats the id "A" of line 1');
  expect(lines[5].text).toContain("89.90");
  expect(lines[5].warnings).toContainEqual({ code: "ignored_field", message: expect.stringContaining('"note"') });
});

test("cut off at any byte, a run keeps the whole lines and does the rest once", async () => {
  const batch = setUp(names(3).map(request));
  await batch.run();
  const whole = readFileSync(batch.output);
  const property = fc.asyncProperty(fc.oneof(fc.nat(40), fc.nat(whole.length)), async (size) => {
    const left = whole.subarray(0, size);
    const kept = left.subarray(0, left.lastIndexOf("\n") + 1).toString();
    writeFileSync(batch.output, left);
    await batch.run();
    expect(batch.asked).toEqual(names(3).slice(kept.split("\n").length - 1));
    expect(readFileSync(batch.output, "utf8").startsWith(kept)).toBe(true);
    expect(batch.written().map(({ id }) => id)).toEqual(names(3));
  });
  await fc.assert(property, { seed: 1, numRuns: 25, examples: [[0], [whole.length - 1], [whole.length]] });
});

test("passing failures and corrected records are done again in place, and nothing else is", async () => {
  const batch = setUp([request("A"), request("B"), "{oops", "{still bad", request("E"), request("F")]);
  await batch.run({ before: (name) => (name === "B" || name === "F") && crash() });
  writeFileSync(batch.input, readFileSync(batch.input, "utf8").replace("{oops", request("C")) + `\n${request("G")}`);
  expect(await batch.run()).toMatchObject({ records: 7, kept: 3, failed: 1 });
  expect(batch.asked).toEqual(["B", "C", "F", "G"]);
  expect(batch.written().map(({ id }) => id)).toEqual(["A", "B", "C", 4, "E", "F", "G"]);
});

test("a record that crashes the model does not take its neighbours down again", async () => {
  const batch = setUp(["A", "B", "Poison", "C"].map(request));
  await batch.run({ before: crash });
  const running = new Set();
  const before = async (name) => {
    running.add(name);
    await delay(20);
    const isCrashed = running.has("Poison");
    running.delete(name);
    if (isCrashed) await crash();
  };
  await batch.run({ before });
  expect(batch.written().map(({ error }) => error?.code)).toEqual([
    undefined,
    undefined,
    "model_unavailable",
    undefined,
  ]);
});

test("a model that stays down stops the run, which resumes", async () => {
  const batch = setUp(names(60).map(request));
  await expect(batch.run({ before: crash })).rejects.toThrow("run the same command to resume");
  expect(await batch.run()).toMatchObject({ records: 60, failed: 0 });
});

test("another input, setting or model is refused, and the output stays as it was", async () => {
  const batch = setUp(names(2).map(request));
  await batch.run();
  const before = readFileSync(batch.output, "utf8");
  const engine = await watchedEngine(() => {});
  for (const change of [
    { input: tempFile("edited.jsonl", names(2).map(request).join("\n").replace("Tórshavn", "Oslo")) },
    { input: tempFile("shorter.jsonl", request("Shop0")) },
    { defaults: { mode: "direct" } },
    { task: "verify" },
    { loadEngine: async () => ({ ...engine, model: { ...engine.model, digest: "another" } }) },
  ]) {
    await expect(batch.run(change)).rejects.toThrow("Cannot resume");
    expect(readFileSync(batch.output, "utf8")).toBe(before);
  }
});

test.each([
  ["my notes\n", "not the output of graphtell batch"],
  ["my notes", "not the output of graphtell batch"],
  [request("A"), "not the output of graphtell batch"],
  ['{"id":"A","fingerprint":"v2-00ff"}\n', "the format v2"],
])("a file that is not ours is left alone, before any model loads: %j", async (contents, message) => {
  const batch = setUp([request("A")]);
  writeFileSync(batch.output, contents);
  await expect(batch.run({ loadEngine: () => expect.unreachable() })).rejects.toThrow(message);
  expect(readFileSync(batch.output, "utf8")).toBe(contents);
});

test("a second run cannot write the same output", async () => {
  const batch = setUp([request("A")]);
  let second;
  await batch.run({ before: async () => (second = await batch.run().catch((error) => error)) });
  expect(second.message).toContain("Another run is writing");
  expect(batch.written().map(({ id }) => id)).toEqual(["A"]);
});

test("a run that was suspended while another wrote its output adds nothing", async () => {
  const batch = setUp([request("A")]);
  await batch.run();
  const theirs = readFileSync(batch.output, "utf8");
  writeFileSync(batch.output, "");
  await expect(batch.run({ before: () => appendFileSync(batch.output, theirs) })).rejects.toThrow("Another run");
  expect(readFileSync(batch.output, "utf8")).toBe(theirs);
});

test("a request's own field beats the default", async () => {
  const batch = setUp([request("A"), '{"triples": [["B", "location", "Oslo"]], "check": true}']);
  await batch.run({ defaults: { check: false } });
  expect(batch.written().map(({ verified }) => verified)).toEqual([null, true]);
});

test("the task verify gives verdicts", async () => {
  const claim = (text) => JSON.stringify({ triples: [["Ada", "birthPlace", "London"]], text });
  const batch = setUp([claim("Ada's birth place is London."), claim("Ada's birth place is Paris.")]);
  expect(await batch.run({ task: "verify" })).toMatchObject({ verified: 1, unverified: 1, failed: 0 });
});

test("a triple's unknown keys are reported, and a result's own triples have none", async () => {
  const qualifiers = [{ predicate: "year", object: "1801", unit: "AD" }];
  const triple = { subject: "A", predicate: "location", object: "B", qualifiers, note: 1 };
  const first = setUp([JSON.stringify({ triples: [triple, triple] })]);
  await first.run();
  const [{ triples, skipped }] = first.written();
  expect(skipped.map(({ what }) => what)).toEqual([
    'triples[0]: the key "note"',
    'triples[0].qualifiers: the key "unit"',
  ]);

  const again = setUp([JSON.stringify({ triples: triples.map((triple) => ({ ...triple, found: "owner" })) })]);
  await again.run();
  expect(again.written()[0].skipped).toEqual([]);
  expect(again.written()[0].triples).toEqual(triples);
});

test("a graph file is refused whole, and a list among requests is one bad record", async () => {
  await expect(setUp(["[", '["Ada", "pet", "cat"]', "]"]).run()).rejects.toThrow("text with --per-entity");
  expect(await setUp(["[]", request("Shop")]).run()).toMatchObject({ records: 2, failed: 1 });
});

test.each([
  ["triples as objects", '{"subject": "Ada", "predicate": "topic", "object": "Maths"}\n'.repeat(3)],
  ["Neo4j's lines", '{"type": "node", "id": "1", "properties": {"topic": "Maths"}}\n'.repeat(3)],
  ["a document that opens on its first line", '{"triples": [\n["Ada", "pet", "cat"]\n]}'],
])("a graph file of %s gets one error, which says what to run", async (_, graph) => {
  await expect(setUp([graph]).run()).rejects.toThrow("graphtell text with --per-entity");
});

test("a line's number does not take that id from another line", async () => {
  const withId = (id) => JSON.stringify({ id, triples: [["Shop", "location", "Oslo"]] });
  expect(await setUp([withId(3), withId(), withId(), withId(2)]).run()).toMatchObject({ records: 4, failed: 0 });
});

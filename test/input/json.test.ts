import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/input/formats/json.js";
import { readGraph } from "../../src/input/index.js";
import { SAVED_AS, tempFile } from "../support/temp-file.js";
import { complaint } from "./support.js";

const read = (contents, options?) => readGraph(tempFile("graph.json", contents), options);
const rows = ({ triples }) => triples.map(({ subject, predicate, object }) => [subject, predicate, object]);

test.each(["9007199254740993", "89.90", "-0.0", "1e3", "1E400", "0", "false"])("%s arrives as typed", async (value) => {
  const graph = await read(`[["a", "b", ${value}], {"subject": "a", "predicate": "b", "object": ${value}}]`);
  expect(graph.triples.map(({ object }) => object)).toEqual([value, value]);
});

test("a setting is a number however it is typed", () => {
  expect(parseJson('{"beams": 2.0}', "test")).toEqual({ beams: 2 });
});

test.each(Object.keys(SAVED_AS))("a file saved with %s reads like a clean one", async (way) => {
  const graph = await read(SAVED_AS[way]('[\n["Zoë", "likes", "茶 🍵"]\n]\n'));
  expect(rows(graph)).toEqual([["Zoë", "likes", "茶 🍵"]]);
});

test("another encoding is refused by naming the flag, and read with it", async () => {
  const bytes = Buffer.from('[["Zo\xeb", "paid", "\x805"]]', "latin1");
  await expect(read(bytes)).rejects.toThrow("--encoding");
  await expect(read(Buffer.from('[["a", "b", "c"]]', "utf16le"))).rejects.toThrow("--encoding");
  await expect(read(bytes, { encoding: "klingon" })).rejects.toThrow('"klingon" is not an encoding');
  expect(rows(await read(bytes, { encoding: "windows-1252" }))).toEqual([["Zoë", "paid", "€5"]]);
});

test("a statement keeps its own id, or has one that depends on it alone", async () => {
  const dated = { subject: "a", predicate: "b", object: 1, qualifiers: [{ predicate: "year", object: 1961 }] };
  const triples = [
    ["a", "b", 1],
    { subject: "a", predicate: "b", object: "1" },
    ["a", "b", 2],
    dated,
    { ...dated, id: "mine" },
  ];
  const ids = (await read(JSON.stringify(triples))).triples.map(({ id }) => id);
  expect(ids[0]).toBe(ids[1]);
  expect(new Set(ids).size).toBe(4);
  expect(ids[4]).toBe("mine");
});

test("blank objects and other fields are reported", async () => {
  const graph = await read('{"triples": [["a", "b", null], ["a", "c", " \\u200b"], ["a", "d", 0]], "mode": "direct"}');
  expect(rows(graph)).toEqual([["a", "d", "0"]]);
  expect(graph.skipped.map(({ what }) => what)).toEqual(["a | b", "a | c", 'the field "mode"']);
  expect(graph.skipped[2].code).toBe("request_field");
});

test("a triple's own fields come through, and a qualifier's unknown key is reported once", async () => {
  const triple = { subject: "a", predicate: "b", object: "c", id: "t", symmetric: true, citation: { pmid: "1" } };
  const qualifier = { predicate: "year", object: "1961" };
  const given = { ...triple, qualifiers: [{ ...qualifier, unit: "AD" }], inputIndex: 0, stated: true, confidence: 0.9 };
  const graph = await read(JSON.stringify([given, given]));
  expect(graph.triples).toEqual([1, 2].map(() => ({ ...triple, qualifiers: [qualifier] })));
  expect(graph.skipped).toMatchObject([{ code: "unknown_key", what: 'triples[0].qualifiers: the key "unit"' }]);
});

test.each([
  ['[\r\n  ["a", "b", "c"]\r\n  ["d", "e", "f"]\r\n]', /graph.json, line 3, column 3: /],
  ['[{"subject": "a", "subject": "b"}]', /line 1, column \d+: Duplicate key/],
  ['[["a", "b", "c"], ["a", "b"]]', /graph.json: triples\[1\] has 2 items/],
  ['[["a", "b", "c"], [" ", "b", "c"]]', /graph.json: triples\[1\] has a blank subject/],
  ['[["a", "", "c"]]', /has a blank predicate/],
  ['{"colour": "red", "price": 5}', /--format table/],
  ['["a", "b", "c"]\n["a", "b"]', /graph.json, line 2: triples\[1\] has 2 items/],
  ['{"head": "a", "relation": "b"}\n{"head": "a", "relation": "b", "tail": "c"}', /line 1: triples\[0\]/],
  [" \n", /is empty/],
  ["[".repeat(100_000), /nested too deeply/],
])("a bad file is told what and where (%#)", async (contents, message) => {
  expect(await complaint(read(contents))).toMatch(message);
});

test("a fault in the first of JSON Lines is placed there", async () => {
  expect(await complaint(readGraph(tempFile("a.jsonl", '["a", "b", "c"\n["a", "b", "c"]\n')))).toMatch("line 1,");
});

test("any strings survive the trip", async () => {
  const text = fc.string({ unit: "binary" }).map((value) => `x${value}`);
  const triples = fc.array(fc.tuple(text, fc.constant("likes"), text));
  const property = fc.asyncProperty(triples, async (graph) => {
    expect(rows(await read(JSON.stringify(graph)))).toEqual(graph);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a year that pandas saved as a float is whole", async () => {
  const dated = { subject: "a", predicate: "b", object: "d", until: "2001.0", size: "2001.0" };
  const { triples } = await read(JSON.stringify([dated]));
  expect(triples.map(({ qualifiers }) => qualifiers.map(({ object }) => object))).toEqual([["2001", "2001.0"]]);
});

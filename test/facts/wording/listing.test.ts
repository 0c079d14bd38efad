import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/core/package.js";
import { Facts, Frames } from "../../../src/core/schemas.js";
import { glossaryFile, listFrames } from "../../../src/facts/wording/listing.js";
import { ready } from "../../http/support.js";
import { fakeEngine } from "../../support/engine.js";
import { readings } from "./support.js";

const triples = [
  ["Ada", "birthPlace", "London"],
  ["Tam", "birthPlace", "Oslo"],
  ["Ada", "xq7", "Tam"],
  ["Ada", "mentors", "Tam"],
];
const expected = [
  {
    predicate: "xq7",
    frame: "The xq7 of {subject} is {object}",
    source: "grammar",
    doubtful: true,
    count: 1,
    example: "The xq7 of Ada is Tam.",
  },
  {
    predicate: "birthPlace",
    frame: "{subject} was born in {object}",
    source: "vocabulary",
    doubtful: false,
    count: 2,
    example: "Ada was born in London.",
  },
  {
    predicate: "mentors",
    frame: "{subject} guides {object}",
    source: "glossary",
    doubtful: false,
    count: 1,
    example: "Ada guides Tam.",
  },
];
const glossary = { mentors: "{subject} guides {object}" };

test("the engine lists doubtful predicates first, then the commonest", async () => {
  expect(await (await fakeEngine()).glossary({ triples, glossary })).toEqual({ predicates: expected });
});

test("POST /glossary takes a request or a graph file", async () => {
  const { post } = await ready();
  expect(await (await post("/glossary", { triples, glossary })).json()).toEqual({ predicates: expected });
  const file = await post("/glossary", "subject,predicate,object\nAda,xq7,Tam", {
    headers: { "content-type": "text/csv" },
  });
  expect(Frames.parse(await file.json()).predicates).toEqual([expected[0]]);
  expect((await post("/glossary", { triples, beams: 2 })).status).toBe(400);
});

function expectRoundTrip(graph, given = {}) {
  const file = glossaryFile(listFrames({ triples: graph, glossary: given }).lines, given);
  const { glossary: back } = Facts.parse({ triples: [], glossary: JSON.parse(file) });
  expect(readings(graph, { glossary: back })).toEqual(readings(graph, { glossary: given }));
  return back;
}

test("a predicate gets a second line only where its values need one", () => {
  const back = expectRoundTrip([
    ["Ada", "founded", "Acme"],
    ["Tam", "founded", "Bolt"],
    ["Acme", "founded", 1999],
    ["Acme", "x".repeat(200), true],
  ]);
  expect(back).toMatchObject({
    founded: "{subject} founded {object}",
    "founded [date]": "{subject} was founded on {object}",
  });
});

test("two ids with one name are kept apart, and so are entries that this graph does not use", () => {
  const graph = ["http://www.w3.org/2004/02/skos/core#broader", "ex:broader"].map((predicateId) => ({
    subject: "Ash",
    predicate: "broader",
    predicateId,
    object: "Tree",
  }));
  expect(expectRoundTrip(graph, glossary)).toMatchObject(glossary);
});

test("a whole field of the corpus reads the same under its own glossary", () => {
  const lines = readFileSync(packagePath("datasets/corpus/banking.jsonl"), "utf8").trim().split("\n");
  expectRoundTrip(lines.flatMap((line) => JSON.parse(line).triples));
});

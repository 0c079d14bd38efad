import fc from "fast-check";
import { expect, test } from "vitest";
import { KgToTextRequest } from "../../src/core/schemas.js";
import { prepare } from "../../src/facts/prepare.js";
import { fromSources, read as readFor } from "../../src/input/read.js";
import { requestsPerEntity } from "../../src/input/requests.js";
import { tempFile } from "../support/temp-file.js";
import { codes, lines, read } from "./support.js";

const triple = (name) => `<http://x.org/${name}> <http://x.org/likes> "tea" .`;
const node = (name) => ({ name, likes: "tea" });
const edge = (source) => ({ source, target: "tea", label: "likes" });

test.each([
  ["a.csv", "s,p,o\nAda,likes,tea\nCy,likes,a,b\nBo,likes,tea", "line 3"],
  ["a.csv", "Cy,likes,a,b\nAda,likes,tea\nBo,likes,tea", "line 1"],
  ["a.csv", 's,p,o\nAda,likes,tea\nCy,likes,"a\nBo,likes,"tea"', "line 3"],
  ["a.csv", 'name,likes\nAda,tea\nCy,"a 12" cup\nof milk, or two"\nBo,tea', "line 3"],
  ["a.csv", "s,p,o\nAda\0\0,likes,tea\nC\0y,likes,tea\nBo,likes,tea", "NUL"],
  ["a.jsonl", '["Ada","likes","tea"]\n["Cy",\n["Bo","likes","tea"]', "line 2"],
  ["a.json", [["Ada", "likes", "tea"], null, ["Bo", "likes", "tea"]], "triples[1]"],
  ["a.json", [null, node("Ada"), node("Bo")], "record 1"],
  ["a.json", { nodes: [], edges: [edge("Ada"), edge(null), edge("Bo")] }, "edges[1]"],
  ["a.json", { nodes: [{ id: null, age: 3 }, { id: "Ada" }], edges: [edge("Ada"), edge("Bo")] }, "nodes[0]"],
  ["a.nt", [triple("Ada"), triple("C y"), triple("Bo")].join("\r\n"), "line 2"],
  [
    "a.jsonld",
    { "@context": "https://schema.org", "@graph": [node("Ada"), { "@reverse": "x" }, node("Bo")] },
    "node 2",
  ],
])("a blemish in %s costs one record (%#)", async (name, contents, place) => {
  const graph = await read(name, contents);
  expect(lines(graph)).toEqual(["Ada | likes | tea", "Bo | likes | tea"]);
  expect(graph.skipped.map(({ what, why }) => `${what} ${why}`)).toEqual([expect.stringContaining(place)]);
});

test("a faulty row changes no other, wherever it stands", async () => {
  const faulty = fc.constantFrom(",likes,tea", "Cy,likes", "Cy,likes,a,b", 'Cy,likes,"tea', 'Cy,"li"kes,tea');
  const rows = ["Ada,likes,tea", '"Bo, Jr",likes,milk', "Di,age,3"];
  const property = fc.asyncProperty(faulty, fc.nat(rows.length), async (row, place) => {
    const graph = await read("a.csv", ["s,p,o", ...rows.toSpliced(place, 0, row)].join("\n"));
    expect([lines(graph), codes(graph)]).toEqual([
      ["Ada | likes | tea", "Bo, Jr | likes | milk", "Di | age | 3"],
      ["bad_record"],
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a file that is mostly faults is refused", async () => {
  await expect(read("a.nt", `${triple("Ada")}\n${":a :b :c .\n".repeat(6)}`)).rejects.toThrow("line 2");
});

test("the ids and types that sites get wrong cost nothing", async () => {
  const page = { "@context": "https://schema.org", "@id": "my page", "@type": [null, "Local Business"], id: null };
  expect(lines(await read("a.jsonld", { ...page, name: "Al&amp;#39;s" }))).toEqual(["Al's | type | local business"]);
});

test.each([
  '<ex:Pilot xmlns:ex="http://x.org/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><ex:name>Ada</ex:name></ex:Pilot>',
  '<Pilot xmlns="http://x.org/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" rdf:about="http://x.org/Ada"/>',
])("RDF/XML needs no rdf:RDF around one node (%#)", async (text) => {
  expect(lines(await read("a.xml", text))).toEqual(["Ada | type | pilot"]);
});

const long = `http://x.org/${"a".repeat(17_000)}/`;

test.each([
  ["a.ttl", `@prefix p: <${long}> . p:a p:b p:c .`],
  ["a.ttl", `@base <${long}> . <a> <b> <c> .`],
  ["a.ttl", `@base <http://x.org/> . ${"@base <a/> . ".repeat(1000)}`],
  ["a.rdf", `<rdf:RDF xmlns:rdf="x" xml:base="${long}"/>`],
  ["a.jsonld", { "@context": { "@vocab": long }, a: "b" }],
])("a long prefix in %s is refused at a limit (%#)", async (name, contents) => {
  await expect(read(name, contents)).rejects.toMatchObject({
    code: "input_too_long",
    message: expect.stringContaining("2,000"),
  });
});

test("long ids that differ only at their ends stay apart", async () => {
  const { triples } = await read("a.nt", ["Ada", "Bo"].map((name) => `<${long}${name}> <${long}age> "3" .`).join("\n"));
  expect(triples.map(({ subject }) => subject)).toEqual(["Ada", "Bo"]);
});

test("a request for each entity carries its citations and what was set aside of it into its result", async () => {
  const file = tempFile("a.csv", "s,p,o,negated,pmid\nAda,likes,tea,,1\nAda,likes,milk,yes,2\nBo,likes,tea,,3\n");
  const requests = [...requestsPerEntity(await readFor(fromSources([file]), {}, { perEntity: true }), {})];
  const results = requests.map((request) => prepare(KgToTextRequest.strip().parse(request)));
  expect(results.map(codes)).toEqual([["negated"], []]);
  expect(results.map(({ triples }) => triples[0].triple.citation)).toEqual([{ pmid: "1" }, { pmid: "3" }]);
});

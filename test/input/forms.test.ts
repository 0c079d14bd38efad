import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { MultiDirectedGraph } from "graphology";
import { Parser, Store } from "n3";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { readGraph } from "../../src/input/index.js";
import { needShared } from "../support/shared.js";
import { SAVED_AS } from "../support/temp-file.js";
import { codes, form, lines, read, SEVEN_FACTS } from "./support.js";

const facts = (graph) => lines(graph).filter((line) => !line.includes("| type |"));
const textOf = (name) =>
  readFileSync(form(name), "utf8")
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n");

describe.each(readdirSync(form("")))("%s", (name) => {
  test("gives the seven facts, each with an id of its own that the next reading gives too", async () => {
    const graph = await readGraph(form(name));
    expect(facts(graph)).toEqual(SEVEN_FACTS);
    expect(new Set(graph.triples.map(({ id }) => id)).size).toBe(graph.triples.length);
    expect(await readGraph(form(name))).toEqual(graph);
  });

  test("gives them however it is saved or named", async () => {
    for (const save of Object.values(SAVED_AS)) {
      expect(facts(await read(name.toUpperCase(), save(textOf(name))))).toEqual(SEVEN_FACTS);
    }
    expect(facts(await read("no-extension", textOf(name)))).toEqual(SEVEN_FACTS);
    expect(facts(await read(`${name}.gz`, gzipSync(textOf(name))))).toEqual(SEVEN_FACTS);
    expect(facts(await read("wrong.csv", textOf(name), { format: name.split(".")[1] }))).toEqual(SEVEN_FACTS);
  });
});

test("the library takes a graphology graph, and quads in a list, a store or a stream", async () => {
  const quads = new Parser().parse(textOf("graph.trig"));
  const graph = MultiDirectedGraph.from(JSON.parse(textOf("graphology.json")));
  for (const source of [graph, quads, new Store(quads), new Store(quads).match()]) {
    expect(lines(await readGraph(source))).toEqual(SEVEN_FACTS);
  }
  await expect(readGraph([["a", "b", "c"]])).rejects.toThrow("RDF/JS quads");
});

test("one statement has one id in every RDF syntax, and two files of it make one graph", async () => {
  const ids = async (...names) => (await readGraph(names.map(form))).triples.map(({ id }) => id).sort();
  for (const name of ["graph.nt", "graph.rdf", "graph.jsonld", "sparql-spo.srj"]) {
    expect(await ids(name, "graph.nq")).toEqual(await ids("graph.ttl"));
  }
});

describe("real files", () => {
  const labels = packagePath("examples/wikidata-labels.json");
  const real = (context, name, options?) => readGraph(needShared(context, `data/inputs/real/${name}`), options);

  test("DBpedia's 24 types become one", async (context) => {
    const graph = await real(context, "dbpedia-phong-thanh-tay.nt");
    const types = graph.triples.filter(({ predicateId }) => predicateId.endsWith("#type"));
    expect(types.map(({ object }) => object)).toEqual(["village"]);
    expect(lines(graph)).toContain("Phong Thạnh Tây | is part of | Bạc Liêu Province");
    expect(lines(graph).join()).not.toContain("subdivisions");
  });

  test("a product takes in its offer and its rating", async (context) => {
    const graph = await real(context, "schemaorg-product.jsonld");
    expect(graph.triples.every(({ subject }) => subject === 'Dell UltraSharp 30" LCD Monitor')).toBe(true);
    expect(graph.triples.map(({ object }) => object).sort()).toEqual([
      "1250 USD",
      "1495 USD",
      "24",
      "8",
      "87 out of 100",
    ]);
  });

  test("a thesaurus is told in English", async (context) => {
    const graph = await real(context, "skos-yso-archaeology.ttl", { entity: "Roman Iron Age" });
    expect(lines(graph)).toContain("Roman Iron Age | falls under | Iron Age");
  });

  test("Wikidata gives no ids without labels, and one population with them", async (context) => {
    const unlabelled = await real(context, "wikidata-Q217447.json");
    expect(unlabelled.triples.length).toBeGreaterThan(0);
    expect(lines(unlabelled).join()).not.toMatch(/\b[PQ]\d+\b/);
    const graph = await real(context, "wikidata-Q2112.json", { labels });
    expect(graph.triples.filter(({ predicate }) => predicate === "population")).toHaveLength(1);
    expect(lines(graph).join()).not.toMatch(/\b[PQ]\d+\b/);
    expect(codes(graph)).toEqual(expect.arrayContaining(["deprecated", "ended", "external_id", "outranked"]));
  });
});

import { gzipSync } from "node:zlib";
import { dirname } from "node:path";
import { rmSync } from "node:fs";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readAssertions, readConceptEdges } from "../../src/corpora/conceptnet.js";
import { conceptGraph } from "../../src/graph/concept-graph.js";
import { conceptNetEntries } from "../../src/graph/conceptnet.js";
import { packEntries, pmiEntries, unpackEntries } from "../../src/graph/pmi.js";
import { resolveConceptNet } from "../../src/store/conceptnet.js";
import { conceptsIn, wordsOf } from "../../src/text/concepts.js";
import { needShared } from "../support/shared.js";
import { SAVED_AS, tempFile } from "../support/temp-file.js";

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}
const neighboursIn = (entries, from) =>
  entries.find(({ concept }) => concept === from).neighbours.map(({ concept }) => concept);
const any = () => true;

afterEach(() => vi.unstubAllEnvs());

test("concepts are the lemmas of nouns, verbs and adjectives, without names or stop words", () => {
  expect(conceptsIn(wordsOf("Then Sarah bought two red apples, and the constructor ate them."))).toEqual([
    "buy",
    "red",
    "apple",
    "eat",
  ]);
});

describe("the PMI graph", () => {
  const times = (count, text) => Array.from({ length: count }, () => text.map((concept) => [concept]));

  test("leads forwards, to what comes more often than by chance, the best attested first", () => {
    // Of 16 pairs, 8 begin with dog. bark: 4 · ln 2. growl: 1 · ln 2. go: (3 · 16) / (8 · 11) is under 1.
    const texts = [
      ...times(4, ["dog", "bark"]),
      ...times(1, ["dog", "growl"]),
      ...times(3, ["dog", "go"]),
      ...times(8, ["cat", "go"]),
    ];
    expect(neighboursIn(pmiEntries(texts, any), "dog")).toEqual(["bark", "growl"]);
    expect(neighboursIn(pmiEntries(texts, any), "bark")).toEqual([]);
    expect(JSON.stringify(pmiEntries(texts, (concept) => concept !== "bark"))).not.toContain("bark");
  });

  test("has at most 20 neighbours a concept and no loops, and survives being stored", async () => {
    const concept = fc.nat(60).map((number) => `c${number}`);
    const texts = fc.array(fc.array(fc.array(concept, { maxLength: 12 })), { minLength: 30, maxLength: 40 });
    const property = fc.asyncProperty(texts, async (corpus) => {
      const entries = pmiEntries(corpus, any);
      const graph = await conceptGraph(unpackEntries(packEntries(entries)));
      for (const { concept: from } of entries) {
        expect(graph.outNeighbors(from)).toEqual(neighboursIn(entries, from));
        expect(graph.outDegree(from)).toBeLessThanOrEqual(20);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

describe("ConceptNet", () => {
  const LIST = "dogs\tCapableOf\tbark\t2.5\ndog\tAtLocation\tdog house\n\ncats\tFormOf\tcat\nleash\tRelatedTo\tdog\n";
  const EDGES = [
    { head: "dog", relation: "CapableOf", tail: "bark", weight: 2.5 },
    { head: "leash", relation: "RelatedTo", tail: "dog", weight: 1 },
  ];

  test("the official sample has the English assertions that its notes count", async (context) => {
    const edges = await all(readAssertions(needShared(context, "data/conceptnet/assertions-sample.csv.gz")));
    expect(edges).toHaveLength(96);
    expect(new Set(edges.map(({ head, relation, tail }) => [head, relation, tail].join())).size).toBe(88);
    expect(edges.filter(({ head, tail }) => head === tail)).toHaveLength(2);
  });

  test.each(Object.entries({ ...SAVED_AS, gzip: gzipSync }))("a list with %s gives lemmas", async (how, save) => {
    expect(await all(readConceptEdges(tempFile(how === "gzip" ? "list.gz" : "list.tsv", save(LIST))))).toEqual(EDGES);
  });

  test.each([
    ["list.csv", "dog,IsA,pet\n", /line 1: it is not an assertion.*tabs/],
    ["list.tsv", "dog\tIsA\tpet\ndog\tIsA\tanimal\theavy\n", /line 2: its fourth column/],
    ["cut.gz", gzipSync(LIST).subarray(0, 40), /unexpected end/],
  ])("%s is refused with its cause", async (name, contents, message) => {
    await expect(all(readAssertions(tempFile(name, contents)))).rejects.toThrow(message);
  });

  test("edges lead both ways, among the domain's concepts alone", async () => {
    const vocabulary = ["dog", "bark"].map((concept) => ({ concept, share: 0.1 }));
    const entries = await conceptNetEntries(EDGES, vocabulary);
    expect([neighboursIn(entries, "dog"), neighboursIn(entries, "bark")]).toEqual([["bark"], ["dog"]]);
  });

  test("once named, it is kept, and a bad file does not replace it", async () => {
    vi.stubEnv("GRAPHTELL_CACHE", dirname(tempFile("cache")));
    const resolve = (file?) => resolveConceptNet(file, readConceptEdges, {});
    await expect(resolve()).rejects.toThrow(/conceptnet-assertions.*pull --conceptnet/);
    const file = tempFile("list.tsv", LIST);
    await resolve(file);
    rmSync(file);
    await expect(resolve(tempFile("phrases.tsv", "hot dog\tIsA\tfood\n"))).rejects.toThrow(/no assertion/);
    expect(await all((await resolve()).edges())).toEqual(EDGES);
  });
});

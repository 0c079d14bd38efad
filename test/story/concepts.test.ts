import { gzipSync } from "node:zlib";
import { dirname, join } from "node:path";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readAssertions, readConceptEdges } from "../../src/story/concepts/conceptnet-file.js";
import { conceptGraph } from "../../src/story/concepts/concept-graph.js";
import { conceptNetEntries } from "../../src/story/concepts/conceptnet.js";
import { packEntries, pmiEntries, unpackEntries } from "../../src/story/concepts/pmi.js";
import { resolveConceptNet } from "../../src/story/concepts/conceptnet-store.js";
import { conceptsIn, isObscene, wordsOf } from "../../src/story/concepts/words.js";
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

test.each([
  ["Mark met Bill at the park", "meet park"],
  ["Bill ate a cake. 🎂", "eat cake"],
  ["A DOG RAN TO THE PARK.", "dog run park"],
  ["Dragons and knights", "dragon knight"],
  ["Dogs!", "dog"],
  ["#beach #summer", "beach summer"],
  ["cat;park", "cat park"],
  ["gar\u00adden", "garden"],
])("the topic %s has the concepts %s", (topic, concepts) => {
  expect(conceptsIn(wordsOf(topic)).join(" ")).toBe(concepts);
});

test("a text's concepts do not depend on the texts before it, however many words they had", () => {
  const concepts = () => conceptsIn(wordsOf("The farmer's horse ran."));
  wordsOf("It was the farmer's.");
  expect(concepts()).toEqual(["farmer", "horse", "run"]);
  const unknown = `${Array.from({ length: 1000 }, (_, number) => 1e6 + number).join(" ")}.`;
  for (let round = 0; round < 60; round++) wordsOf(unknown);
  expect(concepts()).toEqual(["farmer", "horse", "run"]);
});

test("the filter passes numbers, names and words that only look obscene", () => {
  const innocent = ["Room 455.", "A Boeing 717.", "Dick read Dickinson.", "The cockpit.", "He rapped.", "Add cumin."];
  expect(innocent.filter(isObscene)).toEqual([]);
  expect(["What a dick.", "Oh sh1t.", "The fucking cockpit."].every(isObscene)).toBe(true);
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

  const official = (relation, start, end, weight) => [
    `/a/[/r/${relation}/,${start}/,${end}/]`,
    `/r/${relation}`,
    start,
    end,
    `{"dataset": "/d/x", "weight": ${weight}}`,
  ];
  const ROWS = [
    official("CapableOf", "/c/en/dogs/n", "/c/en/bark", 2.5),
    official("Synonym", "/c/fr/chien", "/c/en/dog", 1),
    official("RelatedTo", "/c/en/leash", "/c/en/dog/n/wn/animal", 1),
  ];
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

  test.each([
    ["commas", "dogs,CapableOf,bark,2.5\nleash,RelatedTo,dog,\n,,,\n"],
    ["semicolons and a decimal comma", '"dogs";"CapableOf";"bark";2,5\n"leash";"RelatedTo";"dog";1\n'],
    ["a header", "Tail\tHead\tWeight\tRelation\nbark\tdogs\t2.5\tCapableOf\ndog\tleash\t1\tRelatedTo\n"],
    ["the relation first", "capableof\tdogs\tbark\t2.5\nrelatedto\tleash\tdog\t1\n"],
    ["the relation last", "dogs\tbark\tCapableOf\t2.5\nleash\tdog\tRelatedTo\n"],
    ["URIs", ROWS.map(([, relation, start, end], at) => [start, relation, end, at ? 1 : 2.5].join("\t")).join("\n")],
    ["the official columns", ROWS.map((row) => row.join("\t")).join("\n")],
    ["those as CSV", `uri,rel,start,end,data\n${ROWS.map((row) => row.map(quoted).join()).join("\n")}`],
    ["gzip under another name", gzipSync(SAVED_AS["UTF-16LE"](LIST))],
  ])("a file with %s gives the same edges", async (_how, contents) => {
    expect(await all(readConceptEdges(tempFile("edges.csv", contents)))).toEqual(EDGES);
  });

  test("an accent may be a character of its own", async () => {
    const [edge] = await all(readConceptEdges(tempFile("list.tsv", "cafe\u0301\tIsA\tplace\n")));
    expect(edge.head).toBe("caf\u00e9");
  });

  test("a flower is not a form of a verb", async () => {
    const [edge] = await all(readConceptEdges(tempFile("unzipped.gz", "Rose\tHasA\tleaves\n")));
    expect(edge).toMatchObject({ head: "rose", tail: "leaf" });
  });

  test.each([
    ["list.txt", "dog IsA pet\n", /line 1: it is not an assertion.*tabs/],
    ["list.tsv", "dog\tIsA\tpet\ndog\tIsA\tanimal\theavy\n", /line 2: its weight, "heavy"/],
    ["cut.gz", gzipSync(LIST).subarray(0, 40), /unexpected end.*Download it again/],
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
    await expect(resolve()).rejects.toThrow(/conceptnet-assertions.*--conceptnet/);
    const file = tempFile("list.tsv", LIST);
    await resolve(file);
    rmSync(file);
    await expect(resolve(tempFile("phrases.tsv", "hot dog\tIsA\tfood\n"))).rejects.toThrow(/no assertion/);
    expect(await all((await resolve()).edges())).toEqual(EDGES);
  });

  test("a damaged copy is refused, and naming the file again repairs it", async () => {
    const cache = dirname(tempFile("cache"));
    vi.stubEnv("GRAPHTELL_CACHE", cache);
    const file = tempFile("list.tsv", LIST);
    await resolveConceptNet(file, readConceptEdges, {});
    const copy = readdirSync(join(cache, "conceptnet")).find((name) => name.endsWith(".tsv"));
    writeFileSync(join(cache, "conceptnet", copy), "dog\tCap");
    await expect(resolveConceptNet(undefined, readConceptEdges, {})).rejects.toThrow(/damaged.*--conceptnet/);
    expect(await all((await resolveConceptNet(file, readConceptEdges, {})).edges())).toEqual(EDGES);
  });

  test("reading shows progress, stops when aborted though no line is English, and leaves nothing", async () => {
    const cache = dirname(tempFile("cache"));
    vi.stubEnv("GRAPHTELL_CACHE", cache);
    const french = `${official("Synonym", "/c/fr/chien", "/c/fr/toutou", 1).join("\t")}\n`;
    const leaving = new AbortController();
    const onProgress = vi.fn(() => leaving.abort(new Error("left")));
    const file = tempFile("assertions.csv", french.repeat(10_000));
    await expect(resolveConceptNet(file, readConceptEdges, { signal: leaving.signal, onProgress })).rejects.toThrow(
      "left",
    );
    expect(onProgress.mock.calls).toMatchObject([[{ what: "assertions.csv", total: french.length * 10_000 }]]);
    expect(readdirSync(join(cache, "partial"))).toEqual([]);
  });
});

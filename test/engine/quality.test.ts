import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { createEngine } from "../../src/index.js";

// With the real models. The file's labels were written before the checker was.
const all = readFileSync(packagePath("datasets/own-predicates.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const graphs = all.filter((_, index) => index % 3 === 0);

let engine;
beforeAll(async () => void (engine = await createEngine()));
afterAll(() => engine.close());

/** The texts that get the wrong verdict. */
async function misjudged(requests, isRight) {
  const verdicts = await Promise.all(requests.map((request) => engine.verify(request)));
  return requests.filter((_, index) => verdicts[index].verified !== isRight).map(({ text }) => text);
}
const singly = (key) =>
  graphs.flatMap((graph) =>
    graph[key].flatMap((text, index) => (text ? { triples: [graph.triples[index]], text } : [])),
  );

test("each reading means what the file's own does, and not its reverse", async () => {
  expect(await misjudged(singly("readings"), true)).toEqual([]);
  expect(await misjudged(singly("reversed"), false)).toEqual([]);
}, 300_000);

test("no wrong text is accepted, and nine right ones in ten are", async () => {
  const texts = (some, key) => some.map((graph) => ({ triples: graph.triples, text: graph[key] }));
  expect(await misjudged(texts(graphs, "wrong"), false)).toEqual([]);
  expect((await misjudged(texts(all, "right"), true)).length).toBeLessThanOrEqual(0.1 * all.length);
}, 300_000);

const factsIn = (sentences) => sentences.flatMap(({ triples }) => triples).length;

// Readings alone have one fact a sentence.
test.each([
  ["in drafts", {}, 1.8],
  ["freely", { free: true }, 1.25],
])(
  "writing %s fuses facts, and seldom falls back on a reading",
  async (_, settings, fused) => {
    const results = await Promise.all(
      graphs.slice(0, 12).map(({ triples }) => engine.kgToText({ triples, ...settings })),
    );
    const sentences = results.flatMap((result) => result.sentences);
    expect(factsIn(sentences.filter(({ writer }) => writer === "template"))).toBeLessThanOrEqual(
      0.08 * factsIn(sentences),
    );
    expect(factsIn(sentences) / sentences.length).toBeGreaterThan(fused);
  },
  300_000,
);

test("nine drafts in ten pass verify, which reads their joined sentences afresh", async () => {
  const written = graphs.map(async ({ triples }) => ({ triples, text: (await engine.kgToText({ triples })).text }));
  expect((await misjudged(await Promise.all(written), true)).length).toBeLessThanOrEqual(0.1 * graphs.length);
}, 300_000);

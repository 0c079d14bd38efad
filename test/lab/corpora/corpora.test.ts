import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/core/package.js";
import { graphKey } from "../../../src/lab/corpora/graph-key.js";
import { readRel2Text } from "../../../src/lab/corpora/rel2text.js";
import { spread } from "../../../src/lab/corpora/spread.js";
import { needShared } from "../../support/shared.js";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

test("a limit takes entry ⌊i · count / N⌋", () => {
  expect(spread(upTo(10), 4)).toEqual([0, 2, 5, 7]);
});

test("a limit never repeats or reorders an entry", () => {
  const property = fc.property(fc.nat(200), fc.integer({ min: 1, max: 300 }), (count, limit) => {
    const taken = spread(upTo(count), limit);
    expect(taken).toHaveLength(Math.min(count, limit));
    expect(taken.every((item, index) => index === 0 || item > taken[index - 1])).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("a graph's key ignores how a release spells it, but not what it says", () => {
  const key = graphKey([["Ada_Lovelace", "birthPlace", '"London"']]);
  expect(graphKey([["ada lovelace", "birth_place", "London"]])).toBe(key);
  expect(graphKey([["London", "birthPlace", "Ada_Lovelace"]])).not.toBe(key);
  expect(graphKey([["Ada_Lovelace", "deathPlace", "London"]])).not.toBe(key);
});

test("a graph's key ignores the order of its triples", () => {
  const triples = fc.array(fc.tuple(fc.string(), fc.string(), fc.string()));
  fc.assert(
    fc.property(triples, (graph) => graphKey(graph) === graphKey(graph.toReversed())),
    { seed: 1 },
  );
});

test("Rel2Text's dev part has 326 triples of 122 predicates", async (context) => {
  const examples = await readRel2Text(needShared(context, "data/rel2text/dev.json.gz"));
  expect(examples).toHaveLength(326);
  expect(new Set(examples.map(({ triple }) => triple[1])).size).toBe(122);
});

test("other JSON is refused as Rel2Text", async () => {
  await expect(readRel2Text(packagePath("package.json"))).rejects.toMatchObject({ code: "invalid_file" });
});

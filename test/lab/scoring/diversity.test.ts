import fc from "fast-check";
import { expect, test } from "vitest";
import { readStories } from "../../../src/lab/corpora/stories.js";
import { measureStories } from "../../../src/lab/evaluation/story-measures.js";
import { cutSentences, TOKENISERS } from "../../../src/lab/scoring/diversity-tokens.js";
import { ngramsOf, tokenBleu } from "../../../src/lab/scoring/diversity.js";
import { nearestJaccard } from "../../../src/lab/scoring/novelty.js";
import { needShared } from "../../support/shared.js";

const FIXED =
  "there were a lot of people there . we had a great time . it was a lot of fun . " +
  "at the end of the day , we went home . i ca n't wait to go back .";

// The figures of these two tests were measured by another program, and are published with the data.
test("VIST's test set has its published figures, and so has one fixed continuation", async (context) => {
  const stories = await readStories(needShared(context, "data/stories/vist/test.jsonl.gz"));
  const training = await readStories(needShared(context, "data/stories/vist/train.jsonl.gz"));
  const { human } = measureStories(Array(stories.length).fill([]), stories, training);
  const references = stories.map(({ target }) => target.flatMap(TOKENISERS.spaces));

  expect(human).toMatchObject({ tokens: 224_221, dist: [10_258, 76_078, 154_525] });
  expect(human.jaccard.map((score) => score.toFixed(1))).toEqual(["41.0", "19.7", "12.2"]);
  expect(human.repetition.toFixed(1)).toBe("7.5");
  expect(tokenBleu(Array(stories.length).fill(FIXED.split(" ")), references).toFixed(2)).toBe("3.24");
});

test("ROCStories' test set has its published figures", async (context) => {
  const stories = await readStories(needShared(context, "data/stories/roc/test.jsonl.gz"));
  const { human } = measureStories(Array(stories.length).fill([]), stories);

  expect(human).toMatchObject({ tokens: 84_375, dist: [6_729, 36_930, 64_802], jaccard: null });
  expect(human.repetition.toFixed(1)).toBe("4.8");
});

test("natural text gets the tokens of a tokenised corpus", () => {
  const target = ["[male] did n't see the bride 's well-known dog , so i ca n't ...", "it cost $ 1,000 !"];
  const natural = ["[male] didn’t see the bride's well-known dog, so I can't...", "It cost $1,000!"];
  const { system, human } = measureStories([natural], [{ source: "a wedding .", target }]);

  expect(natural.map((sentence) => TOKENISERS.treebank(sentence).join(" "))).toEqual(target);
  expect([system.tokeniser, human.tokeniser]).toEqual(["treebank", "spaces"]);
  expect(system.bleu).toBeCloseTo(100);
});

test("a line is cut into sentences, but not after a title or inside a row of marks", () => {
  expect(cutSentences('Mr. Lee said "Go." we went ! ! it was 2.5 km')).toEqual([
    'Mr. Lee said "Go."',
    "we went ! !",
    "it was 2.5 km",
  ]);
});

test("the index finds what comparing every pair finds", () => {
  const sentences = fc.array(fc.array(fc.constantFrom(..."abcdef"), { maxLength: 9 }), { maxLength: 15 });
  const jaccard = (a, b) => new Set(a.filter((ngram) => b.includes(ngram))).size / (new Set([...a, ...b]).size || 1);
  const property = fc.property(sentences, sentences, fc.integer({ min: 1, max: 3 }), (queries, pool, order) => {
    const nearest = (query) => Math.max(0, ...pool.map((it) => jaccard(ngramsOf(query, order), ngramsOf(it, order))));
    expect(nearestJaccard(queries, pool, order)).toEqual(queries.map(nearest));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

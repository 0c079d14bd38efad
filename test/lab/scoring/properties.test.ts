import fc from "fast-check";
import { expect, test } from "vitest";
import { score } from "../../../src/lab/scoring/index.js";
import { Ngrams } from "../../../src/lab/scoring/ngrams.js";
import { tokenisePtb } from "../../../src/lab/scoring/ptb.js";
import { commonSubsequenceLength } from "../../../src/lab/scoring/rouge.js";

const seed = 4;
const words = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 80, size: "max" });
const piece = fc.oneof(
  fc.constantFrom(..." \n.'-<>&", "the ", "n't", "U.S."),
  fc.string({ unit: "binary", maxLength: 2 }),
);
const text = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(""));

test("the common subsequence is the textbook table's", () => {
  function byTable(a, b) {
    let row = Array(b.length + 1).fill(0);
    for (const word of a) {
      const next = [0];
      b.forEach((other, j) => next.push(word === other ? row[j] + 1 : Math.max(row[j + 1], next[j])));
      row = next;
    }
    return row.at(-1);
  }
  fc.assert(
    fc.property(words, words, (a, b) => commonSubsequenceLength(a, b) === byTable(a, b)),
    { seed },
  );
});

test("clipped matches are what counting each n-gram gives", () => {
  const ngrams = (items, order) => items.slice(order - 1).map((_, i) => items.slice(i, i + order).join());
  const count = (items, order, ngram) => ngrams(items, order).filter((other) => other === ngram).length;
  const byCounting = (hypothesis, references, order) =>
    [...new Set(ngrams(hypothesis, order))]
      .map((ngram) =>
        Math.min(count(hypothesis, order, ngram), Math.max(...references.map((r) => count(r, order, ngram)))),
      )
      .reduce((sum, matches) => sum + matches, 0);
  fc.assert(
    fc.property(words, fc.array(words, { minLength: 1, maxLength: 3 }), (hypothesis, references) => {
      const expected = [1, 2, 3].map((order) => byCounting(hypothesis, references, order));
      expect(new Ngrams(hypothesis, 3).clippedMatches(references)).toEqual(expected);
    }),
    { seed, numRuns: 40 },
  );
});

test("any texts give one tokenised text each", () => {
  fc.assert(
    fc.property(fc.array(text), (texts) => tokenisePtb(texts).length === texts.length),
    { seed, numRuns: 500 },
  );
});

test("any texts score from 0 to 100, inside their interval", { timeout: 60_000 }, async () => {
  const references = fc.array(
    text.filter((reference) => reference.trim() !== ""),
    { minLength: 1, maxLength: 3 },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, references), { minLength: 1 }), async (entries) => {
      const scores = await score({ hypotheses: entries.map(([h]) => h), references: entries.map(([, r]) => r) });
      for (const { score, interval } of Object.values(scores)) {
        expect(0 <= interval[0] && interval[0] <= score && score <= interval[1] && interval[1] <= 100).toBe(true);
      }
    }),
    { seed, numRuns: 20 },
  );
});

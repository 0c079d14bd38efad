import { type Metric, splitWords } from "./metric.js";
import { ngramCount, Ngrams } from "./ngrams.js";

const BETA = 2;
const PUNCTUATION = /[!-/:-@[-`{-~]/;

const characters = (text: string): string[] => [...splitWords(text).join("")];

/** One punctuation mark comes off a word's end, or else off its start. */
const words = (text: string): string[] =>
  splitWords(text).flatMap((word) => {
    if (word.length === 1) return word;
    if (PUNCTUATION.test(word.at(-1)!)) return [word.slice(0, -1), word.slice(-1)];
    return PUNCTUATION.test(word[0]!) ? [word[0]!, word.slice(1)] : word;
  });

/** Against a reference, for each order: the hypothesis's n-grams, the reference's, and the matches. */
function counter(text: string, split: (text: string) => string[], maxOrder: number): (reference: string) => number[] {
  const hypothesis = split(text);
  const ngrams = new Ngrams(hypothesis, maxOrder);
  return (referenceText) => {
    const reference = split(referenceText);
    return ngrams.clippedMatches([reference]).flatMap((matches, i) => {
      const inReference = ngramCount(reference.length, i + 1);
      return [inReference > 0 ? ngramCount(hypothesis.length, i + 1) : 0, inReference, matches];
    });
  };
}

/** Precision and recall are averaged over the orders that both sides have. */
function fScore(totals: readonly number[]): number {
  let [precision, recall, orders] = [0, 0, 0];
  for (let i = 0; i < totals.length; i += 3) {
    const [inHypothesis, inReference, matches = 0] = totals.slice(i, i + 3);
    if (!inHypothesis || !inReference) continue;
    precision += matches / inHypothesis;
    recall += matches / inReference;
    orders++;
  }
  if (precision === 0) return 0;
  [precision, recall] = [precision / orders, recall / orders];
  return 100 * (((1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall));
}

/** chrF++ (Popović, 2017): character 6-grams and word bigrams, against each segment's best reference. */
export const chrfPlusPlus: Metric = {
  signature: "protocol:sacrebleu-2.6.0|case:mixed|eff:yes|nc:6|nw:2|space:no",
  statistics({ hypothesis, references }) {
    const counters = [counter(hypothesis, characters, 6), counter(hypothesis, words, 2)];
    return references
      .map((reference) => counters.flatMap((count) => count(reference)))
      .reduce((best, counts) => (fScore(counts) > fScore(best) ? counts : best));
  },
  score: fScore,
};

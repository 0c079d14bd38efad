import { snowballStem } from "../../../core/language/stem.js";
import { remember } from "../../../core/remember.js";
import type { Metric, Segment } from "../metric.js";
import { align } from "./align.js";
import { type Match, matcher, type Word } from "./matches.js";
import { normalise } from "./normalise.js";
import { readParaphrases } from "./paraphrases.js";
import { loadWordNet } from "./wordnet.js";

/** METEOR 1.5's English parameters: precision against recall, the penalty's shape and size, and content words' share. */
const [ALPHA, BETA, GAMMA, DELTA] = [0.85, 0.2, 0.6, 0.75];

/** The words that make up more than a thousandth of METEOR's English corpus. */
const FUNCTION_WORDS = new Set(
  `a about after all also an and are as at be been but by can could first for from had has have he her his i if in into
  is it its last more new no not of on one or other out over people s said she so some than that the their there
  they this time to two up was we were what when which who will with would year years you
  's 't -lrb- -rrb- ( ) , . : ? $ " ' ’ “ ” - -- —`.split(/\s+/),
);

/** METEOR 1.5 (Denkowski and Lavie, 2014), ready for these PTB-tokenised segments. */
export async function cocoMeteor(segments: readonly Segment[], paraphrasePath?: string): Promise<Metric> {
  const wordsOf = await analyser();
  const texts = (): string[][] =>
    segments.flatMap(({ hypothesis, references }) => [hypothesis, ...references]).map(normalise);
  const table = paraphrasePath === undefined ? undefined : await readParaphrases(paraphrasePath, texts());
  const modules = table ? `exact+stem+synonym+paraphrase|table:${table.id}` : "exact+stem+synonym";

  return {
    signature: `protocol:coco|case:lc|tok:ptb-3.4.1|punct:no|meteor:1.5|norm:yes|wordnet:3.1|modules:${modules}`,
    statistics(segment) {
      const hypothesis = wordsOf(segment.hypothesis);
      const matchesWith = matcher(hypothesis, table);
      return segment.references
        .map(wordsOf)
        .map((reference) => alignmentStatistics(hypothesis, reference, matchesWith(reference)))
        .reduce((best, statistics) => (meteor(statistics) > meteor(best) ? statistics : best));
    },
    score: meteor,
  };
}

/** Each distinct word is analysed once, so that equal words are the same object. */
async function analyser(): Promise<(text: string) => Word[]> {
  const synsetsOf = await loadWordNet();
  const known = new Map<string, Word>();
  return (sentence) =>
    normalise(sentence).map((text) =>
      remember(known, text, () => ({ text, stem: snowballStem(text), synsets: synsetsOf(text) })),
    );
}

const weigh = (words: readonly Word[]): number =>
  words.reduce((sum, { text }) => sum + (FUNCTION_WORDS.has(text) ? 1 - DELTA : DELTA), 0);

function alignmentStatistics(hypothesis: readonly Word[], reference: readonly Word[], candidates: Match[][]): number[] {
  const { matches, chunks } = align(candidates, hypothesis.length);
  let [hypothesisMatched, referenceMatched, matchedWords] = [0, 0, 0];
  for (const { weight, hypothesisStart, hypothesisLength, referenceStart, referenceLength } of matches) {
    hypothesisMatched += weight * weigh(hypothesis.slice(hypothesisStart, hypothesisStart + hypothesisLength));
    referenceMatched += weight * weigh(reference.slice(referenceStart, referenceStart + referenceLength));
    matchedWords += hypothesisLength + referenceLength;
  }
  const whole = chunks === 1 && matchedWords === hypothesis.length + reference.length;
  return [hypothesisMatched, weigh(hypothesis), referenceMatched, weigh(reference), whole ? 0 : chunks, matchedWords];
}

function meteor(totals: readonly number[]): number {
  const [hypothesisMatched, hypothesisWeight, referenceMatched, referenceWeight, chunks, matchedWords] = totals;
  if (!matchedWords) return 0;
  const precision = hypothesisMatched! / hypothesisWeight!;
  const recall = referenceMatched! / referenceWeight!;
  const fMean = (precision * recall) / (ALPHA * precision + (1 - ALPHA) * recall);
  const penalty = GAMMA * (chunks! / (matchedWords / 2)) ** BETA;
  return 100 * fMean * (1 - penalty);
}

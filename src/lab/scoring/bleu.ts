import { type Metric, type Segment, splitWords } from "./metric.js";
import { ngramCount, Ngrams } from "./ngrams.js";

const ORDERS = [1, 2, 3, 4];

/** The hypothesis's length, the closest reference length, each order's matches, then each order's n-grams. */
function bleuStatistics(segment: Segment, tokenise: (text: string) => string[]): number[] {
  const hypothesis = tokenise(segment.hypothesis);
  const references = segment.references.map(tokenise);
  const distance = (length: number): number => Math.abs(length - hypothesis.length);
  const [closest] = references.map(({ length }) => length).sort((a, b) => distance(a) - distance(b) || a - b);
  return [
    hypothesis.length,
    closest!,
    ...new Ngrams(hypothesis, ORDERS.length).clippedMatches(references),
    ...ORDERS.map((order) => ngramCount(hypothesis.length, order)),
  ];
}

/** Papineni et al. (2002) §2.3: the geometric mean of the precisions, times the brevity penalty. */
function bleu(totals: readonly number[], precision: (matches: number, ngrams: number) => number): number {
  const [hypothesisLength = 0, referenceLength = 0, ...counts] = totals;
  if (hypothesisLength === 0) return 0;
  const product = ORDERS.reduce((result, _, i) => result * precision(counts[i]!, counts[ORDERS.length + i]!), 1);
  return 100 * product ** (1 / ORDERS.length) * Math.exp(Math.min(0, 1 - referenceLength / hypothesisLength));
}

/** Reads PTB-tokenised segments. */
export const cocoBleu: Metric = {
  signature: "protocol:coco|case:lc|tok:ptb-3.4.1|punct:no|order:4|reflen:closest",
  statistics: (segment) => bleuStatistics(segment, splitWords),
  score: (totals) => bleu(totals, (matches, ngrams) => (matches + 1e-15) / (ngrams + 1e-9)),
};

export const sacreBleu: Metric = {
  signature: "protocol:sacrebleu-2.6.0|case:mixed|eff:no|tok:13a|smooth:exp",
  statistics: (segment) => bleuStatistics(segment, tokenise13a),
  score(totals) {
    const [, , matchedWords] = totals;
    if (matchedWords === 0) return 0;
    // Each order without a match is credited half of what the one before was.
    let credit = 1;
    return bleu(totals, (matches, ngrams) => (ngrams === 0 ? 0 : (matches || (credit /= 2)) / ngrams));
  },
};

/** The tokens of NIST's mteval-v13a. */
export function tokenise13a(text: string): string[] {
  const plain = text
    .trimEnd()
    .replaceAll("<skipped>", "")
    .replaceAll("-\n", "")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");
  return splitWords(
    ` ${plain} `
      .replace(/[!-&(-+/:-@[-`{-~]/g, " $& ")
      .replace(/(\D)([.,])/g, "$1 $2 ")
      .replace(/([.,])(\D)/g, " $1 $2")
      .replace(/(\d)-/g, "$1 - "),
  );
}

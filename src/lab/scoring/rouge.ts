import type { Metric } from "./metric.js";

const BETA = 1.2;

/** The length of the longest common subsequence, a whole row of the table at a time (Hyyrö, 2004). */
export function commonSubsequenceLength(a: readonly string[], b: readonly string[]): number {
  const positions = new Map<string, bigint>();
  a.forEach((word, i) => positions.set(word, (positions.get(word) ?? 0n) | (1n << BigInt(i))));
  const ones = (1n << BigInt(a.length)) - 1n;
  let row = ones;
  for (const word of b) {
    const matched = row & (positions.get(word) ?? 0n);
    row = ((row + matched) | (row - matched)) & ones;
  }
  return (row ^ ones).toString(2).replaceAll("0", "").length;
}

/** Reads PTB-tokenised segments. The best precision and the best recall may come from different references. */
export const cocoRougeL: Metric = {
  signature: `protocol:coco|case:lc|tok:ptb-3.4.1|punct:no|beta:${BETA}`,
  statistics(segment) {
    const hypothesis = segment.hypothesis.split(" ");
    let [precision, recall] = [0, 0];
    for (const reference of segment.references.map((text) => text.split(" "))) {
      const common = commonSubsequenceLength(hypothesis, reference);
      precision = Math.max(precision, common / hypothesis.length);
      recall = Math.max(recall, common / reference.length);
    }
    return [precision === 0 ? 0 : ((1 + BETA ** 2) * precision * recall) / (recall + BETA ** 2 * precision), 1];
  },
  score: ([sum, segments]) => (100 * sum!) / segments!,
};

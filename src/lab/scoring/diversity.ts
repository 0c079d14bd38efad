import { cocoBleu } from "./bleu.js";
import { ngramCount } from "./ngrams.js";

export type Tokens = readonly string[];

export function ngramsOf(tokens: Tokens, order: number): Tokens {
  if (order === 1) return tokens;
  return ngramsOf(tokens.slice(0, -1), order - 1).map((head, start) => `${head} ${tokens[start + order - 1]}`);
}

/** MRG's Dist-n: the different n-grams in all the texts together, as a count. None runs from one text into the next. */
export function distinct(texts: readonly Tokens[], order: number): number {
  const seen = new Set<string>();
  for (const text of texts) for (const ngram of ngramsOf(text, order)) seen.add(ngram);
  return seen.size;
}

export const repeatsNgram = (text: Tokens, order: number): boolean =>
  distinct([text], order) < ngramCount(text.length, order);

/** Corpus BLEU-4 over the tokens as given, punctuation included, with one reference for each text. */
export function tokenBleu(texts: readonly Tokens[], references: readonly Tokens[]): number {
  const totals: number[] = [];
  texts.forEach((text, index) => {
    const counts = cocoBleu.statistics({ hypothesis: text.join(" "), references: [references[index]!.join(" ")] });
    counts.forEach((count, at) => (totals[at] = (totals[at] ?? 0) + count));
  });
  return cocoBleu.score(totals);
}

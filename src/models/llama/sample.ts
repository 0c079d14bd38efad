import { hash } from "node:crypto";
import { logSumExp } from "../decoding.js";

const TOP_K = 40;
/** A token is dropped if, before the temperature applies, it is less likely than this share of the likeliest. */
const MIN_P = 0.05;

export interface Offer {
  token: number;
  /** Among the tokens on offer. */
  logProbability: number;
}

/** The allowed tokens worth drawing from, likeliest first. It takes one pass, and no sort of the vocabulary. */
export function shortlist(logits: Float32Array, isAllowed: (token: number) => boolean): Offer[] {
  const top: number[] = [];
  let floor = -Infinity;
  for (let token = 0; token < logits.length; token++) {
    const logit = logits[token]!;
    if (logit <= floor || !isAllowed(token)) continue;
    top.splice(top.findLastIndex((other) => logits[other]! >= logit) + 1, 0, token);
    if (top.length > TOP_K) top.pop();
    floor = Math.max(logits[top[0]!]! + Math.log(MIN_P), top.length === TOP_K ? logits[top.at(-1)!]! : -Infinity);
  }
  const kept = top.filter((token) => logits[token]! - logits[top[0]!]! >= Math.log(MIN_P));
  const total = logSumExp(kept.map((token) => logits[token]!));
  return kept.map((token) => ({ token, logProbability: logits[token]! - total }));
}

/** The offer at `share` of the way through their probabilities, once those are sharpened or flattened. */
export function draw(offers: readonly Offer[], temperature: number, share: number): Offer {
  if (temperature === 0) return offers[0]!;
  const weights = offers.map(({ logProbability }) =>
    Math.exp((logProbability - offers[0]!.logProbability) / temperature),
  );
  let left = share * weights.reduce((sum, weight) => sum + weight);
  return offers.find((_, i) => (left -= weights[i]!) < 0) ?? offers.at(-1)!;
}

/** A uniform number in [0, 1) for each key. Unlike a stream's, it does not depend on what was drawn before. */
export const randomShare = (...key: number[]): number =>
  hash("sha256", key.join(), "buffer").readUIntBE(0, 6) / 2 ** 48;

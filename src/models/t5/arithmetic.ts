import type { Tensor } from "../ggml/api.js";
import type { KeyValueCache } from "./key-value-cache.js";

/** One sequence's rows in a pass, and what they attend to. */
export interface Span {
  firstRow: number;
  rows: number;
  cache: KeyValueCache;
  /** Where its rows' own keys and values go. */
  firstCell: number;
  /** How many cells it reads. */
  cells: number;
  /** What is added to their scores: `[heads][rows][padded cells]`, or one line for all. */
  mask: Float32Array;
}

/** The attention of a pass's sequences, in any layer. */
export interface Attention {
  /** Caches the last two of the `parts` projections in each row, as keys and values. */
  store(projected: Tensor, parts: number, slot: number): void;
  /** What the queries, the first projection in each row, find in the caches. Use it before the next call. */
  attend(projected: Tensor, parts: number, slot: number): Tensor;
}

/** Reads a row of logits' ranking from the device. */
export interface Ranking {
  /** The likeliest tokens that may be written, in any order. */
  best(row: number): number[];
  /** What to take from a logit to make it a log-probability. `token` is a likely one. */
  normaliser(row: number, token: number, logit: number): number;
}

/** T5's operations on the rows of one graph. */
export interface Arithmetic {
  /** A power of two, by which activations that may pass 65,504 must be divided on their way into a product. */
  readonly headroom?: number;
  pick(table: Tensor, rows: number[]): Tensor;
  norm(x: Tensor, scale: Tensor): Tensor;
  product(matrix: Tensor, x: Tensor, added?: Tensor): Tensor;
  gate(x: Tensor): Tensor;
  attention(spans: readonly Span[], side: "encoder" | "decoder"): Attention;
  rank(logits: Tensor, bans: Tensor, most: number): Ranking;
}

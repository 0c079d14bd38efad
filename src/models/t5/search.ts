import type { Generated } from "../decoding.js";
import type { Wanted } from "./network.js";
import type { Prediction } from "./prediction.js";
import type { TokenTree } from "./token-tree.js";
import type { Tokenizer } from "./tokenizer.js";

/** A decoding method: it adds cells to the tree, yields what it wants to know, and is resumed after the step. */
export type Steps<T> = Generator<Wanted, T, Prediction[]>;
export type Search<T> = Steps<Generated<T>>;

export interface SearchContext {
  tokenizer: Tokenizer;
  startToken: number;
  source: readonly number[];
  tree: TokenTree;
  /** How many guessed tokens the next step has room for. */
  spareRows(): number;
}

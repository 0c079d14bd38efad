import { ngramsOf, type Tokens } from "./diversity.js";

/**
 * MRG's Uni-, Bi- and Tri-Jaccard: for each sentence, the largest Jaccard similarity between its set of n-grams and
 * that of a sentence in the pool. One shorter than n scores 0.
 */
export function nearestJaccard(sentences: readonly Tokens[], pool: readonly Tokens[], order: number): number[] {
  const ids = new Map<string, number>();
  const idOf = (ngram: string): number => ids.get(ngram) ?? ids.set(ngram, ids.size).size - 1;
  const sets = sentences.map((sentence) => [...new Set(ngramsOf(sentence, order))].map(idOf));
  const index = new PoolIndex(pool, order, ids);
  return sets.map((set) => index.nearest(set));
}

/** From each n-gram that will be asked about to the numbers of the sentences that hold it. */
class PoolIndex {
  readonly #holders: number[][];
  /** By sentence: how many different n-grams it has, and how many of them the query under way has too. */
  readonly #sizes: Uint32Array;
  readonly #shared: Uint32Array;

  constructor(pool: readonly Tokens[], order: number, ids: ReadonlyMap<string, number>) {
    this.#holders = Array.from(ids, () => []);
    this.#shared = new Uint32Array(pool.length);
    this.#sizes = Uint32Array.from(pool, (sentence, number) => {
      const ngrams = new Set(ngramsOf(sentence, order));
      for (const ngram of ngrams) {
        const id = ids.get(ngram);
        if (id !== undefined) this.#holders[id]!.push(number);
      }
      return ngrams.size;
    });
  }

  nearest(set: readonly number[]): number {
    const [sizes, counts] = [this.#sizes, this.#shared.fill(0)];
    let [bestShared, bestUnion] = [0, 1];
    for (const id of set) {
      const holders = this.#holders[id]!;
      for (let at = 0; at < holders.length; at++) {
        const number = holders[at]!;
        // A sentence's similarity only grows as its n-grams are counted, so the best can be kept on the way.
        const shared = ++counts[number]!;
        const union = set.length + sizes[number]! - shared;
        if (shared * bestUnion <= bestShared * union) continue;
        bestShared = shared;
        bestUnion = union;
      }
    }
    return bestShared / bestUnion;
  }
}

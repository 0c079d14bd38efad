import { readFileSync } from "node:fs";
import { packagePath } from "../../core/package.js";
import { lazily } from "../../core/remember.js";
import type { Fact } from "../fact.js";
import { type Sort, SORTS } from "./book.js";
import { signsInFacts, signsInName, signsOfArticle } from "./name-signs.js";

/** Of a logistic regression: for each sign, pairs of a label's index and a weight in hundredths. */
export type Weights = Record<string, number[]>;

/** `bench/names.ts` trains it. */
export const NAME_MODEL = packagePath("adapters/names/weights.json");
export const ALL_SORTS = Object.values(SORTS);

const model = lazily(() => {
  const { sort, article } = JSON.parse(readFileSync(NAME_MODEL, "utf8")) as Record<"sort" | "article", Weights>;
  return { sort: new Map(Object.entries(sort)), article: new Map(Object.entries(article)) };
});

export function chancesOf(weights: ReadonlyMap<string, number[]>, signs: readonly string[], labels: number): number[] {
  const sums = new Array<number>(labels).fill(0);
  for (const sign of signs) {
    const pairs = weights.get(sign) ?? [];
    for (let at = 0; at < pairs.length; at += 2) sums[pairs[at]!]! += pairs[at + 1]! / 100;
  }
  const most = Math.max(...sums);
  const odds = sums.map((sum) => Math.exp(sum - most));
  const total = odds.reduce((sum, each) => sum + each);
  return odds.map((each) => each / total);
}

export interface Guess {
  /** The likeliest. */
  sort: Sort;
  chanceOf(sort: Sort): number;
  /** That the name takes "the". */
  chanceOfThe: number;
}

/** What sort of thing bears the name, given the facts that have it at either end. */
export function guessAt(name: string, facts: readonly Fact[]): Guess {
  const inName = signsInName(name);
  const chances = chancesOf(model().sort, [...inName, ...signsInFacts(name, facts)], ALL_SORTS.length);
  const sort = ALL_SORTS[chances.indexOf(Math.max(...chances))] as Sort;
  return {
    sort,
    chanceOf: (other) => chances[ALL_SORTS.indexOf(other)] ?? 0,
    chanceOfThe: chancesOf(model().article, signsOfArticle(inName, sort), 2)[1] ?? 0,
  };
}

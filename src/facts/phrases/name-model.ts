import { readFileSync } from "node:fs";
import { packagePath } from "../../core/package.js";
import { lazily } from "../../core/remember.js";
import type { Fact } from "../fact.js";
import { type Sort, SORTS } from "./book.js";
import { signsInFacts, signsInName, signsOfGrammar } from "./name-signs.js";

/** Of a logistic regression: for each sign, pairs of a label's index and a weight in hundredths. */
export type Weights = Record<string, number[]>;

/** `bench/names.ts` trains it. */
export const NAME_MODEL = packagePath("adapters/names/weights.json");
export const ALL_SORTS = Object.values(SORTS);

/** A name's sort, whether it takes "the", and whether it takes a plural verb. */
export type NameModel = Record<"sort" | "article" | "number", ReadonlyMap<string, number[]>>;

const shipped = lazily(() => {
  const parts = Object.entries(JSON.parse(readFileSync(NAME_MODEL, "utf8")) as Record<string, Weights>);
  return Object.fromEntries(
    parts.map(([part, weights]) => [part, new Map(Object.entries(weights))]),
  ) as unknown as NameModel;
});

/** A less likely sort has no say in a name's grammar. */
const LEAST_CHANCE = 0.05;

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
  chanceOfPlural: number;
}

/** What sort of thing bears the name, given the facts that have it at either end. */
export function guessAt(name: string, facts: readonly Fact[], model = shipped()): Guess {
  const inName = signsInName(name);
  const chances = chancesOf(model.sort, [...inName, ...signsInFacts(name, facts)], ALL_SORTS.length);
  const likely = ALL_SORTS.flatMap((sort, at) =>
    chances[at]! < LEAST_CHANCE ? [] : { chance: chances[at]!, signs: signsOfGrammar(name, inName, sort) },
  );
  const overSorts = (weights: NameModel["article"]): number =>
    likely.reduce((sum, { chance, signs }) => sum + chance * chancesOf(weights, signs, 2)[1]!, 0) /
    likely.reduce((sum, { chance }) => sum + chance, 0);
  return {
    sort: ALL_SORTS[chances.indexOf(Math.max(...chances))] as Sort,
    chanceOf: (other) => chances[ALL_SORTS.indexOf(other)] ?? 0,
    chanceOfThe: overSorts(model.article),
    chanceOfPlural: overSorts(model.number),
  };
}

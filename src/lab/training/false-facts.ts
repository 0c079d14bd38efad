import { tokenise } from "../../facts/text/tokens.js";
import { corrupt, type Pair, type Surroundings } from "./negatives.js";

/** A true pair made false. A glossary's wording goes with its predicate, since the prompt shows only the wording. */
export function falsified(truth: Pair, surroundings: Surroundings): Pair | undefined {
  const pair = corrupt(truth, surroundings);
  if (!pair?.fact.wording || pair.fact.predicate === truth.fact.predicate) return pair;
  const wording = surroundings.facts.find(({ predicate }) => predicate === pair.fact.predicate)?.wording;
  return { ...pair, fact: { ...pair.fact, wording } };
}

/** A wrong relation is only hard to see when its object could be the right one's. */
export function shapeOf(object: string): string {
  const kind = tokenise(object)[0]?.kind;
  if (kind === "date" || /^(1[5-9]|20)\d\d$/.test(object)) return "date";
  return kind === "number" ? "number" : /^\p{Lu}/u.test(object) ? "name" : "word";
}

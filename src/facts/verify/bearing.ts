import { remember } from "../../core/remember.js";
import { objectsOf, relationWords, type Fact } from "../fact.js";
import { isGrammar, stem, tokenise } from "../text/tokens.js";

/** A word of more facts than this tells little, so only so many of them are looked at. */
const COMMON = 200;
/** Of a description, only the opening is indexed. */
const LONGEST_INDEXED = 300;

function termsOf(text: string): Set<string> {
  const terms = tokenise(text).flatMap(({ kind, key }) => {
    if (kind === "date") return [key, key.slice(0, 4)];
    return kind !== "word" ? key : isGrammar(key) ? [] : stem(key);
  });
  return new Set(terms);
}

/** Finds, among any number of facts, the few that bear on a claim. */
export class Bearing {
  private readonly factsOfTerm = new Map<string, Fact[]>();
  private readonly terms = new Map<Fact, Set<string>>();

  constructor(private readonly facts: readonly Fact[]) {
    for (const fact of facts) {
      const words = [fact.subject, relationWords(fact), ...objectsOf(fact)];
      const terms = termsOf(words.map((part) => part.slice(0, LONGEST_INDEXED)).join("; "));
      this.terms.set(fact, terms);
      for (const term of terms) remember(this.factsOfTerm, term, () => []).push(fact);
    }
  }

  /** Those that share the most, and the rarest, words with it. Best first. */
  on(claim: string, count: number): Fact[] {
    const lists = [...termsOf(claim)].map((term) => ({ term, facts: this.factsOfTerm.get(term) ?? [] }));
    const weights = new Map(lists.map(({ term, facts }) => [term, Math.log(1 + this.facts.length / facts.length)]));
    const rare = lists.filter(({ facts }) => facts.length > 0).sort((a, b) => a.facts.length - b.facts.length);
    const candidates = new Set<Fact>();
    for (const { facts } of rare)
      for (const fact of facts.slice(0, Math.max(0, COMMON - candidates.size))) candidates.add(fact);
    const score = (fact: Fact): number =>
      [...(this.terms.get(fact) ?? [])].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    return [...candidates]
      .map((fact) => ({ fact, score: score(fact) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ fact }) => fact);
  }
}

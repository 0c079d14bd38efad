import { objectsOf, type Fact } from "../core/fact.js";
import { isStopWord } from "../text/nlp.js";
import { Passage } from "../text/passage.js";
import { tokenise } from "../text/tokens.js";
import { isFiller } from "../text/units.js";
import { Backing } from "../verify/plain.js";

/** By predicate, the words, units and numbers that go with it though no triple holds them. */
export type HouseStyle = Record<string, string[]>;

export const withStyle = (facts: readonly Fact[], style: HouseStyle = {}): Fact[] =>
  facts.map((fact) => (Object.hasOwn(style, fact.predicate) ? { ...fact, ...{ style: style[fact.predicate] } } : fact));

/** What fewer texts say is likelier a fact that their triples lack. */
const LEAST_TEXTS = 3;
const LEAST_SHARE = 0.8;

interface Additions {
  /** By predicate, what its sentences add. */
  near: Map<string, Set<string>>;
  /** The names and numbers that no fact holds, wherever they stand. */
  strays: Set<string>;
}

/** Finds what nearly every text adds to a predicate, such as "hours" to a bare interval, or to the whole, as a heading. */
export function learnStyle(texts: readonly { facts: readonly Fact[]; text: string }[]): HouseStyle {
  const additions = texts.map(({ facts, text }) => additionsOf(new Passage(text, facts)));
  const everywhere = usual(additions.map(({ strays }) => strays));
  const predicates = new Set(additions.flatMap(({ near }) => [...near.keys()]));
  const entries = [...predicates].sort().map((predicate) => {
    const own = usual(additions.flatMap(({ near }) => near.get(predicate) ?? []));
    return [predicate, [...new Set([...own, ...everywhere])].sort()] as const;
  });
  return Object.fromEntries(entries.filter(([, words]) => words.length > 0));
}

function usual(sets: readonly Set<string>[]): string[] {
  const counts = new Map<string, number>();
  for (const word of sets.flatMap((set) => [...set])) counts.set(word, (counts.get(word) ?? 0) + 1);
  const least = Math.max(LEAST_TEXTS, LEAST_SHARE * sets.length);
  return [...counts].flatMap(([word, count]) => (count >= least ? word : []));
}

function additionsOf(passage: Passage): Additions {
  const backing = new Backing(passage);
  const unsupported = backing.unsupported();
  const isStray = (at: number): boolean => unsupported.some(({ start, end }) => start <= at && at < end);
  const near = new Map(passage.facts.map(({ predicate }) => [predicate, new Set<string>()]));
  const strays = new Set<string>();

  passage.link().forEach((cited, sentence) => {
    const facts = cited.facts.map((index) => passage.facts[index] as Fact);
    const add = (word: string, at: number): void => {
      for (const { predicate } of facts) near.get(predicate)?.add(word);
      if (isStray(at)) strays.add(word);
    };
    const isHere = ({ start }: { start: number }): boolean => passage.sentenceAt(start) === sentence;
    for (const token of passage.mentions.tokens.filter(isHere)) {
      if (token.kind === "word" || !isStray(token.start)) continue;
      // A unit belongs to the fact whose number it follows.
      const measured = facts.filter((fact) =>
        objectsOf(fact)
          .flatMap(tokenise)
          .some(({ key }) => key === token.key),
      );
      if (measured.length === 0) add(passage.text.slice(token.start, token.end), token.start);
      for (const { predicate } of measured)
        for (const unit of token.units.filter((unit) => !isFiller(unit))) near.get(predicate)?.add(unit);
    }
    for (const { key, start } of backing.foreignWords({ start: 0, end: passage.text.length }).filter(isHere)) {
      const isUnit = passage.mentions.tokens.some((token) => token.start < start && start < token.end);
      if (!isUnit && (isStray(start) || !isStopWord(key))) add(key, start);
    }
  });
  return { near, strays };
}

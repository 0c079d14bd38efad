import { type Fact, isFlag, objectsOf } from "../fact.js";
import type { Range } from "../text/mentions.js";
import { isStopWord } from "../../core/language/nlp.js";
import { Passage } from "../text/passage.js";
import { stem, type Token } from "../text/tokens.js";

// No entailment model knows what a house means by a code such as `svcIvl`, so its own wording stands in for a frame.

/** The words that lead to a value and those that follow it, as far as another predicate's value. */
export interface Setting {
  /** Stems of content words, the nearest first. */
  before: string[];
  after: string[];
  isDenied: boolean;
}

/** "Doesn't" is tokenised as "doesn" and "t". */
const DENIAL = /\b(not|never|cannot|no longer|\w+n t)\b/;

/** One for each place where the sentence has the fact's object. */
export function settingsOf(passage: Passage, fact: Fact, sentence: number): Setting[] {
  const { facts, mentions } = passage;
  const placesOf = (values: readonly string[]): Range[] =>
    values
      .flatMap((value) => mentions.find(value).flat())
      .filter(({ start }) => passage.sentenceAt(start) === sentence);
  const within = (places: readonly Range[]) => (token: Range) =>
    places.some(({ start, end }) => start < token.end && token.start < end);
  const alike = facts.filter(({ subject, predicate }) => subject === fact.subject && predicate === fact.predicate);
  const inSubject = within(placesOf([fact.subject]));
  const inOwn = within(placesOf(alike.flatMap(objectsOf)));
  const inOther = within(placesOf(facts.filter((other) => !alike.includes(other)).flatMap(objectsOf)));
  const tokens = mentions.tokens.filter((token) => passage.sentenceAt(token.start) === sentence && !inSubject(token));
  const reach = (outwards: Token[]): Token[] => {
    const end = outwards.findIndex(inOther);
    return outwards.slice(0, end < 0 ? undefined : end).filter((token) => !inOwn(token));
  };
  const content = (side: Token[]): string[] =>
    side.flatMap(({ kind, key }) => (kind === "word" && !isStopWord(key) ? stem(key) : []));

  const places = isFlag(fact) ? [] : placesOf([fact.object]).filter((place) => !inSubject(place));
  return places.map((place) => {
    const left = reach(tokens.filter(({ end }) => end <= place.start).reverse());
    const right = reach(tokens.filter(({ start }) => start >= place.end));
    const [before, after] = [content(left), content(right)];
    const clause = [...left.toReversed(), ...(before.length > 0 ? [] : right)];
    return { before, after, isDenied: DENIAL.test(clause.map(({ key }) => key).join(" ")) };
  });
}

/** Its content words, each marked by its side, as "check _" and "_ day". */
export const cuesOf = ({ before, after }: Setting): string[] => [
  ...before.map((word) => `${word} _`),
  ...after.map((word) => `_ ${word}`),
];

/** Whether the sentence tells the fact as the house does: a code by one of its cues, and anything else in its words. */
export function isToldAsHouse(sentence: string, fact: Fact, near: readonly Fact[]): boolean {
  if (!fact.style || fact.wording) return false;
  const { cues, words } = fact.style;
  const isWorded = ({ before, after }: Setting): boolean =>
    Object.keys(words).some((word) => before.includes(stem(word)) || after.includes(stem(word)));
  const fits = (setting: Setting): boolean =>
    !setting.isDenied && (cues.length > 0 ? cuesOf(setting).some((cue) => cues.includes(cue)) : isWorded(setting));
  return settingsOf(new Passage([sentence], near), fact, 0).some(fits);
}

import { isStopWord } from "../../core/language/nlp.js";
import { type Fact, genderOf } from "../fact.js";
import { stem, stemsOf, type Token, tokenise } from "../text/tokens.js";

/** Each row's words say the same of a value. */
const ALIKE = [
  "length long",
  "width wide",
  "height high tall",
  "depth deep",
  "weight weighs",
  "price costs",
  "age aged old",
  "material made",
  "location located based",
  "birth born",
  "death died",
].map((row) => row.split(" ").map(stem));

/** A value says these by itself. */
const IMPLIED = "type kind category number count name include".split(" ").map(stem);

const formsOf = (root: string): string[] => ALIKE.find((row) => row.includes(root)) ?? [root];

const rootsIn = (words: string): string[] =>
  tokenise(words).flatMap(({ kind, key }) => (kind === "word" && !isStopWord(key) ? stem(key) : []));

const frameWords = ({ frame = "" }: Fact): string => frame.replace(/\{\w+\}/g, " ");

/** Whether the sentence lacks a word of the fact's frame and one of its predicate, as "aged in Syrah" lacks "grape". */
export function dropsWord(fact: Fact, sentence: string): boolean {
  // A pronoun tells a gender.
  if (genderOf(fact)) return false;
  const said = [...stemsOf(sentence), ...IMPLIED];
  const lacksAny = (words: string): boolean =>
    rootsIn(words).some((root) => !formsOf(root).some((form) => said.includes(form)));
  return lacksAny(frameWords(fact)) && lacksAny(fact.predicate);
}

/** Whether any of these words, which no fact has, is more than another form of a fact's, as "published" is for a date. */
export function bringsWord(foreign: readonly Token[], facts: readonly Fact[]): boolean {
  const known = facts.flatMap((fact) => rootsIn(`${frameWords(fact)} ${fact.predicate}`)).flatMap(formsOf);
  return foreign.some(({ key }) => !isStopWord(key) && !known.includes(stem(key)));
}

import type { Cited, Fact } from "../../facts/fact.js";
import { dateInWords } from "../../core/language/dates.js";
import { isStopWord } from "../../core/language/nlp.js";
import { Passage } from "../../facts/text/passage.js";
import { isGrammar, stem, stemsOf, tokenise } from "../../facts/text/tokens.js";
import { spoken } from "../../core/language/labels.js";
import { Verifier } from "../../facts/verify/index.js";
import { isFlawless } from "../../facts/verify/own-text.js";

/** A graph, and a text that states all of it and no more, sentence by sentence. */
export interface Sample {
  facts: Fact[];
  sentences: Cited[];
}

export const passageOf = ({ facts, sentences }: Sample): Passage =>
  new Passage(
    sentences.map(({ text }) => text),
    facts,
  );

/** Whether the exact checks that guard generation pass it. A model learns to drop or add whatever its texts do. */
export const isFaithful = ({ facts, sentences }: Sample): boolean =>
  new Verifier().screen(facts, sentences).every(isFlawless);

/** BDMG's steps. A subset is never empty, so a heading or a sign-off goes with its neighbour. */
export function stepsOf(sentences: readonly Cited[]): Cited[] {
  const steps: Cited[] = [];
  for (const sentence of sentences) {
    const last = steps.at(-1);
    if (!last || (last.facts.length > 0 && sentence.facts.length > 0)) steps.push(sentence);
    else steps.splice(-1, 1, { text: `${last.text} ${sentence.text}`, facts: [...last.facts, ...sentence.facts] });
  }
  return steps;
}

/** Mends the slips of typing that crowd texts have, and writes values as the prompt does. */
const tidy = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/ ([,.;])(?= |$)/g, "$1")
    .replace(/(?<=\p{Ll}{2}[.,])(?=\p{Lu}\p{Ll})/gu, " ")
    .replace(/\b([Ii]t)'s(?= (?!a |an |the |in |also |\w+ed |found |made |part ))/g, "$1s")
    .replace(/(?<!\.)\.\.$/, ".")
    .replace(/(?<![.!?]"?)$/, ".")
    .replace(/\d{4}-\d\d-\d\d/g, dateInWords)
    .replace(/[\d.]+ ?\(\p{Ll}[\p{L} ]*\)/gu, spoken)
    .replace(/^\p{Ll}(?=\p{Ll})/u, (letter) => letter.toUpperCase());

/** Splits a reference into BDMG's (t_i, s_i) pairs, or gives nothing if it is not faithful. */
export function sampleOf(facts: Fact[], reference: string): Sample | undefined {
  const passage = new Passage(tidy(reference), facts);
  const sample = { facts, sentences: passage.link() };
  const isWellFormed = !/[_|[\]]/.test(reference) && sample.sentences.every(({ text }) => !/^\p{Ll}{2}/u.test(text));
  return isWellFormed && isFaithful(sample) ? sample : undefined;
}

/** Whether a predicate has a word that its text lacks. From such texts a writer learns to call a foreword's author the author. */
export function blursPredicate({ facts, sentences }: Sample): boolean {
  const said = stemsOf(sentences.map(({ text }) => text).join(" "));
  return facts.some(({ predicate }) => {
    const stems = stemsOf(predicate);
    return stems.length > 1 && stems.some((word) => !said.includes(word));
  });
}

const bigrams = (text: string): string[] => {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word, index) => `${words[index - 1]} ${word}`);
};

const LEAST_AGREEMENT = 0.6;

/** Whether a model's draft says what people wrote, much as they wrote it. A draft that repeats itself does not. */
export function agreesWith(references: readonly string[], draft: string): boolean {
  const known = stemsOf(references.join(" "));
  const words = tokenise(draft).filter(({ kind, key }) => kind === "word" && !isStopWord(key) && !isGrammar(key));
  if (!words.every(({ key }) => known.includes(stem(key)))) return false;
  const own = bigrams(draft);
  const theirs = references.map((reference) => bigrams(tidy(reference)));
  const count = (grams: string[], gram: string): number => grams.filter((other) => other === gram).length;
  const shared = own.filter((gram, at) => theirs.some((grams) => count(grams, gram) > count(own.slice(0, at), gram)));
  return shared.length >= LEAST_AGREEMENT * own.length;
}

/** An entry's references, the one most like the others first: odd wordings and mistakes are seldom shared. */
export function byAgreement(references: readonly string[]): string[] {
  const grams = references.map(bigrams);
  const agreement = (own: string[]): number =>
    own.filter((gram) => grams.some((other) => other !== own && other.includes(gram))).length / (own.length + 2);
  return references
    .map((reference, index) => ({ reference, score: agreement(grams[index] ?? []) }))
    .sort((a, b) => b.score - a.score)
    .map(({ reference }) => reference);
}

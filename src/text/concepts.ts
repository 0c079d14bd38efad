import { createRequire } from "node:module";
import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from "obscenity";
import type { ItsFunction, Model, WinkMethods } from "wink-nlp";

const require = createRequire(import.meta.url);
const CONTENT_TAGS = new Set(["NOUN", "VERB", "ADJ"]);
const WORD = /^\p{L}{2,}$/u;

let instance: WinkMethods | undefined;
let stemmer: { stem(word: string): string } | undefined;
const obscenities = new RegExpMatcher({ ...englishDataset.build(), ...englishRecommendedTransformers });

/** Apart from `nlp()`, since tagging would slow the checks of every fact. */
function tagger(): WinkMethods {
  const create = require("wink-nlp") as (model: Model, pipe: string[]) => WinkMethods;
  return (instance ??= create(require("wink-eng-lite-web-model") as Model, ["pos"]));
}

export interface Word {
  /** As written. */
  text: string;
  lemma: string;
  /** Of the lemma, so that "ran", "runs" and "running" share one. */
  stem: string;
  /** A noun, verb or adjective that is neither a name nor a stop word. */
  isConcept: boolean;
  isName: boolean;
}

export const isSentence = (text: string): boolean => /[.!?…]["'”’)]*$/.test(text);

/** A text's words, without its punctuation. In a title, capitals do not mark names. */
export function wordsOf(text: string): Word[] {
  const { its } = tagger();
  const tokens = tagger()
    .readDoc(isSentence(text) ? text : text.toLowerCase())
    .tokens();
  const column = (property: unknown) => tokens.out(property as ItsFunction<string>) as string[];
  const [lemmas, tags, stopWords] = [column(its.lemma), column(its.pos), column(its.stopWordFlag)];
  return tokens.out().flatMap((text, index) => {
    if (!/[\p{L}\p{N}]/u.test(text)) return [];
    const lemma = String(lemmas[index]).toLowerCase();
    // graphology keeps a node's neighbours in a plain object, where "constructor" is taken.
    const isConcept = CONTENT_TAGS.has(tags[index]!) && !stopWords[index] && WORD.test(lemma) && !(lemma in {});
    return { text, lemma, stem: stemOf(lemma), isConcept, isName: tags[index] === "PROPN" };
  });
}

export function stemOf(lemma: string): string {
  stemmer ??= (require("wink-eng-lite-web-model") as Model).addons as NonNullable<typeof stemmer>;
  return lemma in {} ? lemma : stemmer.stem(lemma);
}

/** Of the word as written too, since a tagger's mistake gives another lemma. */
export const stemsOf = ({ stem, text }: Word): string[] => [stem, stemOf(text.toLowerCase())];

/** Each once, in order. */
export const conceptsIn = (words: readonly Word[]): string[] => [
  ...new Set(words.filter((word) => word.isConcept).map((word) => word.lemma)),
];

export const holds = (words: readonly Word[], concept: string): boolean =>
  words.some((word) => word.lemma === concept || word.text.toLowerCase() === concept);

export const isObscene = (text: string): boolean => obscenities.hasMatch(text);

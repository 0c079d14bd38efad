import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from "obscenity";
import { isChinese } from "../../core/script.js";
import { chineseTokens, isChineseConcept } from "../../core/language/chinese.js";
import { snowballStem } from "../../core/language/stem.js";
import { tagged, type Token } from "../../core/language/tagger.js";

const CONTENT_TAGS = new Set(["NOUN", "VERB", "ADJ"]);
const WORD = /^\p{L}{2,}$/u;
/** With no sentence round them, the tagger takes these for forms of other words: "rose" of "rise". */
const NOUNS_WHEN_ALONE = new Map([
  ..."cleaner cooler dove lighter remains rose saw thought wound".split(" ").map((noun) => [noun, noun] as const),
  ["leaves", "leaf"],
  ["lives", "life"],
]);
/** Words that the list's patterns take for obscene ones. */
const INNOCENT = (
  "analges,analise,annals,assonan,assort,booboo,cockpit,cocksure,cryptanaly,cum laude,cumin,cummerbund,cummings," +
  "dickinson,dickson,fagan,feckless,fukuoka,kung fu,kung-fu,pachinko,pussycat,pussyfoot,rapeseed,rapped,rappel," +
  "retardant,shiitake"
).split(",");

const { blacklistedTerms, whitelistedTerms = [] } = englishDataset.build();
const obscenities = new RegExpMatcher({
  blacklistedTerms,
  whitelistedTerms: [...whitelistedTerms, ...INNOCENT],
  ...englishRecommendedTransformers,
});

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

export const isSentence = (text: string): boolean => /[.!?…。！？]["'”’)」』）]*$/.test(text);

/** A few words, as against a sentence, which may lack its full stop. */
export function isTitle(text: string): boolean {
  if (/[.!?…。！？][^\p{L}\p{N}]*$/u.test(text)) return false;
  const tokens = tokensOf(text);
  const isFinite = ({ text, tag }: Token, index: number) =>
    index > 0 && /^(VERB|AUX)$/.test(tag) && /^\p{Ll}+(?<!ing)$/u.test(text) && tokens[index - 1]!.lemma !== "to";
  return !tokens.some(isFinite) || !tokens.some(({ isStopWord }) => isStopWord);
}

/** A text's words, without its punctuation. In a title, capitals do not mark names. */
export const wordsOf = (text: string): Word[] => tokensOf(isTitle(text) ? text.toLowerCase() : text).map(asWord);

/** The words of a term that stands alone, whatever its case. */
export function termWords(term: string): Word[] {
  const text = term.trim().toLowerCase();
  const lemma = NOUNS_WHEN_ALONE.get(text);
  return (lemma ? [{ text, lemma, tag: "NOUN", isStopWord: false }] : tokensOf(text)).map(asWord);
}

/** A plural that opens a sentence, as in "Mice ran off", passes for a name, and so gets no lemma. */
export const withNamesAsWords = (words: readonly Word[]): Word[] =>
  words.flatMap((word) => (word.isName ? [word, ...termWords(word.text)] : word));

function tokensOf(text: string): Token[] {
  if (isChinese(text)) return chineseTokens(text.normalize()).filter(isWord).map(asChineseToken);
  // Else "#beach" is no word, and "cat;park" holds a smiley.
  const plain = text
    .normalize()
    .replaceAll("\u00ad", "")
    .replace(/[#;:](?=\p{L}{2})/gu, "$& ");
  // Where every word has a capital, none marks a name.
  const hasSmallWord = /(?<![\p{L}'’])\p{Ll}/u.test(plain);
  return tagged(hasSmallWord ? plain : plain.toLowerCase()).filter(({ text }) => isWord(text));
}

const isWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token);

const asChineseToken = (text: string): Token => ({
  text,
  lemma: text,
  tag: "NOUN",
  isStopWord: !isChineseConcept(text),
});

function asWord({ text, lemma, tag, isStopWord }: Token): Word {
  // graphology keeps a node's neighbours in a plain object, where "constructor" is taken.
  const isConcept = CONTENT_TAGS.has(tag) && !isStopWord && WORD.test(lemma) && !(lemma in {});
  return { text, lemma, stem: stemOf(lemma), isConcept, isName: tag === "PROPN" };
}

export const conceptWord = (concept: string): Word => ({
  text: concept,
  lemma: concept,
  stem: stemOf(concept),
  isConcept: true,
  isName: false,
});

export const stemOf = (lemma: string): string => (/^\p{sc=Han}/u.test(lemma) ? lemma : snowballStem(lemma));

/** Of the word as written too, since a tagger's mistake gives another lemma. */
export const stemsOf = ({ stem, text }: Word): string[] => [stem, stemOf(text.toLowerCase())];

/** Each once, in order. */
export const conceptsIn = (words: readonly Word[]): string[] => [
  ...new Set(words.filter((word) => word.isConcept).map((word) => word.lemma)),
];

export const holds = (words: readonly Word[], concept: string): boolean =>
  words.some((word) => word.lemma === concept || word.text.toLowerCase() === concept);

/** The matcher reads digits as letters, so it is not shown numbers such as 455, nor the name Dick. */
export const isObscene = (text: string): boolean => obscenities.hasMatch(text.replace(/\b(\d+|Dick)\b/g, "-"));

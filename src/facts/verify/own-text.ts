import { fold } from "../../core/language/fold.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { unitOf } from "../../core/language/units.js";
import { genderOf, isFlag, objectsOf, valuesOf, type Cited, type Fact } from "../fact.js";
import { isName } from "../text/discourse.js";
import type { Passage } from "../text/passage.js";
import { isGrammar, stem, tokenise, type Token } from "../text/tokens.js";
import { isUsualSpelling } from "../wording/dictionary.js";
import { pastOf, presentBase, singularOf } from "../wording/inflect.js";
import type { Examination } from "./examination.js";
import { isHouseSentence } from "./style.js";
import { missingValues } from "./values.js";

// Our own sentences are held to more than other people's: a writer that fails here can simply try again.

/** What the exact checks find wrong with a sentence of ours. */
export interface Flaws {
  /** Values of its facts that it lacks, or has respelt. */
  missing: string[];
  /** Names, numbers and signs that no fact holds. */
  added: string[];
  /** Any other flaw, in words that follow the sentence in a message. */
  other: string[];
}

export const isFlawless = ({ missing, added, other }: Flaws): boolean =>
  missing.length + added.length + other.length === 0;

export function flawsOf(examination: Examination, sentences: readonly Cited[]): Flaws[] {
  const { passage, backing } = examination;
  const strays = backing.unsupported();
  return sentences.map(({ text, facts: cited }, sentence) => {
    const facts = cited.map((index) => passage.facts[index] as Fact);
    const own = passage.tokensOf(sentence).filter((token) => !backing.isValue(token));
    // Flan-T5 also knows French, German and Romanian, and can slip, or copy the bars of its prompt.
    const slips = [
      ...backing.foreignWords(sentence).filter(({ key }) => !isEnglishWord(key) && !isInDictionary(key)),
      ...own.filter(({ key }) => key === "|"),
    ];
    const isSignOff =
      isHouseSentence(passage, sentence) && sentences.findIndex((other) => other.text === text) === sentence;
    const other = {
      "cannot be linked to a triple": facts.length === 0 && !isSignOff,
      "leaves out words of the glossary's entry": facts.some((fact) => ignoresWording(fact, text)),
      "repeats a value, or has one of another sentence's": repeatsValue(passage, sentence, facts),
      "gives a gender that no triple does": guessesGender(passage, own, facts) && !facts.some(({ style }) => style),
    };
    return {
      missing: facts.flatMap((fact) => [
        ...missingValues(passage, fact, true, sentence),
        ...respelt(passage, fact, sentence),
      ]),
      added: [...strays.filter(({ start }) => passage.sentenceAt(start) === sentence), ...slips].map(({ start, end }) =>
        passage.text.slice(start, end),
      ),
      other: Object.entries(other).flatMap(([flaw, isThere]) => (isThere ? flaw : [])),
    };
  });
}

/** The dictionary has rarer words, and short ones that are French too. */
const isInDictionary = (word: string): boolean =>
  word.length > 4 &&
  [word, singularOf(word), presentBase(word), pastOf(word)?.base].some((form) => form && isUsualSpelling(form));

const rootsOf = (text: string): string[] =>
  tokenise(fold(text)).flatMap(({ kind, key, units }) =>
    isGrammar(key) ? [] : [kind === "word" ? (unitOf(key) ?? stem(key)) : (unitOf(key) ?? key), ...units],
  );

const lacksRoots = (text: string, wanted: string): boolean => {
  const roots = rootsOf(text);
  return rootsOf(wanted).some((root) => !roots.includes(root));
};

const ignoresWording = ({ wording }: Fact, sentence: string): boolean =>
  wording !== undefined && lacksRoots(sentence, wording.replace(/\{\w+\}/g, " "));

/** One word that has a digit and is more than a number, such as `BSD-3-Clause`. */
const isCode = (value: string): boolean => /^(?=\S*\p{L})(?=\S*\d)[^\s,]+$/u.test(value);

/** The fact's values that the text has only loosely: a code in other letters, a word in pieces, a phrase in part. */
function respelt(passage: Passage, fact: Fact, sentence: number): string[] {
  const { mentions, text } = passage;
  const isSplit = (value: string): boolean =>
    /^\p{L}+$/u.test(value) &&
    (mentions.find(value)[0] ?? []).some(({ start, end }) => text.slice(start, end).includes(" "));
  // A Wikipedia title's bracket only tells it from its namesakes.
  const inPart = (value: string): boolean =>
    !mentions.has(value) && lacksRoots(text, fact.wiki ? value.replace(/ \([^()]*\)/, "") : value);
  const isElsewhere = (value: string): boolean =>
    value !== fact.subject &&
    !passage.naming(value).has(sentence) &&
    !passage.touches(value, sentence) &&
    !isName(value) &&
    !passage.facts.some(({ subject }) => subject === value);
  // "Yale Press" does not name Yale.
  const isSwallowed = (value: string): boolean =>
    mentions.has(value) && /^\p{Lu}/u.test(value) && passage.ownPlaces(value).length === 0;
  return valuesOf(fact).filter(
    (value) =>
      (isCode(value) && !text.includes(value)) ||
      isSplit(value) ||
      inPart(value) ||
      isElsewhere(value) ||
      isSwallowed(value),
  );
}

const GENDERS = { female: ["she", "her", "hers", "herself"], male: ["he", "him", "his", "himself"] };

function guessesGender({ facts }: Passage, tokens: readonly Token[], cited: readonly Fact[]): boolean {
  const ends = cited.flatMap(({ subject, object }) => [subject, object]);
  const known = facts.filter(({ subject }) => ends.includes(subject)).map(genderOf);
  return Object.entries(GENDERS).some(
    ([gender, pronouns]) => !known.includes(gender) && tokens.some(({ key }) => pronouns.includes(key)),
  );
}

/**
 * Whether a sentence tells a value that belongs to another sentence's fact, or one of its own too often. It then says
 * a fact twice, or gives a value to the wrong entity. Subjects may be named anywhere, and so may "the sofa".
 */
function repeatsValue(passage: Passage, sentence: number, own: readonly Fact[]): boolean {
  const { facts, mentions, text } = passage;
  const backed = [
    ...facts.map(({ subject }) => subject),
    ...own.flatMap((fact) => [...objectsOf(fact), fact.predicate]),
  ];
  const isRepeated = (value: string): boolean => {
    if (facts.some(({ subject }) => subject === value)) return false;
    const allowed = own.flatMap(objectsOf).filter((object) => object === value).length;
    const here = mentions.whole(value).filter((place) => passage.sentenceAt(place.start) === sentence);
    if (here.length <= allowed) return false;
    const others = backed.filter((other) => other !== value).flatMap((other) => mentions.find(other).flat());
    const places = here
      .filter((place) => !others.some(({ start, end }) => start < place.end && place.start < end))
      .filter(
        ({ start }) =>
          !/\b(?:the|this) \p{Ll}$/iu.test(text.slice(Math.max(0, start - 6), start + 1)) ||
          /\p{Lu}/u.test(text.charAt(start)),
      );
    return places.length > allowed;
  };
  return facts.some((fact) => (!isFlag(fact) || fact.qualifiers) && objectsOf(fact).some(isRepeated));
}

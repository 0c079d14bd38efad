import { isFlag, objectsOf, relationWords, valuesOf, type Cited, type Fact } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";
import { fold, replaceWords } from "../../core/language/fold.js";
import type { Range } from "../text/mentions.js";
import type { Passage } from "../text/passage.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { isTime } from "../text/times.js";
import { isGrammar, stem } from "../text/tokens.js";
import { unitOf } from "../../core/language/units.js";
import type { Backing } from "./plain.js";

// Our own sentences are held to more than other people's: a writer that fails here can simply try again.

const rootsOf = (text: string): string[] =>
  (
    fold(text)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  )
    .filter((word) => !isGrammar(word))
    .map((word) => unitOf(word) ?? stem(word));

/** Whether the sentence leaves out words of the fact's glossary entry. */
export function ignoresWording({ wording }: Fact, sentence: string): boolean {
  const wanted = rootsOf(wording?.replace(/\{(subject|object)\}/g, " ") ?? "");
  const roots = wanted.length > 0 ? rootsOf(sentence) : [];
  return wanted.some((root) => !roots.includes(root));
}

/** Words that a sentence may fairly leave to its verb or its value, as "born on" does those of `date of birth`. */
const IMPLIED = /\b(date|time|year|place|location|site|name|number|count|total|amount|type|kind|this|that|which)s?\b/gi;
const ALTERNATIVES = /\bor\b|\//;
const NOUN_OF = { born: "birth", died: "death" };

/** Whether the sentence lacks part of a predicate of several words, so that a foreword's author may become the author. */
export function blursPredicate(fact: Fact, sentence: string): boolean {
  const { predicate, wiki, wording, style } = fact;
  // DBpedia's predicates and a house's codes have wordings that the writer learnt.
  if (wiki || wording || style || ALTERNATIVES.test(predicate) || rootsOf(predicate).length < 2) return false;
  const told = valuesOf(fact).reduce((rest, value) => replaceWords(rest, value, " "), sentence);
  const roots = rootsOf(
    Object.entries(NOUN_OF).reduce((text, [verb, noun]) => text.replace(verb, `${verb} ${noun}`), told),
  );
  return rootsOf(predicate.replace(IMPLIED, " ")).some((root) => !roots.some((other) => isAkin(root, other)));
}

/** Stems differ in their last letters, as those of "announced" and "announcement" may. */
const isAkin = (a: string, b: string): boolean =>
  a === b || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));

/** A noun that stands for a thing of its own, rather than before a name or "of". */
const LONE_NOUN = /(?<= the )\p{Ll}+(?=[.,]| (?:in|on|at|since|from|as|and) )/gu;

/** Whether the sentence brings in a thing that no fact has, as "joined the club in 2011" does for `joined | 2011`. */
export function addsNoun({ facts }: Passage, { wiki, style }: Fact, sentence: string): boolean {
  const nouns = wiki || style ? [] : rootsOf(sentence.match(LONE_NOUN)?.join(" ") ?? "");
  if (nouns.length === 0) return false;
  const backed = facts.flatMap((fact) => rootsOf([...valuesOf(fact), relationWords(fact)].join(" ")));
  return nouns.some((noun) => !backed.some((root) => isAkin(noun, root)));
}

const NEW_CLAUSE = /(?:\band|,) (?:(?:it|he|she|which) )?(?!as\b)(?:had|\p{Ll}+(?:s|ed)) (?!of\b)/u;

/** Whether a qualifier is told of the subject, as in "knows Bo and weighs 0.3". A time may have a clause of its own. */
export function detachesQualifier({ object, qualifiers = [], wording }: Fact, sentence: string): boolean {
  const after = sentence.indexOf(object) + object.length;
  return (
    !wording &&
    sentence.includes(object) &&
    qualifiers.some(({ object: value }) => {
      const at = sentence.indexOf(value, after);
      return at >= 0 && !isTime(value) && NEW_CLAUSE.test(sentence.slice(after, at));
    })
  );
}

/** The ends of a fact that the text names only within other values, as "Yale" within "Yale Press". */
export function swallowedEnds({ mentions, facts }: Passage, fact: Fact): string[] {
  if (fact.wiki) return [];
  const isSwallowed = (name: string): boolean => {
    const [places = []] = mentions.find(name);
    const longer = facts.flatMap(valuesOf).filter((value) => value.length > name.length);
    const around = longer.flatMap((value) => mentions.find(value).flat());
    const isInside = ({ start, end }: Range): boolean =>
      around.some((wide) => wide.start <= start && end <= wide.end && end - start < wide.end - wide.start);
    return places.length > 0 && places.every(isInside);
  };
  return [fact.subject, ...(isFlag(fact) ? [] : [fact.object])].filter(isSwallowed);
}

/** The fact's one-word values that the text has only in pieces, as "The laziasis" is of "thelaziasis". */
export function splitWords({ mentions, text }: Passage, fact: Fact): string[] {
  const isSplit = (word: string): boolean => {
    const [places = []] = mentions.find(word);
    const piecesAt = ({ start, end }: Range): string[] => text.slice(start, end).toLowerCase().split(" ");
    const isInPieces = (pieces: string[]): boolean => pieces.length > 1 && pieces.join("") === word.toLowerCase();
    return places.length > 0 && places.map(piecesAt).every(isInPieces);
  };
  return fact.wiki ? [] : valuesOf(fact).filter((value) => /^\p{L}+$/u.test(value) && isSplit(value));
}

/** One word with a digit that is more than a number, such as `BSD-3-Clause` or `5G`. */
const isCode = (value: string): boolean => /^[^\s,]*\d[^\s,]*$/.test(value) && !/^-?\d+(\.\d+)?$/.test(value);

/** The fact's codes that the text does not have letter for letter. */
export const alteredCodes = (fact: Fact, text: string): string[] =>
  valuesOf(fact).filter((value) => isCode(value) && !text.includes(value));

/**
 * Whether a sentence tells a value that belongs to another sentence's fact, or one of its own too often. It then says
 * a fact twice, or gives a value to the wrong entity. Subjects may be named anywhere.
 */
export function repeatsValue(passage: Passage, sentence: number, cited: readonly number[]): boolean {
  const { facts, mentions, text } = passage;
  const isHere = ({ start }: Range): boolean => passage.sentenceAt(start) === sentence;
  const own = facts.filter((_, index) => cited.includes(index));
  const backed = [...facts.map((fact) => fact.subject), ...own.flatMap((fact) => [...objectsOf(fact), fact.predicate])];

  const isRepeated = (value: string, wiki?: boolean): boolean => {
    if (facts.some(({ subject }) => subject === value)) return false;
    const others = backed.filter((other) => other !== value).flatMap((other) => mentions.find(other, wiki).flat());
    // A piece may recur within the value itself.
    const [name = [], ...rest] = mentions.find(value, wiki);
    const places = (rest.length > 0 && mentions.verbatim(value).length > 0 ? mentions.verbatim(value) : name)
      .filter((place) => isHere(place) && !others.some(({ start, end }) => start < place.end && place.start < end))
      // In DBpedia a common noun such as "dessert" is a value that may fairly stand for its subject later.
      .filter(({ start }) => !(wiki && /^\p{Ll}/u.test(text.charAt(start))));
    return places.length > own.flatMap(objectsOf).filter((object) => object === value).length;
  };
  return facts.some((fact) => objectsOf(fact).some((value) => isRepeated(value, fact.wiki)));
}

const OPENS_WITH_PRONOUN = /^(It|Its|He|His|She|Her|They|Their)\b/;

/** Whether a sentence opens with a pronoun for a subject that the one before neither names nor speaks of. */
export function lacksAntecedent(passage: Passage, sentence: number, sentences: readonly Cited[]): boolean {
  if (!OPENS_WITH_PRONOUN.test(passage.sentence(sentence))) return false;
  const factsOf = (index: number): Fact[] => (sentences[index]?.facts ?? []).map((fact) => passage.facts[fact] as Fact);
  const unnamed = factsOf(sentence).filter(({ subject, wiki }) => !passage.naming(subject, wiki).has(sentence));
  const isAtHand = ({ subject, wiki }: Fact): boolean =>
    passage.naming(subject, wiki).has(sentence - 1) || factsOf(sentence - 1).some((fact) => fact.subject === subject);
  return unnamed.length > 0 && !unnamed.some(isAtHand);
}

/** Words that are neither English nor the graph's. Flan-T5 also knows French, German and Romanian, and can slip. */
export const nonWords = ({ text }: Passage, backing: Backing): Unsupported[] =>
  backing
    .foreignWords({ start: 0, end: text.length })
    .filter(({ key }) => !isEnglishWord(key))
    .map(({ start, end }) => ({ kind: "name", text: text.slice(start, end), start, end }));

/** The prompt's bars between a fact's parts, copied into the text. */
export function strayBars({ text, facts }: Passage): Unsupported[] {
  if (facts.some((fact) => [...valuesOf(fact), relationWords(fact)].join().includes("|"))) return [];
  return [...text.matchAll(/\|/g)].map(({ index }) => ({ kind: "claim", text: "|", start: index, end: index + 1 }));
}

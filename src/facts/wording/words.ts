import { nounIs, weightAs, wordSet } from "./dictionary.js";
import { articleFor, isGerund, pastOf, singularOf } from "./inflect.js";

export const PREPOSITIONS = wordSet(`about above across after against along alongside among around as at before behind
  below beneath beside between beyond by during for from in inside into near of off on onto opposite out outside over per
  since than through throughout to toward towards under until up upon via versus with within without`);
export const PARTICLES = wordSet("up down out off away back ahead");
export const DETERMINERS = wordSet("a an the no its their his her some any all each every one same");
export const BE = wordSet("is are was were");
export const HAVE = wordSet("has have had");
export const MODALS = wordSet("does do did can cannot could may might must shall should will would");

const ADVERBS = wordSet(
  "also often always never not sometimes still once already first last best most only just now later",
);

/** Nouns that take no "a". */
const MASS = wordSet(`access accommodation advice approval assistance attention authority baggage breakfast care cash
  clearance compliance conditioning consent contact content control cover coverage custody damage data delivery
  documentation electricity employment encryption energy equipment evidence experience expertise feedback food freight
  fuel funding furniture gas gluten hardware heat help home housing immunity influence information insurance internet
  inventory jurisdiction knowledge land lactose luggage mail maintenance material membership money music oversight
  ownership part payment permission personnel potential power precedence prey priority protection rent research resistance
  responsibility revenue security service software staff stock storage supervision support tax traffic transport
  treatment war waste water wifi wi-fi bluetooth work place authentication authorization registration assembly
  refrigeration surgery cancer asthma pain fever oxygen income equity debt interest turnover`);

export const isAdverb = (word: string): boolean =>
  ADVERBS.has(word) ||
  (/..ly$/.test(word) &&
    !weightAs("noun", word) &&
    !weightAs("verb", word) &&
    weightAs("adv", word) >= weightAs("adj", word));

export function isAdjective(word: string): boolean {
  const [adjective, noun] = [weightAs("adj", word), weightAs("noun", word)];
  if (adjective || noun) return adjective > noun;
  return /(?:[ai]ble|ous|ive|less|ful|proof|ic|al|[ae]nt|stream|-free|-safe|-friendly|-ready|-only)$/.test(word);
}

export const isComparative = (word: string): boolean =>
  /^(?:more|less|fewer|better|worse)$/.test(word) ||
  (/er$/.test(word) && [word.slice(0, -1), word.slice(0, -2), word.slice(0, -3)].some(isAdjective));

export const isPerson = (noun: string): boolean => nounIs(singularOf(noun) ?? noun, "person");

/** A participle that is no more often a noun, as "cost" and "set" are. */
export function isParticiple(word: string): boolean {
  const past = pastOf(word);
  return Boolean(past?.passive) && (past?.base !== word || weightAs("noun", word) === 0);
}

/** Where the head of a noun phrase is: before its first preposition or bracket, or a closing participle. */
export function headIndex(words: readonly string[]): number {
  const end = words.findIndex((word, at) => at > 0 && (PREPOSITIONS.has(word) || word.startsWith("(")));
  const last = (end < 0 ? words.length : end) - 1;
  const word = words[last] ?? "";
  return last > 0 && (isParticiple(word) || /^(?:\d+|available|remaining|left)$/.test(word)) ? last - 1 : last;
}

export const headOf = (words: readonly string[]): string => words[headIndex(words)] ?? "";

/** "an office", but "free shipping", "trucks" and "the effects". */
export function withArticle(words: readonly string[]): string {
  const [phrase, head] = [words.join(" "), headOf(words)];
  const isBare =
    words.length === 0 ||
    DETERMINERS.has(words[0] as string) ||
    MASS.has(head) ||
    singularOf(head) ||
    /\p{Lu}|\d/u.test(head) ||
    (isGerund(head) && !/^(?:rat|rank|build|meet|sett|warn|list|book|hear|open|ceil)ing$/.test(head)) ||
    nounIs(head, "substance") ||
    (weightAs("noun", head) === 0 && isAdjective(head));
  return isBare ? phrase : `${articleFor(phrase)} ${phrase}`;
}

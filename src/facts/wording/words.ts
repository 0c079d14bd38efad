import { wordSet } from "../../core/language/word-set.js";
import { nounCanBe, nounIs, weightAs } from "./dictionary.js";
import { pastOf, singularOf } from "./inflect.js";

export const PREPOSITIONS = wordSet(`aboard about above across after against along alongside among around as at atop
  because before behind below beneath beside between beyond by despite during for from if in inside into near of off on onto
  opposite out outside over per since than through throughout to toward towards under until up upon via versus while
  with within without`);
export const PARTICLES = wordSet("up down out off away back ahead");
export const DETERMINERS = wordSet(
  "a an the no its their his her some any all each every one same this that another both either",
);
export const BE = wordSet("is are was were");
export const HAVE = wordSet("has have had");
export const MODALS = wordSet("does do did can cannot could may might must shall should will would");

const ADVERBS =
  wordSet(`also often always never ever not sometimes still once already first last best most only just now
  later seldom yet`);
const OTHERS = wordSet("and or but if when where who what which how why be been it us we he she them others");

export const isFunctionWord = (word: string): boolean =>
  [PREPOSITIONS, PARTICLES, DETERMINERS, BE, HAVE, MODALS, ADVERBS, OTHERS].some((set) => set.has(word));

export const isLink = (word = ""): boolean => PREPOSITIONS.has(word) || PARTICLES.has(word);

export const join = (...parts: (string | readonly string[])[]): string => parts.flat().filter(Boolean).join(" ");

export const isAdverb = (word: string): boolean =>
  ADVERBS.has(word) ||
  (/..ly$/.test(word) &&
    !weightAs("noun", word) &&
    !weightAs("verb", word) &&
    weightAs("adv", word) >= weightAs("adj", word));

/** Where the verb is, if the words open with one. */
export const afterAdverbs = (words: readonly string[]): number =>
  Math.max(
    words.findIndex((word) => !isAdverb(word)),
    0,
  );

export function isAdjective(word: string): boolean {
  if (/^\d/.test(word)) return false;
  const [adjective, noun] = [weightAs("adj", word), weightAs("noun", word)];
  if (adjective || noun) return adjective > noun;
  return /^(?:non|anti)-|^self-\w+ile$|(?:[ai]ble|ous|ive|less|ful|proof|ic|al|[ae]nt|stream|-free|-safe|-friendly|-ready|-only)$/.test(
    word,
  );
}

const isGraded = (word: string, ending: RegExp): boolean => {
  const stem = word.replace(ending, "");
  return stem !== word && [stem, `${stem}e`, stem.slice(0, -1), stem.replace(/i$/, "y")].some(isAdjective);
};

export const isComparative = (word: string): boolean =>
  /^(?:more|less|fewer|better|worse)$/.test(word) || isGraded(word, /er$/);

/** It picks out one thing, so its noun takes "the". */
export const isSuperlative = (word: string): boolean =>
  /^(?:first|last|next|past|previous|best|worst|most|only|sole|main|primary|principal|default)$/.test(word) ||
  /.(?:ern|er|top)most$/.test(word) ||
  isGraded(word, /est$/);

/** "Hood" is a person only in slang. */
export function isPerson(word: string): boolean {
  const noun = singularOf(word) ?? word;
  return nounIs(noun, "person") && (/(?:er|or|nt|ist)$/.test(noun) || noun.length > 4 || !nounCanBe(noun, "artifact"));
}

export const isDirection = (word: string): boolean =>
  /^(?:(?:north|south)(?:-?(?:east|west))?|east|west|upstream|downstream|left|right|ahead)$/.test(word);

/** A participle that is no more often a noun, as "cost" and "set" are. */
export function isParticiple(word: string): boolean {
  const past = pastOf(word);
  return Boolean(past?.passive) && (past?.base !== word || weightAs("noun", word) === 0);
}

/** Where the head of a noun phrase is: before its first preposition or bracket, or a word that describes it from behind. */
export function headIndex(words: readonly string[]): number {
  const end = words.findIndex((word, at) => at > 0 && (PREPOSITIONS.has(word) || word.startsWith("(")));
  let last = (end < 0 ? words.length : end) - 1;
  if (last > 1 && words[last - 1] === "past") last--;
  const word = words[last] ?? "";
  const isBehind =
    isParticiple(word) ||
    /^(?:\d+|available|remaining|left|due|past|outstanding)$/.test(word) ||
    (isAdjective(word) && Boolean(singularOf(words[last - 1] ?? "")));
  return last > 0 && isBehind ? last - 1 : last;
}

export const headOf = (words: readonly string[]): string => words[headIndex(words)] ?? "";

/** They make one adjective with the word before them, as in "gluten free" and "FDA approved". */
const CLOSERS = wordSet(`free safe proof friendly ready only resistant tolerant repellent compliant compatible
  eligible positive negative neutral sensitive dependent specific critical hardy accessible adjustable native vegan
  vegetarian organic kosher halal public private remote online offline live premium waterproof flammable facing
  bearing forming winning coding approved certified sealed treated validated powered operated based made tested
  rated owned funded backed listed reviewed controlled coated cooled grown crafted painted woven trained chipped
  assisted linked connected fed timed restricted mountable blown miscible soluble washable qualified retardant conditioned heated filtered boxed wrapped born bred lined fired dried cleared filled`);
const COMPOUND =
  /(?:^| )(?:(?:hand |machine |factory |home |self-)\S+(?:ed|en|wn|able)|(?:full|part|real) time|open source|all star|free range)$/;

export const isCompound = (words: readonly string[]): boolean =>
  CLOSERS.has(words.at(-1) ?? "") || COMPOUND.test(join(words));

import { wordSet } from "../../core/language/word-set.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { isCloth, nounCanBe, nounIs, weightAs } from "./dictionary.js";
import { articleFor, isGerund, isPlural, pluralOf } from "./inflect.js";
import {
  DETERMINERS,
  headOf,
  isAdjective,
  isAdverb,
  isComparative,
  isDirection,
  isFunctionWord,
  isLink,
  isParticiple,
  isSuperlative,
  join,
} from "./words.js";

/** Nouns that have a plural, and yet mostly take no "a". */
const MASS =
  wordSet(`access accommodation advice aid input fiction approval assistance attention authority baggage breakfast care
  cash clearance compliance conditioning consent contact content control cover coverage custody damage data delivery
  documentation electricity employment encryption energy equipment evidence experience expertise feedback food
  freight fuel funding furniture gas hardware heat help home housing immunity influence information insurance
  internet inventory jurisdiction knowledge land luggage mail maintenance material membership money music oversight
  ownership part payment permission personnel potential power precedence prey priority protection rent research
  resistance responsibility revenue security service software staff stock storage supervision support tax traffic
  transport treatment war waste water work place authentication authorization registration assembly refrigeration
  surgery cancer pain fever income equity debt interest turnover time space audio video vision latency produce
  marrow credit capital cargo fruit rain shelter mode dialogue technology payroll caution use art bail hail
  livestock artillery fraud risk administration notice content code capacity memory therapy light alcohol meat
  cooperation trade business fabric tribute asylum machinery liability copyright ground sound noise entry repair
  parole disposal publication dairy sail milk feed fish sex print cutlery footage lunch dinner fog thunder finance
  admission sugar diabetes mediation police`);

/** After a preposition these stand bare, even before "of": "in charge of". */
const BARE = wordSet(
  "behalf charge front top place favour favor lieu scope possession violation breach need support use time part force strike effect trial air sale leave auction honour honor memory licence license protest oath date risk series parallel",
);

const COUNTED_GERUND =
  /^(?:rat|rank|build|meet|sett|warn|list|book|hear|open|ceil|sid|draw|paint|record|find|land)ing$/;

/** Whether the noun can take "a". One whose plural is unheard of cannot. */
export function isCountable(noun: string): boolean {
  if (MASS.has(noun) || isPlural(noun) || /\p{Lu}|\d/u.test(noun) || nounIs(noun, "substance") || isCloth(noun))
    return false;
  // A class of goods: "kitchenware", "footwear".
  if (/..(?:ware|wear)$/.test(noun)) return false;
  if (isGerund(noun)) return COUNTED_GERUND.test(noun);
  if (!isAdjective(noun) && nounIs(noun, "artifact", "person", "location", "animal", "possession", "communication"))
    return true;
  // A tool is named for what it does: "grinder".
  if (/...[eo]r$/.test(noun) && weightAs("verb", noun) === 0 && !isAdjective(noun) && nounCanBe(noun, "artifact"))
    return true;
  // A new compound counts as its last part does: "paywall".
  const isNew = /^(?!multi|cross|super|auto)\p{Ll}+$/u.test(noun) && weightAs("noun", noun) === 0 && !isAdjective(noun);
  if (isNew && [4, 5, 6].some((length) => noun.length >= length + 3 && nounIs(noun.slice(-length), "artifact")))
    return true;
  return (
    !isAdjective(noun) &&
    noun.length < 30 &&
    (isEnglishWord(pluralOf(noun)) || (/^re/.test(noun) && weightAs("verb", noun) > 0))
  );
}

/** "A washable cover" and "a brake light" are parts, unlike "breakdown cover" and "natural light". */
function isFitting(words: readonly string[]): boolean {
  const [before = "", last = ""] = [words.at(-2), words.at(-1)];
  const isMade = /(?:[ai]ble|proof|built-in)$/.test(before) || nounIs(before, "artifact", "substance");
  return isMade && /^(?:cover|light|liner|net|pad)$/.test(last);
}

/** "an office" and "the last word", but "free shipping", "trucks" and "the effects". */
export function withArticle(words: readonly string[]): string {
  const [phrase, first = ""] = [words.join(" "), words[0]];
  if (
    words.length === 0 ||
    DETERMINERS.has(first) ||
    isLink(first) ||
    /^(?:\d+|more|less|own|my|our|your)$/.test(first)
  )
    return phrase;
  if (words.length > 1 && isSuperlative(first)) return `the ${phrase}`;
  return isCountable(headOf(words)) || isFitting(words) ? `${articleFor(phrase)} ${phrase}` : phrase;
}

const isNounPhrase = (words: readonly string[]): boolean => {
  const last = words.at(-1) ?? "";
  return (
    last !== "" &&
    !isDirection(last) &&
    (!isAdjective(last) || (words.length > 1 && weightAs("noun", last) > 0)) &&
    !isParticiple(last) &&
    !isAdverb(last) &&
    !/^(?:hour|dai|week|month|quarter|year)ly$/.test(last) &&
    !isFunctionWord(last)
  );
};

/**
 * Puts back the articles that a predicate leaves out: "pays for treatment of" as "pays for the treatment of".
 * After "is", a preposition and one noun name a state, such as "on loan", and stay.
 */
export function withArticles(words: readonly string[], afterBe = false): string {
  const told: string[] = [];
  for (let start = 0, end = 0; start < words.length; start = end + 1) {
    for (end = start; end < words.length && !isLink(words[end]);) end++;
    const [noun, before, after = ""] = [words.slice(start, end), words[start - 1], words[end]];
    const [first = ""] = noun;
    const isVerb = before === "to" && weightAs("verb", first) > weightAs("noun", first);
    const isState =
      before !== undefined &&
      (noun.length === 1
        ? (afterBe && (after !== "of" || before === "in")) ||
          BARE.has(first) ||
          /^(?:by|of|as)$/.test(before) ||
          (before === "at" && after !== "of")
        : afterBe &&
          (weightAs("noun", noun.join("_")) > 0 || /^(?:order|condition|standing)$/.test(noun.at(-1) ?? "")));
    if (isVerb && noun.length > 1) {
      told.push(first, withArticles([...noun.slice(1), ...(after ? [after] : [])]));
      continue;
    }
    const isBare =
      isVerb ||
      isState ||
      before === "per" ||
      !isNounPhrase(noun) ||
      DETERMINERS.has(first) ||
      (isAdverb(first) && !isSuperlative(first)) ||
      (isGerund(first) && noun.length === 1) ||
      (after === "than" && isComparative(noun.at(-1) ?? ""));
    const isOwned =
      after === "of" && end === words.length - 1 && !/^(?:part|advantage|control|care|use)$/.test(join(noun));
    told.push(
      first === "public" && noun.length === 1 && before === "to"
        ? "the public"
        : isBare
          ? join(noun)
          : isOwned
            ? join("the", noun)
            : withArticle(noun),
      after,
    );
  }
  return join(told);
}

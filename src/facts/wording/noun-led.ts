import { wordSet } from "../../core/language/word-set.js";
import { isCountable, withArticle } from "./articles.js";
import { beFrame } from "./be-and-have.js";
import { type Clause, dated, isDescribing } from "./clause.js";
import { nounIs, weightAs } from "./dictionary.js";
import { articleFor, isGerund, isPlural, pastOf, singularOf } from "./inflect.js";
import { type Guess, sure, unsure } from "./nouns.js";
import { isOpaque } from "./spelling.js";
import { auxiliaryFor } from "./tense.js";
import { isDated, isThing } from "./values.js";
import { agreeing, finiteVerbAt, happensBySelf } from "./verbs.js";
import {
  DETERMINERS,
  isAdjective,
  isAdverb,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
  PARTICLES,
  PREPOSITIONS,
} from "./words.js";

/** Before any preposition, these are what the subject has, not what it is: "a degree from". */
const POSSESSIONS = wordSet("degree doctorate diploma cameo debut byline plaque role stake");

/** Before "to", these lead from the subject to the object. */
const WAYS = wordSet(`link connection route road path ferry flight train bus pipeline tunnel bridge cable line service
  key reference pointer access exit`);

/** Before "in" or "at", these are the subject's own premises. */
const PREMISES = wordSet(`office branch factory plant store headquarters presence warehouse workshop showroom foundry
  depot outlet flagship facility campus hub`);

/** The dictionary has them as nouns too, but after a noun they are its verb: "flowering lasts". */
const NEVER_PLURAL = wordSet("lasts wears closes opens weighs begins pays owes");

/** A noun with a verb of its own: `certificate expires`, `payment due`, `seeds dispersed by`. */
export function ownedVerbFrame(clause: Clause): Guess | undefined {
  const { words, kind } = clause;
  const link = words.findIndex(isLink);
  const end = link < 0 ? words.length : link;
  const isClosed = link < 0 ? isDated(kind) : words.slice(link).every(isLink) && words[link] !== "of";
  const isVerbOnly = link < 0 && isThing(kind) && weightAs("noun", singularOf(words.at(-1) ?? "") ?? "") === 0;
  if (
    link < 0 &&
    words.length > 1 &&
    !isDated(kind) &&
    NEVER_PLURAL.has(words.at(-1) ?? "") &&
    !isDescribing(words.at(-2) ?? "")
  )
    return sure(join("The", words.slice(0, -1), "of {subject}", words.slice(-1), "{object}"));
  const finite = isClosed || isVerbOnly || isLink(words.at(-1)) ? finiteVerbAt(words, isDated(kind)) : -1;
  const verb = words[end - 1] ?? "";
  const start = finite > 0 ? finite : words.slice(0, end - 1).findLastIndex((word) => !isAdverb(word)) + 1;
  const [noun, rest] = [words.slice(0, start), words.slice(start)];
  if (
    finite < 0 &&
    kind === "number" &&
    isClosed &&
    isPlural(noun.at(-1) ?? "") &&
    isParticiple(verb) &&
    PARTICLES.has(words.at(-1) ?? "")
  )
    return sure(join("The number of", words, "for {subject} is {object}"));
  if (finite > 0)
    return sure(join("The", noun, "of {subject}", rest, link < 0 && isDated(kind) ? "on" : "", "{object}"));
  if (
    !isClosed ||
    start === 0 ||
    /^(?:year|date|day|time)$/.test(noun.at(-1) ?? "") ||
    isDescribing(noun.at(-1) ?? "") ||
    !(isParticiple(verb) || verb === "due")
  )
    return;
  const base = pastOf(verb)?.base;
  // In `position applied for`, it is the subject who applied.
  if (base && rest.at(-1) === "for" && !isDated(kind) && happensBySelf(base))
    return sure(join("The", words, "by {subject} is {object}"));
  const be =
    base && isDated(kind) && happensBySelf(base)
      ? ""
      : agreeing(base ? auxiliaryFor(base, rest, isDated(kind)) : "is", noun.at(-1) ?? "");
  const frame = join(
    "The",
    noun,
    "of {subject}",
    be,
    dated(rest, kind),
    link >= 0 ? "" : /^(?:planned|scheduled)$/.test(verb) ? "for" : "on",
    "{object}",
  );
  return { frame, doubtful: !isDated(kind) };
}

/** A phrase that opens or ends with a preposition: "north of", "owner of", "in album", "music by". */
export function verblessFrame(clause: Clause): Guess | undefined {
  const { words, kind } = clause;
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (!PREPOSITIONS.has(last)) {
    const isPlace = /^(?:in|on|at|by|from|to|under|near|within|inside|for|with)$/.test(first) && isThing(kind);
    if (isPlace && DETERMINERS.has(words[1] ?? "")) return unsure(join("{subject} has {object}", words));
    if (isPlace && (words.length === 2 || words.slice(1).some(isLink))) return beFrame("is", words, clause);
    if (isThing(kind) && /^(?:part|member|subset) of ./.test(join(words))) return beFrame("is", words, clause);
    if (words.length === 1 && isDated(kind) && /^(?:due|effective|available|valid)$/.test(first))
      return beFrame("is", words, clause);
    if (isThing(kind) && /^(?:comparable|similar|equivalent|adjacent)$/.test(join(words)))
      return beFrame("is", words, clause);
    const link = words.findIndex(isLink);
    return link > 0 &&
      isAdjective(words[link - 1] ?? "") &&
      words[link] !== "of" &&
      words[link] !== "per" &&
      (isThing(kind) ||
        (link === 1 && (isDated(kind) ? words[link] === "for" : weightAs("noun", first) === 0 && kind === "number")))
      ? beFrame("is", words, clause)
      : undefined;
  }
  const link = words.findIndex(isLink);
  const before = words[link - 1] ?? "";
  if (first === "no" && link > 0) return sure(join("{subject} has", words, "{object}"));
  if (last === "than" && link > 1 && !isDescribing(before))
    return sure(join("{subject} has", /^(?:more|less|fewer)$/.test(first) ? words : withArticle(words), "{object}"));
  if (first === "same") return sure(join(link > 1 ? "{subject} has the" : "{subject} is the", words, "{object}"));
  const isUnderWay =
    link === 1 && isGerund(first) && !isCountable(first) && !/^(?:fund|hold|stand|train|financ|hous)ing$/.test(first);
  const isNoun =
    link > 0 && !isDescribing(before) && !isPerson(before) && !(isUnderWay && isThing(kind) && last !== "by");
  // A verb that the dictionary lacks, or has only as a noun: "subducts under", "uplinks to".
  if (
    words.length === 2 &&
    singularOf(first) &&
    (weightAs("noun", singularOf(first) ?? "") === 0
      ? !/^(?:of|by|from|in|at|on|for)$/.test(last)
      : /^(?:to|into)$/.test(last) && nounIs(singularOf(first) ?? "", "artifact", "communication", "act")) &&
    isThing(kind)
  )
    return unsure(join("{subject}", words, "{object}"));
  if (
    isThing(kind) &&
    last !== "by" &&
    (last === "of" ? /^(?:family|medical) history of$/.test(join(words)) : POSSESSIONS.has(before))
  )
    return unsure(join("{subject} has", isSuperlative(first) ? "the" : articleFor(first), words, "{object}"));
  if (isThing(kind) && last === "to" && link > 0 && WAYS.has(before))
    return unsure(join("{subject} has", withArticle(words.slice(0, link)), words.slice(link), "{object}"));
  if (isNoun && kind === "number" && isPlural(before)) return unsure(join("{subject} has {object}", words));
  // The value is no object of the last word in `mileage out` or `condition before`.
  const isBareNumber = kind === "number" && !clause.hasUnit && /^(?:in|out|aboard|before|after)$/.test(last);
  const isCompared = !isDated(kind) && /^(?:before|after)$/.test(last) && nounIs(before, "attribute", "state");
  if (isNoun && link === words.length - 1 && (isBareNumber || isCompared))
    return unsure(join("The", words, "for {subject} is {object}"));
  if (isNoun && (last === "by" || !isThing(kind)))
    return unsure(
      join(
        "The",
        words.slice(0, link),
        "of {subject}",
        isPlural(before) ? "are" : "is",
        dated(words.slice(link), kind),
        "{object}",
      ),
    );
  const isSupply =
    (!isCountable(before) && !isGerund(first)) ||
    (link === words.length - 1 && !WAYS.has(before) && nounIs(before, "artifact", "food"));
  // "Office in" is the subject's, but "city in" is the subject.
  if (
    isNoun &&
    (/^(?:in|at|with|on|via)$/.test(last) || (last === "from" && isSupply)) &&
    (isPlural(before) ||
      /^(?:with|from|via)$/.test(last) ||
      (isSuperlative(first) && !nounIs(before, "location", "artifact", "object")) ||
      nounIs(before, "act", "attribute", "possession", "state") ||
      PREMISES.has(before))
  )
    return unsure(join("{subject} has", withArticle(words), "{object}"));
  const { frame } = beFrame(last === "since" ? "has been" : "is", words, clause);
  return { frame, doubtful: link === 0 && words.length === 1 ? true : words.some(isOpaque) };
}

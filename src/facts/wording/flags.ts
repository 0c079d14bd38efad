import { wordSet } from "../../core/language/word-set.js";
import { withArticle, withArticles } from "./articles.js";
import { nounCanBe, nounIs, topicOf, weightAs } from "./dictionary.js";
import { nounInState, said, SUBJECT_DOES } from "./flag-states.js";
import { articleFor, inPast, isGerund, isPlural, pastOf, presentBase, singularOf, withS } from "./inflect.js";
import { sure, unsure, type Guess } from "./nouns.js";
import { isOpaque } from "./spelling.js";
import { passiveAuxiliary } from "./tense.js";
import { finiteVerbAt, happensBySelf, isDoneBySubject, isImperative, isModal, notYet } from "./verbs.js";
import {
  afterAdverbs,
  BE,
  DETERMINERS,
  HAVE,
  headOf,
  isAdjective,
  isAdverb,
  isCompound,
  isFunctionWord,
  isLink,
  isParticiple,
  isPerson,
  join,
  PREPOSITIONS,
} from "./words.js";

/** "Yes" or "NO" is then the value itself. */
const TAKES_A_WORD =
  /^(?:answer|response|reply|vote|result|value|decision|verdict|status|country|code|symbol|name|outcome|language)$/;

/** After another word, they name what a thing is, more often than what it has: "limited edition", "index fund". */
const CLASSES = wordSet(`edition copy account species breed variety specimen company business corp corporation entity
  nation product item property building site community vehicle course event holiday incident game race fight star city
  brand project fund loan debt patent drug vaccine arrival bond monument mission gene flock`);

/** Even alone, these name what a thing is. */
const COPIES = wordSet(
  "replica remake reprint reissue duplicate hybrid prototype sequel fork draft bestseller antique heirloom debut",
);

/** The dictionary files these as people, but a flag says that a place or a thing has one. */
const STAFF_AND_DEVICES = wordSet(`attendant caretaker concierge doorman escort lifeguard porter receptionist warden
  cosigner guard guide monitor scanner tracker loader scrubber trailer emulator piston`);

/** A person so described comes with the subject: "dedicated manager". */
const PROVIDED = /^(?:built-in|live-in|on-?site|in-house|dedicated|resident|integrated|personal)$/;

/** "In app" describes the noun after it, while "in flood zone" is a place. */
const WHERE_OFFERED =
  /(?<=^|^(?:has|offers) )(in|on|off) (app|game|unit|room|house|home|store|flight|suite|site|board|campus|street|road) (?=\S+$)/;

const WHEN = /^(?:24.*|today|\p{L}+days?|weekends|nights|all (?:day|night|year)|\d+ (?:days|hours))$/u;

/** In `weightAs`. "Talks" is far above it, and "fines" below. */
const COMMON_VERB = 6;
/** In `topicOf`: what goes on by nature. */
const PROCESS = 22;

const isDescriptive = (word: string): boolean => isAdjective(word) || isParticiple(word);

/** "a smoker", but "dishwasher safe", "protein coding" and "in stock". */
function afterBe(words: readonly string[]): string {
  const [first = "", head] = [words[0], headOf(words)];
  if (isLink(first) || (isDescriptive(first) && isLink(words[1]))) return withArticles(words, true);
  const isPlain =
    DETERMINERS.has(first) ||
    first === "not" ||
    isCompound(words) ||
    isDescriptive(head) ||
    isDescriptive(words.at(-1) ?? "") ||
    isGerund(head) ||
    (isGerund(first) && !isPerson(head)) ||
    (first === "open" && !isPerson(head)) ||
    !weightAs("noun", head) ||
    isPlural(head) ||
    (words.length === 1 && weightAs("adj", head) > 0 && (!isPerson(head) || /(?:al|ic|ile|ive)$/.test(head)));
  return join(isPlain ? "" : articleFor(first), words);
}

const afterVerb = (words: readonly string[]): string =>
  words[0] === "been" || isDescriptive(words.at(-1) ?? "") ? join(words) : withArticles(words, isLink(words[0]));

/** What a true flag says. A false one is its denial. */
export function flagFrame(given: readonly string[]): Guess {
  const [before = "", last = ""] = [given.at(-2), given.at(-1)];
  // An adjective that names an attribute is a colour, so the flag is a real one.
  if (before && /^(?:flag|indicator)$/.test(last) && !(weightAs("adj", before) > 0 && nounIs(before, "attribute"))) {
    const named = given.slice(0, -1);
    const guess = flagFrame(named);
    const isConcern = guess.doubtful && guess.frame === `{subject} has ${withArticle(named)}`;
    if (!isConcern || isPlural(before) || nounIs(before, "artifact")) return guess;
    return unsure(join("{subject}", last === "flag" ? ["is flagged for", ...named] : ["has", withArticle(given)]));
  }
  const words = join(given)
    .replace(/^(built|plug|walk|drop) in (?=\p{Ll})/u, "$1-in ")
    .replace(WHERE_OFFERED, (whole, link, place) =>
      isDescriptive(last) || isFunctionWord(last) ? whole : `${link}-${place} `,
    )
    .replace(/^ex (?=\p{Ll})/u, "ex-")
    .replace(/(?<= )req$/i, "required")
    .split(" ");
  if (join(words.slice(0, 2)) === "not yet" && words.length > 2) {
    const { frame, doubtful } = flagFrame(words.slice(2));
    return { frame: notYet(frame), doubtful };
  }
  const { frame, doubtful } = verbFirst(words) ?? nounFirst(words);
  return { frame, doubtful: doubtful || words.some(isOpaque) };
}

/** True of `permits obtained`, and false of `lives alone` and `covers dental`. */
function isNounInState(first: string, last: string): boolean {
  if (!isDescriptive(last) || (pastOf(first) && !isPlural(first))) return false;
  const base = presentBase(first);
  if (!base || isParticiple(last)) return true;
  return weightAs("adv", last) === 0 && weightAs("noun", singularOf(first) ?? first) > 0 && !SUBJECT_DOES.test(base);
}

/** True of `adverts` and `kids club`, and false of `floats` and `hosts events`. */
function isPluralNoun(word: string, base: string, rest: readonly string[]): boolean {
  const [noun, last] = [singularOf(word) ?? word, rest.at(-1)];
  const [asNoun, asVerb] = [weightAs("noun", noun), weightAs("verb", base)];
  if (last === undefined)
    return (
      asVerb < asNoun / 2 ||
      nounIs(noun, "artifact") ||
      (asVerb < COMMON_VERB && nounIs(noun, "animal", "communication", "possession"))
    );
  if (isParticiple(last)) return isPlural(word) && asNoun > (rest.length === 1 ? 0 : asVerb);
  return asNoun > asVerb && (rest[0] === "of" || (nounIs(noun, "person", "animal") && !isPlural(last)));
}

function verbFirst(words: readonly string[]): Guess | undefined {
  const at = afterAdverbs(words);
  const [adverbs, verb = "", rest] = [words.slice(0, at), words[at], words.slice(at + 1)];
  const [next = "", last = ""] = [rest[0], words.at(-1)];
  if (weightAs("noun", words.join("_")) > 0 && words.length > 1 && !pastOf(verb) && !isFunctionWord(verb)) return;
  if (verb === "do" && next === "not") return unsure(`{subject} is marked "${join(words)}"`);
  if (verb === "keep" && rest.length === 1 && (isDescriptive(next) || weightAs("adv", next) > 0))
    return said("is to be kept", next);
  if (isImperative(verb) && PREPOSITIONS.has(next) && rest.length > 1)
    return said("is to be", inPast(verb, "participle"), rest);
  if (rest.length > 0) {
    if (BE.has(verb)) return said(adverbs, verb, afterBe(rest));
    if (HAVE.has(verb)) return said(adverbs, verb === "have" ? "has" : verb, afterVerb(rest));
    if (isModal(verb, next)) {
      const end = rest.findIndex((word) => !isAdverb(word)) + 1;
      return said(
        adverbs,
        verb,
        rest.slice(0, end),
        rest[end - 1] === "be" ? rest.slice(end) : afterVerb(rest.slice(end)),
      );
    }
    if (
      (/^(?:allow|accept|require|enable|include|use|send|show|receive)$/.test(verb) && !isDescriptive(last)) ||
      (/^(?:plan|want|intend|agree|consent)$/.test(verb) && next === "to")
    )
      return said(withS(verb), afterVerb(rest));
    if (rest.length === 1 && isNounInState(verb, last)) return;
  }
  const base = presentBase(verb);
  if (base) {
    if (isPluralNoun(verb, base, rest)) return;
    return said(adverbs, verb, verb === "contains" && nounCanBe(last, "food", "substance") ? rest : afterVerb(rest));
  }
  if (verb.startsWith("self-")) return;
  const past = isParticiple(verb) || pastOf(verb)?.passive === false ? pastOf(verb) : undefined;
  if (!past) return;
  if (/^(?:granted|awarded)$/.test(verb) && rest.length > 0 && !isLink(next))
    return unsure(join("{subject} was", adverbs, verb, withArticles(rest)));
  if (
    /^(?:in|on|at) (?:winter|summer|spring|autumn|night|\S+days?|weekends)$/.test(join(rest)) &&
    weightAs("adj", verb) > 0
  )
    return said("is", words);
  if (adverbs[0] === "ever") return said(happensBySelf(past.base) ? "has" : "has been", verb, rest);
  if (rest.length === 0 && past.passive && /^(?:still|fully|partly|partially|currently)$/.test(adverbs[0] ?? ""))
    return said("is", words);
  const isActive =
    !past.passive ||
    (rest.length === 0
      ? happensBySelf(past.base) && !weightAs("adj", verb)
      : DETERMINERS.has(next) ||
        (happensBySelf(past.base) && (rest.every(isAdverb) || !weightAs("adj", verb))) ||
        (!isLink(next) &&
          past.active &&
          !isDescriptive(last) &&
          isDoneBySubject(past.base) &&
          !/^(?:add|close|cover|print|raise|save)$/.test(past.base)));
  if (isActive) return said(adverbs, verb, afterVerb(rest));
  // What is done again is an event, not a state.
  if (words.length === 1 && !weightAs("adj", verb) && /^re-?.{6}/.test(verb) && pastOf(verb.replace(/^re-?/, "")))
    return said("was", verb);
  if (rest.length === 0 || isLink(next))
    return said(
      (rest.length === 0 ? weightAs("adj", verb) > 0 : !/^(?:by|in|on)$/.test(next))
        ? "is"
        : passiveAuxiliary(past.base, false),
      adverbs,
      verb,
      withArticles(rest, true),
    );
  return past.active ? undefined : unsure(join("{subject} was", words));
}

/** `high risk` and `first class` describe the subject, where `low floor` is a part of it. */
function isOneAdjective(words: readonly string[]): boolean {
  const [first = "", last = ""] = words;
  if (words.length !== 2 || isLink(first) || isLink(last) || isDescriptive(last) || isPlural(last)) return false;
  const isGraded =
    /^(?:low|high|zero|single|dual|mixed|multi)$/.test(first) && !nounCanBe(last, "artifact") && !isPerson(last);
  return isGraded || (weightAs("adj", words.join("-")) > 0 && !nounIs(words.join("_"), "artifact"));
}

/** The subject is a `union member`, but has `armed guards`, a `toe guard` or a `dedicated manager`. */
function isRole(words: readonly string[]): boolean {
  const last = words.at(-1) ?? "";
  const isHad = STAFF_AND_DEVICES.has(last) || (words.length > 1 && PROVIDED.test(words[0] ?? ""));
  const isMany = isPlural(last) && !isGerund(words[0] ?? "");
  return isPerson(last) && !isMany && !isHad && !nounIs(words.join("_"), "artifact");
}

/** `fasting` and `eroding` go on in the subject, while `parking` is offered by it. */
const isCondition = (gerund: string): boolean =>
  /^(?:fast|diet|lactat|breastfeed|teeth)ing$/.test(gerund) || topicOf(gerund) === PROCESS;

function namesItsClass(words: readonly string[]): boolean {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (COPIES.has(last) || (isGerund(first) && /^(?:hospital|school)$/.test(last))) return true;
  return (
    words.length > 1 &&
    CLASSES.has(last) &&
    !words.some(isLink) &&
    !PROVIDED.test(first) &&
    !nounCanBe(words.join("_"), "artifact")
  );
}

function nounFirst(words: readonly string[]): Guess {
  const [phrase, first = "", last = ""] = [join(words), words[0], words.at(-1)];
  if (TAKES_A_WORD.test(last)) return unsure(`The ${phrase} of {subject} is {object}`);
  if (
    first === "too" ||
    (isAdverb(first) && words.length === 2 && pastOf(last)) ||
    /^(?:ex-\S+|o(?:n|ff)-?site)$/.test(phrase)
  )
    return said("is", words);
  if (isOneAdjective(words)) return said("is", words.join("-"));
  if (weightAs("noun", phrase) + weightAs("noun", words.join("_")) === 0 && nounIs(words.join("-"), "person"))
    return said("is", withArticle([words.join("-")]));
  if (isLink(first) || /^(?:part of|OK) /.test(phrase)) return said("is", isLink(first) ? afterBe(words) : words);
  if (isCompound(words) || (first === "not" && isDescriptive(words[1] ?? ""))) return said("is", afterBe(words));
  const verbAt = finiteVerbAt(words);
  // After an adjective, `shelves` and `remains` are nouns.
  const isNoun = isAdjective(words[verbAt - 1] ?? "") && weightAs("noun", singularOf(last) ?? last) > 0;
  if (verbAt > 0 && !isNoun) return sure(join("The", words.slice(0, verbAt), "of {subject}", words.slice(verbAt)));
  const state = /(?<= )(?:up to date|on file|in place|in stock)$/.exec(phrase)?.[0] ?? last;
  const noun = words.slice(0, -state.split(" ").length);
  const head = noun.at(-1) ?? "";
  if (
    noun.length > 0 &&
    (state !== last || isDescriptive(last) || last === "OK" || (last === "run" && nounIs(head, "person", "group"))) &&
    !noun.some(isLink) &&
    !isAdverb(head) &&
    (!isDescriptive(head) || SUBJECT_DOES.test(pastOf(last)?.base ?? ""))
  )
    return nounInState(noun, state);
  const isSaidWhen = WHEN.test(join(words.slice(1))) || (words.length === 2 && isAdverb(last));
  if (isSaidWhen && (isParticiple(first) || /^(?:open|available)$/.test(first))) return said("is", words);
  const isOwn =
    (isDescriptive(last) && !(words.length > 1 && isGerund(last) && weightAs("noun", last) > 0)) ||
    (isDescriptive(first) && (isLink(words[1]) || DETERMINERS.has(words[1] ?? ""))) ||
    isRole(words) ||
    (isAdverb(first) && (first === "still" || !weightAs("adj", first)) && isGerund(words[1] ?? "")) ||
    (words.length === 1 && isGerund(last) && isCondition(last)) ||
    (isGerund(first) && isLink(words[1]) && words[1] !== "of") ||
    phrase === "default" ||
    (isGerund(first) &&
      (weightAs("noun", first) < (words.length === 1 ? 0.1 : 2) ||
        (words.length === 2 && isPlural(last) && isDoneBySubject(first.replace(/ing$/, "e")))) &&
      !weightAs("adj", first) &&
      !nounIs(last, "artifact")) ||
    (words.length === 1 && weightAs("adj", last) > 0 && (!nounIs(last, "artifact") || /[ai]ble$/.test(last)));
  if (!isOwn && namesItsClass(words)) return unsure(`{subject} is ${articleFor(first)} ${phrase}`);
  if (words.length > 1 && /^(?:sole|main|primary|principal)$/.test(first)) return unsure(`{subject} is the ${phrase}`);
  if (words.length > 1 && /^(?:zone|district)$/.test(last)) return unsure(`{subject} is in ${withArticle(words)}`);
  if (/^(?:egg|dairy|milk|soya?|fish|gluten)$/.test(phrase)) return unsure(`{subject} contains ${phrase}`);
  return isOwn ? said("is", afterBe(words)) : unsure(`{subject} has ${withArticle(words)}`);
}

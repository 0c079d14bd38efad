import { isCountable, withArticle, withArticles } from "./articles.js";
import { nounCanBe, nounIs, weightAs } from "./dictionary.js";
import { articleFor, inPast, isGerund, isPlural, pastOf, presentBase, singularOf, withS } from "./inflect.js";
import { sure, unsure, type Guess } from "./nouns.js";
import { isOpaque } from "./spelling.js";
import {
  agreeing,
  finiteVerbAt,
  happensBySelf,
  isDoneBySubject,
  isImperative,
  isModal,
  notYet,
  passiveAuxiliary,
} from "./verbs.js";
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
  /^(?:answer|response|reply|vote|result|value|decision|verdict|status|country|code|symbol|name|title|outcome|language)$/;
/** The subject does these to the noun before them: "pets allowed". */
const SUBJECT_DOES = /^(?:require|need|include|allow|permit|provide|support|accept|offer|use|cover|prohibit|exclude)$/;
/** The subject has the noun before them in that state: "backup enabled". */
const HAS_IT_SO =
  /^(?:available|enabled|disabled|supplied|installed|fitted|attached|present|applied|configured|pending|outstanding|on file|in place|in stock)$/;
/** Said of a noun that is no part of the subject: "pilotage compulsory". */
const HOLDS_FOR =
  /^(?:compulsory|mandatory|optional|necessary|possible|requested|reported|recorded|detected|found|observed|issued|given|obtained|granted|filed|sent|lost|recommended|performed|taken|added|removed|ordered)$/;

/** They name what a thing is, more often than what it has: "limited edition", "listed building". */
const NAMES_A_CLASS =
  /^(?:edition|account|species|company|business|product|item|property|building|community|vehicle|course|event|game|star|city|brand|project)$/;

/** Even alone, these name what a thing is. */
const NAMES_A_COPY =
  /^(?:replica|remake|reprint|reissue|duplicate|hybrid|prototype|sequel|fork|draft|bestseller|antique)$/;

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
    (words.length === 1 && weightAs("adj", head) > 0 && !isPerson(head));
  return join(isPlain ? "" : articleFor(first), words);
}

const afterVerb = (words: readonly string[]): string =>
  words[0] === "been" || isDescriptive(words.at(-1) ?? "") ? join(words) : withArticles(words, isLink(words[0]));

/** What a true flag says. A false one is its denial. */
export function flagFrame(given: readonly string[]): Guess {
  const named =
    given.length > 1 &&
    !/^(?:blue|green|red)$/.test(given.at(-2) ?? "") &&
    /^(?:flag|indicator)$/.test(given.at(-1) ?? "")
      ? given.slice(0, -1)
      : given;
  const words = join(named)
    .replace(/^(built|plug|walk|drop) in (?=\p{Ll})/u, "$1-in ")
    .split(" ");
  if (join(words.slice(0, 2)) === "not yet" && words.length > 2) {
    const { frame, doubtful } = flagFrame(words.slice(2));
    return { frame: notYet(frame), doubtful };
  }
  const { frame, doubtful } = verbFirst(words) ?? nounFirst(words);
  return { frame, doubtful: doubtful || words.some(isOpaque) };
}

const said = (...parts: (string | readonly string[])[]): Guess => sure(join("{subject}", ...parts));

/** True of `permits obtained`, and false of `lives alone` and `covers dental`. */
function isNounInState(first: string, last: string): boolean {
  if (!isDescriptive(last) || (pastOf(first) && !isPlural(first))) return false;
  const base = presentBase(first);
  if (!base || isParticiple(last)) return true;
  return weightAs("adv", last) === 0 && weightAs("noun", singularOf(first) ?? first) > 0 && !SUBJECT_DOES.test(base);
}

function verbFirst(words: readonly string[]): Guess | undefined {
  const at = afterAdverbs(words);
  const [adverbs, verb = "", rest] = [words.slice(0, at), words[at], words.slice(at + 1)];
  const [next = "", last = ""] = [rest[0], words.at(-1)];
  if (weightAs("noun", words.join("_")) > 0 && words.length > 1 && !pastOf(verb) && !isFunctionWord(verb)) return;
  if (verb === "do" && next === "not") return unsure(`{subject} is marked "${join(words)}"`);
  if (isImperative(verb) && PREPOSITIONS.has(next) && rest.length > 1)
    return said("is to be", inPast(verb, "participle"), rest);
  if (rest.length > 0) {
    if (BE.has(verb)) return said(adverbs, verb, afterBe(rest));
    if (HAVE.has(verb)) return said(adverbs, verb === "have" ? "has" : verb, afterVerb(rest));
    if (isModal(verb, next)) return said(adverbs, verb, next, next === "be" ? rest.slice(1) : afterVerb(rest.slice(1)));
    if (
      (/^(?:allow|accept|require|enable|include|use|send|show|receive)$/.test(verb) && !isDescriptive(last)) ||
      (/^(?:plan|want|intend|agree|consent)$/.test(verb) && next === "to")
    )
      return said(withS(verb), afterVerb(rest));
    if (rest.length === 1 && isNounInState(verb, last)) return;
  }
  const base = presentBase(verb);
  if (base) {
    const noun = singularOf(verb) ?? verb;
    const isNoun =
      rest.length === 0
        ? weightAs("verb", base) < weightAs("noun", noun) / 2 || nounIs(noun, "artifact")
        : isParticiple(last) &&
          isPlural(verb) &&
          weightAs("noun", noun) > (rest.length === 1 ? 0 : weightAs("verb", base));
    return isNoun
      ? undefined
      : said(adverbs, verb, verb === "contains" && nounCanBe(last, "food") ? rest : afterVerb(rest));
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

function nounFirst(words: readonly string[]): Guess {
  const [phrase, first = "", last = ""] = [join(words), words[0], words.at(-1)];
  if (TAKES_A_WORD.test(last)) return unsure(`The ${phrase} of {subject} is {object}`);
  if (
    first === "too" ||
    (isAdverb(first) && words.length === 2 && pastOf(last)) ||
    /^(?:ex-\S+|o(?:n|ff)-?site)$/.test(phrase)
  )
    return said("is", words);
  if (isLink(first) || isCompound(words) || (first === "not" && isDescriptive(words[1] ?? "")))
    return said("is", afterBe(words));
  const verbAt = finiteVerbAt(words);
  if (verbAt > 0) return sure(join("The", words.slice(0, verbAt), "of {subject}", words.slice(verbAt)));
  const state = /(?<= )(?:up to date|on file|in place|in stock)$/.exec(phrase)?.[0] ?? last;
  const noun = words.slice(0, -state.split(" ").length);
  const head = noun.at(-1) ?? "";
  if (
    noun.length > 0 &&
    (state !== last || isDescriptive(last)) &&
    !noun.some(isLink) &&
    !isAdverb(head) &&
    (!isDescriptive(head) || SUBJECT_DOES.test(pastOf(last)?.base ?? ""))
  )
    return nounInState(noun, state);
  const isOwn =
    (isDescriptive(last) && !(words.length > 1 && isGerund(last) && weightAs("noun", last) > 0)) ||
    (isDescriptive(first) && (isLink(words[1]) || DETERMINERS.has(words[1] ?? ""))) ||
    (isPerson(last) && !nounIs(words.join("_"), "artifact")) ||
    (isGerund(first) && isLink(words[1]) && words[1] !== "of") ||
    /^default$|^open .*(?:days|hours|weekends|nights|year)$/.test(phrase) ||
    (isGerund(first) &&
      (weightAs("noun", first) < (words.length === 1 ? 0.1 : 2) ||
        (words.length === 2 && isPlural(last) && isDoneBySubject(first.replace(/ing$/, "e")))) &&
      !weightAs("adj", first) &&
      !nounIs(last, "artifact")) ||
    (words.length === 1 && weightAs("adj", last) > 0 && !nounIs(last, "artifact"));
  if (
    !isOwn &&
    (NAMES_A_COPY.test(last) ||
      (isGerund(first) && /^(?:hospital|school)$/.test(last)) ||
      (words.length > 1 && NAMES_A_CLASS.test(last)))
  )
    return unsure(`{subject} is ${articleFor(first)} ${phrase}`);
  if (/^(?:egg|dairy|milk|soya?|fish|gluten)$/.test(phrase)) return unsure(`{subject} contains ${phrase}`);
  return isOwn ? said("is", afterBe(words)) : unsure(`{subject} has ${withArticle(words)}`);
}

/** `disk encrypted`, `pets allowed`, `cover washable`. */
function nounInState(noun: readonly string[], state: string): Guess {
  const base = pastOf(state)?.base;
  if (base && SUBJECT_DOES.test(base))
    return said(
      withS(base),
      /^(?:allow|permit|use|prohibit|exclude|cover)$/.test(base) && !nounIs(headOf(noun), "artifact", "animal")
        ? noun
        : withArticle(noun),
    );
  if (HAS_IT_SO.test(state))
    return said("has", /abled$/.test(state) && noun.length === 1 ? noun : withArticle(noun), state);
  if (
    noun.length === 1 &&
    !HOLDS_FOR.test(state) &&
    (nounIs(noun[0] ?? "", "substance") || /^\p{Lu}+$/u.test(join(noun))) &&
    !(base && isDoneBySubject(base))
  )
    return unsure(join("{subject} is", noun, state));
  const isSaidOfIt =
    base !== undefined ||
    HOLDS_FOR.test(state) ||
    /[ai]ble$|^(?:complete|valid|current|active|open|overdue|welcome|intact|known|up to date)$/.test(state);
  if (!isSaidOfIt && weightAs("noun", state) > 0) return unsure(`{subject} has ${withArticle([...noun, state])}`);
  if (!isSaidOfIt && !isPlural(headOf(noun))) return unsure(join("{subject} is", noun, state));
  const isOne = isCountable(headOf(noun));
  if (/^(?:attended|verified)$/.test(state) && nounIs(headOf(noun), "group", "person"))
    return said("was", state, "by", nounIs(headOf(noun), "person") ? withArticle(noun) : noun);
  if (base && isDoneBySubject(base) && !HOLDS_FOR.test(state)) return said(state, isOne ? ["the", ...noun] : noun);
  const singular = base && (HOLDS_FOR.test(state) || !weightAs("adj", state)) ? passiveAuxiliary(base, false) : "is";
  const be = agreeing(singular, headOf(noun));
  if (!HOLDS_FOR.test(state)) return unsure(join("The", noun, "of {subject}", be, state));
  return sure(
    join(
      withArticle(noun).replace(/^./, (letter) => letter.toUpperCase()),
      be,
      state,
      "for {subject}",
    ),
  );
}

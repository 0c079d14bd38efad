import { wordSet } from "../../core/language/word-set.js";
import { beFrame, haveFrame } from "./be-and-have.js";
import { ATTRIBUTIVE, type Clause, complement } from "./clause.js";
import { nounCanBe, nounIs, weightAs } from "./dictionary.js";
import { flagFrame } from "./flags.js";
import { inPast, isGerund, isPlural, pastOf, presentBase, singularOf } from "./inflect.js";
import { pastFrame, presentFrame } from "./main-verbs.js";
import { type Measure, measureIn, unitSpelt } from "./measures.js";
import { ownedVerbFrame, verblessFrame } from "./noun-led.js";
import { type Guess, nounFrame, role, sure } from "./nouns.js";
import { type Phrase } from "./phrase.js";
import { respelt } from "./spelling.js";
import { auxiliaryFor, isLasting } from "./tense.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import { denied, happensBySelf, inTense, isDoneBySubject, isImperative, isModal, notYet } from "./verbs.js";
import {
  afterAdverbs,
  BE,
  HAVE,
  headOf,
  isAdjective,
  isAdverb,
  isFunctionWord,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
  PARTICLES,
} from "./words.js";

/** When a figure was taken, at the end of its name: `births 2024`, `sales this year`, but not `ISO 2001` or `growth since 2020`. */
const PERIOD =
  /^(.+?)(?<!\b(?:ISO|EN|since|by|before|after|of|to|from|until|up|than|versus|for|over|on)) (?:(?:in )?((?:19|20)\d\d)|(?<!\bin )((?:this|last) (?:year|quarter|month|week|season)|(?<!year )to date|so far))$/u;

/** The frame that a predicate's own words give, for one kind of value. */
export function grammarFrame(phrase: Phrase, kind: Kind): Guess {
  if (kind === "flag") return flagFrame(phrase.words.map(respelt));
  const [, rest, year, period] = (isNumeric(kind) && PERIOD.exec(join(phrase.words))) || [];
  if (rest) {
    const { frame, doubtful } = grammarFrame({ ...phrase, words: rest.split(" ") }, kind);
    return {
      frame: join(period?.startsWith("last") ? inTense(frame, "past") : frame, period ?? `in ${year}`),
      doubtful,
    };
  }
  const measure = isNumeric(kind) && !countsHours(phrase.words) ? measureIn(phrase.words) : undefined;
  const [, share = ""] = /^percentage (\S+ed)$/.exec(join(measure?.words ?? [])) ?? [];
  const done = pastOf(share)?.base;
  if (done && !happensBySelf(done) && !isDoneBySubject(done)) return sure(`{subject} is {object}% ${share}`);
  const given = (measure ? measured(measure, kind, phrase.words.at(-1)) : phrase.words).map((word, at, all) => {
    if (all[at - 1] === "per") return (/^[kmg]wh?$/i.test(word) && unitSpelt(word)) || word;
    return word === "min" && measure && at === all.length - 1 ? "minimum" : respelt(word);
  });
  const isBound =
    isNumeric(kind) && /.(?:minimum|maximum)$/.test(join(given)) && !given.some(isLink) && !presentBase(given[0] ?? "");
  const words = isBound ? [...given.slice(-1), ...given.slice(0, -1)] : given;
  const hasUnit = Boolean(measure) || kind === "amount";
  const { frame, doubtful } = clauseFrame({ ...phrase, words, kind, hasUnit });
  return { frame: frame.replace("{object}", () => measure?.slot ?? "{object}"), doubtful };
}

/** `engine hours` are counted. They are not how long the engine is. */
const countsHours = (words: readonly string[]): boolean =>
  /^(?:pack|person|man|patient|bed|degree) (?:days|months|years)$/.test(join(words)) ||
  /^(?:flight|labou?r|contact|credit|volunteer|overtime) (?:hours|miles)$/.test(join(words)) ||
  (/^\S+ (?:hours|miles)$/.test(join(words)) && (nounIs(words[0] ?? "", "artifact") || isAllotted(words[0] ?? "")));

/** `funded hours` are given to the subject, which does not fund them. */
const isAllotted = (word: string): boolean => {
  const base = isParticiple(word) && !ATTRIBUTIVE.has(word) && pastOf(word)?.base;
  return base ? isLasting(base) && !isDoneBySubject(base) && !happensBySelf(base) : false;
};

/** A lease can be 2 days, but an office, a GPU or "free" cannot. */
const hasNoDuration = (word: string): boolean =>
  /^(?:night|weekend|weekday|gpu|cpu)$/i.test(word) ||
  (!nounCanBe(word, "time") &&
    !word.startsWith("time") &&
    (nounIs(word, "artifact", "body", "location", "object", "plant") ||
      (isAdjective(word) && weightAs("adj", word) > 0 && weightAs("noun", word) > 0 && !isParticiple(word))));

const MEASURED_IN: [unit: RegExp, noun: string][] = [
  [/%$/, "percentage"],
  [/\p{Sc}/u, "amount"],
  [/(?:seconds|minutes|hours)$/, "time"],
  [/(?:days|weeks|months|years)$/, "period"],
  [/ (?:[kcm]?m|miles|ft)$/, "length"],
  [/ (?:m?l|m³)$/, "volume"],
  [/ (?:k?g|lb|tonnes)$/, "weight"],
  [/ [kM]?W$/, "power"],
];

/** Without its unit, `women pct` or `billable hours` needs another noun to say what is measured. */
function measured({ words, slot }: Measure, kind: Kind, unitAsSpelt = ""): string[] {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  const noun = MEASURED_IN.find(([unit]) => unit.test(slot))?.[1];
  if (!noun && words.length === 1 && /^(?:combined|estimated|expected)$/.test(first)) return [first, "figure"];
  if (!noun || first === noun || presentBase(first) || BE.has(first)) return words;
  if (noun === "percentage" && singularOf(headOf(words))) return [noun, "of", ...words];
  if (words.some(isLink)) return words;
  if (isGerund(last) && /^(?:time|period)$/.test(noun)) return [...words, noun];
  if (words.length === 1 && /^(?:maximum|minimum|remaining|gross|net|peak|monthly|weekly|daily)$/.test(last))
    return [last, noun];
  if (kind === "number" && words.length === 1 && /^(?:time|period)$/.test(noun) && hasNoDuration(last))
    return [last, "time"];
  if (unitAsSpelt === "percentage" && !words.includes(noun)) return [...words, noun];
  if (weightAs("noun", last) > 0) return words;
  const describes = isParticiple(last)
    ? noun === "percentage" || (words.length === 1 && ATTRIBUTIVE.has(last))
    : isAdjective(last) && headOf(words) === last;
  return describes ? [...words, noun] : words;
}

/** Before "type", these name the subject itself. `fuel type` and `blood type` do not. */
const WHOLES = wordSet(`product item object property asset device part vehicle ship vessel aircraft bike building
  document event organization organisation company facility venue accommodation`);

/** Verbs whose object comes before the rest: "keeps O in check", "replaced O as host". */
const OBJECT_FIRST =
  /^((?:keeps|kept|puts?|takes|took|holds|held|brings|brought)(?= (?:in check|out of business|offline|online|hostage|private|to court|at risk)$)|(?:replace|succeed)\w*(?= as \S+$)|sue[sd](?= for \S+(?<!s)$)) (.+)$/;

/** After these, "to" leads to a verb, though the word may be a noun too: "plans to order from". */
const LEADS_TO_VERB =
  /^(?:(?:plan|fail|want|seek|attempt|threaten|intend|promis|refus|hop|agre|declin|offer|vow)(?:e?s|n?ed)|used|tried|tries|sought|chose|petitioned)$/;

/** A label that tells its reader what to do with the subject: `use by`, `store at`, `do not mix with`. */
function instructionFrame({ words, kind, hasUnit }: Clause): Guess | undefined {
  const isBan = words[0] === "do" && words[1] === "not";
  const [verb = "", link = "", ...rest] = words.slice(isBan ? 2 : 0);
  const isOrder = isImperative(verb);
  if (rest.length > 0 || !(isLink(link) || link === "every")) return;
  if (!isOrder && (weightAs("verb", verb) === 0 || pastOf(verb) || isAdjective(verb))) return;
  const done = happensBySelf(verb) && isDated(kind) ? verb : `be ${inPast(verb, "participle")}`;
  if (isBan) return sure(`{subject} must not ${done} ${link} {object}`);
  const isInstruction =
    link === "by"
      ? isDated(kind)
      : isOrder ||
        /^(?:every|within)$/.test(link) ||
        (hasUnit && /^(?:store|serve|keep|wash|bake|cook|brew|iron)$/.test(verb));
  if (isInstruction)
    return sure(
      done === verb ? `The ${verb}-${link} date of {subject} is {object}` : `{subject} is to ${done} ${link} {object}`,
    );
  return verb === "bill" && link === "to" ? sure("{subject} is billed to {object}") : undefined;
}

/** A word before one of these is a noun, however it looks: `bit depth`, `claims history`, `will date`. */
const ASPECTS = wordSet("count date depth history location size status text type");
/** A verb and its particle that are a noun, whatever the value. */
const PHRASAL_NOUNS = wordSet(`add-on check-in check-out clean-up clock-in clock-out fill-up fit-out follow-up
  gate-in gate-out load-in load-out log-in log-on sign-in sign-on sign-up taxi-in taxi-out top-up topping-out`);
/** These are a noun only before another, or with a date: `drive in doors`, but `live in` a town. */
const PHRASAL_MODIFIERS = wordSet(`add-in all-in buy-in carry-on cut-in cut-off cut-out drive-in drop-in follow-on
  live-in lock-in move-in put-away sell-on sit-in trade-in walk-in`);

/** The words with such a pair made one: `last top up`, `sign in risk`. */
function withPhrasalNoun({ words, kind }: Clause): readonly string[] | undefined {
  const at = words.findIndex(isLink) - 1;
  const [before, pair, rest] = [words.slice(0, at), words.slice(at, at + 2).join("-"), words.slice(at + 2)];
  const modifies = (word: string): boolean =>
    isSuperlative(word) || !(isFunctionWord(word) || isPlural(word) || presentBase(word) || pastOf(word));
  if (at < 0 || rest.length > 1 || rest.some(isFunctionWord) || !before.every(modifies)) return;
  const isShown = rest[0] ? !isThing(kind) || /^(?:time|location|status|type|size)$/.test(rest[0]) : isDated(kind);
  const isNoun = PHRASAL_NOUNS.has(pair) || (at === 0 && PHRASAL_MODIFIERS.has(pair) && isShown);
  // In `safety check in`, the preposition may be the value's.
  const mayLeadToValue = rest.length === 0 && !PARTICLES.has(words[at + 1] ?? "") && !before.every(isSuperlative);
  return isNoun && !mayLeadToValue ? [...before, pair, ...rest] : undefined;
}

/** The words as one noun, if their first only looks like a verb: `part of speech`, `pick up`, `sign on bonus`. */
function compoundNoun({ words, kind }: Clause): readonly string[] | undefined {
  const [first = "", second = "", ...rest] = words;
  const [past, noun] = [pastOf(first), singularOf(first) ?? first];
  const isWhole = words.length > 1 && weightAs("noun", words.join("_")) > 0;
  if (isWhole && !past && (rest.length === 0 ? !words.some(isLink) : rest.length === 1 && second === "of"))
    return words;
  if (rest.length === 0 && ASPECTS.has(second) && !BE.has(first) && !HAVE.has(first)) {
    const [asNoun, asVerb] = [weightAs("noun", noun), weightAs("verb", noun)];
    const isDeed = past?.base === first && second === "date";
    if (asNoun > 0 && !isDeed && (noun === first || (second !== "type" && asVerb < 4 * asNoun))) return words;
  }
  if (weightAs("verb", first) === 0 || isAdjective(first) || rest.length > 1 || rest.some(isLink)) return;
  if (past && rest.length === 0) return;
  const isJoined = /^(?:up|off|out)$/.test(second) && (!rest[0] || !isThing(kind) || ASPECTS.has(rest[0]));
  return isJoined ? [`${first}-${second}`, ...rest] : undefined;
}

function clauseFrame(clause: Clause): Guess {
  const { words, kind, hasUnit } = clause;
  const phrase = words.join(" ");
  if (/^(?:concerning|regarding)$/.test(phrase)) return sure("{subject} concerns {object}");
  if (/^(?:formerly|previously|originally)$/.test(phrase)) return sure(`{subject} was ${phrase} {object}`);
  if (words[0] === "being" && isParticiple(words[1] ?? "")) return beFrame("is", words, clause);
  if (/^this \S+ (?:is|has) /.test(phrase)) return clauseFrame({ ...clause, words: words.slice(2) });
  if (
    isDated(kind) &&
    /^(?:date|year)$/.test(words[0] ?? "") &&
    words.slice(1).every((word) => isParticiple(word) || isAdverb(word) || PARTICLES.has(word)) &&
    words.length > 1
  )
    return clauseFrame({ ...clause, words: words.slice(1) });
  // Museums head their columns "place made" and "date acquired", whatever form the value has.
  const [head = "", done = ""] = words;
  if (
    words.length === 2 &&
    /^(?:place|date|year)$/.test(head) &&
    isParticiple(done) &&
    done !== "served" &&
    !isNumeric(kind)
  )
    return sure(`{subject} was ${done} in {object}`);
  const [, during, office = ""] = /^(.+) while (.+)$/.exec(phrase) ?? [];
  if (during && isThing(kind) && isPerson(words.at(-1) ?? ""))
    return sure(`${flagFrame(during.split(" ")).frame.replace(" is ", " was ")} while {object} was ${office}`);
  const [, deed, outcome] = OBJECT_FIRST.exec(phrase) ?? [];
  if (deed && isThing(kind) && (presentBase(deed) || pastOf(deed)?.active))
    return sure(`{subject} ${deed} {object} ${outcome}`);
  const [, purpose, act = ""] =
    /^((?:used|designed|intended|introduced|built|hired|needed|required) to) (\S+)$/.exec(phrase) ?? [];
  if (purpose && weightAs("verb", act) > weightAs("noun", act) / 3)
    return sure(join("{subject}", auxiliaryFor(pastOf(head)?.base ?? "", [], false), phrase, "{object}"));
  if (LEADS_TO_VERB.test(head) && done === "to" && isThing(kind) && weightAs("verb", words[2] ?? "") > 0)
    return sure(join("{subject}", words.slice(0, 3), complement(words.slice(3), kind)));
  const instruction = instructionFrame(clause);
  if (instruction) return instruction;
  const isType = words.length === 2 && done === "type" && WHOLES.has(head);
  if (isThing(kind) && (isType || /^(?:type|an?|isa|is an?|instance of)$/.test(phrase)))
    return sure("{subject} is a {object}");
  if (words.length === 2 && head === "to" && isNumeric(kind) && weightAs("verb", done) > 3 * weightAs("noun", done))
    return sure(`{subject} is ${phrase} {object}`);
  if (/^(?:stopped|started|began|ceased|resumed)$/.test(head) && words.length === 2 && isGerund(done) && isThing(kind))
    return sure(`{subject} ${phrase} {object}`);
  const compound = withPhrasalNoun(clause) ?? compoundNoun(clause);
  if (compound) return nounFrame(compound, kind, hasUnit);
  if (
    words.length === 3 &&
    words[2] === "of" &&
    isThing(kind) &&
    !pastOf(head) &&
    weightAs("noun", `${head}_${done}`) > 0
  )
    return sure(join("{subject} is", role(words), "{object}"));
  const [, denial, denies] = /^(not yet|not|no longer) (.+)$/.exec(phrase) ?? [];
  if (denies) {
    const { frame, doubtful } = clauseFrame({ ...clause, words: denies.split(" ") });
    const ended = frame.replace(
      /\{subject\} (?:(is|are|was) )?/,
      (_, verb) => `{subject} ${verb ? "is " : ""}no longer `,
    );
    return {
      frame: denial === "not" ? denied(frame) : denial === "not yet" ? notYet(frame) : ended,
      doubtful: doubtful || (isParticiple(denies) && isThing(kind)),
    };
  }
  const at = afterAdverbs(words);
  const [adverbs, verb = "", rest] = [words.slice(0, at), words[at], words.slice(at + 1)];
  if (BE.has(verb)) return beFrame(join(adverbs, verb), rest, clause);
  if (HAVE.has(verb)) return haveFrame(join(adverbs, verb === "have" ? "has" : verb), rest, clause);
  if (isModal(verb, rest[0])) {
    const main =
      rest.findIndex(
        (word, index) => !isAdverb(word) && word !== "be" && !(word === "have" && isParticiple(rest[index + 1] ?? "")),
      ) + 1 || rest.length;
    return sure(
      join(
        "{subject}",
        adverbs,
        verb === "do" ? "does" : verb,
        rest.slice(0, main),
        complement(rest.slice(main), kind),
      ),
    );
  }
  const past = pastOf(verb);
  return (
    presentFrame(adverbs, verb, rest, clause) ??
    (past && pastFrame(adverbs, verb, past, rest, clause)) ??
    ownedVerbFrame(clause) ??
    verblessFrame(clause) ??
    nounFrame(words, kind, hasUnit)
  );
}

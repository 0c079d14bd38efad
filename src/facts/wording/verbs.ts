import { wordSet } from "../../core/language/word-set.js";
import { intransitivity, weightAs } from "./dictionary.js";
import { inPast, isPlural, pastOf, presentBase, singularOf } from "./inflect.js";
import { byPreposition, isEvent, lastsBefore } from "./tense.js";
import { BE, HAVE, isAdverb, isLink, isParticiple, MODALS } from "./words.js";

/** Verbs that can take an object, with the prepositions before which the subject is nearly always the doer. */
const actsBefore = byPreposition({
  "*": `act appear apply argue arrive collaborate compete consult contribute debut depart die enrol enroll escape
      evolve fail fight flee graduate invest lecture live lobby lose migrate originate participate play qualify race
      report resign respond retire run sail speak star stay study testify travel visit volunteer vote win work
      campaign intern tour bid crash land premiere defect withdraw occur happen collide spy chart emigrate immigrate
      talk listen consist rely depend enlist practise practice plead explode resurface collapse vanish dissipate`,
  in: "meet trade deal engage serve perform result specialize specialise train settle succeed begin end start finish enlist rupture circulate homestead",
  at: "speak present dine shop serve perform train teach stop call begin end start finish peak meet",
  on: "inform foreclose prey sign default present write serve perform comment agree advise operate focus rule sing",
  as: "pose serve start begin trade train",
  of: "drop pull opt back bow complain dispose approve warn",
  under: "serve train",
  for: "tender navigate fill stand ask wait interview audition file write serve drive ride sign pay vouch cover search call sing settle model pose",
  to: "advance pretend move lead return relocate switch donate object agree belong learn try want decide refuse promise pivot spread forfeit apologize apologise decline attempt threaten start begin manage help continue seek choose concede confess convert lend write subscribe react appeal reply surrender expand",
  from: "join move return recover benefit suffer borrow buy order purchase learn result split hear divest embezzle churn unsubscribe switch stem profit",
  with: "settle present consult correspond deal break merge partner meet sign train perform agree trade negotiate clash side tie draw communicate sing conclude",
  against: "revolt rule protest appeal draw defend score rebel plot conspire depreciate appreciate",
  into: "merge move expand grow turn weaken strengthen decay marry leak fragment",
  behind: "finish fall lag come",
  ahead: "finish pull come",
  across: "sweep spread",
  until: "rule",
  about: "write complain ask talk",
});

/** Their participles name a state, though the verbs often have no object. */
const STATES =
  wordSet(`ally associate connect correlate marry relate link engage affiliate align pair integrate register list
    base situate locate head centre center attach mix blend combine compare match conserve express develop grow make
    feature record publish film stream cook bake serve mate nest park dock moor anchor schedule concern involve
    interest inform accuse`);

/** With a date, the subject does these itself. */
const HAPPENINGS = wordSet(`arrive begin close commence debut depart die end expire fail finish graduate join leave
  occur open premiere resign retire start stop sink erupt air move enrol enroll lapse hatch happen land return surrender drown`);

/** After a noun, the subject is their doer: "patents held", "languages spoken". */
const DEEDS = wordSet(`hold play win speak own score write publish lead climb serve offer receive earn officiate use
  produce make treat teach visit attend complete print describe cover support accept carry donate raise employ
  affect impact pass fail finish take undergo need achieve reach meet sign join keep direct supervise handle process
  operate translate shoot give add remove purchase buy save collect resolve close attain hear owe study`);

/** With no ending, these tell a label's reader what to do with its subject: "dilute with", "take with food". */
const ORDERS = wordSet(
  "avoid protect destroy retain prune reapply redeem dilute refrigerate consume discard eat take collect shake dispose",
);

export const isImperative = (word: string): boolean => ORDERS.has(word);

/** "Will host" has one, and "will contested" has not. */
export const isModal = (word: string, next = ""): boolean =>
  MODALS.has(word) && next !== "" && (!isParticiple(next) || pastOf(next)?.base === next);

export const isDoneBySubject = (verb: string): boolean => DEEDS.has(verb);

/** Where a verb follows its own noun, as in `certificate expires` and `accounts move to`. Otherwise -1. */
export function finiteVerbAt(words: readonly string[], isDated = false): number {
  const at = words.findIndex((word, index) => {
    const before = words.slice(0, index).findLast((other) => !isAdverb(other));
    if (before === undefined || words.slice(0, index).some(isLink)) return false;
    if (BE.has(word) || word === "has" || isModal(word, words[index + 1])) return true;
    const base = isPlural(before) ? word : presentBase(word);
    const isLast = index === words.length - 1;
    return (
      base !== undefined &&
      !pastOf(word) &&
      !isLink(word) &&
      (isLast || isLink(words[index + 1])) &&
      words[index + 1] !== "of" &&
      weightAs("verb", base) >
        (isDated && isLast && HAPPENINGS.has(base) ? 0 : isLast ? 20 : 3) * weightAs("noun", base)
    );
  });
  return at < 0 ? at : words.slice(0, at).findLastIndex((word) => !isAdverb(word)) + 1;
}

/** Whoever asks or fights is the subject, and the cause or the foe follows a preposition: "petitioned against". */
const CONTENDING = wordSet(
  "agitate appeal bargain battle beg claim haggle litigate march petition picket protest quarrel rally retaliate",
);

const TRANSFERS = wordSet("transfer deliver sell send ship give pay loan refer hand present submit");

/** Whether "S signed with O" is meant, or "S is signed with O". Undefined where either may be. */
export function isActiveBefore(verb: string, preposition: string): boolean | undefined {
  if (preposition === "by" || lastsBefore(verb, preposition)) return false;
  if (CONTENDING.has(verb) && /^(?:against|for|over|about|with)$/.test(preposition)) return true;
  if (actsBefore(verb, preposition) || actsBefore(verb, "*")) return true;
  // Either end of a transfer may be its subject: "lent to", "delivered to".
  if (STATES.has(verb) || isEvent(verb)) return preposition === "to" && TRANSFERS.has(verb) ? undefined : false;
  const share = intransitivity(verb);
  return share > 0.75 ? true : share < 0.4 ? false : undefined;
}

export const happensBySelf = (verb: string): boolean =>
  HAPPENINGS.has(verb) || (!isEvent(verb) && (actsBefore(verb, "*") || intransitivity(verb) > 0.85));

export const agreeing = (auxiliary: string, noun: string): string =>
  isPlural(noun) ? auxiliary.replace(/^is$/, "are").replace(/^was$/, "were").replace(/^has /, "have ") : auxiliary;

/** Changes a frame's first verb, which follows its subject and any adverbs. Undefined if that cannot be found. */
function atVerb(
  frame: string,
  change: (verb: string, adverbs: string, rest: string[]) => string[] | undefined,
): string | undefined {
  const [, opening, clause = ""] = /^(\{object\}|[^{]*\{subject\}) (.+)$/.exec(frame) ?? [];
  const words = clause.split(" ");
  const at = words.findIndex((word) => !isAdverb(word));
  const changed = opening && at >= 0 && change(words[at] as string, words.slice(0, at).join(" "), words.slice(at + 1));
  return changed ? [opening, ...changed].filter(Boolean).join(" ") : undefined;
}

const isPerfect = (verb: string, [next = "", after = ""]: string[]): boolean =>
  HAVE.has(verb) &&
  (next === "been" ||
    (Boolean(pastOf(next)?.passive) && !weightAs("noun", singularOf(after) ?? after) && !weightAs("noun", next)));

const baseOf = (verb: string): string | undefined => presentBase(verb) ?? (verb === "have" ? verb : undefined);

/** "does not float" for "floats". What already holds a denial is denied as a whole. */
export function denied(frame: string): string {
  const undone = frame.replace(/\bnot yet\b/, "already");
  if (undone !== frame && /\b(?:is|are|has) already/.test(undone)) return undone;
  const plainly = atVerb(frame, (verb, adverbs, rest) => {
    if (/\b(?:not|never|no|cannot)\b|n['’]t/.test(frame)) return;
    if (verb === "can") return [adverbs, "cannot", ...rest];
    if (/^(?:must|may|might|should)$/.test(verb)) return;
    if (BE.has(verb) || MODALS.has(verb) || isPerfect(verb, rest)) return [verb, "not", adverbs, ...rest];
    const [present, past] = [baseOf(verb), pastOf(verb)?.base];
    if (present) return ["does not", adverbs, present, ...rest];
    return past ? ["did not", adverbs, verb.replace(/[^-]+$/, past), ...rest] : undefined;
  });
  const fronted = /^[^{]+ (?:is|are|was|were)(?= \S+ for \{subject\}$)/;
  return (
    plainly ??
    (fronted.test(frame) ? frame.replace(fronted, "$& not") : undefined) ??
    `It is not true that ${frame.replace(/^(?:The|One) /, (word) => word.toLowerCase())}`
  );
}

/** "has not yet been merged" for "was merged", and "does not yet ship" for "ships". */
export const notYet = (frame: string): string =>
  denied(frame)
    .replace(/\bdid not (\p{Ll}+)(?= |$)/u, (_, verb: string) => `has not ${inPast(verb, "participle")}`)
    .replace(/\b(was|were) not\b/, (_, be) => `${be === "was" ? "has" : "have"} not been`)
    .replace(/\bnot\b/, "not yet");

/** A present frame as "worked" or as "has worked". Any other stays. */
export function inTense(frame: string, tense: "past" | "perfect"): string {
  const changed = atVerb(frame, (verb, adverbs, rest) => {
    if (isPerfect(verb, rest)) {
      const base = pastOf(rest[0] ?? "")?.base;
      return tense === "past" ? [adverbs, base ? inPast(base, "past") : "was", ...rest.slice(1)] : undefined;
    }
    if (rest[0] === "not" || MODALS.has(verb)) return;
    if (verb === "is") return [adverbs, tense === "past" ? "was" : "has been", ...rest];
    const base = verb.includes("-") ? undefined : presentBase(verb);
    if (!base || BE.has(verb)) return;
    return tense === "past"
      ? [adverbs, inPast(base, "past"), ...rest]
      : ["has", adverbs, inPast(base, "participle"), ...rest];
  });
  return changed ?? frame;
}

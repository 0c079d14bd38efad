// The ways in which a few clauses on one subject can be one sentence. None adds a meaning.
import { formOf } from "../phrases/forms.js";
import { pastOf } from "../wording/inflect.js";
import { isFunctionWord } from "../wording/words.js";
import type { Character } from "./cast.js";
import type { Clause } from "./clause.js";
import { listOf, withPluralVerb } from "./number.js";
import { predicatesOf, repeatsIn, sharedVerb } from "./predicates.js";

/** `{@}` stands for the subject, and `{@'s}` for its possessive. */
export interface Draft {
  words: string;
  form: keyof typeof COST;
  /** How much harder than the plainest sentence it is to read. */
  cost: number;
}

const COST = {
  plain: 0,
  kind: -0.15,
  apposed: 0.1,
  fronted: 0.05,
  aside: 0.25,
  relative: 0.3,
  whose: 0.35,
  owned: 0.25,
  /** "is a clock and was made by", for "is a clock made by". */
  untied: 0.5,
};
const BY_VERBS = [0, 0, 0, 0.2];
const TWO_ANDS = 0.3;
const VERB_AGAIN = 0.7;

/** These forms need a name for their subject. */
export const isNamed = ({ form }: Draft): boolean => ["apposed", "aside", "relative", "whose"].includes(form);

export interface Setting {
  who: Pick<Character, "name" | "isPlural" | "relative" | "pronouns">;
  /** The subject has not had a sentence yet. */
  isFirst: boolean;
  /** It ends in a relative clause, so it must end the sentence. */
  closing?: Clause;
}

/** "a lamp" of "is a lamp", and "a moon of {0}" of "is a moon of {0}". */
export const nounOf = ({ words, shape, isCompound }: Clause): string | undefined =>
  shape === "verb" && !isCompound ? /^is ((?:an?|the) .+)$/.exec(words)?.[1] : undefined;

/** These are done once, so that "built by" loses nothing of "was built by", as "owned by" would. */
export const DONE_ONCE =
  /^(?:made|built|born|written|drawn|bred|shot|found|taken|struck|bought|sold|(?:appoint|recover|award|purchas|found|releas|publish|creat|design|direct|manufactur|produc|paint|establish|launch|discover|develop|compos|record|sign|open|invent|rais|issu|complet|commission|form|translat|print|acquir|plac|fil|introduc|mint|collect|sampl|submitt|donat|excavat|inspect|calibrat|plant|test)ed)$/;

/** "made of oak" of "is made of oak". */
function participleOf({ words, shape, isCompound }: Clause): string | undefined {
  const [, tense, phrase, verb = ""] =
    /^(is|was) ((?:first )?(\p{Ll}+) (?:by|in|on|at|from|of|with|for|to|after) .+)$/u.exec(words) ?? [];
  return shape === "verb" && !isCompound && pastOf(verb)?.passive && (tense === "is" || DONE_ONCE.test(verb))
    ? phrase
    : undefined;
}

/** What the clauses would be after a noun: "made of oak", "in {0}" or "with a lid and a handle". */
function modifierOf(clauses: readonly Clause[]): string | undefined {
  const [only, ...others] = clauses;
  if (!only) return "";
  if (clauses.every((clause) => sharedVerb(clause) === "has") && clauses.length <= 3)
    return predicatesOf(clauses)[0]?.words.replace(/^has/, " with");
  const phrase =
    participleOf(only) ??
    (only.shape === "verb" && !only.isCompound && /^is ((?:in|from|by) (?:the )?\{\d+\}.*)$/.exec(only.words)?.[1]);
  return phrase && others.length === 0 && only.topic !== "status" && only.topic !== "sale" ? ` ${phrase}` : undefined;
}

/** One noun, which a modifier cannot be misread after. */
function isBare(noun: string, { values }: Clause): boolean {
  const words = [noun, ...Object.values(values)].join(" ").split(" ").slice(1);
  return !words.some(isFunctionWord);
}

/** "is red, weighs 2 kg and has a lid". Undefined if that would be hard to follow. */
function said(
  clauses: readonly Clause[],
  { who, closing }: Omit<Setting, "isFirst">,
  most = 3,
): { words: string; cost: number } | undefined {
  const predicates = predicatesOf(clauses, closing && clauses.includes(closing) ? closing : undefined);
  const compounds = predicates.filter(({ isCompound }) => isCompound).length;
  if (predicates.length === 0 || predicates.length > Math.min(most, compounds > 0 ? 2 : 3)) return undefined;
  const words = predicates.map((each) => (who.isPlural ? withPluralVerb(each.words) : each.words));
  return {
    words: listOf(words, "and", compounds > 0 ? "," : ""),
    cost: (BY_VERBS[predicates.length] ?? 0) + (predicates.length > 1 ? compounds * compounds * TWO_ANDS : 0),
  };
}

/** "The crew of {@} is {0}", where a name is too long for "'s". */
function withOf(owned: string, name: string): string | undefined {
  const [, noun, rest] = /^((?:(?!of |for )[^\s{]+ )+?)((?:is|are|was|were) .*)$/.exec(owned) ?? [];
  return noun && /(?: .+){2}|['’]s/.test(name.slice(0, 80)) ? `the ${noun}of {@} ${rest}` : undefined;
}

/** Every form that the clauses can take, in their order. */
export function draftsOf(clauses: readonly Clause[], setting: Setting): Draft[] {
  const { who, isFirst, closing } = setting;
  const first = clauses[0] as Clause;
  if (first.shape === "whole") return clauses.length === 1 ? [{ words: first.words, form: "plain", cost: 0 }] : [];
  if (clauses.length > 1 && clauses.some(({ standsAlone }) => standsAlone)) return [];
  if (closing && clauses.slice(0, -1).includes(closing)) return [];
  const drafts: Draft[] = [];
  const repeating = repeatsIn(predicatesOf(clauses.filter(({ shape }) => shape === "verb"))) * VERB_AGAIN;
  const offer = (
    form: Draft["form"],
    rest: readonly Clause[],
    most: number,
    words: (predicate: string) => string,
  ): void => {
    const predicate = said(rest, setting, most);
    if (predicate) drafts.push({ words: words(predicate.words), form, cost: COST[form] + predicate.cost + repeating });
  };
  const [doing, owned] = [
    clauses.filter(({ shape }) => shape === "verb"),
    clauses.filter(({ shape }) => shape === "owned"),
  ];
  const [own, second] = owned.map(({ words }) => words);
  if (own) {
    const isClosed = closing !== undefined && doing.includes(closing);
    const owning = who.pronouns?.owning;
    if (clauses.length === 1)
      drafts.push({ words: (isFirst && withOf(own, who.name)) || `{@'s} ${own}`, form: "plain", cost: 0 });
    else if (doing.length === 0 && owned.length === 2 && owning)
      drafts.push({
        words: `{@'s} ${own}${owned.some((each) => each.isCompound) ? "," : ""} and ${owning} ${second}`,
        form: "plain",
        cost: 0,
      });
    if (second) return drafts;
    if (owning && !isClosed)
      offer(
        "owned",
        doing,
        predicatesOf(doing).some(({ isCompound }) => isCompound) ? 1 : 2,
        (predicate) => `{@} ${predicate}, and ${owning} ${own}`,
      );
    // "whose head is Ida Roe" tells something of it, but "whose size is 42" only holds the sentence up.
    const isTie =
      ["relation", "origin"].includes(owned[0]?.topic ?? "") &&
      formOf(Object.values(owned[0]?.values ?? {})[0] ?? "") === "name";
    if (((isFirst && isTie) || !owning) && owned[0] !== closing && !owned[0]?.isCompound)
      offer("whose", doing, 2, (predicate) => `{@}, whose ${own}, ${predicate}`);
    return drafts;
  }

  const rest = clauses.slice(1);
  const noun = who.isPlural ? undefined : nounOf(first);
  const isTied = noun && isBare(noun, first) && rest[0] && participleOf(rest[0]);
  offer(isTied ? "untied" : "plain", clauses, 3, (predicate) => `{@} ${predicate}`);
  if (noun && rest.length > 0) {
    const canModify = isBare(noun, first);
    const modifier =
      canModify && !(closing && rest.length > 1 && rest.includes(closing)) ? modifierOf(rest) : undefined;
    if (modifier) drafts.push({ words: `{@} is ${noun}${modifier}`, form: "kind", cost: COST.kind });
    if (canModify && who.relative && !rest.some(nounOf) && !rest[0]?.words.startsWith("is "))
      offer("owned", rest, 2, (predicate) => `{@} is ${noun} ${who.relative === "who" ? "who" : "that"} ${predicate}`);
    if (isFirst) offer("apposed", rest, 2, (predicate) => `{@}, ${noun}, ${predicate}`);
    const lead = isFirst && canModify ? modifierOf(rest.slice(0, 1)) : undefined;
    if (lead) offer("aside", rest.slice(1), 2, (predicate) => `{@}, ${noun}${lead}, ${predicate}`);
  }
  const participle = participleOf(first);
  if (participle && rest.length > 1) offer("fronted", rest, 2, (predicate) => `${participle}, {@} ${predicate}`);
  if (participle && isFirst && rest.length > 0)
    offer("aside", rest, 2, (predicate) => `{@}, ${participle}, ${predicate}`);
  const credit = /^is (by \{\d+\})$/.exec(first.words)?.[1];
  if (credit && isFirst && rest.length > 0) offer("aside", rest, 2, (predicate) => `{@}, ${credit}, ${predicate}`);
  const isPlain = !noun && !participle && !credit;
  const aside = who.relative && (isFirst || !who.pronouns) && isPlain ? said([first], setting) : undefined;
  if (aside && rest.length > 1)
    offer("relative", rest, 2, (predicate) => `{@}, ${who.relative} ${aside.words}, ${predicate}`);
  return drafts;
}

/** ", which is red" or ", a cooper": all that is said of a thing, after its name. */
export function tailOf(clauses: readonly Clause[], who: Character): string | undefined {
  const [first, ...rest] = clauses;
  if (!first || clauses.length > 3 || clauses.some(({ standsAlone }) => standsAlone)) return undefined;
  if (clauses.some(({ shape }) => shape === "owned")) return rest.length === 0 ? `, whose ${first.words}` : undefined;
  const noun = who.isPlural ? undefined : nounOf(first);
  const modifier = noun && (rest.length === 0 || isBare(noun, first)) ? modifierOf(rest) : undefined;
  if (modifier !== undefined) return `, ${noun}${modifier}`;
  if (noun && who.relative && rest.length === 1 && isBare(noun, first) && !rest.some(nounOf))
    return `, ${noun} ${who.relative === "who" ? "who" : "that"} ${rest[0]?.words}`;
  const predicate = who.relative && clauses.length <= 2 ? said(clauses, { who }, 2) : undefined;
  return predicate && predicate.cost === 0 ? `, ${who.relative} ${predicate.words}` : undefined;
}

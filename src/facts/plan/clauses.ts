import { capital } from "../../core/language/fold.js";
import { wordSet } from "../../core/language/word-set.js";
import { type Cited, type Fact, isKind, objectsOf } from "../fact.js";
import { pastOf, presentBase } from "../wording/inflect.js";
import { isFunctionWord } from "../wording/words.js";
import { onlySubject, SINGULAR_VERB } from "./refer.js";

/** What a sentence says of the subject that it opens with. */
export interface Clause {
  subject: string;
  /** How the sentence names it. */
  opening: string;
  /** From the verb on, or for one that is `owned`, from the noun on: "lining is silk". */
  words: string;
  owned: boolean;
  /** It has an "and" or a comma of its own. */
  isCompound: boolean;
  facts: Fact[];
}

export interface Manner {
  /** "its", "his" or "her", if that is known. */
  owning?: string;
  isPlural?: boolean;
  /** Whether "Made of oak," may open the sentence. */
  fronts?: boolean;
}

const PRONOUNS = ["It", "He", "She"];
const OWNED = /^(?:(?!of )[\p{L}-]+ ){1,4}(?:is|are|was|were) /u;
const PASSIVE = /^(?:is|was) ((\p{Ll}+) (?:by|in|on|at|from|of) .+)$/u;
const PLURAL = new Map(Object.entries({ is: "are", was: "were", has: "have", does: "do" }));

export const pluralVerb = (verb: string): string | undefined =>
  PLURAL.get(verb) ?? presentBase(verb) ?? (pastOf(verb) && verb);

/** "The lining of Orla is silk" and "Ida is the maker of Orla" as "Orla's … is …". Any other sentence stays. */
function asOwned(text: string, subject: string, value = ""): string {
  const link = ["of", "for", "at"].map((word) => ` ${word} ${subject}`).find((words) => text.includes(words));
  if (!link) return text;
  const [before, after] = [text.slice(0, text.indexOf(link)), text.slice(text.indexOf(link) + link.length)];
  const [, noun] = /^The ((?:(?!of )[\p{L}-]+ ?){1,4})$/u.exec(before) ?? [];
  if (noun && /^ (?:is|are|was|were) /.test(after)) return `${subject}'s ${noun}${after}`;
  const [, verb, role] = /^ (is|was) the ((?:(?!of )[\p{L}-]+ ?){1,4})$/u.exec(before.slice(value.length)) ?? [];
  return role && text === `${value} ${verb} the ${role} of ${subject}` ? `${subject}'s ${role} ${verb} ${value}` : text;
}

/** Nothing if the sentence has a clause or a quotation that another verb could attach to. */
export function clauseOf({ text, facts: cited }: Cited, all: readonly Fact[]): Clause | undefined {
  const facts = cited.map((index) => all[index] as Fact);
  const subject = onlySubject(facts);
  if (subject === undefined) return undefined;
  const values = facts.flatMap(objectsOf);
  const body = values.some((value) => /[.!?]$/.test(value) && text.endsWith(value)) ? text : text.replace(/\.$/, "");
  const plain = asOwned(body, subject, values[0]);

  const surname = subject.slice(subject.lastIndexOf(" ") + 1);
  const opening = [subject, `The ${subject}`, surname, ...PRONOUNS].find((form) => plain.startsWith(form));
  const [, owns, words] = /^('s)? (.+)$/.exec(opening === undefined ? "" : plain.slice(opening.length)) ?? [];
  if (!opening || !words || !(owns ? OWNED.test(words) : SINGULAR_VERB.test(` ${words}.`))) return undefined;
  const grammar = values.reduce((left, value) => left.replace(value, "_"), words);
  if (/[;"]| (?:but|that|which|who|whose|while|where) |, (?!_|an? |\d{4}\b)/.test(grammar)) return undefined;
  if (!owns && / (?:is|are|was|were) /.test(grammar.replace(/ and (?:is|was) /, " "))) return undefined;
  const isCompound = / and |, (?!\d{4}\b)/.test(words);
  return { subject, opening, words, owned: owns !== undefined, isCompound, facts };
}

/** These are done once, so that "built by" loses nothing of "was built by", as "owned by" would. */
const DONE_ONCE = wordSet(`made built founded born written released published created designed directed manufactured
  produced painted established launched`);

/** "is made of oak" as "made of oak". */
function participleOf({ words, owned, isCompound }: Clause): string | undefined {
  const [, phrase, verb = ""] = (!owned && !isCompound && PASSIVE.exec(words)) || [];
  return pastOf(verb)?.passive && (words.startsWith("is ") || DONE_ONCE.has(verb)) ? phrase : undefined;
}

/** "by Acme", of "was built by Acme" after "was built in 2011". */
function sameDeed(first: Clause, second: Clause): string | undefined {
  const [[verb, link] = [], [again, otherLink, ...rest] = []] = [first, second].map((each) =>
    participleOf(each)?.split(" "),
  );
  const isOneDeed =
    verb !== undefined && DONE_ONCE.has(verb) && verb === again && first.facts.length === 1 && link !== otherLink;
  return isOneDeed && [link, otherLink].includes("by") ? [otherLink, ...rest].join(" ") : undefined;
}

/** "has a rating of 3" and "has 22 rooms" must not become "a rating of 3 and 22 rooms". */
const runsOn = (first: Clause | undefined, second: Clause): boolean =>
  /\d$/.test(first?.words ?? "") && /^has \d/.test(second.words);

/** Neighbours that match the same one of these share its verb. None has a "not" that could reach the next. */
const SHARED = [
  /^has (?=an? |\d|(?!not? |\p{Ll}+ed )(?:\p{Ll}+ ){0,2}\p{Ll}+s$)/u,
  /^is (?=[\d.,]+ \S+ \p{Ll}+$)/u,
  /^is (?=[\p{Ll}-]+$)/u,
  /^was (?=(?:\p{Ll}+ed|built|made|written|born) (?:by|in|on|at) )/u,
];

/** The clauses' predicates, where "has a lid" and "has a handle" are one, and so are "is a lamp" and "is made by Acme". */
function predicatesOf(clauses: readonly Clause[]): { words: string; isCompound: boolean }[] {
  const runs: { verb?: RegExp; clauses: Clause[] }[] = [];
  for (const clause of clauses) {
    const verb = clause.isCompound || clause.owned ? undefined : SHARED.find((shared) => shared.test(clause.words));
    const last = runs.at(-1);
    const [kind, ...others] = last?.clauses ?? [];
    const isNamed =
      kind?.facts.every(isKind) &&
      others.length === 0 &&
      /^is an? /.test(kind.words) &&
      !kind.words.split(" ").slice(2).some(isFunctionWord);
    const participle = isNamed && !kind?.isCompound && participleOf(clause);
    const more = participle || (kind && others.length === 0 && sameDeed(kind, clause));
    if (kind && last && more)
      last.clauses = [{ ...kind, words: `${kind.words} ${more}`, facts: [...kind.facts, ...clause.facts] }];
    else if (verb && last?.verb === verb && !runsOn(last.clauses.at(-1), clause)) last.clauses.push(clause);
    else runs.push({ verb, clauses: [clause] });
  }
  return runs.map(({ verb = /^/, clauses: own }) => ({
    words: listOf(own.map(({ words }, index) => (index === 0 ? words : words.replace(verb, "")))),
    isCompound: own.length > 1 || own.some(({ isCompound }) => isCompound),
  }));
}

export function listOf(items: readonly string[], pauses = false): string {
  const before = items.slice(0, -1).join(", ");
  return before ? `${before}${pauses || /\d, \d{4}$/.test(before) ? "," : ""} and ${items.at(-1)}` : (items[0] ?? "");
}

/** Clauses on one subject as one sentence, with the number of its verbs. Nothing if it would be hard to follow. */
export function sentenceOf(
  clauses: readonly Clause[],
  { owning, isPlural, fronts }: Manner = {},
): { text: string; verbs: number } | undefined {
  const [first] = clauses;
  if (!first || clauses.some(({ subject }) => subject !== first.subject)) return undefined;
  const stopped = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);
  const agreeing = (words: string): string =>
    isPlural
      ? words.replace(
          /(?<=^(?:also |only |now |never )?)\p{Ll}+|(?<= and )(?:is|was|has)\b/gu,
          (verb) => pluralVerb(verb) ?? verb,
        )
      : words;

  const [doing, owned] = [clauses.filter((each) => !each.owned), clauses.filter((each) => each.owned)];
  const participle = fronts && doing.length === 3 && owned.length === 0 ? participleOf(first) : undefined;
  const predicates = predicatesOf(participle ? doing.slice(1) : doing);
  const verbs = predicates.length + owned.length;
  const compounds = [...predicates, ...owned].filter(({ isCompound }) => isCompound).length;
  if (verbs > (compounds + owned.length > 0 ? 2 : 3) || compounds > 1) return undefined;
  if (owned.length > 0 && verbs > 1 && !owning) return undefined;

  const { subject, opening } = first;
  const name = participle
    ? `${capital(participle)}, ${opening.replace(`The ${subject}`, () => `the ${subject}`)}`
    : opening;
  const said = listOf(
    predicates.map(({ words }) => agreeing(words)),
    compounds > 0,
  );
  const parts = [...(said ? [`${name} ${said}`] : []), ...owned.map(({ words }) => `${owning} ${words}`)];
  if (!said) parts[0] = `${name}${isPlural ? "'" : "'s"} ${first.words}`;
  return { text: stopped(listOf(parts, true)), verbs };
}

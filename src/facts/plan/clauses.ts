import { wordSet } from "../../core/language/word-set.js";
import { type Cited, type Fact, isKind, objectsOf } from "../fact.js";
import { IRREGULAR_PLURAL_VERBS, pastOf, presentBase } from "../wording/inflect.js";
import { isFunctionWord } from "../wording/words.js";
import { onlySubject, SINGULAR_VERB } from "./refer.js";

/** What a sentence says of the subject that it opens with. */
export interface Clause {
  subject: string;
  /** How the sentence names it. */
  opening: string;
  /** From the verb on. */
  words: string;
  /** It has an "and" or a comma of its own. */
  isCompound: boolean;
  facts: Fact[];
}

const PRONOUNS = ["It", "He", "She"];
const PASSIVE = /^(?:is|was) ((\p{Ll}+) (?:by|in|on|at|from|of) .+)$/u;

export const pluralVerb = (verb: string): string | undefined =>
  IRREGULAR_PLURAL_VERBS.get(verb) ?? presentBase(verb) ?? (pastOf(verb) && verb);

/** Nothing if the sentence has a clause or a quotation that another verb could attach to. */
export function clauseOf({ text, facts: cited }: Cited, all: readonly Fact[]): Clause | undefined {
  const facts = cited.map((index) => all[index] as Fact);
  const subject = onlySubject(facts);
  if (subject === undefined) return undefined;
  const values = facts.flatMap(objectsOf);
  const body = values.some((value) => /[.!?]$/.test(value) && text.endsWith(value)) ? text : text.replace(/\.$/, "");

  const surname = subject.slice(subject.lastIndexOf(" ") + 1);
  const opening = [subject, `The ${subject}`, surname, ...PRONOUNS].find((form) => body.startsWith(`${form} `));
  const words = body.slice((opening?.length ?? 0) + 1);
  if (!opening || !SINGULAR_VERB.test(` ${words}.`)) return undefined;
  const grammar = values.reduce((left, value) => left.replace(value, "_"), words);
  if (/[;"]| (?:but|that|which|who|whose|while|where) |, (?!_|an? |\d{4}\b)/.test(grammar)) return undefined;
  if (/ (?:is|are|was|were) /.test(grammar.replace(/ and (?:is|was) /, " "))) return undefined;
  const isCompound = / and |, (?!\d{4}\b)/.test(words);
  return { subject, opening, words, isCompound, facts };
}

/** These are done once, so that "built by" loses nothing of "was built by", as "owned by" would. */
const DONE_ONCE = wordSet(`made built founded born written released published created designed directed manufactured
  produced painted established launched`);

/** "is made of oak" as "made of oak". */
function participleOf({ words, isCompound }: Clause): string | undefined {
  const [, phrase, verb = ""] = (!isCompound && PASSIVE.exec(words)) || [];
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
    const verb = clause.isCompound ? undefined : SHARED.find((shared) => shared.test(clause.words));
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

/** Two clauses on one subject as one sentence. Nothing if it would be hard to follow. */
export function sentenceOf(first: Clause, second: Clause): string | undefined {
  if (first.subject !== second.subject) return undefined;
  const predicates = predicatesOf([first, second]);
  const compounds = predicates.filter(({ isCompound }) => isCompound).length;
  const words = predicates.map((predicate) => predicate.words);
  const text = `${first.opening} ${listOf(words, compounds > 0)}`;
  return compounds > 1 ? undefined : /[.!?]$/.test(text) ? text : `${text}.`;
}

import { readFileSync } from "node:fs";
import type { Cited, Fact } from "../../facts/fact.js";
import { packagePath } from "../../core/package.js";
import { dateInWords } from "../../core/language/dates.js";
import { INVENT } from "./invent.js";
import type { Random } from "../../core/random.js";
import type { Sample } from "./samples.js";

type Phrased = [predicate: string, values: string | string[], ...phrases: string[]];

export interface Phrasebook {
  domains: { name: string; pronoun: "it" | "person"; facts: Phrased[] }[];
  flags: [predicate: string, ifTrue: string, ifFalse: string][];
  /** What a careless writer adds. */
  claims: string[];
  adjectives: string[];
}

export const readPhrasebook = (): Phrasebook =>
  JSON.parse(readFileSync(packagePath("datasets/phrasebook.json"), "utf8")) as Phrasebook;

/** Facts about one subject, with the words that follow it: a verb phrase, or a clause that opens with `'s`. */
export interface Clause {
  facts: Fact[];
  phrase: string;
}

const LIST = new Intl.ListFormat("en-GB");
const listOf = (items: readonly string[]): string => LIST.format(items);

const pluralOf = (noun: string): string => (noun.endsWith("child") ? `${noun}ren` : `${noun.replace(/y$/, "ie")}s`);

const QUALIFIERS: [predicate: string, value: keyof typeof INVENT, phrase: string][] = [
  ["point in time", "year", "in"],
  ["point in time", "date", "as of"],
  ["point in time", "date", "on"],
  ["year", "year", "in"],
  ["as of", "date", "as of"],
  ["since", "year", "since"],
  ["start time", "year", "since"],
  ["start time", "date", "since"],
  ["start time", "year", "from"],
  ["end time", "year", "until"],
  ["valid until", "date", "until"],
  ["source", "name", "according to"],
  ["stated in", "name", "according to"],
  ["applies to", "place", "for"],
];

const inThePast = (phrase: string): string =>
  phrase.replace(/\b(is|are|has(?! been))\b/, (verb) => ({ is: "was", are: "were" })[verb] ?? "had");

const upToNow = (phrase: string): string =>
  phrase.replace(/\b(is|are|has(?! been))\b/, (verb) => ({ is: "has been", are: "have been" })[verb] ?? "has had");

function qualify({ facts, phrase }: Clause, random: Random): Clause {
  const [predicate, kind, preposition] = random.pick(QUALIFIERS);
  const object = dateInWords(INVENT[kind](random));
  const qualifiers = [{ predicate, object }];
  let words = `${preposition} ${object}`;
  if (preposition === "from") {
    qualifiers.push({ predicate: "end time", object: String(Number(object) + random.between(1, 20)) });
    words += ` to ${qualifiers[1]?.object}`;
  } else if (random.chance(0.15)) {
    const other = {
      predicate: random.pick(["role", "method", "grade", "batch", "channel", "rank"]),
      object: INVENT.code(random),
    };
    return {
      facts: facts.map((fact) => ({ ...fact, qualifiers: [other] })),
      phrase: `${phrase} (${other.predicate}: ${other.object})`,
    };
  }
  const isOver = /^(in|on) | to \d/.test(words) || predicate === "end time";
  const tensed = isOver ? inThePast(phrase) : preposition === "since" ? upToNow(phrase) : phrase;
  return {
    facts: facts.map((fact) => ({ ...fact, qualifiers })),
    phrase: `${tensed} ${words}`,
  };
}

function clauseOf(subject: string, [predicate, values, ...phrases]: Phrased, room: number, random: Random): Clause {
  const count = values.at(-1) === "+" && random.chance(0.3) ? random.between(Math.min(2, room), room) : 1;
  const objects =
    typeof values === "string"
      ? Array.from({ length: count }, () => dateInWords(INVENT[values.replace("+", "") as keyof typeof INVENT](random)))
      : random.shuffled(values.filter((value) => value !== "+")).slice(0, count);
  const verbal = phrases.filter((phrase) => !phrase.startsWith("'s"));
  const told = values === "quote" ? `"${objects[0]}"` : listOf(objects);
  const phrase = random
    .pick(verbal.length > 0 && (count > 1 || random.chance(0.5)) ? verbal : phrases)
    .replace(/\ba \{o\}/, /^[aeiou]/i.test(told) ? "an {o}" : "a {o}")
    .replace(/^('s .*\w) is \{o\}$/, (one, noun: string) => (count > 1 ? `${pluralOf(noun)} are {o}` : one))
    .replace("{o}", () => told);
  const clause = { facts: objects.map((object) => ({ subject, predicate, object })), phrase };
  // Counts change, so real graphs date them most often.
  const odds = values === "date" || values === "year" || count > 1 ? 0 : values === "count" ? 0.35 : 0.15;
  return random.chance(odds) ? qualify(clause, random) : clause;
}

function flagOf(subject: string, book: Phrasebook, random: Random): Clause {
  const [predicate, ifTrue, ifFalse] = random.pick(book.flags);
  const holds = random.chance(0.45);
  const object = random.chance(0.8) ? String(holds) : holds ? "yes" : "no";
  return { facts: [{ subject, predicate, object }], phrase: holds ? ifTrue : ifFalse };
}

/** Joins one subject's clauses, up to three a sentence, and appends them to the sample. */
export function narrate(sample: Sample, clauses: readonly Clause[], isPerson: boolean, random: Random): void {
  const subject = clauses[0]?.facts[0]?.subject ?? "";
  const verbal = clauses.filter((clause) => !clause.phrase.startsWith("'s"));
  const possessive = clauses.filter((clause) => clause.phrase.startsWith("'s"));
  const cite = (text: string, told: readonly Clause[]): Cited => ({
    text: `${text.charAt(0).toUpperCase()}${text.slice(1)}.`,
    facts: told.flatMap((clause) => clause.facts.map((fact) => sample.facts.indexOf(fact))).sort((a, b) => a - b),
  });
  sample.facts.push(...clauses.flatMap((clause) => clause.facts));
  for (let named = false; verbal.length + possessive.length > 0; named = true) {
    const byPronoun = named && !isPerson;
    const pool = verbal.length > 0 ? verbal : possessive;
    const isList = pool.slice(0, 3).some((clause) => clause.facts.length > 1 || clause.facts[0]?.qualifiers);
    const told = pool.splice(0, isList ? 1 : pool === verbal && pool.length === 3 && random.chance(0.6) ? 3 : 2);
    const phrases = told.map((clause) => clause.phrase);
    const owned = (phrase: string, index: number): string => {
      if (byPronoun || (index > 0 && !isPerson)) return `its${phrase.slice(2)}`;
      const inverted = phrase.replace(
        /^'s (.+?) (is|are|was|were) /,
        (_, noun: string, verb: string) => `the ${noun} of ${subject} ${verb} `,
      );
      return inverted !== phrase && !isPerson && random.chance(0.6) ? inverted : subject + phrase;
    };
    const text =
      pool === verbal ? `${byPronoun ? "it" : subject} ${listOf(phrases)}` : phrases.map(owned).join(" and ");
    sample.sentences.push(cite(text, told));
  }
}

/** A record with everyday predicates: lists, flags, negations and qualifiers, which the corpora lack. */
export function composeRecord(book: Phrasebook, random: Random): Sample {
  const sample: Sample = { facts: [], sentences: [] };
  const size = random.pick([1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7]);
  while (sample.facts.length < size) {
    const domain = random.pick(book.domains);
    const isPerson = domain.pronoun === "person";
    const linked = sample.facts
      .map((fact) => fact.object)
      .filter((object) => /^[A-Z][a-z]+( [A-Z][a-z]+)?$/.test(object));
    const fresh = linked.filter((name) => !sample.facts.some((fact) => fact.subject === name));
    const subject =
      fresh.length > 0 && random.chance(0.7) ? random.pick(fresh) : INVENT[isPerson ? "person" : "name"](random);
    const clauses: Clause[] = [];
    let room = size - sample.facts.length;
    if (room > 2 && sample.facts.length === 0 && random.chance(0.3)) room -= random.between(1, 2);
    for (const phrased of random.shuffled(domain.facts)) {
      if (room <= 0) break;
      const clause =
        !isPerson && random.chance(0.13) ? flagOf(subject, book, random) : clauseOf(subject, phrased, room, random);
      clauses.push(clause);
      room -= clause.facts.length;
    }
    narrate(sample, clauses, isPerson, random);
  }
  return sample;
}

/** What a sentence that opens with the subject says of it, if that could follow "it". */
export const phraseAfter = (subject: string, sentence: string): string | undefined =>
  sentence.startsWith(subject)
    ? /^(?: |(?='s ))((?:'s |is |was |has |had |\p{Ll}+(?:ed|s) ).*[^.])\.$/u.exec(sentence.slice(subject.length))?.[1]
    : undefined;

/** Gives single-fact sentences one subject, so that unfamiliar predicates are also met side by side. */
export function joinSingles(singles: readonly Sample[], random: Random): Sample | undefined {
  const subject = singles[0]?.facts[0]?.subject ?? "";
  const clauses = singles.flatMap(({ facts: [fact], sentences: [sentence] }): Clause[] => {
    if (!fact || !sentence) return [];
    const phrase = phraseAfter(fact.subject, sentence.text);
    return phrase ? [{ facts: [{ ...fact, subject }], phrase }] : [];
  });
  if (clauses.length < 2) return undefined;
  const sample: Sample = { facts: [], sentences: [] };
  narrate(sample, clauses, false, random);
  return sample;
}

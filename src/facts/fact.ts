import { isProse } from "./text/prose.js";

/** A triple in words, as the writer and the verifier see it. Each value is as its reading tells it. */
export interface Fact {
  subject: string;
  predicate: string;
  object: string;
  qualifiers?: readonly { predicate: string; object: string }[];
  /** The reading as a template, with no final stop: `{subject}`, `{object}` unless it is a flag, and `{0}` for the first qualifier. */
  frame?: string;
  /** Both ends are things, and it is not known to hold both ways. */
  reversible?: boolean;
  /** The frame, if it is from the user's glossary. */
  wording?: string;
  /** Names are Wikipedia titles, so a text may leave out the bracket in `Mercury (planet)`. */
  wiki?: boolean;
  style?: HouseStyle[string];
}

export type FramedFact = Fact & Required<Pick<Fact, "frame" | "reversible">>;

/** By predicate, how a user's texts tell it, and what they nearly always add though no triple holds it. */
export type HouseStyle = Record<
  string,
  {
    /** Of its bare numbers. */
    units: string[];
    /** Each word or number, with the two-word phrases that it stood in. */
    words: Record<string, string[]>;
    /** Those that state no fact, such as a sign-off. */
    sentences: string[];
    /** For a code, the words nearest its value, one of which a text needs to state it. Otherwise empty. */
    cues: string[];
  }
>;

/** A sentence, with the indexes of the facts that it should state. */
export interface Cited {
  text: string;
  facts: number[];
}

/** Sentences that cite some of the facts, made to cite them by their indexes among all. */
export const citingAmong = <Item extends Cited>(indexes: readonly number[], sentences: readonly Item[]): Item[] =>
  sentences.map((sentence) => ({ ...sentence, facts: sentence.facts.map((index) => indexes[index] as number) }));

/** A yes-or-no fact is told by its predicate; the word "true" need not appear. */
export const isFlag = (fact: Fact): boolean => /^(true|false|yes|no)$/i.test(fact.object);

/** The fact says what kind of thing its subject is. */
export const isKind = ({ predicate }: Pick<Fact, "predicate">): boolean =>
  /^(?:instance of|is an?|(?:.* )?(?:type|kind|category))$/i.test(predicate);

/** Its object is that kind, as a noun: "is a bulk carrier". */
export const namesKind = (fact: Fact): boolean => isKind(fact) && / is an? \{object\}$/.test(fact.frame ?? "");

const GENDERS = new Map(
  Object.entries({ female: "female", f: "female", woman: "female", male: "male", m: "male", man: "male" }),
);

/** "female" or "male", if the fact gives its subject one of these. */
export const genderOf = ({ predicate, object }: Pick<Fact, "predicate" | "object">): string | undefined =>
  /^(?:has )?(?:sex or gender|gender|sex)$/i.test(predicate) ? GENDERS.get(object.toLowerCase()) : undefined;

export const reversed = (fact: Fact): Fact => ({ ...fact, subject: fact.object, object: fact.subject });

/** The values, subject aside, that a text must hold to state the fact. */
export const objectsOf = (fact: Fact): string[] => [
  ...(isFlag(fact) ? [] : [fact.object]),
  ...(fact.qualifiers ?? []).map((qualifier) => qualifier.object),
];

export const valuesOf = (fact: Fact): string[] => [fact.subject, ...objectsOf(fact)];

export function mapValues(fact: Fact, change: (value: string) => string): Fact {
  const qualifiers = fact.qualifiers?.map(({ predicate, object }) => ({ predicate, object: change(object) }));
  return { ...fact, subject: change(fact.subject), object: change(fact.object), ...(qualifiers && { qualifiers }) };
}

/** What the fact says, as one plain sentence. Free text is quoted. */
export function readingOf(fact: Fact): string {
  const frame = fact.frame ?? fact.wording ?? `The ${fact.predicate} of {subject} is {object}`;
  const reading = frame.replace(/\{(subject|object|\d+)\}/g, (slot, name: string, at: number) => {
    if (name === "subject") return fact.subject;
    const value = name === "object" ? fact.object : (fact.qualifiers?.[Number(name)]?.object ?? slot);
    return isProse(value) && !/["“]/.test(frame.charAt(at - 1)) && !/^"[^"]*"$/.test(value) ? `"${value}"` : value;
  });
  return /\.$|[.!?]["”]$/.test(reading) || /[!?]$/.test(frame) ? reading : `${reading}.`;
}

/** The words, values aside, that say what the fact is. */
export const relationWords = (fact: Fact): string =>
  [
    fact.predicate,
    fact.frame?.replace(/\{\w+\}/g, " ") ?? "",
    ...(fact.qualifiers ?? []).map((qualifier) => qualifier.predicate),
  ].join(" ");

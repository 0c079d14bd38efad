import { readFileSync } from "node:fs";
import { groupBy } from "../../core/group-by.js";
import { packagePath } from "../../core/package.js";
import { lazily } from "../../core/remember.js";

/** The sorts of thing that a name may stand for, by their letters in the file. */
export const SORTS = {
  P: "person",
  O: "organisation",
  L: "place",
  B: "building",
  G: "goods",
  V: "vehicle",
  F: "food",
  W: "work",
  S: "software",
  A: "animal",
  N: "plant",
  C: "chemical",
  E: "event",
  D: "record",
  X: "other",
} as const;
export type Sort = (typeof SORTS)[keyof typeof SORTS];

/** What a clause is about. Those on one topic are told together. */
const TOPICS = {
  k: "kind",
  o: "origin",
  w: "place",
  d: "description",
  m: "measure",
  f: "feature",
  r: "relation",
  t: "time",
  s: "status",
  c: "sale",
  i: "identifier",
} as const;
export type Topic = (typeof TOPICS)[keyof typeof TOPICS];

export interface Named {
  name: string;
  sort: Sort;
  hasThe: boolean;
  isPlural: boolean;
}

/** How one fact was put. */
export interface Example {
  subject: Named;
  predicate: string;
  /** The triple's object. */
  given: string;
  /** Of its reading. */
  frame: string;
  /** The same, as `keyOf` gives it. */
  key: string;
  value: string;
  /** The value, if it is a name. */
  object?: Named;
  /** The value has capitals that a sentence drops. */
  isLowered: boolean;
  topic: Topic;
  /** Each goes on from the subject, with `_` for the value. `=` is the reading, and `*` opens one that suits only this value. */
  clauses: string[];
}

/** A frame, whichever article its value called for, or for a date, whichever preposition. */
export function keyOf(frame: string, value: string): string {
  const key = frame.replace(/\ban(?= \{object\})/, "a");
  return /\b\d{4}$/.test(value) ? key.replace(/(?<=ed|born|built|made|due) in(?= \{object\}$)/, " on") : key;
}

const named = (name: string, code: string): Named | undefined => {
  const sort = SORTS[code.charAt(0) as keyof typeof SORTS];
  return sort && { name, sort, hasThe: code.charAt(1) === "t", isPlural: code.endsWith("s") };
};

export const PHRASES = packagePath("datasets/phrases.tsv");

const book = lazily(() => {
  const [examples, subjects]: [Example[], Named[]] = [[], []];
  let subject: Named | undefined;
  for (const line of readFileSync(PHRASES, "utf8").split(/\r?\n/)) {
    const [name, predicate = "", given = "", frame = "", told, topic, code = "", clauses] = line.split("\t");
    if (name) subject = named(name, predicate);
    if (name && subject) subjects.push(subject);
    if (!subject || !clauses) continue;
    const value = told || given;
    examples.push({
      subject,
      predicate,
      given,
      frame,
      key: keyOf(frame, value),
      value,
      object: named(value, code),
      isLowered: code === "l",
      topic: TOPICS[topic as keyof typeof TOPICS],
      clauses: clauses.split(" / "),
    });
  }
  return { examples, subjects };
});

export const allExamples = (): readonly Example[] => book().examples;

export const allNames = (): Named[] => [...allExamples().flatMap(({ object }) => object ?? []), ...book().subjects];

const byKey = lazily(() => groupBy(allExamples(), ({ key }) => key));

export const examplesOf = (key: string): readonly Example[] => byKey().get(key) ?? [];

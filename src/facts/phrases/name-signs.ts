// What a name, and the facts that it stands in, show of its bearer.
import type { Fact } from "../fact.js";
import { isCountable } from "../wording/articles.js";
import { topicOf, weightAs } from "../wording/dictionary.js";
import { singularOf } from "../wording/inflect.js";
import { byWord } from "../wording/remember.js";
import { keyOf, type Sort } from "./book.js";

const LONGEST_NAME = 80;
/** So many of an entity's facts are heeded. */
export const HEEDED = 16;

/** The word that says what it is: "Treaty" in "Treaty of Orm", "Bolt" in "Bolt HX-12", or else the last. */
export function headOf(name: string): string {
  const words = name.split(" ", 12);
  const link = words.findIndex((word, at) => at > 0 && /^(?:of|for|at|in|on|to)$/.test(word));
  return words.slice(0, link > 0 ? link : undefined).findLast((word) => !/\d|^\p{Lu}{1,3}$/u.test(word)) ?? "";
}

const lookOf = byWord((word): string => {
  if (/^(?:of|the|The|An?|&|and|for|in|on)$/.test(word)) return word;
  if (/\d/.test(word)) return /^\d+$/.test(word) ? "9" : /^\p{Ll}/u.test(word) ? "a9" : "A9";
  if (/['’]s$/.test(word)) return "'s";
  if (!/^\p{Lu}/u.test(word)) return /[-_]/.test(word) ? "a-" : "a";
  const lower = word.toLowerCase();
  return word === word.toUpperCase() ? "AA" : weightAs("noun", lower) + weightAs("adj", lower) > 1.5 ? "Word" : "Name";
});

export function signsInName(given: string): string[] {
  const name = given.slice(0, LONGEST_NAME);
  const words = name.split(" ");
  const [head, first, length] = [headOf(name).toLowerCase(), words[0] ?? "", Math.min(words.length, 3)];
  return [
    "any",
    `head ${head}`,
    `first ${first.toLowerCase()}`,
    `look ${words.slice(0, 4).map(lookOf).join(" ")}`,
    `topic ${topicOf(head) ?? ""} ${length}`,
    `ending ${head.slice(-3)}`,
    `first ending ${first.slice(-2)} ${length}`,
    ...words.slice(1, -1).map((word) => `inner ${word.toLowerCase()}`),
  ];
}

export function signsInFacts(name: string, facts: readonly Fact[]): string[] {
  const signs = facts.slice(0, HEEDED).flatMap(({ subject, predicate, object, frame = "" }) => {
    const end = subject === name ? "s" : "o";
    const words = predicate.toLowerCase().split(" ", 6);
    const value = end === "s" && /^\p{Ll}[\p{Ll} -]{0,30}$/u.test(object) ? [`value ${object.split(" ").at(-1)}`] : [];
    return [
      `${end} ${keyOf(frame, object)}`,
      ...words.flatMap((word) => (word.length > 2 ? `${end} ${word}` : [])),
      ...value,
    ];
  });
  return [...new Set(signs)];
}

function countingOf(noun: string): string {
  if (!weightAs("noun", noun)) return "unknown";
  return isCountable(noun) ? "counted" : "mass";
}

/** For a name's article and its number. */
export function signsOfGrammar(name: string, inName: readonly string[], sort: Sort): string[] {
  const head = headOf(name.slice(0, LONGEST_NAME));
  const noun = singularOf(head.toLowerCase()) ?? head.toLowerCase();
  const kind = [
    /^\p{Ll}/u.test(head) ? "common" : "proper",
    noun === head.toLowerCase() ? countingOf(noun) : "plural",
    head === name ? "alone" : name.startsWith(head) ? "first" : name.endsWith(head) ? "last" : "within",
  ].join(" ");
  const own = [...inName.slice(0, 5), kind];
  return [...inName, kind, `${kind} ${topicOf(noun)}`, ...own.map((sign) => `${sort} ${sign}`)];
}

import type { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import { wordsOf } from "../../../story/concepts/words.js";

/** He, she, I and they: as a subject, before a noun, and as an object. */
const PERSONS = [
  ["he", "his", "him"],
  ["she", "her", "her"],
  ["I", "my", "me"],
  ["they", "their", "them"],
] as const;
const PRONOUN = /\b(he|his|him|she|her|I|my|me|they|their|them)\b(?!['’])( \p{L})?/giu;

/** In characters. A source may be several sentences, and more than the labeller can rank. */
const LONGEST_REPEATED = 300;

export type FalseKind = "repeated" | "shuffled" | "foreign" | "pronoun" | "name";

/** Sentences that do not belong at `target[next]`, by kind. A kind is absent if the story gives no way to make one. */
export function falseSentences(
  { source, target }: Story,
  next: number,
  others: readonly Story[],
  random: Random,
): [FalseKind, string][] {
  const [truth, before, after] = [target[next]!, [source, ...target.slice(0, next)], target.slice(next + 1)];
  const repeatable = before.filter(({ length }) => length <= LONGEST_REPEATED);
  const other = random.pick(others);
  const [hero] = namesIn(before.join(" "));
  const [stranger] = namesIn(other.source);
  const person = personIn(target.join(" "));
  const another = random.pick(PERSONS.filter((each) => each !== personIn(truth)));
  // A foreign sentence gets this story's name and pronouns, so that only its sense gives it away.
  const foreign = withName(withPerson(other.target[next] ?? random.pick(other.target), person), stranger, hero);
  const made: [FalseKind, string | undefined][] = [
    ["repeated", repeatable.length > 0 ? random.pick(repeatable) : undefined],
    ["shuffled", after.length > 0 ? random.pick(after) : undefined],
    ["foreign", foreign],
    ["pronoun", withPerson(truth, another)],
    ["name", withName(truth, hero, stranger)],
  ];
  return made.filter((pair): pair is [FalseKind, string] => pair[1] !== undefined && pair[1] !== truth);
}

const namesIn = (text: string): string[] => wordsOf(text).flatMap((word) => (word.isName ? word.text : []));

const withName = (text: string, from: string | undefined, to: string | undefined): string =>
  from && to ? text.replace(/\p{L}+/gu, (word) => (word === from ? to : word)) : text;

function personIn(text: string) {
  const [first] = text.matchAll(PRONOUN);
  return PERSONS.find((forms) => forms.some((form) => form.toLowerCase() === first?.[1]!.toLowerCase()));
}

/** Changes the text's first person into this one. */
function withPerson(text: string, to: (typeof PERSONS)[number] | undefined): string {
  const from = personIn(text)?.map((form) => form.toLowerCase());
  if (!from || !to) return text;
  return text.replace(PRONOUN, (whole: string, word: string, following: string | undefined, offset: number) => {
    const form = to[following ? from.indexOf(word.toLowerCase()) : from.lastIndexOf(word.toLowerCase())];
    if (!form) return whole;
    return (offset === 0 ? form[0]!.toUpperCase() + form.slice(1) : form) + (following ?? "");
  });
}

import { isStopWord } from "../../core/language/nlp.js";
import { type Fact, genderOf, isFlag, isKind, readingOf, relationWords, valuesOf } from "../fact.js";
import { stem, stemsOf, tokenise } from "../text/tokens.js";

/** Each row's words say the same of a value. */
const ALIKE = [
  "length long",
  "width wide",
  "height high tall",
  "depth deep",
  "weight weighs",
  "price costs",
  "age aged old",
  "material made",
  "location located based",
  "birth born",
  "death died",
].map((row) => row.split(" ").map(stem));

/** A value says these by itself. */
const IMPLIED = "type kind category number count name include colour color".split(" ").map(stem);

/** "In Norway" says these. */
const PLACES = "country state province region county district city town location place".split(" ").map(stem);

const formsOf = (root: string): string[] => ALIKE.find((row) => row.includes(root)) ?? [root];

const rootsIn = (words: string): string[] =>
  tokenise(words).flatMap(({ kind, key }) => (kind === "word" && !isStopWord(key) ? stem(key) : []));

const frameWords = ({ frame = "" }: Fact): string => frame.replace(/\{\w+\}/g, " ");

/** Whether the sentence lacks a word of the fact's frame and one of its predicate, as "aged in Syrah" lacks "grape". */
export function dropsWord(fact: Fact, sentence: string): boolean {
  // A pronoun tells a gender.
  if (genderOf(fact)) return false;
  const isPlaced = ["in", "from"].some((link) => sentence.replaceAll(" the ", " ").includes(` ${link} ${fact.object}`));
  const said = [...stemsOf(sentence), ...IMPLIED, ...(isPlaced ? PLACES : [])];
  const lacksAny = (words: string): boolean =>
    rootsIn(words).some((root) => !formsOf(root).some((form) => said.includes(form)));
  return lacksAny(frameWords(fact)) && lacksAny(fact.predicate);
}

/** Whether the sentence has the words of a fact that it does not cite, and that nothing which it cites accounts for. */
function tellsAnother(all: readonly Fact[], cited: readonly Fact[], sentence: string): boolean {
  const backed = [
    ...cited.flatMap((fact) => [relationWords(fact), ...valuesOf(fact)]),
    ...all.map(({ subject }) => subject),
  ];
  const [known, said] = [backed.flatMap(rootsIn).flatMap(formsOf), rootsIn(sentence)];
  return all.some((fact) => {
    const roots = cited.includes(fact) || isKind(fact) ? [] : rootsIn(frameWords(fact));
    return roots.length > 0 && roots.every((root) => said.includes(root) && !known.includes(root));
  });
}

const ATTRIBUTE = /(?<=^The (?:\S+ )*)\p{L}+(?= of \{subject\})|(?<=^\{subject\} has an? \{object\} (?:\S+ )*)\p{L}+$/u;

/** "The style of X is modern" is not "X is a modern style". */
function makesKind(fact: Fact, sentence: string): boolean {
  const [noun] = isKind(fact) ? [] : (ATTRIBUTE.exec(fact.frame ?? "") ?? []);
  const asKind = String.raw`\b(?:is|was) an? (?:(?!with |and |in |of )\S+ ){0,2}_ (?:\p{Ll}+ )?${noun}\b(?! \p{Ll}{5})`;
  return noun !== undefined && new RegExp(asKind, "u").test(sentence.replace(fact.object, "_"));
}

/** "The office of X is Leeds" is not "X's office was Leeds". A year or a date may be told in the past. */
function putsInPast({ frame = "", object }: Fact, sentence: string): boolean {
  const [, noun] = /^The (?:\S+ )*(\S+) of \{subject\} is \{object\}$/.exec(frame) ?? [];
  return noun !== undefined && !/\d{4}/.test(object) && sentence.includes(`${noun} was ${object}`);
}

/** "X has 1 owner" is not "its owner is 1". */
const namesByCount = ({ frame = "", object }: Fact, sentence: string): boolean =>
  frame.startsWith("{subject} has {object} ") &&
  /^\d+$/.test(object) &&
  !/\b(?:number|count|total)\b/.test(sentence) &&
  new RegExp(` (?:is|are|was) ${object}(?:[.,;](?!\\d)| and )`).test(sentence);

/** A flag has no value by which to see that it is told twice. */
function repeats(fact: Fact, cited: readonly Fact[], sentence: string): boolean {
  const [said, read] = [rootsIn(sentence), cited.flatMap((each) => rootsIn(readingOf(each)))];
  const count = (roots: readonly string[], root: string): number => roots.filter((other) => other === root).length;
  const roots = rootsIn(frameWords(fact));
  return roots.length > 0 && roots.every((root) => count(said, root) > count(read, root));
}

/** Slips of the writer's that its words show. */
export const hasSlip = (all: readonly Fact[], cited: readonly Fact[], sentence: string): boolean =>
  cited.some(
    (fact) =>
      makesKind(fact, sentence) ||
      putsInPast(fact, sentence) ||
      namesByCount(fact, sentence) ||
      (isFlag(fact) && (dropsWord(fact, sentence) || repeats(fact, cited, sentence))),
  ) || tellsAnother(all, cited, sentence);

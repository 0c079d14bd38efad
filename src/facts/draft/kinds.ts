// What a thing is, is said in one noun phrase: "is a red 2020 hatchback", for three clauses.
import { wordSet } from "../../core/language/word-set.js";
import { genderOf, isKind } from "../fact.js";
import { formOf, isWords } from "../phrases/forms.js";
import { nounCanBe, nounIs } from "../wording/dictionary.js";
import { articleFor } from "../wording/inflect.js";
import { isFunctionWord } from "../wording/words.js";
import { type Clause, filled, together } from "./clause.js";

/** A longer phrase is harder to read than the clauses were. */
const MOST_WORDS = 6;

/** "An English teacher" teaches English. */
const OF_A_SUBJECT = wordSet(`teacher tutor professor lecturer instructor translator interpreter scholar student expert
  specialist historian speaker correspondent ambassador envoy consul diplomat spy agent chef cook minister`);

const namesStuff = (colour: string): boolean =>
  /(?:^| )(?:silver|gold|bronze|copper|brass|steel|ivory|jade|amber|pearl|oak|walnut|slate|stone|chrome)$/.test(colour);

interface Told {
  clause: Clause;
  value: string;
  kind: string;
  /** Its last word. */
  noun: string;
}

/** In the order in which they stand before a noun: a clause's words, with those that it gives up in brackets, and when it may. */
const MODIFIERS: [RegExp, (told: Told) => boolean][] = [
  // "a red wine glass" and "a silver necklace" would be misread.
  [
    /^is (\{\d+\})(?: in colou?r)?$/,
    ({ clause, value, kind, noun }) =>
      /^colou?r$/i.test(clause.source) && isWords(formOf(value)) && kind === noun && !namesStuff(value),
  ],
  [/^is an? (\{\d+\}) model$/, ({ value }) => formOf(value) === "year"],
  [
    /^is (?:an? )?(\{\d+\})$/,
    ({ clause, value, noun }) =>
      genderOf({ predicate: clause.source, object: value }) === value && nounIs(noun, "animal"),
  ],
  [
    /^is (\{\d+\})$/,
    ({ clause, value, kind, noun }) =>
      /nationality/i.test(clause.source) && formOf(value) === "people" && kind === noun && !OF_A_SUBJECT.has(noun),
  ],
  [/^is an? (\{\d+\}) dish$/, ({ value, noun }) => formOf(value) === "people" && nounCanBe(noun, "food")],
  [/^belongs to the (\{\d+\}) genre$/, ({ noun }) => nounCanBe(noun, "communication")],
  [/^is an? (\{\d+\})$/, ({ clause }) => isVariety(clause)],
];

const isVariety = ({ source }: Clause): boolean =>
  /^(?:(?:make and )?model(?: name)?|(?:primary )?breed)$/i.test(source);

const isFree = (clause: Clause): boolean =>
  clause.shape === "verb" && !clause.isFixed && !clause.isCompound && !clause.standsAlone;

const isPlainNoun = (value: string): boolean =>
  /^\p{Ll}[\p{Ll} -]*$/u.test(value) && !value.split(" ").some(isFunctionWord);

function withModifiers(clauses: readonly Clause[]): readonly Clause[] {
  const kinds = clauses.filter(
    (clause) =>
      isFree(clause) &&
      /^is an? \{\d+\}$/.test(clause.words) &&
      !isVariety(clause) &&
      !genderOf({ predicate: clause.source, object: Object.values(clause.values)[0] ?? "" }) &&
      isPlainNoun(Object.values(clause.values)[0] ?? ""),
  );
  const kind = kinds.find(({ source }) => isKind({ predicate: source })) ?? kinds[0];
  if (!kind) return clauses;
  const [slot = "", name = ""] = Object.entries(kind.values)[0] ?? [];
  const noun = name.split(" ").at(-1) as string;
  const modifiers = MODIFIERS.flatMap(([pattern, suits]) =>
    clauses.flatMap((clause) => {
      const [, own] = (isFree(clause) && pattern.exec(clause.words)) || [];
      return own && suits({ clause, value: clause.values[own] ?? "", kind: name, noun }) ? { clause, own } : [];
    }),
  );
  const parts = [kind, ...modifiers.map(({ clause }) => clause)];
  const phrase = together(parts, [...modifiers.map(({ own }) => own), slot].join(" "), false);
  const words = filled(phrase).toLowerCase().split(" ");
  if (modifiers.length === 0 || words.length > MOST_WORDS || new Set(words).size < words.length) return clauses;
  const whole = { ...phrase, words: `is ${articleFor(filled(phrase))} ${phrase.words}` };
  return clauses.flatMap((clause) => (clause === kind ? whole : parts.includes(clause) ? [] : clause));
}

/** "is an heirloom {0} variety", for "is a {0} variety" and "is an heirloom variety". */
function withOneNoun(clauses: readonly Clause[]): readonly Clause[] {
  for (const kind of clauses.filter(isFree)) {
    const [, phrase, noun] = /^is an? (\{\d+\} (\p{Ll}+))$/u.exec(kind.words) ?? [];
    const flag = clauses.find(
      (clause) => isFree(clause) && /^is an? \p{Ll}+ \p{Ll}+$/u.test(clause.words) && clause.words.endsWith(` ${noun}`),
    );
    if (!phrase || !flag) continue;
    const both = together([kind, flag], flag.words.replace(/\S+$/, phrase), false);
    return clauses.flatMap((clause) => (clause === kind ? both : clause === flag ? [] : clause));
  }
  return clauses;
}

/** "The Orsk Bowl is a bowl" goes without saying, so its fact is cited with the next. */
function withoutTruism(clauses: readonly Clause[]): readonly Clause[] {
  const truism = clauses.find(
    ({ words, values, subject, source, isFixed }) =>
      !isFixed &&
      isKind({ predicate: source }) &&
      /^is an? \{\d+\}$/.test(words) &&
      [subject.toLowerCase(), subject.toLowerCase().split(" of ")[0]].some((name) =>
        name?.endsWith(` ${Object.values(values)[0]}`),
      ),
  );
  const [next, ...rest] = clauses.filter((clause) => clause !== truism);
  return truism && next && next.shape !== "whole"
    ? [{ ...next, facts: [...next.facts, ...truism.facts] }, ...rest]
    : clauses;
}

export const withOneKind = (clauses: readonly Clause[]): readonly Clause[] =>
  withOneNoun(withModifiers(withoutTruism(clauses)));

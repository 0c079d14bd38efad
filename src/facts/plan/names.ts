// What a name shows of its bearer.
import { isEnglishWord } from "../../core/language/nlp.js";
import type { Fact } from "../fact.js";
import { nounIs } from "../wording/dictionary.js";
import { isPlural, singularOf } from "../wording/inflect.js";
import { isFunctionWord, isPerson } from "../wording/words.js";

export const NAME = /^\p{Lu}[\p{Script=Latin}.'’-]*(?: (?:&|[\p{Lu}\d][\p{Script=Latin}\d.'’-]*)){0,7}$/u;

/** Whether only the facts can tell if it is a person's name. */
export const mayBePerson = (name: string): boolean => /^(?:\p{Lu}[\p{Script=Latin}.'’-]*(?: |$)){2,3}$/u.test(name);

/** No person is called "Girl with Quinces", though one may be "Patient 12". */
export const isTitle = (name: string): boolean => / (?:with|and|in|on|for|at|to|from) /.test(name);

export function surnameOf(name: string): string | undefined {
  return /^\p{Lu}[\p{L}.'-]* (?:\p{Lu}\. )?(\p{Lu}[\p{L}'-]+)$/u.exec(name)?.[1];
}

/** The surname, unless the facts name someone else who has it. */
export function shortName(name: string, facts: readonly Fact[]): string | undefined {
  const surname = surnameOf(name);
  return facts.some(({ object }) => object !== name && object.endsWith(` ${surname}`)) ? undefined : surname;
}

const plainWordsOf = (name: string): string[] => name.split(" ").filter((word) => !/\d/.test(word));

const OF_GOODS =
  /\b(?:price|cost|msrp|sku|brand|materials?|colou?r|size|weight|width|height|depth|capacity|stock|warranty|manufacturer|diameter|mileage)\b/i;

/** "The Brakk D18" and "the Vendel Boots are" suit goods, but not "Apollo 11" or "General Motors". */
export const areOfGoods = (facts: readonly Fact[]): boolean => facts.some(({ predicate }) => OF_GOODS.test(predicate));

export const isForSale = (facts: readonly Fact[]): boolean =>
  facts.some(({ predicate }) => /\b(?:price|msrp|sku|brand|materials?|fabric|lining)\b/i.test(predicate));

/** "Vendel Boots", given that it names goods. */
export function isPluralName(name: string): boolean {
  const [head = "", ...others] = name.toLowerCase().split(" ").reverse();
  const isPhrase = others.some(isFunctionWord);
  return others.length > 0 && !isPhrase && isPlural(head) && nounIs(singularOf(head) ?? head, "artifact");
}

/** "reed vole" */
export const isSpecies = (name: string): boolean =>
  /^\p{Ll}[\p{Ll}-]* \p{Ll}+$/u.test(name) &&
  !name.split(" ").some(isFunctionWord) &&
  nounIs(name.split(" ")[1] ?? "", "animal", "plant");

/** What opens a sentence on goods: "The Oslin Desk" and "The Brakk D18", but "Norvex" and "Order 10248". */
export function articleOf(name: string): string {
  const [words, plain] = [name.split(" "), plainWordsOf(name)];
  const head = plain.at(-1)?.toLowerCase() ?? "";
  if (words.length < 2 || !NAME.test(name) || /^(?:The|An?) |['’]s /.test(name)) return "";
  const isModel = plain.length < words.length && (plain.length > 1 || !isEnglishWord(head));
  return isModel || (plain.length > 1 && (isPluralName(name) || nounIs(head, "artifact"))) ? "The " : "";
}

/** "Lease L-2207" and "Oslin Oak Side Table", but not "Patient 12". */
export const looksLikeThing = (name: string): boolean =>
  !mayBePerson(name) &&
  !plainWordsOf(name).some((word) => isPerson(word.toLowerCase())) &&
  (/\d/.test(name) || articleOf(name) !== "");

// What a name shows of its bearer.
import type { Fact } from "../fact.js";
import { nounIs } from "../wording/dictionary.js";
import { isPlural, singularOf } from "../wording/inflect.js";
import { isFunctionWord } from "../wording/words.js";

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

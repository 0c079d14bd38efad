import { dateInWords } from "./dates.js";
import { isEnglishWord } from "./nlp.js";
import { unitOf } from "./units.js";

/** `birthPlace`, `birth_place` and `BIRTH_PLACE` are all "birth place". Acronyms and symbols such as pH stay. */
export function predicateWords(predicate: string): string {
  const shouted = !/\p{Ll}/u.test(predicate);
  return predicate
    .replace(
      /(?<=\p{Ll}\p{Ll}|\p{Ll}\d+)(?=\p{Lu})|(?<=\p{L})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Lu}\p{Ll})(?=\p{Lu}\p{Ll})/gu,
      " ",
    )
    .split(/[\s_]+/)
    .filter(Boolean)
    .map((word) => (/^\P{L}*\p{Lu}\P{Lu}+$/u.test(word) || (shouted && isPlain(word)) ? word.toLowerCase() : word))
    .join(" ");
}

const isPlain = (word: string): boolean => word.length > 4 || isEnglishWord(word);

export const isAddress = (value: string): boolean => /^[a-z][a-z\d+.-]*:\/\/|^[^\s@]+@[^\s@]+\.\w+$/i.test(value);

/** Reads `Alan_Bean` and `"quoted"` as DBpedia means them. */
export function wikiName(value: string): string {
  const literal = /^"(.*)"(?:@[a-z-]+|\^\^\S{1,200})?$/is.exec(value)?.[1] ?? value;
  return isAddress(literal) ? literal : literal.replace(/[_\s]+/g, " ").trim() || value;
}

/** A capitalised word joined to another by an underscore, as in `Alan_Bean` or `Aarhus,_Denmark`. */
export const looksWiki = (value: string): boolean =>
  !isAddress(value) && /(?:^|[_"(-])\p{Lu}\p{Ll}+[,.:]?_[\p{L}\p{N}(]|[\p{L}\p{N}.,]_\(?\p{Lu}\p{Ll}/u.test(value);

/** A DBpedia value as prose has it: a date in words, and `17.28 (centimetres)` without its brackets. */
export const spoken = (value: string): string => dateInWords(unbracketed(value));

export function unbracketed(value: string): string {
  const [, number, bracketed = ""] = /^"?(-?[\d.]+(?: [mb]illion)?)"? ?\((\p{Ll}[\p{L} ]*)\)$/u.exec(value) ?? [];
  // DBpedia puts the plural on the last word: `kilometrePerSeconds`.
  const unit = predicateWords(bracketed).replace(/(?<!s)( per .+)s$/, "s$1");
  return unit.split(" ").some(unitOf) ? `${number} ${unit}` : value;
}

/** Wikidata's `P31`, and an ontology's `RO:0002213`. */
export const isPredicateCode = (predicate: string): boolean => /^(P\d+|[A-Za-z]{2,}[:_]\d{6,})$/.test(predicate);

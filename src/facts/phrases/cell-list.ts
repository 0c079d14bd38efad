import type { Fact } from "../fact.js";
import { isPlural } from "../wording/inflect.js";
import { headOf, isFunctionWord } from "../wording/words.js";
import { formOf, isWords } from "./forms.js";

const LONGEST = 120;
/** The parts of an address or a title are no list. */
const NAMES_ONE = /address|locat|place|city|town|birth|born|premises|quarters|offices|\bname\b|title|\b(?:in|at)$/i;

const isItem = (item: string): boolean =>
  /^\p{L}[\p{L} '’-]*$/u.test(item) && !item.split(" ").some((word) => word === "etc" || isFunctionWord(word));

/** "oats and almonds" for a cell's `oats, almonds`. Undefined where the commas may be one value's, as in "tomatoes, canned". */
export function asList({ predicate, object, frame = "" }: Fact): string | undefined {
  const items = object.length > LONGEST ? [] : object.split(object.includes(";") ? /; ?/ : /, ?/);
  if (items.length < 2 || !items.every(isItem) || NAMES_ONE.test(predicate)) return undefined;
  const forms = items.map(formOf);
  const isList =
    forms.every((form) => form === "people") ||
    forms.every((form) => ["noun", "plural", "mass"].includes(form)) ||
    // "Roe, Ida" may be the one name under `authors`.
    (items.length > 2 && (forms.every(isWords) || isPlural(headOf(predicate.toLowerCase().split(" ")))));
  const link = /\b(?:not?|never|cannot|without)\b/.test(frame) ? "or" : "and";
  return isList ? `${items.slice(0, -1).join(", ")} ${link} ${items.at(-1)}` : undefined;
}

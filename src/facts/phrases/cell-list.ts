import type { Fact } from "../fact.js";
import { isPlural } from "../wording/inflect.js";
import { headOf, isFunctionWord } from "../wording/words.js";
import { formOf } from "./forms.js";

const LONGEST = 120;
/** The parts of an address or a title are no list. */
const NAMES_ONE = /address|locat|place|city|town|birth|born|premises|quarters|offices|\bname\b|title|\b(?:in|at)$/i;

/** "oats and almonds" for a cell's `oats, almonds`. Undefined where the commas may be those of one value, as in "Paris, Texas". */
export function asList({ predicate, object }: Fact): string | undefined {
  const items = object.length > LONGEST ? [] : object.split(/[,;] ?/);
  const isItem = (item: string): boolean =>
    /^\p{L}[\p{L}\d '’-]*$/u.test(item) && !item.split(" ").some((word) => word === "&" || isFunctionWord(word));
  if (items.length < 2 || !items.every(isItem) || NAMES_ONE.test(predicate)) return undefined;
  const isList =
    items.every((item) => /^\p{Ll}/u.test(item)) ||
    items.every((item) => formOf(item) === "people") ||
    // "Roe, Ida" may be the one name under `authors`.
    (isPlural(headOf(predicate.toLowerCase().split(" "))) &&
      (items.length > 2 || items.every((item) => /\p{Lu}{2}| /u.test(item))));
  return isList ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : undefined;
}

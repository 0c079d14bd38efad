import { DATE } from "../../core/language/dates.js";
import type { Fact } from "../fact.js";
import { NAME } from "../plan/names.js";
import { isProse } from "../text/prose.js";
import { STAND_INS } from "../text/stand-ins.js";
import { isCloth, nounIs, weightAs } from "../wording/dictionary.js";
import { isPlural } from "../wording/inflect.js";
import { YEAR } from "../wording/values.js";
import { isAdjective, isFunctionWord, isPerson } from "../wording/words.js";

const each = (list: string): string[] => list.split(/\s*\|\s*/);

/**
 * What the writer is shown for each sort of value. Values of one sort take the same grammar. A stand-in says as little
 * as it can, since whatever the writer infers from it will be said of every record.
 */
export const EXAMPLES = {
  number: each("24 | 37 | 52 | 65 | 73 | 46 | 29 | 58 | 34 | 67 | 43 | 76"),
  digits: each("40817 | 52936 | 73154 | 61428"),
  year: each("1987 | 1994 | 2003 | 2011"),
  "late year": each("2031 | 2034 | 2037"),
  day: each("March 14, 2016 | June 9, 2017 | October 21, 2018 | January 6, 2019"),
  "late day": each("April 12, 2032 | July 19, 2033 | November 16, 2035"),
  month: each("August 2012 | February 2013 | December 2014"),
  "late month": each("September 2036 | May 2038"),
  code: each("KX-204 | RT-918 | BN-371 | WD-655 | HP-790 | LM-483"),
  identifier: each("vel-core | ost-sync | quin-data | brem-node | tarn-hub"),
  prose: each("this is the first of the notes on it | and here we have a second note on it"),
  opaque: STAND_INS.slice(8, 20),
  address: each("31 Tansy Lane | 96 Corrin Road"),
  item: each("Item V41 | Item G62 | Item Z93"),
  person: each("Mara Quell | Ivo Renn | Sefa Dolk | Noor Brandt | Jory Amsel | Teo Varga | Lise Ormond | Remy Ostrow"),
  name: each("Norvex | Tolmark | Baltor | Kestra | Drassel | Ulmet | Sorvane | Peldon | Quorra"),
  "proper adjective": each("Catalan | Nordic | Andean"),
  colour: each("green | blue | yellow"),
  material: each("steel | bamboo | nylon | copper"),
  adjective: each("standard | basic | regular | classic"),
  artifact: each("lamp | stool | kettle"),
  role: each("technician | clerk | planner"),
  noun: each("component | module | segment"),
  plural: each("components | modules | segments | parcels | tokens"),
  mass: each("equipment | storage | hardware | transport | packaging"),
};
export type Sort = keyof typeof EXAMPLES;

/** The part of a value that a stand-in replaces. What is around it, such as a unit, belongs to the shape. */
export interface Blank {
  sort: Sort;
  before?: string;
  value: string;
  after?: string;
  /** Of plain words, the last. */
  head?: string;
}

const QUANTITY = /^([-−]?(?:[A-Z]{1,2})?\p{Sc}?)(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(\D{0,24})$/u;
const WHOLE_DATE = new RegExp(`^${DATE}$`, "iu");
const LATE = /\b(?:202[6-9]|20[3-9]\d|2[1-9]\d\d)\b/;
const WORDS = /^\p{Ll}[\p{Ll}'-]*(?: [\p{Ll}'-]+){0,3}$/u;

/** Nothing for a value whose own words or grammar matter: it then stays in the shape. */
export function blankOf(value: string, fact: Pick<Fact, "predicate" | "frame">, slot: string): Blank | undefined {
  if (isProse(value)) return { sort: "prose", value };
  if (YEAR.test(value) && /^\d+$/.test(value)) return { sort: LATE.test(value) ? "late year" : "year", value };
  if (WHOLE_DATE.test(value)) {
    const sort = /^\p{L}+\.?,? \d{4}$/u.test(value) ? "month" : "day";
    return { sort: LATE.test(value) ? `late ${sort}` : sort, value };
  }
  if (/^0\d+$|^\d{5,}$/.test(value)) return { sort: "digits", value };
  const [, before, number, after = ""] = QUANTITY.exec(value) ?? [];
  if (number && !/^\p{Lu}| \p{Lu}\p{Ll}{2}/u.test(after))
    return /^[01]$/.test(number) || /^(?:st|nd|rd|th)\b/.test(after)
      ? undefined
      : { sort: "number", before, value: number, after };
  if (WORDS.test(value) && !/^\S+-\S+-/.test(value)) return wordsBlank(value, fact, slot);
  const [, opening, name] = /^(\p{Lu}\p{Ll}+ of )(.+)$/u.exec(value) ?? [];
  if (name) return { sort: "name", before: opening, value: name };
  const words = value.split(" ");
  const head = words.at(-1) ?? "";
  if (!NAME.test(value) || /\d/.test(value) || words[0] === "The") return nameBlank(value);
  if (words.length === 1)
    return isAdjective(value.toLowerCase()) ? { sort: "proper adjective", value } : nameBlank(value);
  if (nounIs(head.toLowerCase(), "group"))
    return { sort: "name", value: words.slice(0, -1).join(" "), after: ` ${head}` };
  return { sort: "name", value };
}

function nameBlank(value: string): Blank {
  if (/^\d+\p{L}? \p{Lu}\p{Ll}/u.test(value)) return { sort: "address", value };
  if (/^[\p{Lu}\d][\p{Lu}\d./_-]*$/u.test(value)) return { sort: "code", value };
  if (/^[a-z][a-z\d]*(?:[-._/][a-z\d]+)+$/.test(value)) return { sort: "identifier", value };
  if (!NAME.test(value)) return { sort: "opaque", value };
  if (value.startsWith("The ")) return { sort: "name", before: "The ", value: value.slice("The ".length) };
  return { sort: /^\S+ \S*\d\S*$/.test(value) ? "item" : "name", value };
}

function wordsBlank(
  value: string,
  { predicate, frame = "" }: Pick<Fact, "predicate" | "frame">,
  slot: string,
): Blank | undefined {
  const words = value.split(" ");
  const head = words.at(-1) ?? "";
  if (words.some(isFunctionWord) || /^(?:none|unknown|other|all|any|n-a)$/.test(value)) return undefined;
  const sortOf = (): Sort => {
    if (/\bcolou?r$/i.test(predicate)) return "colour";
    if (/\b(?:material|fabric|made (?:of|from))\b/i.test(predicate)) return "material";
    const isHead = new RegExp(`\\ban? ${slot.replace(/[{}]/g, "\\$&")}(?! \\p{L})`, "u").test(frame);
    if (isHead) return isPerson(head) ? "role" : nounIs(head, "artifact") ? "artifact" : "noun";
    if (isAdjective(head) && weightAs("noun", head) <= weightAs("adj", head)) return "adjective";
    return isPlural(head) ? "plural" : nounIs(head, "substance") || isCloth(head) ? "material" : "mass";
  };
  return { sort: sortOf(), value, head };
}

import { DATE, MONTHS } from "../../core/language/dates.js";
import { memoised } from "../../core/remember.js";
import { isProse } from "../text/prose.js";
import { isCountable } from "../wording/articles.js";
import { spellingsOf, weightAs } from "../wording/dictionary.js";
import { isPlural, singularOf } from "../wording/inflect.js";
import { YEAR } from "../wording/values.js";
import { isAdjective, isAdverb, isLink, isParticiple } from "../wording/words.js";

/** The grammar that a value takes. One that is `late` may be still to come, one of a `people` is such as "Welsh", and an `adverbial` is such as "by post". */
export type Form =
  | ("year" | "date" | "late" | "time" | "number" | "money" | "amount" | "code" | "name" | "people" | "month" | "prose")
  | ("adjective" | "noun" | "plural" | "mass" | "adverbial");

const WHOLE_DATE = new RegExp(
  `^${DATE}(?: at .*)?$|^\\d\\d?[./-]\\d\\d?[./-]\\d{4}$|^(?:ca?\\.? ?|circa )\\d{3,4}$|^(?:\\S+ )?(?:\\d{3}0s|\\d+\\p{L}\\p{L} century)(?: BCE?)?$`,
  "iu",
);
const LATE = /\b(?:202[6-9]|20[3-9]\d|21\d\d)\b(?! BC)/;
const QUANTITY =
  /^(?:[~<>≤≥] ?)?[-+−]?((?:[A-Z]{1,2})?\p{Sc})?\d[\d,.]*(?: ?(?:[-–x×]|to) ?\d[\d,.]*)*(?: (?:million|billion|trillion))?(\D{0,24}\d?)$/u;

/** "kg" of "4.5 kg". */
export const unitIn = (value: string): string =>
  QUANTITY.exec(value)?.[2]
    ?.trim()
    .replace(/(?<=..)s$/, "") ?? "";

export const formOf = memoised((value): Form => {
  if (isProse(value) || value.length > 120) return "prose";
  if (YEAR.test(value) || WHOLE_DATE.test(value))
    return LATE.test(value) ? "late" : /^\d+$/.test(value) ? "year" : "date";
  if (/^\d\d?:\d\d(?: ?[ap]\.?m\.?)?$/i.test(value)) return "time";
  const [quantity, sign, unit = ""] = QUANTITY.exec(value) ?? [];
  if (quantity && !/^0\d/.test(value) && !/^\p{L}|^-| \p{Lu}\p{Ll}{2}/u.test(unit))
    return sign || /^ [A-Z]{3}$/.test(unit) ? "money" : unit ? "amount" : "number";
  if (/^\S+$/.test(value) && /[\d_/@]|\w\.\w|^\p{Lu}{1,2}\+*$/u.test(value) && !/^\d+-\p{Ll}+$/u.test(value))
    return "code";
  if (/^(?:\d+-)?\p{Ll}/u.test(value)) return formOfWords(value.split(" "));
  if (MONTHS.includes(value)) return "month";
  // Such as coordinates.
  if (/^[-+−]?\d/.test(value) && !/\p{L}{2}/u.test(value) && value.includes(",")) return "amount";
  const isOfPeople =
    /^\p{L}{4,}$/u.test(value) &&
    weightAs("adj", value.toLowerCase()) > 0 &&
    spellingsOf(value.toLowerCase())[0] === value;
  return isOfPeople || /^\p{Lu}\p{Ll}{2,}(?:ish|ese)$/u.test(value) ? "people" : "name";
});

function formOfWords(words: readonly string[]): Form {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  const isLinked = isLink(first) || /^(?:not?|none|never|every|once|twice|all|any|unknown|other|n\/a)$/.test(first);
  // The dictionary has some of these as adverbs first.
  if (/^(?:hour|night|dai|week|fortnight|month|quarter|year)ly$/.test(words.join(" "))) return "adjective";
  if (isLinked || (words.length === 1 && isAdverb(first))) return "adverbial";
  const end = words.findIndex((word, at) => at > 0 && isLink(word));
  const head = end > 0 ? (words[end - 1] as string) : last;
  const ending = head.split("-").at(-1) as string;
  if (/^(?:an?|the)$/.test(first)) return "noun";
  if (weightAs("noun", singularOf(head) ?? "") > 0) return "plural";
  if (isAdjective(head) || isParticiple(ending) || (weightAs("noun", head) === 0 && isAdjective(ending)))
    return "adjective";
  return isPlural(head) ? "plural" : isCountable(head) ? "noun" : "mass";
}

export const isWords = (form: Form): boolean => ["adjective", "noun", "plural", "mass", "adverbial"].includes(form);

export const isTime = (form: Form): boolean => form === "year" || form === "date" || form === "late";

/** How far a clause for a value of one form can be trusted with another. Pairs that are not here cannot. */
const LIKENESS: [number, ...Form[]][] = [
  [0.9, "year", "date"],
  [0.8, "noun", "plural", "mass"],
  [0.6, "month", "year"],
  [0.5, "name", "code"],
  [0.5, "number", "code"],
  [0.4, "number", "year"],
  [0.3, "adjective", "mass", "noun"],
  [0.25, "name", "noun", "plural", "mass"],
  [0.25, "people", "adjective"],
  [0.15, "people", "name"],
];

export const likeness = (one: Form, other: Form): number =>
  one === other ? 1 : (LIKENESS.find((row) => row.includes(one) && row.includes(other))?.[0] ?? 0);

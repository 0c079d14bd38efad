import { wordSet } from "../../core/language/word-set.js";
import { DATE, dateInWords, momentInWords } from "../../core/language/dates.js";
import { isProse } from "../text/prose.js";
import { nounIs, spellingsOf, weightAs } from "./dictionary.js";
import { pastOf, presentBase, singularOf } from "./inflect.js";
import { CURRENCY_SIGNS, isUnit, measureIn } from "./measures.js";
import { byPredicate } from "./remember.js";
import { isDoneBySubject } from "./verbs.js";
import { BE, HAVE, headOf, isAdjective, isCompound, isLink, isParticiple, MODALS, PREPOSITIONS } from "./words.js";

/**
 * What a frame is chosen by. An `amount` has a unit of its own. A `late date` may be still to come. `several` is a
 * thing that is one of a subject's many.
 */
export const KINDS = ["flag", "date", "late date", "number", "amount", "text", "thing", "several"] as const;
export type Kind = (typeof KINDS)[number];

export const isDated = (kind: Kind): boolean => kind === "date" || kind === "late date";
export const isNumeric = (kind: Kind): boolean => kind === "number" || kind === "amount";
export const isThing = (kind: Kind): boolean => kind === "thing" || kind === "several";

/** A date up to this year is past whenever it is read, so no reading depends on the clock. */
const LAST_PAST_YEAR = 2025;

/** No date or quantity is longer. */
const LONGEST_FIGURE = 60;

const NUMBER = /^[-+−]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const SIDES = /^[\d.]+(?: [x×] [\d.]+){1,2}$/;
const AMOUNT =
  /^(?:[~<>≤≥] ?|about )?[-+−]?\p{Sc}?\d[\d,.]*(?: ?[-–] ?\d[\d,.]*)?(?: ?[%°]\p{L}?|(?: ?(?!st\b|nd\b|rd\b|th\b)[\p{Ll}µ][\p{L}/²³\d]*| [A-Z]{1,3}[a-z]{0,2}){0,3})$/u;
const WHOLE_DATE = new RegExp(`^${DATE}(?: at .*)?$|^\\d{1,2}[./-]\\d{1,2}[./-]\\d{4}$`, "iu");
export const YEAR = /^(?:1\d|2[01])\d\d$|^\d{1,4} (?:BCE?|AD|CE)$/;
/** Less exact than a year: "c. 1520", "1520s", "late 16th century", "1902–1908". */
const ERA =
  /^(?:(?:ca?\.? ?|circa |about |around |before |after |AD )\d{3,4}(?: ?[-–] ?\d{2,4})?|(?:the )?(?:(?:early|mid|late)[ -])?(?:\d{3}0s|\d\d?(?:st|nd|rd|th) century)|(?:1\d|20)\d\d ?[-–] ?(?:1\d|20)\d\d)(?: BCE?| AD| CE)?$/i;

const CODES =
  wordSet(`id ids identifier code version sku ref reference isbn issn ean upc gtin mpn zip postcode zipcode pin
  phone telephone fax mobile number no serial port key hash model revision build barcode variable constant name`);
const TIMES = wordSet(
  "date year time day month since until deadline inception birthday dob expiry start end timestamp vintage release debut maturity",
);
const QUANTITIES =
  wordSet(`population price cost revenue salary budget amount total count quantity capacity attendance area
    elevation altitude length height width depth weight mass distance volume income profit fee rent balance value
    valuation mileage enrollment enrolment circulation turnover funding stock headcount size limit payload range
    output yield premium deductible wage pay fine loss debt tonnage membership audience readership workforce staff
    score spend threshold throughput speed`);
const CATEGORIES = wordSet(`category subcategory type kind class colour color material fabric finish status state
  genre gender sex occupation profession condition shape pattern priority severity size flavour flavor texture form
  format industry sector role level stage tier frequency diet habitat difficulty mode method medium style
  availability diagnosis complaint symptom procedure treatment reason purpose result outcome position sport
  discipline field specialty speciality behaviour behavior technology technique fuel surface wood filling upholstery
  cuisine risk rating direction`);

const isSentence = (value: string): boolean =>
  /[\p{Ll}\d)][.!?]$/u.test(value) && (value.match(/ \p{Ll}/gu)?.length ?? 0) >= 3;

const isCode = (words: readonly string[]): boolean => CODES.has((words.at(-1) ?? "").toLowerCase());

const isQuantity = byPredicate((words: readonly string[]): boolean => {
  if (measureIn(words) || (words[0] === "number" && words.length > 1) || words.includes("per")) return true;
  if (isCode(words) || TIMES.has(words.at(-1) ?? "") || words[0] === "year") return false;
  const head = headOf(words);
  return (
    words.some((word) => QUANTITIES.has(word)) ||
    Boolean(singularOf(head) ?? singularOf(words[0] ?? "")) ||
    nounIs(head, "possession", "quantity")
  );
});

/** A round number under one of these is still a label: account 4000, room 3100. */
const LABELS = wordSet("account acct extension ext room suite unit flight train route series class standard tag zone");
const SUMS =
  /\b(?:annual|daily|weekly|monthly|quarterly|yearly|average|lifetime|odometer|reorder|raised|spent|paid|sold|(?<=to )date)\b/;

/** How a number must end to be a count under a name that does not say. A code is seldom round. */
const roundEnding = byPredicate((words): string | undefined => {
  const isLabel = words.some((word) => CODES.has(word.toLowerCase()) || LABELS.has(word.toLowerCase()));
  if (isLabel || (TIMES.has(words.at(-1) ?? "") && words.at(-2) !== "to")) return;
  if (SUMS.test(words.join(" "))) return "";
  // An acronym often names a scheme of codes.
  return spellingsOf(headOf(words)).includes(headOf(words)) ? "00" : "000";
});

/** Whether its digits are grouped. */
function isCount(value: string, words: readonly string[]): boolean {
  if (isQuantity(words)) return true;
  const ending = roundEnding(words);
  const mayBeYearOrHour = Number(value) <= 2400 && !(value === "1000" && ending === "");
  return ending !== undefined && value.endsWith(ending) && !mayBeYearOrHour;
}

const TAKES_A_LETTER =
  /^(?:type|class|grade|group|category|size|band|zone|block|row|series|letter|initial|symbol|element|axis|chromosome|direction|hemisphere|orientation|aspect|facing|bearing|side|rating|status|suffix|prefix|unit|line|gate|wing)$/;

/** With a plural or alone, these have a count as their value, however small. */
const TALLIES =
  /^(?:lose|draw|tie|sell|rank|rate|seed|age|place|order|ship|return|start|miss|kill|injure|wound|seat|log|spend|cap|book|reserve|remain)$/;
/** What follows these verbs is there or is not: `contains nuts`, `requires login`. */
const ASKING = /^(?:contains|requires|needs|includes|supports|allows|accepts|offers|uses|provides|permits)$/;

/** Whether its 1 and 0 mean yes and no, as under `vegan`, `in stock` and `contains nuts`, but not `goals scored`. */
const isYesOrNo = byPredicate((words): boolean => {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (last === "flag") return true;
  if (isLink(last) || words.includes("per")) return false;
  if (words.length > 1 && (HAVE.has(first) || ASKING.test(first))) return !isMeasured(words);
  if (words.length > 1 && (BE.has(first) || MODALS.has(first))) return true;
  if (words.length === 2 && /^(?:in|on)$/.test(first))
    return !/^(?:hand|order|base|target|degree)$/.test(last) && !isMeasured(words);
  if (words.length > 1 && /^(?:included|enabled|allowed|permitted)$/.test(last)) return !isUnit(first);
  if (words.some((word) => singularOf(word))) return false;
  if (isCompound(words)) return true;
  const verb = isParticiple(last) ? pastOf(last)?.base : undefined;
  if (verb) return !TALLIES.test(verb) && !isDoneBySubject(verb) && !isQuantity(words);
  return isAdjective(last) && weightAs("noun", last) === 0;
});

/** T and F are also a grade, a sex and a base of DNA, so they are a flag only under a plain question. */
const asksPlainly = (words: readonly string[]): boolean =>
  isYesOrNo(words.slice(Math.max(words.indexOf("is"), 0))) &&
  !isCode(words) &&
  !words.some((word) => TAKES_A_LETTER.test(word) || /^(?:gender|sex|allele|base|graded|marked)$/.test(word));

/** Whether a number such as 1963 is a year under it. */
const takesYear = byPredicate((words): boolean => {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (last === "years") return /^(?:model|production|active|school|tax)$/.test(words.at(-2) ?? "");
  const isTurningPoint =
    /^(?:in|on|since|until|from|ends|expires|matures)$/.test(last) ||
    /^(?:covers|runs|valid|dates|active) (?:to|through)$|^won$/.test(words.join(" ")) ||
    /^(?:ceased|began|commenced|maiden)$/.test(first) ||
    (/^(?:cancell?ed|expired|ended|began|started|renewed)$/.test(last) && !singularOf(headOf(words)));
  return (
    isTurningPoint ||
    (!isQuantity(words) &&
      words.some(
        (word) =>
          TIMES.has(word) ||
          PREPOSITIONS.has(word) ||
          pastOf(word) ||
          /^(?:open|close|expire|start|end|begin|mature)s$|^due$/.test(word),
      ))
  );
});

const DURATION =
  /^P(?=\d|T\d)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?T?(?:(?<=T)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/;

/** `PT1H30M` as "1 hour 30 minutes". Other values stay. */
function durationInWords(value: string, words: readonly string[]): string {
  const [, ...counts] =
    (words.some((word) => /^(?:time|duration|period|length|interval|life|term)$/.test(word)) && DURATION.exec(value)) ||
    [];
  const parts = ["year", "month", "week", "day", "hour", "minute", "second"].flatMap((unit, index) =>
    Number(counts[index]) > 0 ? `${Number(counts[index])} ${unit}${Number(counts[index]) === 1 ? "" : "s"}` : [],
  );
  return parts.join(" ") || value;
}

/** `words` are the predicate's. */
export function kindOf(value: string, words: readonly string[]): Kind {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (/^(?:true|false|yes|no|[✓✔☑✅✗✘☒❌]\uFE0F?)$/iu.test(value)) return "flag";
  if (/^[01]$/.test(value) && isYesOrNo(words)) return "flag";
  if (
    /^[YN]$/.test(value) &&
    (isYesOrNo(words) || PREPOSITIONS.has(first) || !(TAKES_A_LETTER.test(last) || isCode(words)))
  )
    return "flag";
  if (/^[TF]$/i.test(value) && asksPlainly(words)) return "flag";
  if (isProse(value) || isSentence(value)) return "text";
  if (value.length > LONGEST_FIGURE) return "thing";
  const isYear =
    (YEAR.test(value) ||
      (ERA.test(value) && !/^(?:to|of|for|with|by|as)$/.test(last)) ||
      (/^\d{3}$/.test(value) && /^(?:in|born|died|founded|built|established)$/.test(last))) &&
    takesYear(words);
  const date = isCode(words) ? value : toldDate(value, words);
  if (!isCode(words) && (isYear || WHOLE_DATE.test(date)))
    return Number(/\d{4}(?! BC)/.exec(date)?.[0] ?? 0) > LAST_PAST_YEAR ? "late date" : "date";
  if (/^0\d/.test(value)) return "thing";
  return NUMBER.test(value) || SIDES.test(value) ? "number" : AMOUNT.test(value) ? "amount" : "thing";
}

const isMeasured = (words: readonly string[]): boolean =>
  /^(?:count|number|rank|version|level|score|rating|value|quantity|priority|position|index|age|id)$/.test(
    words.at(-1) ?? "",
  ) || Boolean(measureIn(words));

/** `2011-12` may be a season, so it is a month only where the predicate names a date. */
function toldDate(value: string, words: readonly string[]): string {
  const [, year, month] = /^(\d{4})-(0[1-9]|1[0-2])$/.exec(value) ?? [];
  if (!year) return momentInWords(value);
  const maySpan =
    (Number(year) + 1) % 100 === Number(month) &&
    !words.some((word) => word !== "year" && (TIMES.has(word) || pastOf(word)));
  return maySpan ? value : dateInWords(`${value}-01`).replace(" 1,", "");
}

/** "48,200" and "35 million". No digit is lost. */
export function grouped(number: string): string {
  const [, sign, whole, fraction = ""] = /^(-?)([1-9]\d{3,})(\.\d+)?$/.exec(number) ?? [];
  if (!whole) return number;
  const scale = Math.floor((whole.length - 1) / 3);
  const name = ["million", "billion", "trillion"][scale - 2];
  if (name && /^(?:\.0+)?$/.test(fraction) && /^0+$/.test(whole.slice(2 - scale * 3)))
    return `${sign}${Number(whole) / 1000 ** scale} ${name}`;
  return sign + whole.replace(/\B(?=(?:\d{3})+$)/g, ",") + fraction;
}

function toldAmount(value: string): string {
  const [, sign = "", number = "", unit = ""] =
    /^(\p{Sc}?)(-?[\d.]+)(?: (?:in (?=[A-Z]{3}$))?(.+))?$/u.exec(value) ?? [];
  if (!number || (YEAR.test(number) && !sign && !isUnit(unit.split(" ")[0] ?? ""))) return value;
  const [, scale = "", code = ""] = /^((?:million|billion) )?([A-Z]{3})$/.exec(unit) ?? [];
  const currency = sign ? undefined : CURRENCY_SIGNS.get(code);
  const told = currency ? `${currency}${grouped(number)} ${scale}` : `${sign}${grouped(number)} ${unit}`;
  return told.trim().replace(/^(\p{Sc})-/u, "-$1");
}

const isCommon = (word: string): boolean =>
  /^(?:and|or|&|not|non|pre|semi|the|a)$/.test(word) ||
  PREPOSITIONS.has(word) ||
  (word.length > 2 &&
    [word, singularOf(word), pastOf(word)?.base].some((form) => form && spellingsOf(form)[0] === form));

/** Whether its values are common words: `always`, or where they are an `adjective`. */
const describes = byPredicate((words): "always" | "adjective" | undefined => {
  const [phrase, head] = [words.join(" "), headOf(words)];
  const noun = singularOf(head) ?? head;
  if (/^(?:instance of|is an?|made (?:of|from))$/.test(phrase)) return "always";
  // What follows a verb or a preposition is no kind of the noun before it.
  const namesIt =
    !words.some((word) => isLink(word) && word !== "of") &&
    words.at(-1) !== "of" &&
    (words.length === 1 || words[0] === "has" || !presentBase(words[0] ?? ""));
  if (!namesIt || /^(?:state|position held)$/.test(phrase)) return;
  if (CATEGORIES.has(noun) || (nounIs(noun, "substance") && !presentBase(head))) return "always";
  return nounIs(noun, "attribute", "act", "state") ? "adjective" : undefined;
});

/** "sage green" for `Sage Green`, and "out of stock" for `OUT_OF_STOCK`. */
function withoutCapitals(value: string, words: readonly string[]): string {
  if (value.length > LONGEST_FIGURE) return value;
  if (words.at(-1) === "method" && !/\p{Ll}|_/u.test(value)) return value;
  // Under a place, ON is Ontario.
  if (/^(?:ON|On|OFF|Off|ENABLED|Enabled|DISABLED|Disabled)$/.test(value))
    return words.some((word) => nounIs(word, "location") || /^(?:prov|jurisd|brand|make)/i.test(word))
      ? value
      : value.toLowerCase();
  // In lower case it may be a name, as `stg_orders` is.
  const isEnum =
    /^[A-Z]+(?:_[A-Z]+)+$/.test(value) || (/^[a-z]+(?:_[a-z]+)+$/.test(value) && words.at(-1) === "status");
  const isCategory = describes(words) === "always" || (describes(words) && isAdjective(value.toLowerCase()));
  const isPlain = /^(?:\p{Lu}?a|[& ,/-])+$|^[A-Z]{4,}(?: [A-Z]+)*$/u;
  if (!(isEnum || (isCategory && isPlain.test(value.replace(/\p{Ll}+/gu, "a"))))) return value;
  const lower = value.toLowerCase().replaceAll("_", " ");
  return lower.split(/[ ,/-]+/).every(isCommon) ? lower : value;
}

/** The value as a reading has it, before its frame adds a unit. */
export function toldValue(value: string, kind: Kind, words: readonly string[]): string {
  if (isDated(kind)) return toldDate(value, words);
  if (isCode(words)) return value;
  if (DURATION.test(value)) return durationInWords(value, words);
  if (kind === "number") return isCount(value, words) ? grouped(value) : value;
  if (kind === "amount") return toldAmount(value);
  return isThing(kind) ? withoutCapitals(value, words) : value;
}

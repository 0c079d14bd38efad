import { isProse } from "../text/prose.js";
import { weightAs } from "./dictionary.js";
import { articleFor, singularOf } from "./inflect.js";
import { forOne, leadingUnit } from "./measures.js";
import { isDated, isNumeric, type Kind } from "./values.js";
import { isAdjective, isFunctionWord, isPerson, PREPOSITIONS } from "./words.js";

/** Their "on" or "in" is not one of time. */
const FIXED = /\b(?:depend|rel[iy]|base|focus|report|comment|result|interest|speciali)\w* (?:on|in) $/;

const GOODS = /^(?:furniture|equipment|clothing|jewell?e?ry|luggage|machinery|.+wear|.+ware)$/;

/** Fits a frame to the value in one slot: a or an, on or in, and a sign or unit, which joins the value. */
export function settle(frame: string, slot: string, given: string, kind: Kind): { frame: string; value: string } {
  const at = frame.indexOf(slot);
  if (at < 0) return { frame, value: given };
  let [before, value, after] = [frame.slice(0, at), given, frame.slice(at + slot.length)];

  if (isNumeric(kind)) {
    const sign = /(?:\b[A-Z]{1,2})?\p{Sc}$|[#§]$/u.exec(before)?.[0] ?? "";
    const unit = /^(?:[%‰]|°[CF]?|\p{Sc}(?!\{))/u.exec(after)?.[0] ?? leadingUnit(after) ?? "";
    [before, after] = [before.slice(0, before.length - sign.length), after.slice(unit.length)];
    // An amount has its own unit, which the predicate's must not double or contradict.
    const hasSign = /\p{Sc}|[A-Z]{3}$/u.test(value);
    const hasUnit = /[^\d.,\s]$/.test(value.replace(/ (?:million|billion|trillion)$/, ""));
    const isOne = value === "1";
    if (/^[$€£]$/.test(sign) && !unit && /^[\d,]+\.\d$/.test(value)) value += "0";
    value =
      ((hasSign ? "" : sign) + value).replace(/^(\p{Sc})-/u, "-$1") +
      (hasUnit ? "" : isOne ? unit.replace(/\S+$/, forOne) : unit);
    if (isOne && !unit) after = singularAfterOne(after);
  }
  if (isDated(kind) && !FIXED.test(before)) {
    before = before.replace(/(?<= )(?:on|in) $/, linkToTime(value));
  }
  if (
    /^(?:(?:early|mid|late)[ -])?(?:\d{3}0s|\d+(?:st|nd|rd|th) century)\b/.test(value) &&
    / (?:from|to|in|of|since) $/.test(before)
  )
    before += "the ";
  if (
    /^\d\d?:\d\d\b/.test(value) &&
    /\b(?:(?:open|clos|start|end|begin|depart|arriv|leav|finish)(?:e?s|ed)|began) $/.test(before)
  )
    before += "at ";
  if (kind === "text" && !isProse(value) && !/["“]$/.test(before)) [before, after] = [`${before}"`, `"${after}`];
  if (kind === "thing" || kind === "several") {
    if (lacksArticle(before, value)) before += "a ";
    // "In the {object} industry" must not say it twice.
    const [, noun] = /^ (\p{Ll}+)(?![\p{L}-])/u.exec(after) ?? [];
    if (noun && before.endsWith(" the ") && value.toLowerCase().endsWith(` ${noun}`))
      after = after.slice(noun.length + 1);
  }
  if (/(?:^| )an? $/.test(before))
    before = before.replace(/an? $/, takesArticle(value, after) ? `${articleFor(value)} ` : "");
  if (/^the /i.test(value)) before = before.replace(/(?<= )the $/, "");
  return { frame: before + slot + after, value };
}

/** "on May 4, 1520", "in 1520", "in the 1520s", and nothing before "c. 1520". */
function linkToTime(time: string): string {
  if (/^(?:ca?\.? ?\d|circa |about |around |before |after )/i.test(time)) return "";
  if (/\d0s\b|century/i.test(time)) return "in the ";
  return /\p{L}{3}.* \d\d?(?!\d)|^\d\d?(?!\d)(?! (?:BC|AD|CE)).*\d{4}|^\d{4}-\d\d-/u.test(time) ? "on " : "in ";
}

/** "works as a nurse", but "serves as president". */
const lacksArticle = (before: string, value: string): boolean =>
  /(?<!known|named|called) as $/.test(before) &&
  /^\p{Ll}[\p{Ll} -]{2,40}$/u.test(value) &&
  !/^(?:chief|head|lead|president|chair|captain|mayor|governor)|editor-in/.test(value) &&
  !value.split(" ").some((word) => isFunctionWord(word) || singularOf(word)) &&
  isPerson(value.split(" ").at(-1) as string);

function singularAfterOne(after: string): string {
  const words = after.split(" ");
  const end = words.findIndex((word) => PREPOSITIONS.has(word) || word.includes("{"));
  const at = words.slice(0, end < 0 ? undefined : end).findLastIndex((word) => singularOf(word));
  return at < 0 ? after : words.with(at, forOne(words[at] as string)).join(" ");
}

function takesArticle(value: string, after: string): boolean {
  if (/^(?:an?|the) /i.test(value)) return false;
  const last = value.split(" ").at(-1) ?? "";
  const isUncounted =
    /^\p{Ll}+$/u.test(last) && !/ (?:of|for|in) /.test(value) && (singularOf(last) !== undefined || GOODS.test(last));
  const describes = isAdjective(last) && weightAs("adj", last) > 0 && weightAs("noun", last) === 0;
  return /^ \p{L}/u.test(after) || !(describes || isUncounted);
}

import { DATE, dateKey } from "../../core/language/dates.js";
import { fold } from "../../core/language/fold.js";
import { memoised } from "../../core/remember.js";
import { unitOf } from "../../core/language/units.js";

/** A word, number, date or sign. Two spellings of one thing share a key: `1,500` and `1500`, `F.C.` and `FC`. */
export interface Token {
  kind: "word" | "number" | "date" | "sign";
  key: string;
  start: number;
  end: number;
  /** A number's units, by their standard names. The token spans them. */
  units: string[];
  /** A number written as a word, which is often no quantity: "one of". */
  spelt?: boolean;
}

/** Not the dash of a range or a code. */
const MINUS = "(?:(?<![\\p{L}\\p{N})\\]]|\\d )[-−–]|\\bminus )";

const CLOCK =
  "(?<![\\d:.,])(?:(?:1[0-2]|0?[1-9])(?::[0-5]\\d)? ?[ap](?:m\\b|\\.m\\b)|(?:[01]?\\d|2[0-3]):[0-5]\\d(?![\\d:]))";

/** "3 p.m." as 15:00. */
function clockKey(time: string): string {
  const [, hour, minutes = "00", half] = /^(\d+)(?::(\d+))? ?([ap])?/i.exec(time) ?? [];
  return `${half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)}:${minutes}`;
}

/** In order: a date, a time of day, a number, a possessive ending, a word, a sign. */
const PATTERN = new RegExp(
  [
    `((?<![\\p{L}\\p{N}])${DATE})`,
    `(${CLOCK})`,
    // A system that prints its tokens apart writes 17.8 as "17 . 8".
    `(${MINUS}?(?:(?<![\\p{L}\\p{N}.)])\\.)?\\p{Nd}+(?:(?:[.,]| \\. |\\. (?=0\\b(?!\\.\\d)))\\d+)*(?:(?:st|nd|rd|th|(?<=\\.\\d+)e\\+?\\d\\d?)\\b)?)`,
    "(['’]s\\b| ' s\\b)",
    "((?:\\p{L}\\.){2,}|\\p{L}[\\p{L}\\p{M}]*)",
    // A hyphen counts only where it ends a word, as in the rating BBB-.
    "([\\p{S}\\p{No}%#@*/\\\\{}]|(?<=\\p{L})-(?![\\p{L}\\p{N}-]))",
  ].join("|"),
  "giu",
);

const CARDINALS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth";
const TENS = "thirty forty fifty sixty seventy eighty ninety";
const SPELT = new Map([
  ...[CARDINALS, ORDINALS].flatMap((row) => row.split(" ").map((word, n) => [word, String(n)] as const)),
  ...TENS.split(" ").map((word, n) => [word, String(30 + 10 * n)] as const),
]);

/** Powers of ten. A letter counts only where it touches its number, and "m" and "b" only on money. */
const SCALES = new Map(Object.entries({ hundred: 2, thousand: 3, million: 6, billion: 9, bn: 9, trillion: 12 }));
const LETTER_SCALES = new Map(Object.entries({ k: 3, m: 6, b: 9 }));

/** Units in which a capital matters: mW is not MW, nor Mb MB. */
const PREFIXED = /^([mMkKGT])(W|V|A|Hz|Pa|J|Ω|b)(h?)$/;
const PREFIXES: Record<string, string> = { m: "milli", M: "mega", k: "kilo", K: "kilo", G: "giga", T: "tera" };
const BASES: Record<string, string> = {
  W: "watt",
  V: "volt",
  A: "amp",
  Hz: "hertz",
  Pa: "pascal",
  J: "joule",
  b: "bit",
};
const SPELT_PREFIXED = /^(?:milli|mega|kilo|giga|tera)(?:watt|volt|amp|hertz|pascal|joule|bit)(?=s?$)/;

const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

function unitsSpelt(written: string, key: string): string[] {
  const [, prefix = "", base = "", hours] = PREFIXED.exec(written) ?? [];
  if (prefix && written !== "mb" && written !== "kb")
    return [`${PREFIXES[prefix]}${BASES[base] ?? base}`, ...(hours ? ["hour"] : [])];
  const unit = unitOf(key) ?? (CURRENCIES.has(written) ? key : SPELT_PREFIXED.exec(key)?.[0]);
  return unit ? [unit] : [];
}

/** On the digits, so that none is lost. */
function scaled(key: string, power: number): string {
  const [, sign = "", whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(key) ?? [];
  if (whole === undefined) return key;
  const rest = fraction.slice(power, fraction.split("").findLastIndex((digit) => digit !== "0") + 1);
  const shifted = whole + fraction.slice(0, power).padEnd(power, "0");
  return sign + (power > 0 ? shifted.replace(/^0+(?=\d)/, "") : shifted) + (rest && `.${rest}`);
}

/** Leading zeros and the zero of `2.10` stay: codes and versions are not quantities. */
const numberKey = (number: string): string =>
  number
    .normalize("NFKC")
    .replace(/^([−–]|minus )/i, "-")
    .replace(/^(-?)\./, "$10.")
    .replace(/ |[a-z]+$/gi, "")
    .replace(/^-?\d{1,3}(,\d{3})+(?=$|\.\d+$)/, (grouped) => grouped.replaceAll(",", ""))
    .replace(/^(-?\d+)\.00?$/, "$1");

/** `4.5e3` as 4500. */
function figureKey(number: string): string {
  const [digits = "", power] = number.split(/(?<=\d)e/i);
  return power === undefined ? numberKey(digits) : scaled(numberKey(digits), Number(power));
}

const wordKey = memoised((word): string => fold(word.normalize("NFKC")).toLowerCase().replaceAll(".", ""));

export const tokenise = memoised((text): readonly Token[] => {
  const tokens: Token[] = [];
  // `matchAll` would copy the pattern, which costs more than matching a short value.
  for (let match; (match = PATTERN.exec(text));) {
    const [found, date, clock, number, possessive, word] = match;
    if (possessive) continue;
    const kind = date ? "date" : clock || number ? "number" : word ? "word" : "sign";
    const key = date ? dateKey(date) : clock ? clockKey(clock) : number ? figureKey(number) : wordKey(found);
    tokens.push({ kind, key, start: match.index, end: match.index + found.length, units: [] });
  }
  return attachUnits(tokens, text);
});

const isCurrency = ({ key, start, end }: Token, text: string): boolean =>
  /^(\p{Sc}|usd|eur|gbp|chf)$/u.test(key) || CURRENCIES.has(text.slice(start, end));

const MOST_UNITS = 8;
const LONGEST_SCALED = 30;

/** Folds "kg" in "5 kg", "€" in "€5" and "million" into the number, so that none can move to another one. */
function attachUnits(tokens: readonly Token[], text: string): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    const last = joined.at(-1);
    const beside =
      last !== undefined &&
      (last.kind === "number" || token.kind === "number") &&
      (last.units.at(-1) === "square" ? /^\.?[ -]?$/ : /^[ \u00a0-]?\(? ?$/).test(text.slice(last.end, token.start));
    const follows = beside && last.kind === "number" && token.kind !== "number" && last.units.length < MOST_UNITS;
    const touches = follows && last.end === token.start && !/\d/.test(text.charAt(token.end));
    const isScaled = touches && (/^\p{Sc}/u.test(text.charAt(last.start)) || /[kKM]/.test(text.charAt(token.start)));
    const power = follows
      ? (SCALES.get(token.key) ?? (isScaled ? LETTER_SCALES.get(token.key) : undefined))
      : undefined;
    const isCode = /^\p{Lu}\d$/u.test(text.slice(token.start, token.end + 1));
    const units = follows && !isCode ? unitsSpelt(text.slice(token.start, token.end), token.key) : [];
    const spelt = token.kind === "word" ? SPELT.get(token.key) : undefined;
    if (follows && power && last.key.length < LONGEST_SCALED) {
      Object.assign(last, { key: scaled(last.key, power), end: token.end, spelt: false });
    } else if (follows && units.length > 0 && (units[0] !== "per" || last.units.length > 0)) {
      Object.assign(last, { key: scaled(last.key, 0), end: token.end, units: [...last.units, ...units] });
    } else if (follows && last.units.length > 0 && /[²³]/.test(text.charAt(token.start))) {
      Object.assign(last, {
        end: token.end,
        units: last.units.toSpliced(-1, 0, token.key === "2" ? "square" : "cubic"),
      });
    } else if (beside && token.kind === "number" && isCurrency(last, text)) {
      const currency = [unitOf(last.key) ?? last.key];
      joined[joined.length - 1] = { ...token, key: scaled(token.key, 0), start: last.start, units: currency };
    } else if (follows && spelt?.length === 1 && last.spelt && /^[2-9]0$/.test(last.key)) {
      Object.assign(last, { key: last.key.charAt(0) + spelt, end: token.end });
    } else if (spelt) {
      joined.push({ ...token, kind: "number", key: spelt, spelt: true });
    } else if (token.key !== "/") joined.push(token);
  }
  return joined;
}

/** Looser than a stemmer, which keeps "founded" and "founder" apart. Adapters store these in their house styles. */
export const stem = memoised((key): string =>
  (key.length > 4 ? key.replace(/(ing|ion|ed|ers?|ors?|es|e|s)$/, "") : key.replace(/s$/, "")).slice(0, 6),
);

const GRAMMAR = new Set(
  "a an the of in on at to for by with from as and or is are was were be been has have had its it".split(" "),
);

export const isGrammar = (key: string): boolean => GRAMMAR.has(key);

/** The stems of a text's words, grammar aside. */
export const stemsOf = (text: string): string[] =>
  tokenise(text).flatMap((token) => (token.kind === "word" && !isGrammar(token.key) ? stem(token.key) : []));

/** A number, an amount or a date, as against a name or a word. */
export function isFigure(value: string): boolean {
  // Most values show it at once, and tokens are dear.
  if (/^\p{Sc}?\d/u.test(value)) return true;
  if (/^(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|minus )[a-z]/i.test(value)) return false;
  const first = tokenise(value.slice(0, 40)).find(({ kind }) => kind !== "sign");
  return first !== undefined && first.kind !== "word" && !first.spelt;
}

import { DATE, dateKey } from "../../core/language/dates.js";
import { fold } from "../../core/language/fold.js";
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

/** In order: a date, a number, a possessive ending, a word, a sign. */
const PATTERN = new RegExp(
  [
    `((?<![\\p{L}\\p{N}])${DATE})`,
    // A system that prints its tokens apart writes 17.8 as "17 . 8".
    `(${MINUS}?(?:(?<![\\p{L}\\p{N}.)])\\.)?\\p{Nd}+(?:(?:[.,]| \\. |\\. (?=0\\b(?!\\.\\d)))\\d+)*(?:(?:st|nd|rd|th)\\b)?)`,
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
const SPELT = new Map(
  [CARDINALS, ORDINALS].flatMap((row) => row.split(" ").map((word, n) => [word, String(n)] as const)),
);

/** Leading zeros and the zero of `2.10` stay: codes and versions are not quantities. */
const numberKey = (number: string): string =>
  number
    .normalize("NFKC")
    .replace(/^([−–]|minus )/i, "-")
    .replace(/^(-?)\./, "$10.")
    .replace(/ |[a-z]+$/gi, "")
    .replace(/^-?\d{1,3}(,\d{3})+(?=$|\.\d+$)/, (grouped) => grouped.replaceAll(",", ""))
    .replace(/^(-?\d+)\.00?$/, "$1");

const wordKey = (word: string): string => fold(word.normalize("NFKC")).toLowerCase().replaceAll(".", "");

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  // `matchAll` would copy the pattern, which costs more than matching a short value.
  for (let match; (match = PATTERN.exec(text));) {
    const [found, date, number, possessive, word] = match;
    if (possessive) continue;
    const kind = date ? "date" : number ? "number" : word ? "word" : "sign";
    const key = date ? dateKey(date) : number ? numberKey(number) : wordKey(found);
    tokens.push({ kind, key, start: match.index, end: match.index + found.length, units: [] });
  }
  return attachUnits(tokens, text);
}

/** Folds "kg" in "5 kg" and "€" in "€5" into the number, so that a unit cannot move to another one. */
function attachUnits(tokens: readonly Token[], text: string): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    const last = joined.at(-1);
    const beside =
      last !== undefined &&
      (last.kind === "number" || token.kind === "number") &&
      (last.units.at(-1) === "square" ? /^\.? ?$/ : /^[ \u00a0-]?\(? ?$/).test(text.slice(last.end, token.start));
    const unit = token.kind === "number" ? undefined : unitOf(token.key);
    if (beside && last.kind === "number" && unit && (unit !== "per" || last.units.length > 0)) {
      last.units.push(unit);
      last.end = token.end;
    } else if (beside && token.kind === "number" && /^(\p{Sc}|usd|eur|gbp|chf)$/u.test(last.key)) {
      joined[joined.length - 1] = { ...token, start: last.start, units: [unitOf(last.key) ?? last.key] };
    } else if (
      token.kind === "word" &&
      SPELT.has(token.key) &&
      !/ty[- ]$/.test(text.slice(token.start - 3, token.start))
    ) {
      joined.push({ ...token, kind: "number", key: SPELT.get(token.key) ?? "", spelt: true });
    } else if (token.key !== "/") joined.push(token);
  }
  return joined;
}

/** A crude stem, enough to see that "founded" and "founder" are one word. */
export const stem = (key: string): string =>
  (key.length > 4 ? key.replace(/(ing|ion|ed|ers?|ors?|es|e|s)$/, "") : key.replace(/s$/, "")).slice(0, 6);

const GRAMMAR = new Set(
  "a an the of in on at to for by with from as and or is are was were be been has have had its it".split(" "),
);

export const isGrammar = (key: string): boolean => GRAMMAR.has(key);

/** The stems of a text's words, grammar aside. */
export const stemsOf = (text: string): string[] =>
  tokenise(text).flatMap((token) => (token.kind === "word" && !isGrammar(token.key) ? stem(token.key) : []));

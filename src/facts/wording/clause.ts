import { wordSet } from "../../core/language/word-set.js";
import { withArticle, withArticles } from "./articles.js";
import { weightAs } from "./dictionary.js";
import { isGerund } from "./inflect.js";
import { apposed } from "./nouns.js";
import { type Phrase } from "./phrase.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import { isAdjective, isAdverb, isComparative, isDirection, isLink, isParticiple, join, PARTICLES } from "./words.js";

export interface Clause extends Phrase {
  kind: Kind;
  hasUnit: boolean;
}

/** Participles that describe the noun after them: "preferred language", but "attended school". */
export const ATTRIBUTIVE =
  wordSet(`associated related preferred recommended required estimated expected assigned affected intended
  supported allowed approved planned scheduled suggested proposed linked connected registered licensed designated named
  known spoken written featured included accepted authorized authorised certified listed reported suspected confirmed
  installed measured rated fixed shared combined limited protected restricted targeted derived given chosen selected predicted
  permitted promised allocated excluded calibrated preloaded agreed quoted declined failed`);
/** The "of" in "next to body of water" is the noun's own. */
export function lastLink(words: readonly string[]): number {
  const last = words.findLastIndex(isLink);
  const before = words.slice(0, Math.max(last, 0)).findLastIndex(isLink);
  return words[last] === "of" && before >= 0 && weightAs("noun", words.slice(before + 1).join("_")) > 0 ? before : last;
}

/** What follows a verb, with the object in its place: "power to" as "power to {object}". */
export function complement(words: readonly string[], kind: Kind): string {
  if (join(words) === "past" && isThing(kind)) return "past {object}";
  const link = lastLink(words);
  if (link === words.length - 1) {
    const isMeasure = isNumeric(kind) && words.findIndex(isLink) === link;
    return join(
      isMeasure ? join(withArticle(words.slice(0, -1)), words.slice(-1)) : withArticles(dated(words, kind)),
      "{object}",
    );
  }
  if (
    words.every((word) => isAdverb(word) || isParticiple(word) || /^(?:hour|dai|week|month|quarter|year)ly$/.test(word))
  )
    return join("{object}", words);
  if (words.length === 1 && isGerund(words[0] ?? "") && isThing(kind) && weightAs("noun", words[0] ?? "") < 3)
    return join(words, "{object}");
  if (isDated(kind) && link < 0 && words.length === 1 && /^(?:office|effect|place)$/.test(join(words)))
    return join(words, "on {object}");
  if (isDated(kind) && link >= 0 && !/^(?:date|year|time|day|month)$/.test(words.at(-1) ?? ""))
    return join(withArticles(words), "on {object}");
  if (words[link] === "to" && weightAs("verb", words[link + 1] ?? "") > weightAs("noun", words[link + 1] ?? ""))
    return join(words.slice(0, link + 2), apposed(words.slice(link + 2), kind));
  if (words[link] === "per") return join(apposed(words.slice(0, link), kind), words.slice(link));
  return join(withArticles(words.slice(0, link + 1)), apposed(words.slice(link + 1), kind));
}

/** `created at` a date is "created on" it, and `checked out` is "checked out on". */
export function dated(links: readonly string[], kind: Kind): readonly string[] {
  if (!isDated(kind)) return links;
  if (links.at(-1) === "at") return links.with(-1, "on");
  return PARTICLES.has(links.at(-1) ?? "") ? [...links, "on"] : links;
}

export const isDescribing = (word: string): boolean =>
  isParticiple(word) ||
  isAdjective(word) ||
  isComparative(word) ||
  isAdverb(word) ||
  isDirection(word) ||
  /^(?:next|due|native|equivalent|opposite|adjacent|close|safe|short|fluent|kin)$/.test(word);

// Whether a word that may be a noun or a verb is one or the other, by the graph around it.
import { nounIs, weightAs } from "./dictionary.js";
import { isPlural, pastOf, presentBase, singularOf } from "./inflect.js";
import { type Phrase } from "./phrase.js";
import { isThing, type Kind } from "./values.js";
import { isImperative } from "./verbs.js";
import { headOf, isFunctionWord, isLink, isPerson } from "./words.js";

/** A graph of `links` has mostly verbs for its predicates, and one of `records` mostly columns. */
export type Shape = "links" | "records";
/** A `plural verb` is in its base form, to agree with its subject. */
export type Lean = "noun" | "verb" | "plural verb";

/** Fewer predicates show no habit. */
const FEWEST = 3;
/** In `weightAs`. "Covers" is far above it, and "clasps" below. */
export const RARE_VERB = 12;

function isPlainLink({ words, style }: Phrase): boolean {
  const [first = ""] = words;
  const base = presentBase(first) ?? pastOf(first)?.base ?? "";
  return isLink(words.at(-1)) || (style !== "heading" && weightAs("verb", base) > weightAs("noun", base) / 2);
}

/** Takes each predicate once, with the kind of one of its values. */
export function shapeOf(predicates: readonly (readonly [Phrase, Kind])[]): Shape | undefined {
  if (predicates.length < FEWEST) return;
  const share = predicates.filter(([phrase, kind]) => isThing(kind) && isPlainLink(phrase)).length / predicates.length;
  return share >= 1 / 2 ? "links" : share <= 1 / 3 ? "records" : undefined;
}

function agreesWith(subject: string, { words, style }: Phrase, shape?: Shape): boolean {
  const [word = "", last = ""] = [words[0], words.at(-1)];
  const [asVerb, asNoun] = [weightAs("verb", word), weightAs("noun", word)];
  const head = headOf(subject.trim().split(" "));
  if (word === "do" && words[1] === "not")
    return /^\p{Ll}/u.test(head) && isPlural(head) && !isImperative(words[2] ?? "");
  if (asVerb === 0 || style === "heading" || isFunctionWord(word) || isImperative(word)) return false;
  if (pastOf(word) || (words.length > 1 && (!isLink(last) || /^(?:of|by)$/.test(last)))) return false;
  if (!isPlural(head.toLowerCase())) return false;
  const isCommon = !/^\p{Lu}\p{Ll}/u.test(head);
  // `exempt from` and `second source for` open with an adjective.
  if (weightAs("adj", word) > 0 && (!isCommon || isLink(words[1]))) return false;
  if (shape !== "links") return isCommon && asVerb > asNoun;
  if (asVerb > 2 * asNoun) return true;
  return (isCommon || style === "edge") && !isPerson(word) && !(words.length === 1 && nounIs(word, "attribute"));
}

export function leanOf(phrase: Phrase, subject: string, value: string, shape?: Shape): Lean | undefined {
  const { words, style } = phrase;
  if (shape !== "records") {
    if (agreesWith(subject, phrase, shape)) return "plural verb";
    return shape && style !== "heading" && !value.includes(", ") ? "verb" : undefined;
  }
  const isColumn = words.length === 1 && (style !== "plain" || value.includes(", "));
  const noun = (isColumn && singularOf(words[0] ?? "")) || "";
  return weightAs("verb", noun) < Math.min(RARE_VERB, 4 * weightAs("noun", noun)) ? "noun" : undefined;
}

// Singular words made plural.
import { isCountable } from "../wording/articles.js";
import { IRREGULAR_PLURAL_VERBS, isPlural, pastOf, pluralOf, presentBase } from "../wording/inflect.js";
import { headIndex, isAdverb, isLink } from "../wording/words.js";

/** "are made of oak" for "is made of oak". */
export function withPluralVerb(predicate: string): string {
  const words = predicate.split(" ");
  const at = words.findIndex((word) => !isAdverb(word));
  const verb = words[at] ?? "";
  const plural =
    IRREGULAR_PLURAL_VERBS.get(verb) ??
    (pastOf(verb) ? verb : verb.replace(/[^-]+$/, (last) => presentBase(last) ?? last.replace(/(?<=[^s])s$/, "")));
  return words
    .with(at, plural)
    .join(" ")
    .replace(/\bits\b/g, "their");
}

/** "side effects" for "side effect", and "places of work" for "place of work". Undefined if it has no plural. */
export function pluralPhrase(phrase: string): string | undefined {
  const words = phrase.split(" ");
  const at = headIndex(words);
  const head = words[at] ?? "";
  if (isPlural(head)) return phrase;
  const canCount =
    /^\p{Lu}{2,}$/u.test(head) || /^(?:material|\w{3,}(?:er|or|ist|ive|ary))$/.test(head) || isCountable(head);
  return canCount && !isLink(head)
    ? words.with(at, pluralOf(head).replace(/(?<=\p{Ll}{3})mans$/u, "men")).join(" ")
    : undefined;
}

/** What is said of each of several subjects, as said of them all: "are tributaries of {3}". Undefined if it cannot be. */
export function ofSeveral(predicate: string): string | undefined {
  const [, verb, article, noun, rest = ""] =
    /^((?:is|was)(?: not| also)?) (an?|the) ([^{]+?)( (?:of|to|for|in|on|at|with|than) .*)?$/.exec(predicate) ?? [];
  if (noun) {
    const plural = pluralPhrase(noun);
    return plural && withPluralVerb(`${verb} ${article === "the" ? "the " : ""}${plural}${rest}`);
  }
  return /^(?:is|was) (?:an?|the) /.test(predicate) ? undefined : withPluralVerb(predicate);
}

export function listOf(items: readonly string[], link = "and", pause = ""): string {
  const before = items.slice(0, -1).join(`${pause || ","} `);
  return before ? `${before}${pause} ${link} ${items.at(-1)}` : (items[0] ?? "");
}

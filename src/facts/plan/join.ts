import type { Cited, Fact } from "../fact.js";
import { clauseOf, listOf, pluralVerb, sentenceOf } from "./clauses.js";

const MOST_FACTS = 4;

/** "It is red. It weighs 2 kg." as one sentence. */
export function joined(first: Cited, second: Cited, facts: readonly Fact[]): string | undefined {
  const [before, after] = [clauseOf(first, facts), clauseOf(second, facts)];
  if (!before || !after || before.isCompound || first.facts.length + second.facts.length > MOST_FACTS) return undefined;
  return after.isCompound && after.facts.length > 1 ? undefined : sentenceOf(before, after);
}

/** Sentences of one fact each that differ only in their subjects, or only in their objects, as one with a list. */
export function listed(sentences: readonly Cited[], facts: readonly Fact[]): string | undefined {
  const cited = sentences.flatMap((sentence) => sentence.facts.map((index) => facts[index] as Fact));
  const [first] = cited;
  const isAlike = (fact: Fact): boolean => fact.frame === first?.frame && !fact.qualifiers?.length;
  if (!first || !sentences.every((each) => each.facts.length === 1) || !cited.every(isAlike)) return undefined;
  const end = cited.every(({ subject }) => subject === first.subject) ? "object" : "subject";
  const items = cited.map((fact) => fact[end]);
  const [[before = "", after, ...more] = [], ...others] = sentences.map(({ text }, index) =>
    text.split(items[index] ?? ""),
  );
  const isSame = others.every((pieces) => pieces.join("\0") === `${before}\0${after}`);
  if (after === undefined || more.length > 0 || !isSame || /, | and |"/.test(items.join("\n"))) return undefined;
  if (
    /\b(?:not?|never|only|an?|its|the) /i.test(
      end === "object" ? before.replace(/^The /, "") : after.replace(first.object, "").replace(/ the /, " "),
    )
  )
    return undefined;
  const list = listOf(items);
  if (end === "object") return after === "." && !/ (?:is|was) $/.test(before) ? `${before}${list}.` : undefined;
  // Those who each own a fifth do not own a fifth together.
  if (/\d/.test(after.replace(/^\p{L}/u.test(first.object) ? first.object : "", ""))) return undefined;
  const [, verb = "", rest = ""] = /^ (\p{Ll}+)( .+)$/u.exec(after) ?? [];
  const plural = pluralVerb(verb);
  return before === "" && plural && !(/^(?:is|was)$/.test(verb) && rest.startsWith(" the "))
    ? `${list} ${plural}${rest}`
    : undefined;
}

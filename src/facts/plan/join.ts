import type { Cited, Fact } from "../fact.js";
import { pastOf, presentBase } from "../wording/inflect.js";
import { onlySubject, SINGULAR_VERB } from "./refer.js";

const MOST_FACTS = 4;
const PRONOUNS = ["It", "He", "She"];

/** What a sentence says of its subject, from the verb on, if it opens with that subject. */
function predicateOf(text: string, subject: string): string | undefined {
  const surname = subject.slice(subject.lastIndexOf(" ") + 1);
  const opening = [subject, `The ${subject}`, surname, ...PRONOUNS].find((form) => text.startsWith(`${form} `));
  const rest = opening === undefined ? "" : text.slice(opening.length);
  return SINGULAR_VERB.test(rest) ? rest.trim() : undefined;
}

/** "It is red. It weighs 2 kg." as one sentence. Nothing if either has a clause that the other's verb could attach to. */
export function joined(first: Cited, second: Cited, facts: readonly Fact[]): string | undefined {
  const cited = [...first.facts, ...second.facts].map((index) => facts[index] as Fact);
  const subject = onlySubject(cited);
  if (subject === undefined || cited.length > MOST_FACTS || !first.facts.length || !second.facts.length)
    return undefined;
  const [before, after] = [predicateOf(first.text, subject), predicateOf(second.text, subject)];
  if (!before || !after || /(?<!\b\p{L}+ \d\d?), |[;"]| (?:and|but|that|which|who|whose) /u.test(`${before} ${after}`))
    return undefined;
  const sharesVerb = [before, after].every((each) => /^has (?:an?|\d\S*) /.test(each));
  const keepsStop = cited.some(({ object }) => object.endsWith(".") && first.text.endsWith(object));
  return `${keepsStop ? first.text : first.text.slice(0, -1)} and ${sharesVerb ? after.slice("has ".length) : after}`;
}

const PLURAL = new Map(Object.entries({ is: "are", was: "were", has: "have", does: "do" }));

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
  const list = `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
  if (end === "object") return after === "." && !/ (?:is|was) $/.test(before) ? `${before}${list}.` : undefined;
  // Those who each own a fifth do not own a fifth together.
  if (/\d/.test(after.replace(/^\p{Lu}/u.test(first.object) ? first.object : "", ""))) return undefined;
  const [, verb = "", rest = ""] = /^ (\p{Ll}+)( .+)$/u.exec(after) ?? [];
  const plural = PLURAL.get(verb) ?? presentBase(verb) ?? (pastOf(verb) && verb);
  return before === "" && plural && !(/^(?:is|was)$/.test(verb) && rest.startsWith(" the "))
    ? `${list} ${plural}${rest}`
    : undefined;
}

import { holdsWords } from "../../core/language/fold.js";
import type { Random } from "../../core/random.js";
import type { Cited, Fact } from "../../facts/fact.js";
import { LARGEST_PART } from "../../facts/plan/parts.js";
import type { Sample } from "./samples.js";

/** Some of a sample's sentences, with their facts alone. */
export function withOnly({ facts }: Sample, sentences: readonly Cited[]): Sample {
  const indexes = sentences.flatMap((sentence) => sentence.facts).sort((a, b) => a - b);
  return {
    facts: indexes.map((index) => facts[index] as Fact),
    sentences: sentences.map((cited) => ({ ...cited, facts: cited.facts.map((fact) => indexes.indexOf(fact)) })),
  };
}

/** A run of sentences that is no larger than the parts that the writer is given. Most often it is the whole text. */
export function windowOf(sample: Sample, random: Random): Sample {
  const { facts, sentences } = sample;
  if (facts.length <= LARGEST_PART && random.chance(0.85)) return sample;
  const from = random.chance(0.4) ? 0 : random.between(0, sentences.length - 1);
  const room = facts.length > LARGEST_PART ? LARGEST_PART : random.between(1, facts.length);
  let count = 0;
  const kept = sentences.slice(from).filter((cited, index) => (count += cited.facts.length) <= room || index === 0);
  const [first, ...rest] = kept as [Cited, ...Cited[]];
  return withOnly(sample, [from === 0 ? first : { ...first, text: naming(sample, first) }, ...rest]);
}

/** A sentence that now comes first must name what it called "it", "the sofa" or by a surname. */
export function naming({ facts, sentences }: Sample, { text, facts: [first = -1] }: Cited): string {
  const subject = facts[first]?.subject;
  if (!subject || holdsWords(text, subject)) return text;
  const name = sentences.some((cited) => holdsWords(cited.text, `the ${subject}`)) ? `the ${subject}` : subject;
  const words = subject.split(" ").filter((word) => /^\p{L}{3,}$/u.test(word));
  const kinds = facts
    .filter((fact) => fact.subject === subject)
    .flatMap(({ object }) => /\b\p{Ll}+$/u.exec(object) ?? []);
  const nouns = [...words.map((word) => word.toLowerCase()), ...kinds].map((noun) => `[Tt]he ${noun}(?! of)`);
  const short = new RegExp(
    `\\b(?:([Ii]ts|[Hh]is|^Her)|[Ii]t|[Hh]e|[Ss]he|${[...nouns, ...words.slice(-1), "$^"].join("|")})\\b`,
  );
  return text.replace(short, (_, owns: string | undefined, at: number) => {
    const named = at === 0 ? name.replace(/^the/, "The") : name;
    return owns ? `${named}'s` : named;
  });
}

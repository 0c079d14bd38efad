import { isDeepStrictEqual } from "node:util";
import { mapValues, valuesOf, type Fact } from "../../facts/fact.js";
import { holdsWords, replaceWords } from "../../core/language/fold.js";
import { isProse } from "../../facts/text/prose.js";
import { Disguise, STAND_INS } from "../../facts/text/stand-ins.js";
import { INVENT } from "./invent.js";
import type { Random } from "../../core/random.js";
import { isFaithful, type Sample } from "./samples.js";

/** The values that the text holds letter for letter, and that are no part of another. */
export function copied({ facts, sentences }: Sample): string[] {
  const values = [...new Set(facts.flatMap(valuesOf))];
  const whole = sentences.map(({ text }) => text).join(" ");
  const wordsOf = (value: string): string[] => value.match(/\p{L}{3,}/gu) ?? [];
  return values.filter((value) => {
    const isInside = values.some((other) => other !== value && holdsWords(other, value));
    // After "Spring Audit" is renamed, "the audit" would be the writer's invention.
    const rest = replaceWords(whole, value, "");
    const isEchoed = value.includes(" ") && wordsOf(value).some((word) => holdsWords(rest, `the ${word}`));
    return !isInside && !isEchoed && holdsWords(whole, value);
  });
}

export function rename(sample: Sample, from: string, to: string): Sample {
  return {
    facts: sample.facts.map((fact) => mapValues(fact, (value) => (value === from ? to : value))),
    sentences: sample.sentences.map((cited) => ({ ...cited, text: replaceWords(cited.text, from, to) })),
  };
}

/** Swaps in invented names, and values from other graphs, so that recalling the corpus does not pay. */
export function withOtherNames(
  sample: Sample,
  objectsOfPredicate: ReadonlyMap<string, string[]>,
  random: Random,
): Sample {
  let renamed = sample;
  for (const value of random.shuffled(copied(sample)).slice(0, random.between(1, 3))) {
    const peers = objectsOfPredicate.get(sample.facts.find((fact) => fact.object === value)?.predicate ?? "") ?? [];
    const isName = /^\p{Lu}\D*$/u.test(value);
    const invented = (): string => INVENT[value.split(" ").length === 2 ? "person" : "name"](random);
    const other = peers.length > 2 && random.chance(0.6) ? random.pick(peers) : isName ? invented() : value;
    const isNew = !renamed.facts.flatMap(valuesOf).includes(other);
    if (isNew && !/[(,]/.test(other)) renamed = rename(renamed, value, other);
  }
  return isFaithful(renamed) ? renamed : sample;
}

export function reordered({ facts, sentences }: Sample, random: Random): Sample {
  const order = random.shuffled([...facts.keys()]);
  return {
    facts: order.map((index) => facts[index] as Fact),
    sentences: sentences.map((cited) => ({
      ...cited,
      facts: cited.facts.map((fact) => order.indexOf(fact)).sort((a, b) => a - b),
    })),
  };
}

/** The sample as generation would show it, with stand-ins for the `practised` values too. */
export function asShown(
  { facts, sentences }: Sample,
  unspellable: readonly string[],
  practised: readonly string[] = [],
  standIns = STAND_INS,
): Sample {
  // Generation quotes a request's free text.
  const quoted = facts.flatMap((fact) => (fact.wiki ? [] : valuesOf(fact).filter(isProse)));
  const disguise = new Disguise(facts, { unspellable, always: new Set([...quoted, ...practised]), standIns });
  return {
    facts: disguise.facts,
    sentences: sentences.map((cited) => ({ ...cited, text: disguise.hide(cited.text) })),
  };
}

/** The same, now and then with stand-ins that it does not need, for practice. Nothing if it could not be learnt. */
export function disguised(sample: Sample, unspellable: readonly string[], random: Random): Sample | undefined {
  const practised = random.chance(0.12) ? random.shuffled(copied(sample)).slice(0, random.pick([1, 1, 2, 3, 9])) : [];
  const standIns = STAND_INS.slice(random.chance(0.7) ? 0 : random.between(1, 20));
  const hidden = asShown(sample, unspellable, practised, standIns);
  const isUnchanged = isDeepStrictEqual(hidden, sample);
  const isSpellable = hidden.sentences.every(({ text }) => !unspellable.some((character) => text.includes(character)));
  return isSpellable && (isUnchanged || isFaithful(hidden)) ? hidden : undefined;
}

import { valuesOf } from "../../facts/fact.js";
import type { Random } from "../../core/random.js";
import { dateInWords } from "../../core/language/dates.js";
import { holdsWords } from "../../core/language/fold.js";
import { tokenise } from "../../facts/text/tokens.js";
import { unitOf } from "../../core/language/units.js";
import { INVENT, inventWord } from "./invent.js";
import { isFaithful, type Sample } from "./samples.js";
import { copied, rename } from "./vary.js";
import { naming, withOnly } from "./windows.js";

/**
 * A user's pair as it might have been for another entity. A few dozen pairs are met many times over, and the model
 * would learn them by heart instead of reading the graph.
 */
export function variedPair(pair: Sample, objectsOfPredicate: ReadonlyMap<string, string[]>, random: Random): Sample {
  const ifSound = (varied: Sample, otherwise: Sample): Sample => (isFaithful(varied) ? varied : otherwise);
  const sample = pair.sentences.length > 1 && random.chance(0.3) ? ifSound(shortened(pair, random), pair) : pair;
  if (random.chance(0.15)) return sample;

  let renamed = sample;
  for (const value of copied(sample).filter(() => random.chance(0.85))) {
    const peers = objectsOfPredicate.get(sample.facts.find(({ object }) => object === value)?.predicate ?? "") ?? [];
    const other = peers.length > 1 && random.chance(0.35) ? random.pick(peers) : lookalike(value, random);
    const isNew = !renamed.facts.flatMap(valuesOf).includes(other);
    if (isNew && keepsGrammar(sample, value, other)) renamed = rename(renamed, value, other);
  }
  return ifSound(renamed, sample);
}

/** Without some sentences and their facts, since a request, or a repair, may hold fewer predicates than any pair. */
function shortened(pair: Sample, random: Random): Sample {
  const { sentences } = pair;
  const stating = random.shuffled(sentences.filter((sentence) => sentence.facts.length > 0));
  const dropped = stating.slice(random.between(1, Math.max(1, stating.length - 1)));
  const kept = sentences.filter((sentence) => !dropped.includes(sentence));
  const [first] = kept;
  if (first && first !== sentences[0]) kept[0] = { ...first, text: naming(pair, first) };
  return withOnly(pair, kept);
}

/** "1" takes a singular, and "an" a vowel. */
function keepsGrammar({ sentences }: Sample, value: string, other: string): boolean {
  const opensWithVowel = (text: string): boolean => /^([aeiou8]|1[18]\b)/i.test(text);
  const hasArticle = sentences.some(({ text }) => holdsWords(text, `a ${value}`) || holdsWords(text, `an ${value}`));
  return value !== "1" && other !== "1" && (!hasArticle || opensWithVowel(value) === opensWithVowel(other));
}

/** Other digits, capitals and names in the same places. Units and common words stay. */
function lookalike(value: string, random: Random): string {
  if (/^(1[5-9]|20)\d\d$/.test(value)) return INVENT.year(random);
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return INVENT.date(random);
  if (tokenise(value).some(({ kind }) => kind === "date"))
    return /^\p{L}+ \d+, \d{4}$/u.test(value) ? dateInWords(INVENT.date(random)) : value;
  const isMeasure = /^\P{L}*\d \S+$/u.test(value);
  return value.replace(/[1-9]|\p{Lu}\p{Ll}{2,}|\b[A-Z]+(?=\b|\d)/gu, (part) => {
    if (/\d/.test(part)) return String(random.between(1, 9));
    if (isMeasure || unitOf(part.toLowerCase())) return part;
    return /\p{Ll}/u.test(part) ? inventWord(random) : part.replace(/./g, () => random.pick("BCDEFGHKLMNPRSTVX"));
  });
}

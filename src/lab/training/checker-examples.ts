import type { Random } from "../../core/random.js";
import { isFlag, isKind, readingOf, reversed, type Fact } from "../../facts/fact.js";
import { Passage } from "../../facts/text/passage.js";
import { Examination } from "../../facts/verify/examination.js";
import type { Question } from "../../facts/verify/questions.js";
import { readAloud } from "../../facts/verify/review.js";
import type { Entry, Faulty } from "../corpora/own-corpus.js";

/** Of every 100 examples. Half are true. */
const SHARES = {
  stated: 28,
  misstated: 13,
  reversed: 6,
  misplaced: 9,
  omitted: 3,
  supported: 22,
  unsupported: 16,
  withheld: 3,
};
type Kind = keyof typeof SHARES;

/** A line of the trainer's input. `other` leaves open whether a false claim is contradicted. */
export interface CheckerExample extends Question {
  kind: Kind;
  label: "entailment" | "neutral" | "contradiction" | "other";
}

const LABEL_OF: Record<Faulty["fault"], CheckerExample["label"]> = {
  ...{ entity: "other", relation: "other", reversed: "other" },
  ...{ added: "neutral", negated: "contradiction", value: "contradiction" },
};
/** In characters. The few longer ones would cost more than they teach. */
const LONGEST = 700;

/** Asks about the entries' right and wrong sentences as the checker would, and mixes the kinds. */
export function checkerExamples(entries: readonly Entry[], count: number, random: Random): CheckerExample[] {
  const all = entries
    .flatMap((entry) => entry.sentences.flatMap((_, line) => [...examplesOn(entry, line, random)]))
    .filter(({ premise, hypothesis }) => premise.length + hypothesis.length <= LONGEST);
  const taken = Object.entries(SHARES).flatMap(([kind, share]) =>
    random.shuffled(all.filter((example) => example.kind === kind)).slice(0, Math.round((count * share) / 100)),
  );
  return random.shuffled(taken);
}

/** The entry's text with one line put another way, and the sentences that this line became. */
function withLine({ facts, sentences }: Entry, line: number, text: string): { examination: Examination; at: number[] } {
  const lines = sentences.map((sentence) => sentence.text).with(line, text);
  const start = lines.slice(0, line).reduce((sum, before) => sum + before.length + 1, 0);
  const layout = readAloud(lines.join("\n"), facts);
  const passage = new Passage(layout, facts);
  const places = passage.sentences.map((sentence) => layout.sourceOf(sentence));
  const at = places.flatMap((place, index) => (place.start >= start && place.end <= start + text.length ? index : []));
  return { examination: new Examination(passage), at };
}

function* examplesOn(entry: Entry, line: number, random: Random): Generator<CheckerExample> {
  const { text, paraphrase, wrong, facts: cited } = entry.sentences[line] as Entry["sentences"][number];
  const factsAt = (indexes: readonly number[]): Fact[] => indexes.map((index) => entry.facts[index] as Fact);
  const facts = factsAt(cited);

  const { examination, at } = withLine(entry, line, paraphrase && random.chance(0.85) ? paraphrase : text);
  for (const sentence of facts.length === 0 || at.length === 1 ? at : []) {
    const doubted = random.chance(0.35) ? facts.filter(() => random.chance(0.5)) : [];
    yield { kind: "supported", label: "entailment", ...support(examination, sentence, facts, doubted) };
    yield* onRight(examination, sentence, facts, random);
    // A fact that only a later line states is not in this one's context either.
    const later = factsAt(entry.sentences.slice(line + 1).flatMap((other) => other.facts));
    for (const fact of later.filter((other) => !isKind(other) && !/\d|^\p{Lu}|male$/u.test(other.object)))
      yield { kind: "omitted", label: "other", ...examination.questions.states(fact, sentence) };
  }

  for (const faulty of wrong) {
    const { examination, at } = withLine(entry, line, faulty.text);
    const [sentence] = at;
    if (sentence === undefined || at.length > 1) continue;
    const [label, misstated] = [LABEL_OF[faulty.fault], factsAt(faulty.facts)];
    yield { kind: "unsupported", label, ...support(examination, sentence, facts, random.chance(0.5) ? misstated : []) };
    const fact = random.pick(misstated) as Fact | undefined;
    if (!fact) continue;
    const asked = examination.questions.states(fact, sentence);
    if (!asked.premise.includes(text))
      yield { kind: "misstated", label: faulty.fault === "added" ? "other" : label, ...asked };
  }
}

/** With `doubted` facts, which were not found stated, the checker reads all that bear on the sentence. */
function support(
  examination: Examination,
  sentence: number,
  facts: readonly Fact[],
  doubted: readonly Fact[],
): Question {
  const stated = facts.filter((fact) => !doubted.includes(fact));
  const near = examination.near(sentence, stated);
  const others =
    doubted.length > 0 || facts.length === 0
      ? [...new Set([...near.slice(0, 4), ...doubted])]
      : near.filter((fact) => isKind(fact) && examination.passage.touches(fact.object, sentence));
  return examination.questions.supports(sentence, stated, others);
}

function* onRight(
  { questions, passage }: Examination,
  sentence: number,
  facts: readonly Fact[],
  random: Random,
): Generator<CheckerExample> {
  const truths = new Set(passage.facts.map(readingOf));
  for (const fact of facts) {
    const asked = questions.states(fact, sentence);
    yield { kind: "stated", label: "entailment", ...asked };
    const falsely = (kind: Kind, other: Fact | undefined): CheckerExample[] =>
      !other || truths.has(readingOf(other))
        ? []
        : [{ kind, label: "other", ...questions.states(fact, sentence, other) }];

    // Nothing marks many of these as holding both ways.
    const mayHoldBack =
      / with \{|\b(?:next|adjacent|close|near|related|similar|connected|linked) to|partner|border/.test(
        fact.frame ?? "",
      );
    if (fact.reversible && !mayHoldBack && questions.discourse.isEntity(fact.object))
      yield* falsely("reversed", reversed(fact));

    const isInSight = (value: string): boolean =>
      value !== fact.subject && value !== fact.object && asked.premise.includes(value);
    const isAlike = (value: string): boolean => shapeOf(value) === shapeOf(fact.object);
    const subjects = passage.facts.map(({ subject }) => subject).filter(isInSight);
    const objects = isFlag(fact)
      ? []
      : passage.facts.map(({ object }) => object).filter((value) => isInSight(value) && isAlike(value));
    const misplaced = [
      ...subjects.map((subject) => ({ ...fact, subject })),
      ...objects.map((object) => ({ ...fact, object })),
    ];
    yield* falsely("misplaced", random.pick(misplaced) as Fact | undefined);

    const rest = facts.filter((other) => other !== fact);
    const isTold =
      rest.some((other) => readingOf(other).includes(fact.object)) || isKind(fact) || /male$/.test(fact.object);
    if (rest.length > 0 && !isTold) yield { kind: "withheld", label: "neutral", ...questions.supports(sentence, rest) };
  }
}

const shapeOf = (value: string): string =>
  /\d{4}$/.test(value) ? "date" : /^\P{L}*\d/u.test(value) ? "number" : /^\p{Lu}/u.test(value) ? "name" : "word";

import { groupBy } from "../../../core/group-by.js";
import type { Random } from "../../../core/random.js";
import { genderOf, type Fact } from "../../../facts/fact.js";
import { Passage } from "../../../facts/text/passage.js";
import { Examination } from "../../../facts/verify/examination.js";
import { isPerson, NEUTRAL_NAME, type Question, Questions } from "../../../facts/verify/questions.js";
import { readAloud } from "../../../facts/verify/review.js";
import type { Draft, Entry, Faulty } from "../../corpora/own-corpus.js";
import { falsehoods, isImplied, isUntold } from "./falsify.js";

/** A line of the trainer's input. `other` leaves open whether a false claim is contradicted. */
export interface CheckerExample extends Question {
  /** The question and where its answer comes from. The trainer reports a loss for each. */
  kind: string;
  label: "entailment" | "neutral" | "contradiction" | "other";
}
type Examples = Generator<CheckerExample>;

const LABEL_OF: Record<Faulty["fault"], CheckerExample["label"]> = {
  ...{ entity: "other", relation: "other", reversed: "other" },
  ...{ added: "neutral", negated: "contradiction", value: "contradiction" },
};

const answer = (holds: boolean): CheckerExample["label"] => (holds ? "entailment" : "other");

/** A sentence of a text, with the facts that it is meant to state. */
interface Place {
  examination: Examination;
  sentence: number;
  facts: readonly Fact[];
}

/** Asks about an entry's right and wrong sentences as the checker would. Those of a `polished` one also read well. */
export function* examplesOnEntry(entry: Entry, polished: boolean, random: Random): Examples {
  const factsAt = (indexes: readonly number[]): Fact[] => indexes.map((index) => entry.facts[index] as Fact);
  for (const [line, { text, paraphrase, wrong, facts: cited }] of entry.sentences.entries()) {
    const facts = factsAt(cited);
    // A fact that only a later line states is not in this one's context either.
    const later = factsAt(entry.sentences.slice(line + 1).flatMap((other) => other.facts));
    for (const right of paraphrase ? [text, paraphrase] : [text]) {
      const places = placesOf(entry, line, right, facts);
      for (const place of facts.length === 0 || places.length === 1 ? places : []) {
        yield* onRight(place, later, "", random);
        if (polished && right === text && random.chance(0.3))
          yield { kind: "style", label: "entailment", ...place.examination.questions.readsWell(place.sentence) };
      }
    }
    for (const faulty of wrong) {
      const [place, ...others] = placesOf(entry, line, faulty.text, facts);
      if (place && others.length === 0)
        yield* onWrong(place, factsAt(faulty.facts), LABEL_OF[faulty.fault], "", random);
    }
  }
  if (polished) yield* onPeople(entry, random);
}

export function* examplesOnDraft(all: readonly Fact[], draft: Draft, random: Random): Examples {
  const { after = [], text, label } = draft;
  const factsAt = (indexes: readonly number[]): Fact[] => indexes.map((index) => all[index] as Fact);
  const examination = new Examination(new Passage([...after, text], all));
  const place = { examination, sentence: after.length, facts: factsAt(draft.facts) };
  if (label === "wrong") return yield* onWrong(place, factsAt(draft.misstated), "other", "draft ", random);
  yield* onRight(place, [], "draft ", random);
  yield { kind: "draft style", label: answer(label === "good"), ...examination.questions.readsWell(after.length) };
}

export const exampleOnClause = (fact: Fact, text: string, label: Draft["label"]): CheckerExample => ({
  kind: "clause",
  label: answer(label === "good"),
  ...new Questions(new Passage([text], [fact])).putsWell(fact),
});

/** The sentences that one line of the entry's text becomes when it is put another way. */
function placesOf({ facts: all, sentences }: Entry, line: number, text: string, facts: readonly Fact[]): Place[] {
  const lines = sentences.map((sentence) => sentence.text).with(line, text);
  const start = lines.slice(0, line).reduce((sum, before) => sum + before.length + 1, 0);
  const layout = readAloud(lines.join("\n"), all);
  const examination = new Examination(new Passage(layout, all));
  return examination.passage.sentences
    .map((range) => layout.sourceOf(range))
    .flatMap((range, sentence) =>
      range.start >= start && range.end <= start + text.length ? { examination, sentence, facts } : [],
    );
}

const tellsJust = ({ examination, sentence, facts }: Place, shown = facts): Question =>
  examination.questions.tellsJust(sentence, shown, examination.kindsUsed(sentence, facts));

/** With `doubted` facts, which were not found stated, the checker reads all that bear on the sentence. */
function supports({ examination, sentence, facts }: Place, doubted: readonly Fact[]): Question {
  const stated = facts.filter((fact) => !doubted.includes(fact));
  const others =
    doubted.length > 0 || facts.length === 0
      ? [...new Set([...examination.near(sentence, stated).slice(0, 4), ...doubted])]
      : examination.kindsUsed(sentence, stated);
  return examination.questions.supports(sentence, stated, others);
}

function* onRight(place: Place, later: readonly Fact[], source: string, random: Random): Examples {
  const { examination, sentence, facts } = place;
  const { questions } = examination;
  const doubted = random.chance(0.35) ? facts.filter(() => random.chance(0.5)) : [];
  yield { kind: `${source}supports`, label: "entailment", ...supports(place, doubted) };
  if (facts.length === 0) return;
  yield { kind: `${source}just`, label: "entailment", ...tellsJust(place) };

  const amiss: Fact[][] = [];
  for (const [index, fact] of facts.entries()) {
    const asked = questions.states(fact, sentence);
    if (random.chance(0.6)) yield { kind: `${source}states`, label: "entailment", ...asked };
    for (const [kind, other] of falsehoods(examination, fact, asked.premise, random)) {
      if (random.chance(0.3)) yield { kind, label: "other", ...questions.states(fact, sentence, other) };
      amiss.push(facts.with(index, other));
    }
    const rest = facts.filter((other) => other !== fact);
    if (rest.length === 0 || isImplied(fact, rest) || random.chance(0.7)) continue;
    if (random.chance(0.25)) yield { kind: "withheld", label: "neutral", ...questions.supports(sentence, rest) };
    amiss.push(rest);
  }
  const untold = later.find((fact) => isUntold(fact, examination.passage.sentence(sentence)));
  if (untold && random.chance(0.25)) yield { kind: "omitted", label: "other", ...questions.states(untold, sentence) };
  if (untold) amiss.push(facts.toSpliced(random.between(0, facts.length), 0, untold));
  if (amiss.length > 0 && random.chance(0.55))
    yield { kind: "other facts", label: "other", ...tellsJust(place, random.pick(amiss)) };
}

function* onWrong(
  place: Place,
  misstated: readonly Fact[],
  label: CheckerExample["label"],
  source: string,
  random: Random,
): Examples {
  const { examination, sentence, facts } = place;
  if (facts.length > 0) yield { kind: `${source}just`, label: "other", ...tellsJust(place) };
  // A draft that only leaves a fact out says nothing false.
  const text = examination.passage.sentence(sentence);
  if (!source || misstated.length === 0 || !misstated.every((fact) => isUntold(fact, text)))
    yield { kind: `${source}supports`, label, ...supports(place, random.chance(0.5) ? misstated : []) };
  for (const fact of misstated.slice(0, 2)) {
    const asked = examination.questions.states(fact, sentence);
    yield { kind: `${source}states`, label: label === "neutral" ? "other" : label, ...asked };
  }
}

/** A text shows what its subjects are by its pronouns. */
function* onPeople({ facts, sentences }: Entry, random: Random): Examples {
  for (const [subject, own] of groupBy(facts, (fact) => fact.subject)) {
    const texts = sentences.filter((told) => told.facts.every((index) => facts[index]?.subject === subject));
    const surname = subject.includes(" ") ? subject.slice(subject.lastIndexOf(" ") + 1) : undefined;
    const isIt =
      texts.some(({ text }) => /^Its? /.test(text)) || sentences.some(({ text }) => text.includes(`${subject}, which`));
    const isWho =
      texts.some(({ text }) => /^(?:He|She|His|Her) /.test(text) || (surname && text.startsWith(`${surname} `))) ||
      sentences.some(({ text }) => text.includes(`${subject}, who `));
    const telling = own.filter((fact) => !genderOf(fact));
    if (isIt === isWho || telling.length === 0) continue;
    yield { kind: "person", label: answer(isWho), ...isPerson(telling) };
    for (const fact of random.shuffled(telling).slice(0, isWho ? 4 : 1))
      yield { kind: "person by a fact", label: answer(isWho), ...isPerson([{ ...fact, subject: NEUTRAL_NAME }]) };
  }
}

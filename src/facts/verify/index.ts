import type { Cited, Fact, HouseStyle } from "../fact.js";
import { Passage } from "../text/passage.js";
import { Examination } from "./examination.js";
import type { Judge } from "./judge.js";
import { flawsOf, isFlawless, type Flaws } from "./own-text.js";
import { isPerson } from "./questions.js";
import { type Review, review, type ReviewOptions } from "./review.js";
import { dropsWord, hasSlip } from "./rewording.js";
import { withStyle } from "./style.js";

export { Judge } from "./judge.js";

/** A sentence that is `exact` is a reading, or a list of sentences that passed, so nothing is asked about it. */
export type Citing = Cited & { exact?: boolean };

export interface Checked {
  /** For each sentence: it states all that it cites, and adds nothing. */
  sound: boolean[];
  /** For each fact, that its sentence states it. */
  confidence: number[];
}

interface Examined {
  examination: Examination;
  sentences: readonly Citing[];
  flaws: Flaws[];
}

/** What `merit` gives a sentence that fails its check. */
export const FAILED = -1;

/** That a sentence says just its facts, set on dev. One that fuses facts, or drops a word of theirs, is more often wrong. */
const JUST = { alone: 0.9, fused: 0.95, reworded: 0.97, phrase: 0.5 };

const NONE: Flaws = { missing: [], added: [], other: [] };

/** Does a text state these facts, and no more? One serves one request. Without a judge, only the exact checks run. */
export class Verifier {
  constructor(
    private readonly judge?: Judge,
    private readonly style?: HouseStyle,
  ) {}

  /** Whether a house style tells any of these facts, so that its sentences should stand as they were written. */
  isStyled(facts: readonly Fact[]): boolean {
    return withStyle(facts, this.style).some(({ style }) => style);
  }

  /** The exact checks of our own sentences, which cost next to nothing. */
  screen(facts: readonly Fact[], sentences: readonly Citing[]): Flaws[] {
    return this.examine(facts, sentences).flaws;
  }

  /** Checks our own sentences, each against the facts that it cites. */
  async check(facts: readonly Fact[], sentences: readonly Citing[]): Promise<Checked> {
    const examined = this.examine(facts, sentences);
    const found = await Promise.all(sentences.map((_, sentence) => this.confidenceIn(examined, sentence)));
    const confidence = facts.map(() => 0);
    sentences.forEach(({ facts: cited }, sentence) =>
      cited.forEach((fact) => (confidence[fact] = found[sentence] ?? 0)),
    );
    return { sound: found.map((each) => each !== undefined), confidence };
  }

  /** `FAILED`, or from 0 to 1 how well the worst of them reads. Sentences before `from` are only context. */
  async merit(facts: readonly Fact[], sentences: readonly Citing[], from = 0): Promise<number> {
    const examined = this.examine(facts, sentences);
    const own = [...sentences.keys()].slice(from);
    if (!own.every((sentence) => isFlawless(examined.flaws[sentence] ?? NONE))) return FAILED;
    const found = await Promise.all(own.map((sentence) => this.confidenceIn(examined, sentence)));
    if (found.includes(undefined)) return FAILED;
    return Math.min(...(await Promise.all(own.map((sentence) => examined.examination.readsWell(sentence)))));
  }

  /**
   * That a clause, as a sentence, says just what the fact's reading does. Undefined if it fails.
   * One that `isReworded` drops a word of the reading, with no example to vouch for that.
   */
  async allows(fact: Fact, text: string, isReworded = false): Promise<number | undefined> {
    const { examination, flaws } = this.examine([fact], [{ text, facts: [0] }]);
    if (!flaws.every(isFlawless) || (isReworded && !this.judge)) return undefined;
    const just = this.judge ? ((await this.judge.ask(examination.questions.putsWell(fact)))?.entailment ?? 0) : 1;
    return just >= (isReworded ? JUST.reworded : JUST.phrase) ? just : undefined;
  }

  /** The chance that the subject which the facts share is a person. */
  async personhood(facts: readonly Fact[]): Promise<number | undefined> {
    return (await this.judge?.ask(isPerson(facts)))?.entailment;
  }

  /** Checks anyone's text, in which nothing says which sentence is meant to state what. */
  review(facts: readonly Fact[], text: string, options: Omit<ReviewOptions, "judge">): Promise<Review> {
    return review(withStyle(facts, this.style), text, { ...options, judge: this.judge });
  }

  /** That the sentence states what it cites and no more. Undefined if it fails. */
  private async confidenceIn(
    { examination, sentences, flaws }: Examined,
    sentence: number,
  ): Promise<number | undefined> {
    const { text, facts: cited, exact } = sentences[sentence] as Citing;
    if (exact || !isFlawless(flaws[sentence] ?? NONE)) return exact ? 1 : undefined;
    const stated = cited.map((index) => examination.passage.facts[index] as Fact);
    const isInOwnStyle = stated.some(({ style }) => style);
    if (!isInOwnStyle && (hasSlip(examination.passage.facts, stated, text) || examination.misleads(sentence, stated)))
      return undefined;
    const just = await examination.tellsJust(sentence, stated);
    const isReworded = stated.some((fact) => dropsWord(fact, text));
    const bar = isReworded ? JUST.reworded : stated.length > 1 ? JUST.fused : JUST.alone;
    if (just !== undefined) return just >= bar ? just : undefined;
    const answers = await Promise.all([
      ...stated.map((fact) => examination.states(fact, sentence)),
      examination.supports(sentence, stated),
    ]);
    return answers.every(({ holds }) => holds) ? Math.min(...answers.map(({ confidence }) => confidence)) : undefined;
  }

  private examine(facts: readonly Fact[], sentences: readonly Citing[]): Examined {
    const texts = sentences.map(({ text }) => text);
    const examination = new Examination(new Passage(texts, withStyle(facts, this.style)), this.judge);
    const flaws = flawsOf(examination, sentences).map((found, index) => (sentences[index]?.exact ? NONE : found));
    return { examination, sentences, flaws };
  }
}

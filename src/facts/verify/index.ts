import type { Cited, Fact, HouseStyle } from "../fact.js";
import type { Range } from "../text/mentions.js";
import { Passage } from "../text/passage.js";
import { Examination } from "./examination.js";
import type { Judge } from "./judge.js";
import { flawsOf, isFlawless, type Flaws } from "./own-text.js";
import { type Review, review, type ReviewOptions } from "./review.js";
import { bringsWord, dropsWord } from "./rewording.js";
import { withStyle } from "./style.js";

export { Judge } from "./judge.js";

/** A sentence that is `exact` is a reading, so nothing is asked about it. */
export type Citing = Cited & { exact?: boolean };

export interface Checked {
  /** For each sentence: it states all that it cites, and adds nothing. */
  sound: boolean[];
  /** For each fact, that its sentence states it. */
  confidence: number[];
}

/** The model lets many a near miss pass, so where the writer left a reading's words, it must be all but certain. */
const SURE_OF_REWORDING = 0.98;

const NONE: Flaws = { missing: [], added: [], other: [] };

/** Does a text state these facts, and no more? One serves one request. Without a judge, only the exact checks run. */
export class Verifier {
  constructor(
    private readonly judge?: Judge,
    private readonly style?: HouseStyle,
  ) {}

  /** The exact checks of our own sentences, which cost next to nothing. */
  screen(facts: readonly Fact[], sentences: readonly Citing[]): Flaws[] {
    return this.examine(facts, sentences).flaws;
  }

  /** Checks our own sentences, each against the facts that it cites. */
  async check(facts: readonly Fact[], sentences: readonly Citing[]): Promise<Checked> {
    const { examination, flaws } = this.examine(facts, sentences);
    const confidence = facts.map(() => 1);
    const sound = sentences.map(async ({ text, facts: cited, exact }, sentence) => {
      if (exact || !isFlawless(flaws[sentence] ?? NONE)) return Boolean(exact);
      const stated = cited.map((index) => examination.passage.facts[index] as Fact);
      const answers = await Promise.all([
        ...stated.map((fact) => examination.states(fact, sentence)),
        examination.supports(sentence, stated),
      ]);
      cited.forEach((index, at) => (confidence[index] = answers[at]?.confidence ?? 0));
      const foreign = examination.backing.foreignWords(examination.passage.sentences[sentence] as Range);
      const reworded = [...stated.map((fact) => dropsWord(fact, text)), bringsWord(foreign, stated)];
      return answers.every(({ holds, confidence }, at) => holds && (!reworded[at] || confidence >= SURE_OF_REWORDING));
    });
    return { sound: await Promise.all(sound), confidence };
  }

  /** Checks anyone's text, in which nothing says which sentence is meant to state what. */
  review(facts: readonly Fact[], text: string, options: Omit<ReviewOptions, "judge">): Promise<Review> {
    return review(withStyle(facts, this.style), text, { ...options, judge: this.judge });
  }

  private examine(facts: readonly Fact[], sentences: readonly Citing[]): { examination: Examination; flaws: Flaws[] } {
    const texts = sentences.map(({ text }) => text);
    const examination = new Examination(new Passage(texts, withStyle(facts, this.style)), this.judge);
    const flaws = flawsOf(examination, sentences).map((found, index) => (sentences[index]?.exact ? NONE : found));
    return { examination, flaws };
  }
}

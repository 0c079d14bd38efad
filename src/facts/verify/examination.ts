import { isStopWord } from "../../core/language/nlp.js";
import { isKind, readingOf, reversed, valuesOf, type Fact } from "../fact.js";
import type { Passage } from "../text/passage.js";
import type { Token } from "../text/tokens.js";
import { Backing } from "./backing.js";
import { Bearing } from "./bearing.js";
import { isToldAsHouse } from "./cues.js";
import type { Judge } from "./judge.js";
import { type Question, Questions } from "./questions.js";
import { isHouseSentence } from "./style.js";

/** Whether a sentence states a fact, or the facts a sentence, and if not, what it does instead. */
export interface Answer {
  holds: boolean;
  /** That it holds, from 0 to 1. */
  confidence: number;
  instead?: "reversed" | "contradicted" | "too long";
}

/** Probabilities of entailment, set on dev. */
export interface Bars {
  stated: number;
  supported: number;
  /** By facts that the sentence was not found to state. Without this bar, they are not read. */
  inferred?: number;
}

/** Our own sentence can be written again, so doubt counts against it. An answer rewords and infers the most. */
export const BARS = {
  own: { stated: 0.85, supported: 0.85 },
  all: { stated: 0.2, supported: 0.5, inferred: 0.5 },
  any: { stated: 0.3, supported: 0.6, inferred: 0.25 },
} satisfies Record<string, Bars>;

const LIKELY = 0.5;
/** A fact may hold both ways though nothing says so, and then its two readings differ by chance. */
const REVERSED_BY = 0.15;

/** So many facts that bear on a sentence are read beside those that it states. */
const BEARING = 8;
const NEAR = 30;

const SURE: Answer = { holds: true, confidence: 1 };
const TOO_LONG: Answer = { holds: false, confidence: 0, instead: "too long" };

/** Reads one text against its facts, both ways. Without a judge, whatever passed the exact checks holds. */
export class Examination {
  readonly backing: Backing;
  private asked?: Questions;
  private index?: Bearing;

  constructor(
    readonly passage: Passage,
    private readonly judge?: Judge,
    private readonly bars: Bars = BARS.own,
  ) {
    this.backing = new Backing(passage);
  }

  get questions(): Questions {
    return (this.asked ??= new Questions(this.passage));
  }

  get bearing(): Bearing {
    return (this.index ??= new Bearing(this.passage.facts));
  }

  /** That the sentence says these facts and no more, in one question. Undefined where that cannot settle it. */
  async tellsJust(sentence: number, stated: readonly Fact[]): Promise<number | undefined> {
    const [only, ...others] = stated;
    if (!this.judge || (only && others.length === 0 && this.isReading(only, sentence))) return 1;
    if (!only || stated.some(({ style }) => style) || this.questions.isTooLong(sentence)) return undefined;
    const question = this.questions.tellsJust(sentence, stated, this.kindsUsed(sentence, stated));
    return (await this.judge.ask(question))?.entailment;
  }

  /** Whether it opens or ends with a pronoun that a reader would take for something other than what it cites. */
  misleads(sentence: number, stated: readonly Fact[]): boolean {
    const { discourse } = this.questions;
    const isMeant = (entity: string): boolean =>
      entity === discourse.topic(sentence) && !discourse.names(entity, sentence);
    const opensWithPronoun = /^(?:Its?|They|Their|He|His|She|Her) /.test(this.passage.sentence(sentence));
    const isNamed = stated.some(({ subject }) => this.passage.sentence(sentence).startsWith(subject));
    const isOutOfSight = (end: string): boolean =>
      discourse.isEntity(end) &&
      [sentence, sentence - 1].every((at) => !discourse.names(end, at) && discourse.topic(at) !== end);
    if (
      sentence > 0 &&
      this.passage.sentence(sentence).endsWith(" it.") &&
      stated.some(({ object }) => isOutOfSight(object))
    )
      return true;
    return opensWithPronoun && !isNamed && stated.length > 0 && !stated.flatMap(valuesOf).some(isMeant);
  }

  /** From 0 to 1. A house style is its owner's taste, so it is not judged. */
  async readsWell(sentence: number): Promise<number> {
    if (this.passage.facts.some(({ style }) => style)) return 1;
    return (await this.judge?.ask(this.questions.readsWell(sentence)))?.entailment ?? 1;
  }

  /** The sentence must entail the fact's reading, and more than it entails that reading reversed. */
  async states(fact: Fact, sentence: number): Promise<Answer> {
    if (!this.judge || this.isReading(fact, sentence)) return SURE;
    if (this.questions.isTooLong(sentence)) return TOO_LONG;
    if (this.isInHouseWords(fact, sentence)) return SURE;
    const whole = await this.weigh(this.judge, fact, sentence, this.questions.states(fact, sentence));
    const isOpen = whole.confidence < LIKELY && whole.instead !== "reversed" && whole.instead !== "too long";
    const clause = isOpen ? this.questions.statesInClause(fact, sentence) : undefined;
    const inClause = clause && (await this.weigh(this.judge, fact, sentence, clause));
    return inClause && inClause.confidence >= LIKELY ? inClause : whole;
  }

  private async weigh(judge: Judge, fact: Fact, sentence: number, question: Question): Promise<Answer> {
    const forwards = await judge.ask(question);
    if (!forwards) return TOO_LONG;
    const confidence = forwards.entailment;
    const toBeat = Math.max(confidence + REVERSED_BY, LIKELY);
    const { hypothesis } = this.questions.states(fact, sentence, reversed(fact));
    const backwards = fact.reversible && toBeat < 1 ? await judge.ask({ ...question, hypothesis }) : null;
    if (backwards && backwards.entailment > toBeat) return { holds: false, confidence, instead: "reversed" };
    if (confidence >= this.bars.stated) return { holds: true, confidence };
    return { holds: false, confidence, ...(forwards.contradiction >= LIKELY && { instead: "contradicted" }) };
  }

  /** The readings must entail the sentence: those that it states, or else those that bear on it too. */
  async supports(sentence: number, stated: readonly Fact[]): Promise<Answer> {
    const { judge, questions, passage } = this;
    if (!judge || stated.some((fact) => this.isReading(fact, sentence)) || isHouseSentence(passage, sentence))
      return SURE;
    if (passage.tokensOf(sentence).length === 0) return SURE;
    if (questions.isTooLong(sentence)) return TOO_LONG;
    if (this.addsOnlyHouseWords(sentence, stated)) return SURE;
    const houseWords = passage.tokensOf(sentence).filter((token) => this.backing.isHouseWord(token));
    const ask = async (others: readonly Fact[], bar: number): Promise<Answer> => {
      const judgement = await judge.ask(questions.supports(sentence, stated, others, houseWords));
      if (!judgement) return TOO_LONG;
      const { entailment, contradiction } = judgement;
      const isDenied = entailment < bar && contradiction >= LIKELY;
      return { holds: entailment >= bar, confidence: entailment, ...(isDenied && { instead: "contradicted" }) };
    };
    const kinds = this.kindsUsed(sentence, stated);
    const { supported, inferred } = this.bars;
    if (inferred === undefined) return ask(kinds, supported);
    const near = this.near(sentence, stated);
    const isLoose = this.namesAnother(sentence, stated, near);
    const first = stated.length > 0 && !isLoose ? await ask(kinds, supported) : undefined;
    return first && (first.holds || near.length === kinds.length) ? first : ask(near, isLoose ? supported : inferred);
  }

  /** "The sofa" may rest on a fact that another sentence states. */
  kindsUsed(sentence: number, stated: readonly Fact[]): Fact[] {
    const { passage } = this;
    const pool = passage.facts.length <= BEARING ? passage.facts : this.near(sentence, stated);
    return pool.filter((fact) => !stated.includes(fact) && isKind(fact) && passage.touches(fact.object, sentence));
  }

  /** The facts that bear most on the sentence, beside those that it states. */
  near(sentence: number, stated: readonly Fact[], count = BEARING): Fact[] {
    const { hypothesis } = this.questions.supports(sentence, stated);
    const topic = this.questions.discourse.topic(sentence) ?? "";
    const bearing = this.bearing.on(`${hypothesis}; ${topic}`, count + stated.length);
    // A paraphrase may share no word with its fact, so a small graph is read whole.
    const others = new Set([...bearing, ...this.passage.facts.slice(0, count)]);
    return [...others].filter((fact) => !stated.includes(fact)).slice(0, count);
  }

  /** Whether the sentence names a thing of the graph's that none of the facts that it states is about. */
  private namesAnother(sentence: number, stated: readonly Fact[], near: readonly Fact[]): boolean {
    const { discourse } = this.questions;
    const known = new Set([discourse.topic(sentence), ...stated.flatMap(valuesOf)]);
    return (
      stated.length > 0 && near.flatMap(valuesOf).some((value) => !known.has(value) && discourse.names(value, sentence))
    );
  }

  private isReading(fact: Fact, sentence: number): boolean {
    return this.passage.sentence(sentence) === readingOf(fact);
  }

  private isInHouseWords(fact: Fact, sentence: number): boolean {
    if (!fact.style) return false;
    const { discourse } = this.questions;
    const isAbout = discourse.topic(sentence) === fact.subject;
    const near = (): Fact[] => [fact, ...this.near(sentence, [fact], NEAR)];
    return isAbout && isToldAsHouse(this.passage.sentence(sentence), fact, near());
  }

  private addsOnlyHouseWords(sentence: number, stated: readonly Fact[]): boolean {
    const range = this.passage.sentences[sentence];
    if (!range || !stated.some((fact) => this.isInHouseWords(fact, sentence))) return false;
    // "Pick it up in Montrose" has no foreign word, but names a place if the subject is the Montrose K62.
    const { backing, passage } = this;
    const isPartOfName = (token: Token): boolean =>
      token.start > range.start &&
      /\p{Lu}/u.test(passage.text.charAt(token.start)) &&
      !backing.isValue(token) &&
      !backing.isHouseWord(token);
    return (
      !passage.tokensOf(sentence).some(isPartOfName) &&
      backing.foreignWords(sentence).every(({ key }) => isStopWord(key))
    );
  }
}

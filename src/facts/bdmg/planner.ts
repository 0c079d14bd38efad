import { objectsOf, valuesOf, type Cited, type Fact } from "../fact.js";
import type { Reading } from "../../core/model.js";
import type { WritingPrompts } from "./prompts.js";
import { Mentions } from "../text/mentions.js";
import { isGrammar, stem, tokenise, type Token } from "../text/tokens.js";
import { dropsWord } from "../verify/rewording.js";
import type { Drafted, Planner } from "./verbalise.js";

export interface Budget {
  beams: number;
  /** For the whole text. */
  maxTokens: number;
}

/** Below 0 if the last sentence fails its check, and otherwise from 0 to 1 how well it reads. */
export type Critic = (sentences: readonly Cited[]) => Promise<number>;

/** A sentence of this merit ends the search. */
export const GOOD = 0.5;
/** In merit. The writer's own order says much of how well its beams read. */
const COST_OF_A_PLACE = 0.08;

/** Beams further behind than this are hardly ever taken. A critic looks further, for one unlike the likeliest, and further still for a sentence with a set opening. */
export const BEAM_MARGIN = { alone: 1.2, criticised: 2.5, opened: 5 };

type Tried = Drafted & { ranOn: boolean; isWhole: boolean };

/** BDMG's forward steps on one reading of a graph. */
export class ModelPlanner implements Planner {
  private tokensLeft: number;

  constructor(
    private readonly reading: Reading,
    private readonly templates: WritingPrompts,
    private readonly facts: readonly Fact[],
    private readonly budget: Budget,
    private readonly critic?: Critic,
  ) {
    this.tokensLeft = budget.maxTokens;
  }

  /** The model only ever chooses among unused numbers, in rising order, and may close the subset after the first. */
  async select(remaining: readonly number[], steps: readonly Cited[]): Promise<number[]> {
    const subset: number[] = [];
    for (;;) {
      const options = remaining.filter((fact) => fact > (subset.at(-1) ?? -1) && this.goesWith(fact, subset));
      const choices = [
        ...options.map((fact) => this.templates.pick(fact)),
        ...(subset.length > 0 ? [this.templates.closed] : []),
      ];
      const written = this.templates.selecting(steps, subset, this.facts, options);
      const [choice] = choices.length === 1 ? [{ index: 0 }] : await this.reading.choose([{ written, choices }]);
      const fact = options[choice?.index ?? 0];
      if (fact === undefined) return subset;
      subset.push(fact);
    }
  }

  /** Given two facts that have nothing in common, the model invents a link between them. */
  private goesWith(index: number, subset: readonly number[]): boolean {
    const { subject, predicate, object } = this.facts[index] as Fact;
    const shares = (other: Fact): boolean =>
      other.predicate === predicate || [other.subject, other.object].includes(subject) || other.subject === object;
    return subset.length === 0 || subset.some((fact) => shares(this.facts[fact] as Fact));
  }

  async realise(subset: readonly number[], remaining: readonly number[], steps: readonly Cited[]): Promise<Drafted> {
    const draft = (facts: readonly number[], beams: number) => this.candidates(facts, remaining, steps, beams);
    const { critic, budget } = this;
    const searched =
      critic && budget.beams > 1 ? await this.search(subset, draft, (last) => critic([...steps, last])) : undefined;
    const { text, facts, repaired, ranOn } = searched ?? ((await draft(subset, budget.beams))[0] as Tried);
    // A sentence that ran on has used the budget, and would otherwise overflow the model's window later.
    if (ranOn) return { text, facts: [...remaining] };
    this.tokensLeft -= Math.ceil(text.length / 4);
    return { text, facts, repaired };
  }

  /**
   * Ours: the likeliest sentence if it is true and reads well, or else the best of the beams, or else one for fewer
   * facts. So the next sentence follows on from one that stays.
   */
  private async search(
    subset: readonly number[],
    draft: (facts: readonly number[], beams: number) => Promise<Tried[]>,
    meritOf: (sentence: Cited) => Promise<number>,
  ): Promise<Tried> {
    const first = (await draft(subset, 1))[0] as Tried;
    const own = first.ranOn ? -1 : await meritOf(first);
    let best = { tried: first, merit: own, score: own };
    const others = own < GOOD ? (await draft(subset, this.budget.beams)).filter(({ text }) => text !== first.text) : [];
    for (const [place, tried] of others.entries()) {
      const merit = tried.ranOn ? -1 : await meritOf(tried);
      const score = merit - COST_OF_A_PLACE * (place + 1);
      if (score > best.score) best = { tried: { ...tried, repaired: own < 0 }, merit, score };
      if (merit >= GOOD) break;
    }
    if (best.merit >= 0 || subset.length === 1) return best.tried;
    return { ...(await this.search(subset.slice(0, Math.ceil(subset.length / 2)), draft, meritOf)), repaired: true };
  }

  /** At least one sentence. Those that tell the whole subset come first. */
  private async candidates(
    subset: readonly number[],
    remaining: readonly number[],
    steps: readonly Cited[],
    beams: number,
  ): Promise<Tried[]> {
    const written = await this.reading.write(this.templates.realising(steps, subset, this.facts), {
      maxTokens: Math.max(1, this.tokensLeft),
      stop: this.templates.stop,
      candidates: beams,
      margin: this.critic ? BEAM_MARGIN.criticised : BEAM_MARGIN.alone,
    });
    const tried = (written.length > 0 ? written : [{ text: "", finish: "stop" }]).map(({ text, finish }): Tried => {
      const told = this.told(text, subset, remaining);
      const isWhole = finish === "stop" && subset.every((fact) => told.includes(fact));
      return { text, facts: told.length > 0 ? told : [...subset], ranOn: finish === "length", isWhole };
    });
    // A sentence that keeps its readings' words is the likeliest to be true.
    const rank = ({ text, isWhole }: Tried): number =>
      !isWhole ? 2 : Number(subset.some((fact) => dropsWord(this.facts[fact] as Fact, text)));
    return tried.sort((a, b) => rank(a) - rank(b));
  }

  async aggregate(steps: readonly Cited[]): Promise<string> {
    const draft = steps.map((step) => step.text).join(" ");
    if (!this.templates.rewrites) return draft;
    // T is about as long as its sentences. A longer one has begun to repeat itself.
    const maxTokens = Math.min(this.budget.maxTokens, Math.ceil(draft.length / 3) + 8);
    const options = { maxTokens, stop: this.templates.stop, draft };
    const [best] = await this.reading.write(this.templates.beforeResult(steps, this.facts), options);
    if (best?.finish !== "stop" || !best.text) return draft;
    const [before, after] = [new Mentions(draft), new Mentions(best.text)];
    const losesValue = this.facts.flatMap(valuesOf).some((value) => before.has(value) && !after.has(value));
    return losesValue ? draft : best.text;
  }

  /**
   * Ours: the subset is corrected to what was written. A fact that the sentence left out is planned again,
   * and one that it took in is not said twice.
   */
  private told(text: string, subset: readonly number[], remaining: readonly number[]): number[] {
    const mentions = new Mentions(text);
    const stems = new Set(mentions.tokens.map(({ key }) => stem(key)));
    // A misspelt value is left to repair. A word that another value has too, such as "FC", shows nothing.
    const isTouched = (value: string): boolean => {
      const others = this.facts.flatMap(valuesOf).filter((other) => other !== value);
      const shared = new Set(others.flatMap(tokenise).map(({ key }) => stem(key)));
      const isSign = ({ key }: Token): boolean => !isGrammar(key) && stems.has(stem(key)) && !shared.has(stem(key));
      return mentions.has(value) || tokenise(value).some(isSign);
    };
    return remaining.filter((index) => {
      const fact = this.facts[index] as Fact;
      const [object] = objectsOf(fact);
      if (object === undefined) return subset.includes(index);
      if (subset.includes(index)) return isTouched(object);
      const isShared = (other: Fact | undefined): boolean => other?.frame === fact.frame && other?.object === object;
      if (/\b(?:both|all)\b/.test(text) && subset.some((other) => isShared(this.facts[other])))
        return mentions.has(fact.subject);
      const isOwn = this.facts.every(
        (other) => other === fact || valuesOf(other).every((value) => !new Mentions(value).has(object)),
      );
      return isOwn && mentions.has(object);
    });
  }
}

import { objectsOf, valuesOf, type Cited, type Fact } from "../fact.js";
import type { Candidate, Reading } from "../../core/model.js";
import type { WritingPrompts } from "./prompts.js";
import { Mentions } from "../text/mentions.js";
import { isGrammar, stem, tokenise, type Token } from "../text/tokens.js";
import { dropsWord } from "../verify/rewording.js";
import type { Planner } from "./verbalise.js";

export interface Budget {
  beams: number;
  /** For the whole text. */
  maxTokens: number;
}

/** Beams further behind than this are hardly ever taken, and cost as much as the rest. */
const BEAM_MARGIN = 1.2;

/** BDMG's forward steps on one reading of a graph. */
export class ModelPlanner implements Planner {
  private tokensLeft: number;

  constructor(
    private readonly reading: Reading,
    private readonly templates: WritingPrompts,
    private readonly facts: readonly Fact[],
    private readonly budget: Budget,
  ) {
    this.tokensLeft = budget.maxTokens;
  }

  /** The model only ever chooses among unused numbers, in rising order, and may close the subset after the first. */
  async select(remaining: readonly number[], steps: readonly Cited[]): Promise<number[]> {
    const subset: number[] = [];
    for (;;) {
      const options = remaining.filter((fact) => fact > (subset.at(-1) ?? -1));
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

  async realise(subset: readonly number[], remaining: readonly number[], steps: readonly Cited[]): Promise<Cited> {
    const written = this.templates.realising(steps, subset, this.facts);
    const options = {
      maxTokens: Math.max(1, this.tokensLeft),
      stop: this.templates.stop,
      candidates: this.budget.beams,
      margin: BEAM_MARGIN,
    };
    const beams = await this.reading.write(written, options);
    const tellsAll = ({ text }: Candidate): boolean => this.told(text, subset, subset).length === subset.length;
    const whole = beams.filter((beam) => beam.finish === "stop" && tellsAll(beam));
    // A sentence that keeps its readings' words is the likeliest to pass its check.
    const keepsWords = ({ text }: Candidate): boolean =>
      !subset.some((fact) => dropsWord(this.facts[fact] as Fact, text));
    const best = whole.find(keepsWords) ?? whole[0] ?? beams[0];
    const text = best?.text ?? "";
    // A sentence that ran on has used the budget, and would otherwise overflow the model's window later.
    if (best?.finish === "length") return { text, facts: [...remaining] };
    this.tokensLeft -= Math.ceil(text.length / 4);
    const told = this.told(text, subset, remaining);
    return { text, facts: told.length > 0 ? told : [...subset] };
  }

  async aggregate(steps: readonly Cited[]): Promise<string> {
    const draft = steps.map((step) => step.text).join(" ");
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
      const isOwn = this.facts.every(
        (other) => other === fact || valuesOf(other).every((value) => !new Mentions(value).has(object)),
      );
      return isOwn && mentions.has(object);
    });
  }
}

import type { EntailmentModel, Judgement } from "../../core/model.js";
import { remember } from "../../core/remember.js";
import type { Question } from "./questions.js";

/** One request's use of the entailment model. Repair asks many questions twice, so answers are kept. */
export class Judge {
  tokens = 0;
  private readonly answers = new Map<string, Promise<Judgement | null>>();

  constructor(
    private readonly model: EntailmentModel,
    private readonly signal: AbortSignal,
  ) {}

  /** Null for a question that is too long to read. */
  ask({ premise, hypothesis }: Question): Promise<Judgement | null> {
    return remember(this.answers, `${premise}\0${hypothesis}`, async () => {
      if (premise.length + hypothesis.length > LONGEST) return null;
      const judgement = await this.model.judge(premise, hypothesis, this.signal);
      this.tokens += judgement?.tokens ?? 0;
      return judgement;
    });
  }
}

/** In characters. No question this long has few enough tokens. */
const LONGEST = 4000;

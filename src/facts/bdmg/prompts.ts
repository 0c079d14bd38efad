import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { readingOf, type Fact } from "../fact.js";
import { fill } from "../../core/prompts.js";

/** Without an adapter there are no markers and no questions, so those are empty. */
const optional = z.string().default("");
const Strings = z.object({
  ...{ source: z.string(), item: z.string(), between: z.string(), fact: z.string(), qualifier: optional },
  ...{ plan: optional, open: optional, close: optional, result: optional },
  relation: optional,
});

/** As the template of a fact, its reading, qualifiers and all. Otherwise the writer is shown the bare triple. */
const READING = "{reading}";

/** A subset t_i, as indexes of facts, and its sentence s_i. */
export interface Step {
  facts: readonly number[];
  text: string;
}

export function renderFact(strings: { fact: string; qualifier: string }, fact: Fact): string {
  const { subject, predicate, object, wording, qualifiers = [] } = fact;
  if (wording || strings.fact === READING) return readingOf(fact).replace(/(?<!\.\p{L})\.$/u, "");
  const statement = fill(strings.fact, { subject, predicate, object });
  return statement + qualifiers.map((qualifier) => fill(strings.qualifier, qualifier)).join("");
}

/** How BDMG's forward steps are put to a model: one source for a part's facts, and what is written after it. */
export interface WritingPrompts {
  readonly canPlan: boolean;
  /** Whether T may differ from its sentences. An adapter learnt to copy them, so it is not asked. */
  readonly rewrites: boolean;
  readonly stop: string[];
  /** The choice that ends a subset. */
  readonly closed: string;
  source(facts: readonly Fact[]): string;
  /** It is continued by the `pick` of one of `options`, or by `closed`. */
  selecting(
    steps: readonly Step[],
    chosen: readonly number[],
    facts: readonly Fact[],
    options: readonly number[],
  ): string;
  pick(fact: number): string;
  /** What stands before a subset's sentence. */
  realising(steps: readonly Step[], subset: readonly number[], facts: readonly Fact[]): string;
  beforeResult(steps: readonly Step[] | undefined, facts: readonly Fact[]): string;
}

/** Renders every prompt and target, for training and for generation alike. */
export class Templates implements WritingPrompts {
  readonly rewrites: boolean = false;
  private readonly strings: z.infer<typeof Strings>;

  constructor(strings: Record<string, string>) {
    const parsed = Strings.safeParse(strings);
    if (!parsed.success) {
      const missing = parsed.error.issues.map((issue) => issue.path.join(".")).join(", ");
      throw new GraphtellError(
        "invalid_adapter",
        `The adapter's manifest lacks these templates: ${missing}. Restore the manifest that it was trained with.`,
      );
    }
    this.strings = parsed.data;
  }

  get canPlan(): boolean {
    return this.strings.plan !== "";
  }

  get canNameRelations(): boolean {
    return this.strings.relation !== "";
  }

  /** Every marker opens with this, so a sentence or a text ends there. */
  get stop(): string[] {
    return this.canPlan ? [this.strings.open] : [];
  }

  source(facts: readonly Fact[]): string {
    const items = facts.map((fact, index) =>
      fill(this.strings.item, { number: String(index + 1), fact: this.fact(fact) }),
    );
    return fill(this.strings.source, { facts: items.join(this.strings.between) });
  }

  /** The sentence-level part so far. */
  steps(steps: readonly Step[]): string {
    return [
      this.strings.plan,
      ...steps.map((step) => `${this.opened(step.facts)}${this.strings.close} ${step.text}`),
    ].join(" ");
  }

  /** The steps so far, and a subset that is still open. It is continued by `pick` or by `closed`. */
  selecting(steps: readonly Step[], chosen: readonly number[]): string {
    return `${this.steps(steps)} ${this.opened(chosen)}`;
  }

  pick(fact: number): string {
    return ` ${fact + 1}`;
  }

  realising(steps: readonly Step[], subset: readonly number[]): string {
    return this.steps([...steps, { facts: subset, text: "" }]).trimEnd();
  }

  get closed(): string {
    return this.strings.close;
  }

  /** What stands before the whole text: after the steps, or alone in mode `direct`. */
  beforeResult(steps?: readonly Step[]): string {
    return steps ? `${this.steps(steps)} ${this.strings.result}` : this.strings.result;
  }

  relation(text: string, { subject, object }: Fact): string {
    return fill(this.strings.relation, { text, subject, object });
  }

  private opened(facts: readonly number[]): string {
    return this.strings.open + facts.map((fact) => this.pick(fact)).join("");
  }

  private fact(fact: Fact): string {
    return renderFact(this.strings, fact);
  }
}

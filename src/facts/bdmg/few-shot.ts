import type { Fact } from "../fact.js";
import { type FewShot, fill } from "../../core/prompts.js";
import { renderFact, type Step, type WritingPrompts } from "./prompts.js";

/**
 * Each of BDMG's steps as a question of its own, which shows only the facts that it is about. No API lets a reply be
 * continued on every server, and a model that sees the whole graph tells more than its subset.
 */
export class FewShotPrompts implements WritingPrompts {
  readonly rewrites = true;
  readonly canPlan = true;
  readonly stop = ["\n"];
  readonly closed: string;

  constructor(private readonly strings: FewShot["templates"]) {
    this.closed = this.fill("none", {});
  }

  source(): string {
    return "";
  }

  selecting(
    _steps: readonly Step[],
    chosen: readonly number[],
    facts: readonly Fact[],
    options: readonly number[],
  ): string {
    const items = options.map((index) =>
      this.fill("item", { number: this.pick(index), fact: this.list([index], facts) }),
    );
    const slots = { options: items.join("\n"), chosen: this.list(chosen, facts), none: this.closed };
    return this.fill(chosen.length === 0 ? "first" : "further", slots);
  }

  pick(fact: number): string {
    return String(fact + 1);
  }

  realising(_steps: readonly Step[], subset: readonly number[], facts: readonly Fact[]): string {
    return this.fill("write", { facts: this.list(subset, facts) });
  }

  beforeResult(steps: readonly Step[] | undefined, facts: readonly Fact[]): string {
    if (!steps) return this.realising([], [...facts.keys()], facts);
    return this.fill("aggregate", { sentences: steps.map(({ text }) => text).join(" ") });
  }

  private list(indexes: readonly number[], facts: readonly Fact[]): string {
    const { fact = "", qualifier = "" } = this.strings;
    return indexes.map((index) => renderFact({ fact, qualifier }, facts[index]!).replace(/\s+/g, " ")).join("\n");
  }

  private fill(name: string, slots: Record<string, string>): string {
    return fill(this.strings[name] ?? "", slots);
  }
}

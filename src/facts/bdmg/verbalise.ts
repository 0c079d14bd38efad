import type { Cited } from "../fact.js";

/** `repaired` if an earlier sentence for its place failed a check. */
export type Drafted = Cited & { repaired?: boolean };

/** Facts are known by their indexes in the graph. */
export interface Planner {
  /** A subset of the remaining facts, never empty. */
  select(remaining: readonly number[], steps: readonly Cited[]): Promise<number[]>;
  /** A sentence for the subset, citing the remaining facts that it came to state: at least one. */
  realise(subset: readonly number[], remaining: readonly number[], steps: readonly Cited[]): Promise<Drafted>;
  aggregate(steps: readonly Cited[]): Promise<string>;
}

/** BDMG §3.2: select a subset t_i, realise its sentence s_i, and finally aggregate the text T. */
export async function verbalise(
  graph: readonly number[],
  planner: Planner,
): Promise<{ steps: Drafted[]; text: string }> {
  const steps: Drafted[] = [];
  let remaining = graph;
  while (remaining.length > 0) {
    const step = await planner.realise(await planner.select(remaining, steps), remaining, steps);
    steps.push(step);
    remaining = remaining.filter((fact) => !step.facts.includes(fact));
  }
  // With one sentence, T is that sentence.
  return { steps, text: steps.length === 1 ? (steps[0]?.text ?? "") : await planner.aggregate(steps) };
}

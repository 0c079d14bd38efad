import type { Fact } from "../fact.js";
import { type Clause, clauseOf, type Manner, sentenceOf } from "../plan/clauses.js";
import type { Written } from "../repair.js";

const MOST_CLAUSES = 4;
/** What a way to group clauses is weighed by. */
const COST = { sentence: 1, lone: 0.7, verbs: [0, 0, 0.35, 1], partingMeasures: 0.6 };

const unitOf = (clause?: Clause): string | undefined => /^[\d.,]+ (\D+)$/.exec(clause?.facts[0]?.object ?? "")?.[1];

/**
 * Joins short sentences that have each passed their check into fewer, in the same order. "And" adds no meaning, so the
 * result says what they did. `mannerOf` also says how to name a subject.
 */
export function compose(
  sentences: readonly Written[],
  facts: readonly Fact[],
  mannerOf: (subject: string) => Manner & { name: string },
): Written[] {
  const clauses = sentences.map((sentence) => {
    const clause = sentence.exact ? undefined : clauseOf(sentence, facts);
    return clause && { ...clause, opening: mannerOf(clause.subject).name };
  });
  const best: { cost: number; told: Written[] }[] = [{ cost: 0, told: [] }];
  for (const [last, alone] of sentences.entries()) {
    const before = best[last] as (typeof best)[number];
    let choice = { cost: before.cost + 2 * COST.sentence + COST.lone, told: [...before.told, alone] };
    for (let from = last; from > last - MOST_CLAUSES && clauses[from]; from--) {
      const [run, own] = [sentences.slice(from, last + 1), clauses.slice(from, last + 1) as Clause[]];
      const joined = sentenceOf(own, mannerOf(own[0]?.subject ?? ""));
      if (!joined) continue;
      const earlier = best[from] as (typeof best)[number];
      const parts = unitOf(own[0]) !== undefined && unitOf(own[0]) === unitOf(clauses[from - 1]);
      const cost =
        earlier.cost +
        COST.sentence +
        (COST.verbs[joined.verbs] ?? 0) +
        (run.length === 1 ? COST.lone : 0) +
        (parts ? COST.partingMeasures : 0);
      if (cost >= choice.cost) continue;
      const writer = run.some((each) => each.writer === "repair") ? "repair" : "model";
      const reused = run.some((each) => each.reused) || undefined;
      const sentence: Written = { text: joined.text, facts: run.flatMap((each) => each.facts), writer, reused };
      choice = { cost, told: [...earlier.told, sentence] };
    }
    best.push(choice);
  }
  return best.at(-1)?.told ?? [];
}

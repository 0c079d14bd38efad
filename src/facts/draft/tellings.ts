import { crc32 } from "node:zlib";
import { remember } from "../../core/remember.js";
import type { Fact } from "../fact.js";
import { formOf } from "../phrases/forms.js";
import { type Ends, type Phrasing, phrasingOf } from "../phrases/phrasing.js";
import { withArticle } from "./articles.js";
import type { Cast } from "./cast.js";
import { type Ask, type Choice, choose } from "./choose.js";
import { type Clause, clauseOf, partsOf } from "./clause.js";

/** A fact on its way into a text. Each time that its sentence fails the exact checks, it is put more plainly. */
export interface Telling {
  fact: Fact;
  phrasing: Phrasing;
  /** Absent once only its reading is left. */
  clause?: Clause;
  confidence: number;
  failures: number;
}

/** A clause for each of a paragraph's facts. Those of one list follow its first where they can, and so need no check of their own. */
export function tellingsOf(
  facts: readonly Fact[],
  cast: Cast,
  askerFor: (fact: Fact, ends: Ends) => Ask,
  lot: number,
): Promise<Telling[]> {
  const leaders = new Map<string, Promise<Choice>>();
  const chooseFor = (core: Fact, phrasing: Phrasing, ends: Ends, ask: Ask): Promise<Choice> => {
    const own = (): Promise<Choice> => choose(core, phrasing, ask, lot && crc32(core.predicate, lot));
    const follows = ({ phrase }: Choice): boolean =>
      phrase === "=" || phrasing.clauses.some(([clause]) => clause === phrase);
    const lists = [`${core.subject}\n${formOf(core.object)}`, `${ends.subject.sort}\n${core.object}`].map(
      (list) => `${core.frame}\n${list}`,
    );
    const leader = lists.map((list) => leaders.get(list)).find(Boolean);
    const choice = leader?.then((first) => (follows(first) ? first : own())) ?? own();
    for (const list of lists) remember(leaders, list, () => choice);
    return choice;
  };
  return Promise.all(
    facts.map(async (fact, index): Promise<Telling> => {
      const [[frame], ends] = [partsOf(fact), cast.endsOf(fact)];
      const phrasing = phrasingOf(fact, frame, ends);
      if (fact.wording !== undefined || /\{\d/.test(frame))
        return { fact, phrasing, clause: clauseOf(fact, index, phrasing), confidence: 1, failures: 0 };
      // Qualifiers follow the clause, in their reading's words.
      const core = { ...fact, frame, object: phrasing.value, qualifiers: undefined };
      const ask = askerFor(core, ends);
      const { phrase, confidence, isRepaired } = await chooseFor(core, phrasing, ends, ask);
      const clause = { ...clauseOf(fact, index, phrasing, phrase), isRepaired };
      return {
        fact,
        phrasing,
        clause: ends.isNamed ? clause : await withArticle(clause, core, phrase, ask),
        confidence,
        failures: 0,
      };
    }),
  );
}

/** First in its reading's words, then also in a sentence of its own, and last as its reading. */
export function plainer({ fact, phrasing, failures }: Telling, index: number): Telling {
  const own = { ...clauseOf(fact, index, { ...phrasing, value: fact.object }), isRepaired: true };
  return {
    fact,
    phrasing,
    clause: [own, { ...own, standsAlone: true }][failures],
    confidence: 1,
    failures: failures + 1,
  };
}

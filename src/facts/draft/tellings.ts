import { crc32 } from "node:zlib";
import { groupBy } from "../../core/group-by.js";
import { remember } from "../../core/remember.js";
import type { Fact } from "../fact.js";
import { formOf, isWords } from "../phrases/forms.js";
import { type Ends, type Phrasing, phrasingOf } from "../phrases/phrasing.js";
import { stem } from "../text/tokens.js";
import { withArticle } from "./articles.js";
import type { Cast } from "./cast.js";
import { type Ask, type Choice, choose } from "./choose.js";
import { type Clause, clauseOf, partsOf, SLOT } from "./clause.js";

/** A fact on its way into a text. Each time that its sentence fails the exact checks, it is put more plainly. */
export interface Telling {
  fact: Fact;
  phrasing: Phrasing;
  /** Absent once only its reading is left. */
  clause?: Clause;
  confidence: number;
  failures: number;
}

/** What the values of one list have in common. */
const listOf = ({ subject, frame, object }: Fact): string =>
  [frame?.replace(/\ban(?= \{object)/, "a"), subject, isWords(formOf(object)) || formOf(object)].join("\n");

/** Each fact's phrasing, with only the clauses that suit all of its list. */
function phrasingsOf(facts: readonly Fact[], cast: Cast): Phrasing[] {
  const all = facts.map((fact) => phrasingOf(fact, partsOf(fact)[0], cast.endsOf(fact)));
  for (const list of groupBy(facts.keys(), (index) => listOf(facts[index] as Fact)).values()) {
    const own = list.map((index) => all[index] as Phrasing);
    const votes = groupBy(
      own.flatMap(({ clauses }) => clauses),
      ([clause]) => clause,
    );
    for (const each of own) each.clauses = each.clauses.filter(([clause]) => votes.get(clause)?.length === own.length);
  }
  return all;
}

/** A clause for each of a paragraph's facts. Those of one list follow its first where they can, and so need no check of their own. */
export async function tellingsOf(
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
    const lists = [listOf(core), [core.frame, ends.subject.sort, core.object].join("\n")];
    const leader = lists.map((list) => leaders.get(list)).find(Boolean);
    const choice = leader?.then((first) => (follows(first) ? first : own())) ?? own();
    for (const list of lists) remember(leaders, list, () => choice);
    return choice;
  };
  const phrasings = phrasingsOf(facts, cast);
  const tellings = await Promise.all(
    facts.map(async (fact, index): Promise<Telling> => {
      const [[frame], ends] = [partsOf(fact), cast.endsOf(fact)];
      const phrasing = phrasings[index] as Phrasing;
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
  return toldApart(tellings);
}

/** "costs £899 and £699" hides which price is which, so figures of two predicates never share their words. */
function toldApart(tellings: Telling[]): Telling[] {
  const figures = [...tellings.entries()].filter(
    ([, { fact }]) => /\d/.test(fact.object) && formOf(fact.object) !== "name",
  );
  const wordsOf = ({ clause }: Telling): string =>
    [clause?.subject, ...(clause?.words.replace(SLOT, "_").split(" ") ?? []).map(stem)].join("\n");
  for (const alike of groupBy(figures, ([, telling]) => wordsOf(telling)).values()) {
    if (new Set(alike.map(([, { fact }]) => fact.frame)).size === 1) continue;
    for (const [index, telling] of alike) tellings[index] = plainer(telling, index);
  }
  return tellings;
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

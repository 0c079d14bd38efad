// Whom a paragraph speaks of, in what order, and what it says of each.
import { groupBy } from "../../core/group-by.js";
import { formOf, isWords } from "../phrases/forms.js";
import type { Cast } from "./cast.js";
import { type Clause, SLOT, together } from "./clause.js";
import { ordered } from "./grouping.js";
import { merged } from "./merge.js";
import { listOf, ofSeveral } from "./number.js";
import { inItsTime, isDeath } from "./past.js";
import { onTopic } from "./voice.js";

/** What is said of one subject, or one thing that is said of several. */
export interface Turn {
  subject?: string;
  clauses: readonly Clause[];
}

/** A subject with more clauses than this is described on its own, and is in no list with others. */
const FEW = 3;

/** "{0s} and {1s} are tributaries of {0}", for subjects of which the same is said. */
function ofSeveralSubjects(clauses: readonly Clause[]): Clause | undefined {
  const predicate = ofSeveral((clauses[0] as Clause).words);
  if (!predicate || clauses.some(({ subject }) => /, | and /.test(subject))) return undefined;
  const names = Object.fromEntries(clauses.map(({ facts, subject }) => [`{${facts[0]}n}`, subject]));
  const clause = together(clauses, `${listOf(Object.keys(names))} ${predicate}`, false);
  return { ...clause, shape: "whole", values: { ...clause.values, ...names } };
}

/** What is said, whoever of. It must be a tie to another thing: two who are married, or each own a fifth, do not so together. */
function claimOf({ words, values, shape, standsAlone }: Clause): string | undefined {
  const [value = "0", ...others] = Object.values(values);
  const isTie =
    shape === "verb" && !standsAlone && others.length === 0 && !/^(?:is|was|has|had) (?:an? )?\{/.test(words);
  const isThing = ["name", "people", "code"].includes(formOf(value)) || isWords(formOf(value));
  return isTie && isThing ? `${words.replace(SLOT, "_")}\n${value}` : undefined;
}

/** In the order of their first facts, but what is said of several subjects comes before the rest on any of them. */
export function turnsOf(given: readonly Clause[], cast: Cast): Turn[] {
  const bySubject = new Map(
    [...groupBy(onTopic(given), ({ subject }) => subject)].map(([subject, own]) => [
      subject,
      inItsTime(ordered(merged(own)), cast.of(subject)),
    ]),
  );
  const minor = [...bySubject.values()].flatMap((own) =>
    own.length <= FEW ? own.filter((clause) => !isDeath(clause)) : [],
  );
  const sharedBy = new Map<Clause, Turn>();
  for (const [claim, group] of groupBy(minor, claimOf)) {
    const shared = claim !== undefined && group.length > 1 && ofSeveralSubjects(group);
    const turn = shared && { clauses: [shared] };
    if (turn) for (const clause of group) sharedBy.set(clause, turn);
  }
  const turns = new Set<Turn>();
  for (const [subject, own] of bySubject) {
    for (const clause of own) if (sharedBy.has(clause)) turns.add(sharedBy.get(clause) as Turn);
    const rest = own.filter((clause) => !sharedBy.has(clause));
    if (rest.length > 0) turns.add({ subject, clauses: rest });
  }
  return [...turns];
}

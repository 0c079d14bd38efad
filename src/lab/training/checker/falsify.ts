import type { Random } from "../../../core/random.js";
import { isFlag, isKind, readingOf, reversed, type Fact } from "../../../facts/fact.js";
import { stemsOf } from "../../../facts/text/tokens.js";
import type { Examination } from "../../../facts/verify/examination.js";
import { denied } from "../../../facts/wording/verbs.js";

export type Falsehood = "reversed" | "misplaced" | "denied";

/** Nothing marks many of these as holding both ways. */
const MAY_HOLD_BACK = / with \{|\b(?:next|adjacent|close|near|related|similar|connected|linked) to|partner|border/;

const shapeOf = (value: string): string =>
  /\d{4}$/.test(value) ? "date" : /^\P{L}*\d/u.test(value) ? "number" : /^\p{Lu}/u.test(value) ? "name" : "word";

/** Facts that a right sentence does not state, though it has their words. `seen` is the sentence with its context. */
export function falsehoods(
  { passage, questions }: Examination,
  fact: Fact,
  seen: string,
  random: Random,
): [Falsehood, Fact][] {
  const isInSight = (value: string): boolean => value !== fact.subject && value !== fact.object && seen.includes(value);
  const isAlike = (value: string): boolean => !isFlag(fact) && shapeOf(value) === shapeOf(fact.object);
  const misplaced = passage.facts.flatMap(({ subject, object }) => [
    ...(isInSight(subject) ? [{ ...fact, subject }] : []),
    ...(isInSight(object) && isAlike(object) ? [{ ...fact, object }] : []),
  ]);
  const { frame = "" } = fact;
  const turns = fact.reversible && !MAY_HOLD_BACK.test(frame) && questions.discourse.isEntity(fact.object);
  const isAffirmed = /^(?:true|yes)$/i.test(fact.object) && !/\bno[tn]?\b|never/.test(frame);
  const made: [Falsehood, Fact | false][] = [
    ["reversed", Boolean(turns) && reversed(fact)],
    ["misplaced", misplaced.length > 0 && random.pick(misplaced)],
    ["denied", isAffirmed && { ...fact, frame: denied(frame) }],
  ];
  const truths = new Set(passage.facts.map(readingOf));
  return made.filter((pair): pair is [Falsehood, Fact] => pair[1] !== false && !truths.has(readingOf(pair[1])));
}

/** Whether a sentence may be taken to state the fact though it cites only `others`. */
export const isImplied = (fact: Fact, others: readonly Fact[]): boolean =>
  isKind(fact) || /male$/.test(fact.object) || others.some((other) => readingOf(other).includes(fact.object));

/** Whether the sentence has no word of a fact that the exact checks could not miss for its name or number. */
export const isUntold = (fact: Fact, seen: string): boolean =>
  !isImplied(fact, []) &&
  (isFlag(fact) || !/\d|^\p{Lu}/u.test(fact.object)) &&
  !stemsOf(isFlag(fact) ? fact.predicate : fact.object).some((root) => stemsOf(seen).includes(root));

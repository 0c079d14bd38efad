// What is over is told of in the past. Only the graph shows that, never the clock.
import { formOf } from "../phrases/forms.js";
import { inTense } from "../wording/verbs.js";
import type { Character } from "./cast.js";
import { type Clause, filled } from "./clause.js";

const LASTING =
  /^is (?:\S+ )?(?:deceased|dead|known|named|called|remembered|commemorated|depicted|described|listed|credited|mentioned|recorded|documented|the subject|an ancestor)\b|^appears /;

const PAST_OF: Record<string, string> = { is: "was", does: "did", can: "could", cannot: "could not" };

const inThePast = (words: string): string =>
  inTense(`{subject} ${words}`, "past")
    .slice("{subject} ".length)
    .replace(/^(?:is|does|can|cannot)(?= )/, (verb) => PAST_OF[verb] ?? verb);

export const isDeath = ({ words }: Clause): boolean => /^(?:died|was killed)\b/.test(words);

/** Nobody who was born before 1900 is alive. */
const isLongBorn = (clause: Clause): boolean => /^was born .*\b(?:in|c\.|\d,) 1[0-8]\d\d$/.test(filled(clause));

const ENDED = /^(?:took place|was held|was fought|was won|ended|occurred|happened|made landfall)\b/;
const NAMED_AS_PAST = /^(?:[Tt]he )?(?:Battle|Siege) of \p{Lu}|(?:^| )(?:1\d{3}|20[01]\d|202[0-4])(?: |$)/u;

function isOver(clauses: readonly Clause[], { name, sort }: Pick<Character, "name" | "sort">): boolean {
  if (clauses.some(isDeath) || (sort === "person" && clauses.some(isLongBorn))) return true;
  const mayGoOn = clauses.some(({ values }) => Object.values(values).some((value) => formOf(value) === "late"));
  return sort === "event" && !mayGoOn && (NAMED_AS_PAST.test(name) || clauses.some(({ words }) => ENDED.test(words)));
}

/** One subject's clauses, in the past if it is over. A death is told last. */
export function inItsTime(clauses: readonly Clause[], who: Pick<Character, "name" | "sort">): readonly Clause[] {
  if (!isOver(clauses, who)) return clauses;
  const death = [...clauses.filter(isDeath), ...clauses.filter(({ words }) => /^(?:was|is) buried /.test(words))];
  const past = clauses.flatMap((clause) => {
    if (death.includes(clause)) return [];
    const isLasting =
      clause.shape !== "verb" || clause.topic === "identifier" || clause.isFixed || LASTING.test(clause.words);
    // An event's status is today's: it "is cancelled".
    const isCurrent = who.sort === "event" && clause.topic === "status";
    return isLasting || isCurrent ? clause : { ...clause, words: inThePast(clause.words) };
  });
  return [...past, ...death];
}

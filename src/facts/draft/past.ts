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

const ENDED = /^(?:took place|was held|was fought|ended|occurred|happened|made landfall)\b/;
const YEAR_PAST = String.raw`(?:1[89]\d\d|20[01]\d|202[0-4])`;
const NAMED_AS_PAST = new RegExp(
  `^(?:[Tt]he )?(?:(?:Battle|Siege) of (?:the )?\\S+(?: (?:Ford|Hill|Field|Bridge|Bay|Moor|Pass|River|Creek))?$|${YEAR_PAST} )| ${YEAR_PAST}$`,
);

/** An event may come round again, or may never have been held. */
const mayGoOn = ({ source, values }: Clause): boolean =>
  /\b(?:status|cancel+ed|postponed|frequency|recur\w*|first|next|since)\b/i.test(source) ||
  Object.values(values).some((value) => formOf(value) === "late");

/** Where the end is only inferred, just these are put in the past. One who is long dead may still "have a statue". */
const WHILE_IT_LASTED = {
  person: /^(?:is (?:an? |the |married |\{\d+\}$)|(?:works|lives|resides|serves|belongs|teaches|leads|speaks) )/,
  event:
    /^(?:is (?:part of|held|won|led|commanded) |has (?:an? [^{]+ of )?\{|(?:lasts|takes place|involves|attracts) )/,
};

/** The clauses that are to be put in the past. Undefined if the subject is not over. */
function pastIn(clauses: readonly Clause[], { name, sort }: Pick<Character, "name" | "sort">): RegExp | undefined {
  if (clauses.some(isDeath)) return /^/;
  if (sort === "person") return clauses.some(isLongBorn) ? WHILE_IT_LASTED.person : undefined;
  const isOver = sort === "event" && (NAMED_AS_PAST.test(name) || clauses.some(({ words }) => ENDED.test(words)));
  return isOver && !clauses.some(mayGoOn) ? WHILE_IT_LASTED.event : undefined;
}

/** One subject's clauses, in the past if it is over. A death is told last. */
export function inItsTime(clauses: readonly Clause[], who: Pick<Character, "name" | "sort">): readonly Clause[] {
  const ended = pastIn(clauses, who);
  if (!ended) return clauses;
  const death = [...clauses.filter(isDeath), ...clauses.filter(({ words }) => /^(?:was|is) buried /.test(words))];
  const past = clauses.flatMap((clause) => {
    if (death.includes(clause)) return [];
    const isLasting =
      clause.shape !== "verb" || clause.topic === "identifier" || clause.isFixed || LASTING.test(clause.words);
    return isLasting || !ended.test(clause.words) ? clause : { ...clause, words: inThePast(clause.words) };
  });
  return [...past, ...death];
}

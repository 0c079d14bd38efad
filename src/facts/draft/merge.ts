// Clauses on one subject that differ only in a value or a detail are made one.
import { groupBy } from "../../core/group-by.js";
import { formOf, isTime } from "../phrases/forms.js";
import { isPlural, pastOf, presentBase } from "../wording/inflect.js";
import { isFunctionWord, isLink } from "../wording/words.js";
import { type Clause, SLOT, together } from "./clause.js";
import { withDetails } from "./details.js";
import { withOneKind } from "./kinds.js";
import { listOf, pluralPhrase } from "./number.js";
import { withSpans } from "./spans.js";

export const isDenial = (words: string): boolean => /\b(?:not?|never|cannot)\b/.test(words);

/** The words before the first value, an article aside, that value and all up to the last, and the words after. */
function cut({ words }: Clause): [before: string, item: string, after: string] | undefined {
  const [, before, item, after] = /^([^{]*?)((?:\ban? )?"?\{.*\}"?\)?)([^}]*)$/.exec(words) ?? [];
  return item ? [before ?? "", item, after ?? ""] : undefined;
}

/** "has the side effects {0} and {1}". Undefined if the words around the values cannot be shared. */
function listed(clauses: readonly Clause[]): Clause | undefined {
  const first = clauses[0] as Clause;
  let [before, , after] = cut(first) as string[] as [string, string, string];
  // "won {0} and {1} in {1q0}" would date both.
  let items = clauses
    .map((clause) => cut(clause)?.[1] ?? "")
    .sort((a, b) => Number(b.includes("q")) - Number(a.includes("q")));
  const following = after.split(" ").slice(1);
  const end = following.findIndex(isLink);
  const noun = following.slice(0, end < 0 ? undefined : end).join(" ");
  const rest = after.slice(noun.length + 1);
  const [, role] = /^ as (?:an?|its|the) (.+)$/.exec(after) ?? [];
  const [, owned, verb] = (first.shape === "owned" && /^(.+) (is|was) $/.exec(before)) || [];
  const [, lead, title] = /^(.* the) ((?:\p{Ll}+ ){1,3})$/u.exec(before) ?? [];
  const describes = items.some((item) => /^an? /.test(item)) || before.endsWith(" the ");
  const [, had, where] = /^has an? ([^{]+) (in|at) $/.exec(before) ?? [];
  if (had) before = `has ${pluralPhrase(had) ?? had} ${where} `;
  if (owned) {
    const plural = pluralPhrase(owned);
    before = plural ? `${plural} ${verb === "is" ? "are" : "were"} ` : before;
  } else if (role) after = ` as ${pluralPhrase(role) ?? role}`;
  else if (noun && describes) {
    items = items.map((item) => item.replace(/^an? /, ""));
    after = ` ${pluralPhrase(noun) ?? noun}${rest}`;
  } else if (title && !title.trim().split(" ").some(isFunctionWord))
    before = `${lead} ${pluralPhrase(title.trim()) ?? title.trim()} `;
  if (clauses.some((clause) => cut(clause)?.[1].includes(", "))) return undefined;
  const blurs = clauses.some(({ values }) => Object.values(values).some((value) => /, /.test(value)));
  const hasAnd = clauses.some((clause) => clause.isCompound);
  const link = isDenial(before) ? "or" : "and";
  return together(
    clauses,
    before + listOf(items, link, blurs && items.length > 2 ? ";" : hasAnd ? "," : "") + after,
    true,
  );
}

/** Puts each group's one clause in the place of its first. */
function merging(
  clauses: readonly Clause[],
  keyOf: (clause: Clause) => unknown,
  merge: (group: Clause[]) => Clause | undefined,
): Clause[] {
  return [...groupBy(clauses, (clause) => (clause.standsAlone ? clause : (keyOf(clause) ?? clause))).values()].flatMap(
    (group) => (group.length > 1 && merge(group)) || group,
  );
}

/** A denial's words as they would be if it were affirmed. */
function affirmed(words: string): string[] {
  const [first = "", second, ...rest] = words.split(" ");
  if (first === "cannot") return ["can", second ?? "", ...rest];
  return /^(?:does|did)$/.test(first) ? rest : [first, ...rest];
}

/** "covers {0} but not {1}" and "is soluble in {0} but not in {1}". */
function contrasted([yes, no]: readonly [Clause, Clause]): Clause | undefined {
  if (yes.shape !== "verb" || no.shape !== "verb" || no.isCompound || isDenial(yes.words)) return undefined;
  if (!/^(?:(?:does|did|is|was) not|cannot) /.test(no.words)) return undefined;
  const [said, denied] = [yes.words.split(" "), affirmed(no.words)];
  const verb = said[0] ?? "";
  const base = no.words.startsWith("does ")
    ? presentBase(verb)
    : no.words.startsWith("did ")
      ? pastOf(verb)?.base
      : verb;
  if (base !== denied[0] || base === "have") return undefined;
  const differs = denied.findIndex((word, at) => at > 0 && word !== said[at]);
  const isShort = [said, denied].every((words) => words.length - differs <= 2 || words[differs]?.startsWith("{"));
  const opens = (words: string[]): boolean => /^(?:\{|an?$)/.test(words[differs] ?? "") || isPlural(words.at(-1) ?? "");
  if (differs < (/^(?:is|was|can)$/.test(verb) ? 2 : 1) || !isShort || !opens(said) || !opens(denied)) return undefined;
  if (/\} \p{L}/u.test(no.words) || isLink(said[differs]) || isLink(denied[differs])) return undefined;
  const from = isLink(denied[differs - 1]) ? differs - 1 : differs;
  return together([yes, no], `${yes.words} but not ${denied.slice(from).join(" ")}`, true);
}

function withContrasts(clauses: readonly Clause[]): Clause[] {
  const left = [...clauses];
  for (const no of clauses.filter((clause) => !clause.standsAlone && isDenial(clause.words)))
    for (const [at, yes] of left.entries()) {
      const both = !yes.standsAlone && contrasted([yes, no]);
      if (!both) continue;
      left[at] = both;
      left.splice(left.indexOf(no), 1);
      break;
    }
  return left;
}

/** Figures that "recorded", "has recorded" and "records" were all taken at one time. */
function inOneTense(clauses: readonly Clause[]): readonly Clause[] {
  const isFigure = ({ topic, words, isFixed, isRepaired }: Clause): boolean =>
    topic === "measure" && !isFixed && !isRepaired && /^(?:has )?record(?:s|ed) (?!\{\d+\}$)/.test(words);
  const isPast = clauses.some((clause) => isFigure(clause) && clause.words.startsWith("recorded "));
  return clauses.map((clause) =>
    isPast && isFigure(clause) ? { ...clause, words: clause.words.replace(/^(?:has )?\S+/, "recorded") } : clause,
  );
}

/** One subject's clauses. */
export function merged(clauses: readonly Clause[]): Clause[] {
  const around = (clause: Clause): string | undefined => {
    const [before, item = "", after] = cut(clause) ?? [];
    const [slot = ""] = item.match(SLOT) ?? [];
    const form = formOf(clause.values[slot] ?? "");
    const family = isTime(form) ? "time" : /^(?:number|money|amount)$/.test(form) ? form : "thing";
    return before && clause.shape !== "whole"
      ? [clause.shape, before, after, family, clause.source].join("\n")
      : undefined;
  };
  return withContrasts(withDetails(withSpans(withOneKind(merging(inOneTense(clauses), around, listed)))));
}

// A fact whose subject the text has nothing else to say of is told of its object, which keeps the text on one topic.
import { wordSet } from "../../core/language/word-set.js";
import { groupBy } from "../../core/group-by.js";
import { formOf } from "../phrases/forms.js";
import { intransitivity } from "../wording/dictionary.js";
import { inPast, pastOf, presentBase } from "../wording/inflect.js";
import { type Clause, SLOT } from "./clause.js";

/** These have no passive, or one in another sense: "is joined by" is not "joins". */
const UNTURNED = wordSet(`have lack cost weigh last measure equal mean fit suit resemble become remain concern contain
  include comprise border face adjoin neighbour meet marry join leave enter reach follow miss lose want need like love
  hate know get take hold carry bear keep pass run play stand suffer undergo survive outlive receive exit quit flee
  speak date total number span rival mirror match parallel depart`);

const MOSTLY_INTRANSITIVE = 0.7;

function turned(clause: Clause): Clause | undefined {
  const [, first = "", verb = "", role, slot = ""] =
    /^(first )?([\p{Ll}-]+) (?:the ([\p{L} -]+) of )?(\{\d+\})$/u.exec(clause.words) ?? [];
  const [subject, mine] = [clause.values[slot], slot.replace("}", "n}")];
  if (
    subject === undefined ||
    clause.shape !== "verb" ||
    clause.isFixed ||
    clause.standsAlone ||
    clause.facts.length > 1
  )
    return;
  const moved = { ...clause, subject, values: { [mine]: clause.subject }, isCompound: /, | and /.test(clause.subject) };
  if (role)
    return /^(?:is|was)$/.test(verb) ? { ...moved, shape: "owned", words: `${role} ${verb} ${mine}` } : undefined;
  const [, prefix = "", main = ""] = /^(co-)?(.*)$/.exec(verb) ?? [];
  const base = presentBase(main) ?? pastOf(main)?.base ?? "";
  const words = `${presentBase(main) ? "is" : "was"} ${first}${prefix}${inPast(base, "participle")} by ${mine}`;
  const turns = base !== "" && !UNTURNED.has(base) && intransitivity(base) < MOSTLY_INTRANSITIVE;
  return turns ? { ...moved, words } : undefined;
}

const tieOf = ({ words, values }: Clause): string => [words.replace(SLOT, "_"), ...Object.values(values)].join("\n");

/**
 * The clauses, each turned if it is its subject's only one, and ends in what the text has come to already. Those that say
 * the same of several subjects are turned together or not at all, since they make one list.
 */
export function onTopic(clauses: readonly Clause[]): Clause[] {
  const bySubject = groupBy(clauses, ({ subject }) => subject);
  const objects = new Set(clauses.flatMap(({ values }) => Object.values(values)));
  const isLeaf = ({ subject }: Clause): boolean => bySubject.get(subject)?.length === 1 && !objects.has(subject);
  const kept = new Set(clauses.filter((clause) => !isLeaf(clause)).map(tieOf));
  const met = new Set<string>();
  return clauses.map((clause) => {
    const other = kept.has(tieOf(clause)) ? undefined : turned(clause);
    if (other && met.has(other.subject)) return other;
    kept.add(tieOf(clause));
    for (const name of [clause.subject, ...Object.values(clause.values)])
      if (bySubject.has(name) || formOf(name) === "name") met.add(name);
    return clause;
  });
}

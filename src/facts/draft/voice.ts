// A fact whose subject the text has nothing else to say of is told of its object, which keeps the text on one topic.
import { wordSet } from "../../core/language/word-set.js";
import { groupBy } from "../../core/group-by.js";
import { formOf } from "../phrases/forms.js";
import { inPast, pastOf, presentBase } from "../wording/inflect.js";
import { type Clause, SLOT } from "./clause.js";

/** Their passives read well, and mean the same. "Resembles" has none, and "is joined by" is not "joins". */
const TURNING = wordSet(`acquire administer advise appoint approve assemble attend audit author back betray breed build
  buy call captain cause certify chair choreograph cite coach command commission compose conduct control coordinate cover
  create cross curate defeat design destroy develop direct discover distribute donate drive edit employ endorse enforce
  establish examine excavate feed finance fine found fund govern grow guard hire host illustrate import influence inherit
  inhibit inspect inspire instantiate insure invent investigate issue launch lead lease license maintain make manage
  manufacture mentor monitor nominate operate organise organize oversee overrule own paint perform photograph pollinate
  power print produce prosecute protect publish purchase query ratify record recruit regulate rent repair replace
  represent rescue resolve restore review rule sell serve service sign sponsor stock sue supervise supersede supply
  support teach threaten train translate treat trigger underwrite use verify win write activate block affect fix`);

function turned(clause: Clause): Clause | undefined {
  const [, verb = "", role, slot = ""] = /^([\p{Ll}-]+) (?:the ([\p{L} -]+) of )?(\{\d+\})$/u.exec(clause.words) ?? [];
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
  const words = `${presentBase(main) ? "is" : "was"} ${prefix}${inPast(base, "participle")} by ${mine}`;
  return TURNING.has(base) ? { ...moved, words } : undefined;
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

// Clauses that give details of one deed or one post share its verb: "was built by {0} in {1}".
import { groupBy } from "../../core/group-by.js";
import { formOf, isTime, isWords } from "../phrases/forms.js";
import { type Clause, together } from "./clause.js";
import { DONE_ONCE } from "./sentence.js";

const DEED =
  /^(was (?:first |last )?(?!not )\p{Ll}+|died|opened|premiered|closed|sank|graduated|took place) (?:(by|in|on|at|aboard|from|to|for) (?:[\p{Ll} ]+ )?)?(\{\d+\})(?: method| and \{\d+\})?$/u;

const LINKED = /^((?:is |was )?\p{Ll}+) (from|to|as|for|at|in|on|by|against) (?:an? |the )?(\{\d+\})( \p{Ll}+)?$/u;

/** By verb, the prepositions whose phrases give details of one thing, in their order. `within` is "in" a field or a department. */
const SERIES: [RegExp, ...RegExp[]][] = [
  [/^(?:runs|ran|flies|sails|travels|is valid|lasts|was (?:shipped|sent))$/, /^from$/, /^to$/],
  [/^plays$/, /^(?:as|at)$/, /^for$/],
  [/^works$/, /^as$/, /^within$/, /^(?:for|at)$/, /^in$/],
  [/^was (?:brought|filed)$/, /^by$/, /^against$/],
  [/^broadcasts$/, /^in$/, /^on$/],
];
const MOST_DETAILS = 3;

/** A verb, the words after it, and their place among its details. */
interface Detail {
  clause: Clause;
  verb: string;
  place: number;
}

/** What a phrase tells of a deed. */
function roleOf(link: string, slot: string, { values, source }: Clause): string {
  const form = formOf(values[slot] ?? "");
  if (isTime(form)) return /^(?:in|on|)$/.test(link) ? "when" : "";
  // A film may come to a channel years after its release, but a record comes out on its label.
  if (/^(?:in|at|aboard|from)$/.test(link) || (link === "on" && /\b(?:label|line)\b/i.test(source))) return "where";
  return form === "money" ? `${link} money` : link;
}

/** Who, where or when, of what is done once. */
function ofDeed(clause: Clause): Detail | undefined {
  const [, verb, link = "", slot = ""] = DEED.exec(clause.words) ?? [];
  const [auxiliary, main = ""] = (verb ?? "").replace(/ (?:first|last) /, " ").split(" ");
  if (!verb || (auxiliary === "was" && !DONE_ONCE.test(main))) return undefined;
  const place = ["by", "to", "where", "when", "for money"].indexOf(roleOf(link, slot, clause));
  // Two who made a thing may have made it together, but two who bought it did not.
  const isOne =
    !clause.words.includes("} and {") || (link === "by" && /^(?:signed|founded|written|created|designed)$/.test(main));
  return place >= 0 && isOne ? { clause, verb, place } : undefined;
}

function ofSeries(clause: Clause): Detail | undefined {
  const [, verb = "", given = "", slot = "", noun = ""] = LINKED.exec(clause.words) ?? [];
  const isWithin =
    /^ (?:department|team|division)$/.test(noun) || (!noun && isWords(formOf(clause.values[slot] ?? "")));
  const link = verb === "works" && /^(?:in|on)$/.test(given) && isWithin ? "within" : given;
  const places = SERIES.filter(([verbs]) => verbs.test(verb)).map(([, ...links]) =>
    links.findIndex((each) => each.test(link)),
  );
  const place = places.find((each) => each >= 0);
  return place === undefined ? undefined : { clause, verb, place };
}

/** By a maker's role, the deeds that are theirs. A song's artist did not write it. */
const DEEDS_OF: [role: RegExp, deed: RegExp][] = [
  [/^(?:artist|painter|creator|maker)\b/i, /^was (?:created|made|painted)(?= [io]n )/],
  [/^author\b/i, /^was written(?= [io]n )/],
  [/^composer\b/i, /^was composed(?= [io]n )/],
];

/** Beside "was painted in {1}", "is by {0}" says who did so. */
function withMaker(clauses: readonly Clause[]): readonly Clause[] {
  return clauses.map((clause) => {
    const isCredit = !clause.isFixed && /^is by \{\d+\}$/.test(clause.words);
    const [, own] = (isCredit && DEEDS_OF.find(([role]) => role.test(clause.source))) || [];
    const deed = own && clauses.map(({ words }) => own.exec(words)?.[0]).find(Boolean);
    const isFree = deed && !clauses.some(({ words }) => words.startsWith(`${deed} by `));
    return isFree ? { ...clause, words: clause.words.replace("is", deed) } : clause;
  });
}

function joined(clauses: readonly Clause[], detailOf: (clause: Clause) => Detail | undefined): readonly Clause[] {
  const details = clauses.flatMap((clause) => (clause.standsAlone || clause.isFixed ? [] : (detailOf(clause) ?? [])));
  const replaced = new Map<Clause, Clause[]>();
  for (const [verb, own] of groupBy(details, (detail) => detail.verb)) {
    // Of two employers, nothing shows at which one the post is.
    if (own.length < 2 || new Set(own.map(({ place }) => place)).size < own.length) continue;
    const told = own.toSorted((a, b) => a.place - b.place).slice(0, MOST_DETAILS);
    const parts = own.filter((detail) => told.includes(detail)).map(({ clause }) => clause);
    const words = verb + told.map(({ clause }) => clause.words.slice(verb.length)).join("");
    for (const part of parts) replaced.set(part, part === parts[0] ? [together(parts, words, false)] : []);
  }
  return clauses.flatMap((clause) => replaced.get(clause) ?? clause);
}

export const withDetails = (clauses: readonly Clause[]): readonly Clause[] =>
  joined(joined(withMaker(clauses), ofDeed), ofSeries);

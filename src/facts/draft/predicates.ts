import { groupBy } from "../../core/group-by.js";
import { wordSet } from "../../core/language/word-set.js";
import { memoised, remember } from "../../core/remember.js";
import { pastOf, presentBase } from "../wording/inflect.js";
import { isComparative, isAdverb, isFunctionWord, isLink, isParticiple } from "../wording/words.js";
import { formOf } from "../phrases/forms.js";
import type { Clause } from "./clause.js";
import { listOf } from "./number.js";

/** A verb with all that follows it. */
export interface Predicate {
  words: string;
  /** It has an "and" or a comma of its own. */
  isCompound: boolean;
}

/** These mean the same whatever they are followed by, where "runs Debian" and "runs 90 minutes" do not. */
const LISTING = wordSet(`offer include allow accept support require contain use show record report list generate provide
  produce feature involve concern attract receive score earn store need`);

const baseOf = (verb: string): string => presentBase(verb) ?? pastOf(verb)?.base ?? verb;

const sharedVerbs = new WeakMap<Clause, string | undefined>();

/** The verb that a clause can share with others, if any. Under "is", a state such as "red" and a phrase such as "made of oak" differ. */
export function sharedVerb(clause: Clause): string | undefined {
  return remember(sharedVerbs, clause, () => verbToShare(clause));
}

function verbToShare({ words, shape, isCompound, values }: Clause): string | undefined {
  if (shape !== "verb" || isCompound) return undefined;
  const [verb = "", next = "", ...rest] = words.split(" ");
  // In "is partly waterproof and washable", the adverb would reach the next.
  if (isAdverb(next) || /^(?:very|too|quite|almost|more|less|semi|non)$/.test(next)) return undefined;
  if (verb === "has") {
    const isPerfect = /^(?:been|had|to)$/.test(next) || (isParticiple(next) && !/^\p{Ll}+s$/u.test(rest.join(" ")));
    if (isPerfect) return isParticiple(next) && next !== "been" ? "has done" : undefined;
    return rest.includes("as") ? undefined : "has";
  }
  if (/^(?:is|was)$/.test(verb) && /^(?:an?|the)$/.test(next)) return `${verb} noun`;
  if (/^(?:not?|never|to|also)$/.test(next)) return undefined;
  if (verb === "can" || (verb === "had" && /^an?$/.test(next))) return verb;
  if (verb === "was") return isParticiple(next) && rest.length > 0 ? "was" : undefined;
  if (verb !== "is") {
    // "takes {0} to prepare and {1} to cook", but not "takes 2 batteries and 5 minutes".
    const [value, ...others] = Object.values(values);
    // "uses gas for heating and oil" would be misread, but "shows a rate of {0} and a total of {1}" is not.
    const isClosed =
      others.length === 0 &&
      rest.every((word, at) => !isLink(word) || (word === "of" && rest[at + 1]?.startsWith("{")));
    if (LISTING.has(baseOf(verb)) && !isLink(next) && isClosed) return verb;
    if (value === undefined) return undefined;
    const isObject =
      others.length === 0 &&
      (formOf(value) === "money" ? !isLink(next) : /^(?:an? |the )?\{/.test([next, ...rest].join(" "))) &&
      !isAdverb(verb);
    if (isLink(next) && rest.length === 1 && formOf(value) === "name") return `${verb} phrase`;
    return isObject ? `${verb} ${formOf(value)}` : undefined;
  }
  const tail = [next, ...rest];
  if (/^(?:in|on|at)$/.test(next) && words.includes("{")) return "is place";
  if (!tail.some(isLink)) return tail.length <= 3 ? "is" : undefined;
  if (next.startsWith("{") || isFunctionWord(next) || isComparative(next)) return undefined;
  return isParticiple(next) ? "is phrase" : "is adjective";
}

/** "a rating of {0} and {1} rooms" could be read as one figure, so counts come first, and "of" last. */
const placeUnderHas = (words: string): number =>
  /^no /.test(words) ? 3 : / of \{/.test(words) ? 2 : Number(/ \{\d+\}$/.test(words));

function underOneVerb(key: string, clauses: readonly Clause[]): string {
  const verb = key.split(" ")[0] as string;
  const items = clauses.map(({ words }) => words.slice(verb.length + 1));
  if (key !== "has") return `${verb} ${listOf(items)}`;
  const sorted = items.toSorted((a, b) => placeUnderHas(a) - placeUnderHas(b));
  const [had, lacked] = [
    sorted.filter((item) => !item.startsWith("no ")),
    sorted.filter((item) => item.startsWith("no ")),
  ];
  const lack =
    lacked.length > 0
      ? `no ${listOf(
          lacked.map((item) => item.slice("no ".length)),
          "or",
        )}`
      : "";
  const isContrast = had.every((item) => !item.includes("{"));
  if (had.length === 0 || !lack) return `has ${listOf(had) || lack}`;
  return isContrast ? `has ${listOf(had)} but ${lack}` : `has ${listOf([...had, lack])}`;
}

/** The clauses' predicates, where "has a lid" and "has a handle" are one. `closing` keeps its place at the end. */
export function predicatesOf(clauses: readonly Clause[], closing?: Clause): Predicate[] {
  const groups = groupBy(clauses, (clause) => sharedVerb(clause) ?? clause);
  const last = closing && (sharedVerb(closing) ?? closing);
  const predicates = [...groups]
    .sort(([a], [b]) => Number(a === last) - Number(b === last))
    .flatMap(([key, group]): Predicate[] => {
      const isMovable = key !== "has" || key !== last;
      return typeof key === "string" && group.length > 1 && isMovable
        ? [{ words: underOneVerb(key, group), isCompound: true }]
        : group.map(({ words, isCompound = false }) => ({ words, isCompound }));
    });
  const [state, phrase] = [groups.get("is"), groups.get("is phrase")];
  if (clauses.length === 2 && state && phrase && closing !== state[0])
    return [{ words: underOneVerb("is", [...state, ...phrase]), isCompound: true }];
  return predicates;
}

const verbsIn = memoised((words) => {
  const [first = "", ...rest] = words.split(" ").filter((word) => !isAdverb(word));
  const deeds = rest.filter((word, at) => (at === 0 || /(?:,|^and)$/.test(rest[at - 1] ?? "")) && isParticiple(word));
  return (/^(?:is|was|has)$/.test(first) ? deeds : [first]).map(baseOf);
});

/** How often a verb comes again, as in "works as a clerk and works in Leeds". "Is", "was" and "has" pass unnoticed. */
export function repeatsIn(predicates: readonly Predicate[]): number {
  const verbs = predicates.flatMap(({ words }) => verbsIn(words));
  return verbs.length - new Set(verbs).size;
}

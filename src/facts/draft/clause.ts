import { type Fact, isFlag } from "../fact.js";
import type { Topic } from "../phrases/book.js";
import { type Form, formOf, isTime } from "../phrases/forms.js";
import type { Phrasing } from "../phrases/phrasing.js";
import { isProse } from "../text/prose.js";
import { withArticle } from "../wording/articles.js";

import { articleFor, pastOf, presentBase, singularOf } from "../wording/inflect.js";
import { settle } from "../wording/settle.js";
import { grouped, type Kind } from "../wording/values.js";
import { BE, HAVE, isAdverb, isLink, isSuperlative, MODALS } from "../wording/words.js";

/**
 * What is said of a subject. Users' values are never in its words, where grammar could mistake them for its own: `{3}`
 * stands for the object of fact 3, `{3s}` for its subject, `{3n}` for the subject of its clause, and `{3q0}` for its first qualifier.
 */
export interface Clause {
  subject: string;
  facts: number[];
  /** From the verb on. One that is `owned` goes on from a noun: "lining is {3}". A `whole` one is a sentence. */
  words: string;
  shape: "verb" | "owned" | "whole";
  topic: Topic;
  /** Its first fact's predicate. Only the values of one predicate make a list. */
  source: string;
  /** By slot. */
  values: Record<string, string>;
  /** It holds a list. */
  isCompound?: boolean;
  /** Nothing may be joined to it. */
  standsAlone?: boolean;
  /** Its words are a glossary's, and keep their tense. */
  isFixed?: boolean;
  /** It is not the first that was tried. */
  isRepaired?: boolean;
}

export const SLOT = /\{\d+(?:[sn]|q\d+)?\}/g;

export const verbOf = (words: string): string => words.split(" ").find((word) => !isAdverb(word)) ?? "";

const isVerb = (word: string): boolean =>
  [BE, HAVE, MODALS].some((set) => set.has(word)) || Boolean(presentBase(word) ?? pastOf(word)?.active);

/** A reading that has no verb of its own, or a label before its value, reads like a form. */
export const isStiff = (frame: string): boolean =>
  !frame.startsWith("{subject} ") || / the \S+(?: \S+)? \{object\}$/.test(frame);

/** The frame without what its qualifiers add, where they only follow it. */
export function partsOf({ frame: given = "", qualifiers = [], wording }: Fact): [core: string, rest: string] {
  // A draft lists all of a subject's values together, so none is just "one" of them.
  const frame = wording ? given : given.replace(/^One (?=[^{]+ \{subject\} is \{object\})/, "The ");
  const end = frame.indexOf("{object}") + "{object}".length;
  const isPlain = qualifiers.length === 0 || !frame.includes("{object}") || /\{\d/.test(frame.slice(0, end));
  return isPlain || frame.includes("{subject}", end) ? [frame, ""] : [frame.slice(0, end), frame.slice(end)];
}

const NEW_VERB = /^\p{Ll}{3,}[^s]s (?:(?:to|with|from|on|into) )?\{object\}$/u;

const ATTRIBUTE =
  /^The ([^{]+?) (?:of|for|at) \{subject\}((?: (?:per|from|to|on|in) [^{]+?)?) ((?:is|are|was|were|has|have|include|\p{Ll}+(?:s|ed)(?= (?:on|in|at|by|from|to) \{)) .*)$/u;

/** A frame in the same words, but going on from its subject. Or else from its object, or not at all. */
function turned(frame: string, form: Form): { words: string; isFlipped?: boolean } | undefined {
  const [, predicate] = /^\{subject\} (.+)$/.exec(frame) ?? [];
  // The dictionary lacks such verbs as "uplinks".
  if (predicate) return isVerb(verbOf(predicate)) || NEW_VERB.test(predicate) ? { words: predicate } : undefined;
  if (frame.startsWith("{subject}'s ")) return { words: frame.slice("{subject}".length) };
  const [, noun, detail, rest] = ATTRIBUTE.exec(frame) ?? [];
  if (
    noun &&
    !/^number of /.test(noun) &&
    rest === "is {object}" &&
    (form === "money" || form === "amount") &&
    !detail &&
    !isSuperlative(noun.split(" ")[0] ?? "")
  )
    return {
      words: `has ${withArticle(noun.split(" ")).replace(/^(?!an? |the )(?=.*[^s]$)/, `${articleFor(noun)} `)} of {object}`,
    };
  if (noun) return { words: `'s ${noun}${detail} ${rest}` };
  const [, verb, role] = /^\{object\} (is|was) the ([^{]+) of \{subject\}$/.exec(frame) ?? [];
  if (role) return { words: `'s ${role} ${verb} {object}` };
  const [, deed] = /^\{object\} (.+)$/.exec(frame) ?? [];
  return deed && form === "name" && isVerb(verbOf(deed)) ? { words: deed, isFlipped: true } : undefined;
}

function kindFor(form: Form): Kind {
  if (isTime(form)) return "date";
  if (form === "number") return "number";
  return form === "money" || form === "amount" ? "amount" : "thing";
}

/** A phrasebook's clause, fitted to another value. */
function fitted(clause: string, given: string, topic: Topic): { words: string; value: string } {
  const words = given.toLowerCase().split(" ");
  const has = (noun: string, ...places: (string | undefined)[]): boolean =>
    words.length > 1 && places.some((word = "") => [word, singularOf(word)].includes(singularOf(noun) ?? noun));
  // "in the Harbour District district" says it twice.
  const once = clause
    .replace(/(?<=_) (\p{Ll}{3,})(?= |$)/u, (whole, noun: string) =>
      !isLink(noun) && has(noun, words.at(-1)) ? "" : whole,
    )
    .replace(/ (?:the )?(\p{Ll}{3,})(?= _)/u, (whole, noun: string) =>
      !isLink(noun) && noun !== "the" && has(noun, words[0], words.at(-1)) ? "" : whole,
    );
  const [, count, unit = ""] =
    (/\ban? _ (?!of |per |in )\p{Ll}/u.test(once) && /^([\d.,]+) (\p{Ll}{3,})$/u.exec(given)) || [];
  const isSpelt = count !== undefined && (singularOf(unit) !== undefined || count === "1");
  const isCount = /^\d{5,}$/.test(given) && topic === "measure";
  const { frame, value } = settle(
    once.replace("_", "{object}"),
    "{object}",
    isSpelt ? `${count}-${singularOf(unit) ?? unit}` : isCount ? grouped(given) : given,
    isSpelt ? "thing" : kindFor(formOf(given)),
  );
  return { words: frame.replace(/\ban?(?= ([^{ ]+))/g, (_, next: string) => articleFor(next)), value };
}

/** "has a yield of {object} per day", for "has a yield per day of {object}". */
const withRateLast = (words: string): string =>
  words.replace(/^((?:has an?|'s) [^{]+?)( per \S+)( (?:of|is) \{object\})$/, "$1$3$2");

/** Fact `index` as one of the phrasing's clauses, or for `=`, in its reading's words. */
export function clauseOf(
  fact: Fact,
  index: number,
  { topic, value: told }: Pick<Phrasing, "topic" | "value">,
  phrase = "=",
): Clause {
  const [core, rest] = partsOf(fact);
  const own = phrase === "=" ? undefined : isFlag(fact) ? { words: phrase, value: told } : fitted(phrase, told, topic);
  const said = own ?? turned(core, formOf(told));
  const isFlipped = said !== undefined && "isFlipped" in said;

  const values: Clause["values"] = {};
  const words = (said ? (fact.wording ? said.words : withRateLast(said.words)) + rest : (fact.frame ?? ""))
    .replace(/^'s /, "")
    .replace(/\{(\w+)\}/g, (_, name: string, at: number, whole: string) => {
      const slot = `{${index}${name === "object" ? "" : name === "subject" ? "s" : `q${name}`}}`;
      const value =
        name === "subject"
          ? fact.subject
          : name === "object"
            ? (own?.value ?? told)
            : (fact.qualifiers?.[Number(name)]?.object ?? "");
      const isQuoted =
        name !== "subject" && isProse(value) && !/["“]/.test(whole.charAt(at - 1)) && !/^"[^"]*"$/.test(value);
      values[slot] = value;
      return isQuoted ? `"${slot}"` : slot;
    });
  return {
    subject: isFlipped ? fact.object : fact.subject,
    facts: [index],
    words,
    shape: !said ? "whole" : said.words.startsWith("'s ") ? "owned" : "verb",
    topic: isFlipped ? "relation" : topic,
    source: fact.predicate,
    isFixed: fact.wording !== undefined,
    values,
    isCompound: /, | and /.test(words) || Object.values(values).some((value) => /, (?!\d{4}$)| and /.test(value)),
    standsAlone:
      !said ||
      /[;:]|, (?:with|\p{Ll}+ed) /u.test(words) ||
      Object.values(values).some((value) => isProse(value) || /\p{Ll}{4}[.!?]$/u.test(value)),
  };
}

/** One clause for the facts of several. */
export function together(clauses: readonly Clause[], words: string, isCompound: boolean): Clause {
  return {
    ...(clauses[0] as Clause),
    words,
    facts: clauses.flatMap(({ facts }) => facts),
    values: Object.assign({}, ...clauses.map(({ values }) => values)),
    isCompound: isCompound || clauses.some((clause) => clause.isCompound),
    isFixed: clauses.some((clause) => clause.isFixed),
    isRepaired: clauses.some((clause) => clause.isRepaired),
  };
}

export const filled = ({ words, values }: Clause): string => words.replace(SLOT, (slot) => values[slot] ?? slot);

/** The clause as a sentence of its own. */
export function alone(clause: Clause): string {
  const opening = { verb: `${clause.subject} `, owned: `${clause.subject}'s `, whole: "" }[clause.shape];
  return `${opening}${filled(clause)}.`;
}

export const sentenceFor = (fact: Fact, phrase: string): string =>
  alone(clauseOf(fact, 0, { topic: "description", value: fact.object }, phrase));

/** A sentence on one fact as the phrasebook would have it. Undefined unless it is one plain clause, with the value as it was given. */
export function phraseIn(sentence: string, fact: Fact): string | undefined {
  const pieces = sentence
    .slice(fact.subject.length)
    .replace(/\.$/, "")
    .trimStart()
    .split(isFlag(fact) ? "\0" : fact.object);
  const phrase = pieces.join("_").replace(formOf(fact.object) === "name" ? /the (?=_$)/ : /^$/, "");
  const isClause =
    sentence.startsWith(fact.subject) &&
    pieces.length === (isFlag(fact) ? 1 : 2) &&
    /^(?:'s )?[\p{L} -]+(?:(?<= )_(?: [\p{L} -]+)?)?$/u.test(phrase) &&
    !/ (?:and|but|that|which|who|it|he|she|his|her) /.test(`${phrase} `);
  return isClause && (phrase.startsWith("'s ") ? / (?:is|are|was|were) /.test(phrase) : isVerb(verbOf(phrase)))
    ? phrase
    : undefined;
}

import { wordSet } from "../../core/language/word-set.js";
import { withArticle, withArticles } from "./articles.js";
import { nounIs, weightAs } from "./dictionary.js";
import { articleFor, isPlural, pastOf, pluralOf, presentBase, singularOf } from "./inflect.js";
import { isUnit } from "./measures.js";
import { isOpaque } from "./spelling.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import { isDoneBySubject } from "./verbs.js";
import {
  DETERMINERS,
  headIndex,
  headOf,
  isAdjective,
  isComparative,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
} from "./words.js";

export interface Guess {
  frame: string;
  doubtful: boolean;
}

export const sure = (frame: string): Guess => ({ frame, doubtful: false });
export const unsure = (frame: string): Guess => ({ frame, doubtful: true });

/** A thing has one of these, so "capital of" takes "the". Others take "a". */
const UNIQUE =
  wordSet(`owner author capital father mother parent head president chair chairman chairperson CEO CFO CTO mayor
  director manager leader captain coach creator inventor designer developer manufacturer maker publisher operator
  successor predecessor husband wife spouse opposite inverse source cause seat headquarters editor composer architect
  governor king queen winner host landlord employer supervisor guardian subject origin birthplace sire dam basis sequel
  prequel chief lead official widow widower champion chancellor rector dean
  commander mascot holder language writer screenwriter artist protagonist`);

export const isUnique = (words: readonly string[]): boolean =>
  UNIQUE.has(headOf(words)) ||
  (/^(?:chief|lead|official|head|parent)$/.test(words[0] ?? "") && words.length > 2) ||
  isSuperlative(words[0] ?? "");

/** Plurals that name a sum or a label, not things to count. */
const NOT_COUNTED =
  wordSet(`sales earnings assets liabilities savings proceeds expenses costs wages taxes fees odds winnings
  emissions revenues losses dimensions coordinates dues damages exports imports reserves receipts`);
/** A figure under one of these is more often money than a count. */
const SUMS = wordSet(`arrears charges deductions disbursements distributions dividends fines gratuities outgoings
  payables receivables royalties takings tips`);
const STATISTICS = wordSet(
  "maximum minimum average mean median total estimated expected projected planned annual typical",
);

/** A plural after one of these is its unit: `capacity pallets`. */
const MEASURES = wordSet("capacity extent length size volume yield duration limit quota allowance throughput");

/** A `similar dish` is not the subject's own dish. */
const TIES = new Map(Object.entries({ similar: "similar to", related: "related to", comparable: "comparable to" }));
const OCCASION =
  /^(?:flight|voyage|launch|visit|login|inspection|service|donation|payment|order|purchase|match|performance|ascent|eruption|election|backup|audit|review|contact)$/;

/** "owner of" as "the owner of", and "backup for" as "a backup for". */
export function role(words: readonly string[]): string {
  const [first = "", head] = [words[0], headOf(words)];
  if (
    DETERMINERS.has(first) ||
    words.join(" ") === "part of" ||
    (words.at(-1) === "with" && isPlural(head) && isPerson(head)) ||
    /^(?:home|host|prey|party|subject|heir|witness) to$/.test(words.join(" "))
  )
    return words.join(" ");
  return isUnique(words) && !/^(?:former|co|ex)\b/.test(first)
    ? `the ${words.join(" ")}`
    : `${singularOf(head) ? "among the" : articleFor(first)} ${words.join(" ")}`;
}

/** What is counted by `exon count`, `number of rooms` or `units in stock`. */
function counted(words: readonly string[]): string[] | undefined {
  if (/^(?:number|count) of ./.test(words.join(" "))) return words.slice(2);
  if (words.length > 1 && words.at(-1) === "count") {
    const noun = words.at(-2) as string;
    return /^(?:head|blood|cell|thread|stock|inventory|platelet|rub)$/.test(noun) ||
      isAdjective(noun) ||
      isParticiple(noun)
      ? undefined
      : [...words.slice(0, -2), pluralOf(noun)];
  }
  const head = headOf(words);
  if (SUMS.has(head)) return;
  return (singularOf(head) && !NOT_COUNTED.has(head)) || (isUnit(head) && words[1] === "per") ? [...words] : undefined;
}

function countFrame(words: readonly string[]): Guess | undefined {
  const [first = "", ...rest] = words;
  if (rest.length === 1 && MEASURES.has(first) && singularOf(rest[0] ?? ""))
    return sure(`The ${first} of {subject} is {object} ${rest[0]}`);
  const statistic = STATISTICS.has(first) && rest.length > 0;
  const things = counted(statistic ? rest : words);
  if (!things) return;
  const phrase = things.join(" ");
  if (statistic)
    return sure(
      `The ${first} number of ${phrase} ${isParticiple(things.at(-1) ?? "") ? agent(things) : "of"} {subject} is {object}`,
    );
  if (
    /^(?:days|weeks|months|years|hours|minutes) (?!of )/.test(phrase) ||
    (things.length > 1 && isParticiple(things.at(-1) ?? ""))
  )
    return sure(`The number of ${phrase} ${agent(things)} {subject} is {object}`);
  return sure(
    `{subject} has {object} ${join(things.slice(0, headIndex(things) + 1), withArticles(things.slice(headIndex(things) + 1), true))}`,
  );
}

/** "patents held by", but "units reserved for". */
const agent = (words: readonly string[]): string =>
  isDoneBySubject(pastOf(words.at(-1) ?? "")?.base ?? "") ? "by" : "for";

/** The noun with its owner. "The distance to the coast of S" would be the coast's. */
function owned(words: readonly string[]): string {
  const end = headIndex(words) + 1;
  const [noun, trail] = [words.slice(0, end), words.slice(end)];
  if (
    !isPlural(headOf(words)) &&
    !/^(?:point|day|name)$/.test(join(noun)) &&
    !/^in (?:charge|chief)$/.test(join(trail)) &&
    /^(?:at|above|below|in|after|before|during|on|from)$/.test(trail[0] ?? "")
  )
    return join(noun, "of {subject}", withArticles(trail, true));
  const isPlain =
    trail.length === 0
      ? !/^(?:reason|reasons|deadline|justification|rationale)$/.test(headOf(words))
      : /^(?:(?:of|per) \S+|in charge|in chief)$/.test(join(trail));
  return join(words, isPlain ? "of" : agent(words), "{subject}");
}

/** A bare noun is the subject's. `hasUnit` says that the value comes with one, and so counts nothing. */
export function nounFrame(given: readonly string[], kind: Kind, hasUnit: boolean): Guess {
  const words =
    DETERMINERS.has(given[0] ?? "") && given.length > 1 && /^(?:an?|the|its)$/.test(given[0] ?? "")
      ? given.slice(1)
      : given;
  const [phrase, head] = [words.join(" "), headOf(words)];
  const count = kind === "number" && !hasUnit ? countFrame(words) : undefined;
  if (count) return count;
  const isMany = isPlural(head);
  const [first = "", ...rest] = words;
  const tie = TIES.get(first);
  if (isThing(kind) && !isMany && rest.length > 0 && tie)
    return sure(`{object} is ${articleFor(rest[0] ?? "")} ${join(rest)} ${tie} {subject}`);
  if (isThing(kind) && /^(?:variation|subgenre|subtype|subspecies)$/.test(head))
    return sure(`{object} is ${articleFor(phrase)} ${owned(words)}`);
  if (kind === "date" && /^(?:first|last|final|maiden)$/.test(first) && rest.length === 1 && OCCASION.test(head))
    return sure(`The ${owned(words)} was on {object}`);
  const verb = !isMany ? "is" : isThing(kind) && !NOT_COUNTED.has(head) ? "include" : "are";
  const doubtful =
    words.some(isOpaque) ||
    (isComparative(head) && weightAs("noun", head) === 0) ||
    (words.length === 1 && isThing(kind) && weightAs("verb", presentBase(head) ?? "") > 2) ||
    (isAdjective(head) && weightAs("noun", head) === 0);
  if (kind !== "several" || isMany) return { frame: `The ${owned(words)} ${verb} {object}`, doubtful };
  const isAgent = isPerson(head) || nounIs(head, "group");
  return {
    frame: isAgent ? `{object} is ${articleFor(phrase)} ${owned(words)}` : `One ${owned(words)} is {object}`,
    doubtful,
  };
}

/** `has supplier`, `has side effect` and `has weight`, without their "has". */
export function possessionFrame(words: readonly string[], kind: Kind, hasUnit: boolean): Guess {
  const [phrase, head] = [words.join(" "), headOf(words)];
  if (isLink(words[0])) return sure(`{subject} has {object} ${phrase}`);
  if (!isThing(kind) || isPlural(head)) return nounFrame(words, kind, hasUnit);
  if (isPerson(head) || DETERMINERS.has(words[0] ?? "") || headIndex(words) < words.length - 1)
    return sure(
      `{subject} has {object} as ${isUnique(words) && !DETERMINERS.has(words[0] ?? "") ? `the ${phrase}` : withArticle(words)}`,
    );
  return { frame: `{subject} has the ${phrase} {object}`, doubtful: words.some(isOpaque) };
}

/** The noun that says what the object is, as in "uses library": "the library {object}", or "a fee of {object}". */
export function apposed(words: readonly string[], kind: Kind): string {
  const [phrase, head] = [words.join(" "), headOf(words)];
  if (words.length === 0) return "{object}";
  if (isDated(kind))
    return /^(?:date|year|time|day|month)$/.test(phrase) ? "{object}" : `${withArticle(words)} on {object}`;
  if (kind === "number" && singularOf(head)) return `{object} ${phrase}`;
  if (
    isNumeric(kind) &&
    !/^(?:version|port|level|floor|page|line|chapter|season|episode|room|gate|platform|grade|number|ID)$/.test(head)
  )
    return `${withArticle(words)} of {object}`;
  if (isNumeric(kind) || DETERMINERS.has(words[0] ?? "") || (isAdjective(head) && weightAs("noun", head) === 0))
    return `${phrase} {object}`;
  return `the ${phrase} {object}`;
}

import { weightAs, wordSet } from "./dictionary.js";
import { articleFor, pastOf, pluralOf, singularOf } from "./inflect.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import {
  DETERMINERS,
  headIndex,
  headOf,
  isAdjective,
  isParticiple,
  isPerson,
  PREPOSITIONS,
  withArticle,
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
  prequel main primary chief lead principal sole official default first last next previous`);

/** Plurals that name a sum or a label, not things to count. */
const NOT_COUNTED =
  wordSet(`sales earnings assets liabilities savings proceeds expenses costs wages taxes fees odds winnings
  emissions revenues losses dimensions coordinates dues damages exports imports reserves receipts`);
const STATISTICS = wordSet(
  "maximum minimum average mean median total estimated expected projected planned annual typical",
);

/** "owner of" as "the owner of", and "backup for" as "a backup for". */
export function role(words: readonly string[]): string {
  const [first = "", head] = [words[0], headOf(words)];
  if (
    DETERMINERS.has(first) ||
    words.join(" ") === "part of" ||
    /^(?:home|host|prey|party|subject|heir|witness) to$/.test(words.join(" "))
  )
    return words.join(" ");
  const isUnique = UNIQUE.has(head) || UNIQUE.has(first) || (/est$/.test(first) && words.length > 2);
  return isUnique
    ? `the ${words.join(" ")}`
    : `${singularOf(head) ? "among the" : articleFor(first)} ${words.join(" ")}`;
}

/** What is counted by `exon count`, `number of rooms` or `units in stock`. */
function counted(words: readonly string[]): string[] | undefined {
  if (/^(?:number|count) of ./.test(words.join(" "))) return words.slice(2);
  if (words.length > 1 && words.at(-1) === "count") {
    const noun = words.at(-2) as string;
    return /^(?:head|blood|cell|thread|stock|inventory|platelet)$/.test(noun) || isAdjective(noun) || isParticiple(noun)
      ? undefined
      : [...words.slice(0, -2), pluralOf(noun)];
  }
  const head = headOf(words);
  return singularOf(head) && !NOT_COUNTED.has(head) ? [...words] : undefined;
}

function countFrame(words: readonly string[]): Guess | undefined {
  const [first = "", ...rest] = words;
  const statistic = STATISTICS.has(first) && rest.length > 0;
  const things = counted(statistic ? rest : words);
  if (!things) return;
  const phrase = things.join(" ");
  if (statistic)
    return sure(
      `The ${first} number of ${phrase} ${isParticiple(things.at(-1) ?? "") ? "for" : "of"} {subject} is {object}`,
    );
  if (
    /^(?:days|weeks|months|years|hours|minutes) (?!of )/.test(phrase) ||
    (things.length > 1 && isParticiple(things.at(-1) ?? ""))
  )
    return sure(`The number of ${phrase} for {subject} is {object}`);
  return sure(`{subject} has {object} ${phrase}`);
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
  const isPlural = Boolean(singularOf(head));
  const verb = !isPlural ? "is" : isThing(kind) && !NOT_COUNTED.has(head) ? "include" : "are";
  const doubtful = words.some(isOpaque) || (isAdjective(head) && weightAs("noun", head) === 0);
  // "The distance to the coast of S" would be the coast's.
  const isTrailed = headIndex(words) < words.length - 1 && !/ (?:of|per) \S+$/.test(phrase);
  const owned = isTrailed && !isDated(kind) ? `${phrase} for {subject}` : `${phrase} of {subject}`;
  if (kind !== "several" || isPlural) return { frame: `The ${owned} ${verb} {object}`, doubtful };
  return {
    frame: isPerson(head) ? `{object} is ${articleFor(phrase)} ${owned}` : `One ${owned} is {object}`,
    doubtful,
  };
}

/** `has supplier`, `has side effect` and `has weight`, without their "has". */
export function possessionFrame(words: readonly string[], kind: Kind, hasUnit: boolean): Guess {
  const [phrase, head] = [words.join(" "), headOf(words)];
  if (!isThing(kind)) return nounFrame(words, kind, hasUnit);
  if (singularOf(head)) return nounFrame(words, kind, hasUnit);
  if (isPerson(head) || DETERMINERS.has(words[0] ?? "") || headIndex(words) < words.length - 1)
    return sure(`{subject} has {object} as ${withArticle(words)}`);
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
  if (isNumeric(kind) || DETERMINERS.has(words[0] ?? "")) return `${phrase} {object}`;
  return `the ${phrase} {object}`;
}

/** Neither English nor an acronym, as `svc` and `attr7` are. */
export function isOpaque(word: string): boolean {
  if (PREPOSITIONS.has(word) || DETERMINERS.has(word) || /^(?:and|or|\p{Lu}{2,}|\d+|\(.*)$/u.test(word)) return false;
  const forms = [
    word,
    singularOf(word),
    pastOf(word)?.base,
    word.replace(/ing$/, ""),
    word.replace(/ing$/, "e"),
    word.split("-").at(-1),
  ];
  return (
    word.length < 8 &&
    !forms.some((form) => form && (["noun", "verb", "adj", "adv"] as const).some((part) => weightAs(part, form) > 0))
  );
}

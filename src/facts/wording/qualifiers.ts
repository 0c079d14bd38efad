import { isPerson, isParticiple, PREPOSITIONS, withArticle } from "./words.js";
import { measureIn } from "./measures.js";
import { singularOf } from "./inflect.js";
import { isDated, isNumeric, type Kind } from "./values.js";
import { inTense } from "./verbs.js";

export interface Qualifier {
  /** Its place among the fact's qualifiers. */
  index: number;
  words: readonly string[];
  value: string;
  kind: Kind;
}

const START = /^(?:since|from|(?:start|begin|started|valid from|from|effective)(?: (?:time|date|year|on|at))?)$/;
const END = /^(?:until|till|to|through|(?:end|ended|valid until|valid to|to)(?: (?:time|date|year|on|at))?)$/;
const MOMENT = /^(?:point in time|date|year|time|when|on|in|at|month|timestamp)$/;
const ROLE = /^(?:role|as|position|job title|capacity|character|character role|subject has role|position held)$/;
const PRICE = /^(?:amount|price|cost|fee|sum)$/;
const PAID = /\b(?:acquir|b[ou]+(?:y|ght)|purchas|s[eo]l[ld]|leas|rent|licens|hir|insur|su[ei]|order|transfer|sign)/;

const isTime = ({ kind, value }: Qualifier): boolean => isDated(kind) || /^\d{3,4}$/.test(value);

/** The frame with each qualifier in words. One with no known wording is named, in brackets. */
export function qualified(frame: string, kind: Kind, qualifiers: readonly Qualifier[]): string {
  const slot = (qualifier: Qualifier): string => `{${qualifier.index}}`;
  const [start, end, moment] = [START, END, MOMENT].map((name) =>
    qualifiers.find((q) => isTime(q) && name.test(q.words.join(" "))),
  );
  const others = qualifiers.filter((qualifier) => ![start, end, moment].includes(qualifier));
  const phrases = others.map((qualifier) => phraseFor(qualifier, frame));
  const isOver = end !== undefined && end.kind !== "late date";
  const isOngoing = start !== undefined && !end && start.kind !== "late date";
  const tensed = isOver ? inTense(frame, "past") : isOngoing ? inTense(frame, "perfect") : frame;
  const isPresent = inTense(frame, "past") !== frame;
  const times = [
    start &&
      `${isOngoing && (tensed !== frame || start.words[0] === "since" || / has /.test(frame)) ? "since" : "from"} ${slot(start)}`,
    end && `${start ? "to" : "until"} ${slot(end)}`,
    moment && `${isPresent && (isNumeric(kind) || moment.words[0] === "point") ? "as of" : "on"} ${slot(moment)}`,
  ];
  const named = others
    .filter((_, at) => !phrases[at])
    .map((qualifier) => {
      const measure = isNumeric(qualifier.kind) ? measureIn(qualifier.words) : undefined;
      return `${(measure?.words ?? qualifier.words).join(" ")}: ${(measure?.slot ?? "{object}").replace("{object}", slot(qualifier))}`;
    });
  return [tensed, ...phrases, ...times, named.length > 0 && `(${named.join("; ")})`].filter(Boolean).join(" ");
}

function phraseFor({ index, words: given, value, kind }: Qualifier, frame: string): string | undefined {
  const measure = isNumeric(kind) ? measureIn(given) : undefined;
  const words = measure?.words ?? given;
  const [name, last] = [words.join(" "), words.at(-1) ?? ""];
  const slot = (measure?.slot ?? "{object}").replace("{object}", `{${index}}`);
  if (kind === "flag" || kind === "text") return;
  if (name === "as of" || (words.length === 1 && PREPOSITIONS.has(name) && name !== "as")) return `${name} ${slot}`;
  if (ROLE.test(name) && !isNumeric(kind)) {
    const isCommon =
      /^\p{Ll}/u.test(value) &&
      isPerson(value.split(" ").at(-1) ?? "") &&
      !/^(?:chief|head|lead|president|chair|captain)/.test(value);
    return isCommon ? `as a ${slot}` : `as ${slot}`;
  }
  if (isNumeric(kind)) {
    if (
      (PRICE.test(name) && PAID.test(frame) && /\p{Sc}|[A-Z]{3}$/u.test(slot + value)) ||
      (name === "duration" && (measure || kind === "amount"))
    )
      return `for ${slot}`;
    if (/^(?:dose|dosage|rate|price|cost|speed|temperature|concentration|depth|distance)$/.test(name))
      return `at ${withArticle(words)} of ${slot}`;
    if (kind === "number" && !measure && singularOf(last)) return `with ${slot} ${name}`;
    if (
      (measure || kind === "amount" || /^(?:quantity|score|weight|confidence|share|rating|count)$/.test(name)) &&
      !words.some((word) => PREPOSITIONS.has(word) || isParticiple(word))
    )
      return `with ${withArticle(words)} of ${slot}`;
  }
  if (/^(?:location|place|city|country)$/.test(name) && kind === "thing") return `in ${slot}`;
  if (name === "venue") return `at ${slot}`;
  if (name === "together with") return `${name} ${slot}`;
  return;
}

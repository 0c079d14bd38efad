import type { Fact } from "../fact.js";

const START = /^(start(ed)?( (time|date|year))?|valid from)$/i;
const MOMENT = /^point in time$/i;

export const isTime = (value: string): boolean => /\b\d{4}$/.test(value);
/** "258 square kilometres", but not "2008 Summer Olympics". */
const isQuantity = (value: string): boolean => /^-?\d/.test(value) && !/\p{Lu}\p{Ll}{2}/u.test(value);

/**
 * The writer reads "start time" as a fact of its own ("Bielefeld began in 1990"), so a lone time is shown as a
 * preposition. Not for the verifier, which learnt to tell a start from an end by their own names.
 */
export function withPlainTimes(fact: Fact): Fact {
  const [time, ...others] = fact.qualifiers?.filter(({ object }) => isTime(object)) ?? [];
  if (!time || others.length > 0) return fact;
  // A quantity holds "as of" a date, whereas an award is won on it.
  const isMeasured = MOMENT.test(time.predicate) && isQuantity(fact.object);
  const predicate = START.test(time.predicate) ? "since" : isMeasured ? "as of" : time.predicate;
  return { ...fact, qualifiers: fact.qualifiers?.map((other) => (other === time ? { ...time, predicate } : other)) };
}

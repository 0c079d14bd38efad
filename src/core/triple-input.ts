import { GraphtellError } from "./errors.js";
import { namesSpan, negatesRow, roleOf, truthOf } from "./language/roles.js";
import { isRecord, quote } from "./parse.js";
import { LIMITS, type Skipped, Triple, type TripleInput, Verdict } from "./schemas.js";

const TRIPLE_KEYS = Object.keys(Triple.shape);
const QUALIFIER_KEYS = ["predicate", "object"];
/** A result's triples may be passed back in as they are. */
const EXPECTED_KEYS = Object.keys(Verdict.shape.triples.element.shape);

/** Nothing that a reader could see. */
export const isBlank = (value: string): boolean => !/[^\s\p{Cf}\p{Cc}]/u.test(value);

export function refuseBlank(parts: Pick<Triple, "subject" | "predicate">, index: number): void {
  const field = (["subject", "predicate"] as const).find((key) => isBlank(parts[key]));
  if (!field) return;
  const message = `triples[${index}] has a blank ${field}. Fill it in, or remove the triple.`;
  throw new GraphtellError("invalid_graph", message);
}

/** With a triple's own keys only, a null object as an empty one, and its dates and unit as qualifiers. */
export function asTriple(input: TripleInput): Triple {
  const triple = Array.isArray(input) ? { subject: input[0], predicate: input[1], object: input[2] } : input;
  const limits = limitsOf(input).map(([predicate, value]) => ({ predicate, object: String(value) }));
  const qualifiers = limits.length > 0 && { qualifiers: [...((triple as Triple).qualifiers ?? []), ...limits] };
  return Triple.parse({ ...triple, object: String(triple.object ?? ""), ...qualifiers });
}

const YEAR = /\b(1\d|2[01])\d\d\b/;

type Entry = [key: string, value: unknown];

const othersOf = (holder: object, known: string[]): Entry[] =>
  Object.entries(holder).filter(([key]) => !known.includes(key));

/** The keys that say when a triple held or what its number counts, as far as there is room among its qualifiers. */
function limitsOf(input: TripleInput): Entry[] {
  if (Array.isArray(input)) return [];
  const isValue = (value: unknown) =>
    typeof value === "number" || (typeof value === "string" && !isBlank(value) && value.length <= LIMITS.valueLength);
  // A `start` that holds no year may be a place in a text.
  const isLimit = (key: string, value: unknown) =>
    key.length <= LIMITS.predicateLength && (roleOf(key) === "unit" || (namesSpan(key) && YEAR.test(String(value))));
  return othersOf(input, EXPECTED_KEYS)
    .filter(([key, value]) => isValue(value) && isLimit(key, value))
    .slice(0, LIMITS.qualifiers - (input.qualifiers?.length ?? 0));
}

export interface Denial {
  code: "negated" | "unclear";
  /** The key and its value. */
  note: string;
}

/** Far enough for `{properties: {flags: {negated: true}}}`. */
const DEEPEST_NOTE = 3;

/** What denies a triple, or may: a key that is not a triple's own, or a qualifier called `negated`. */
export function denialOf(input: TripleInput): Denial | undefined {
  if (Array.isArray(input)) return undefined;
  const inQualifiers = (input.qualifiers ?? []).flatMap((qualifier): Entry[] => [
    ...othersOf(qualifier, QUALIFIER_KEYS),
    ...(negatesRow(qualifier.predicate) ? [[qualifier.predicate, qualifier.object] as Entry] : []),
  ]);
  return denialAmong([...othersOf(input, EXPECTED_KEYS), ...inQualifiers], DEEPEST_NOTE);
}

function denialAmong(entries: Entry[], depth: number): Denial | undefined {
  for (const [key, value] of entries) {
    if (Array.isArray(value) || isRecord(value)) {
      // What stands under `negated` or in a list is that key's value.
      const keepsKey = Array.isArray(value) || /^(negation|truth)$/.test(roleOf(key));
      const inner = Object.entries(value).map(([name, item]): Entry => [keepsKey ? key : name, item]);
      const denial = depth > 0 ? denialAmong(inner, depth - 1) : undefined;
      if (denial) return denial;
      continue;
    }
    const text = String(value ?? "").trim();
    const code = text ? truthOf(key, text) : undefined;
    if (typeof code === "string") return { code, note: `${quote(key)}: ${quote(text)}` };
  }
}

/** What `asTriple` drops: each key once, at its first place. */
export function unknownKeys(inputs: readonly TripleInput[]): Skipped[] {
  const found = new Map<string, Skipped>();
  const note = (key: string, place: string, holder: string, known: string[]): void => {
    if (found.has(`${holder} ${key}`)) return;
    found.set(`${holder} ${key}`, {
      code: "unknown_key",
      what: `${place}: the key ${quote(key)}`,
      why: `It is ignored in every ${holder}. A ${holder}'s keys are ${known.join(", ")}.`,
    });
  };
  inputs.forEach((input, index) => {
    if (Array.isArray(input)) return;
    if (denialOf(input)) return;
    const kept = limitsOf(input).map(([key]) => key);
    for (const key of Object.keys(input)) {
      if (!EXPECTED_KEYS.includes(key) && !kept.includes(key)) note(key, `triples[${index}]`, "triple", TRIPLE_KEYS);
    }
    for (const key of (input.qualifiers ?? []).flatMap(Object.keys)) {
      if (!QUALIFIER_KEYS.includes(key)) note(key, `triples[${index}].qualifiers`, "qualifier", QUALIFIER_KEYS);
    }
  });
  return [...found.values()];
}

import { remember } from "../../core/remember.js";
import type { Triple } from "../../core/schemas.js";
import { shortKey, sortedBy } from "../formats/keys.js";
import { wikidataId } from "../formats/rdf/iri.js";
import { isPlaceholder } from "../formats/scalars.js";
import { Skips } from "../formats/skips.js";
import { TYPE } from "../predicates.js";
import { objectOf, subjectOf, withoutInverses } from "../select.js";

export interface Entity {
  id: string;
  name: string;
  /** Its own facts, then those that point at it. */
  triples: Triple[];
}

const KINDS = /^(type|rdf ?:? ?type|is an?|isa|instance of)$/i;
const LONGEST_NAME = { words: 12, characters: 200 };
const VALUES = [
  /^(true|false|yes|no|none|unknown)$/i,
  /^\w+:\/\/|^\S+@\S+$/,
  // A figure, with or without a currency or a unit. 3M and 20th Century Fox are names.
  /^(\p{Lu}{0,3}\p{Sc}|[A-Z]{3} )?[^\p{L}]*\d[\d.,]*($|[^\p{L}\d.,]|\p{Ll}{1,3}$|[KMGT]B$)/u,
  /^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d/i,
];

const isKind = ({ predicate, predicateId = "" }: Triple) =>
  predicateId === TYPE || wikidataId(predicateId) === "P31" || KINDS.test(predicate);
const isLower = (text: string) => /^\p{Ll}+(?!\p{L})/u.test(text);

/** Triples in words do not say which objects are things. One in lower case is, where its subject is so spelt too. */
function namesThing({ subject, object }: Triple): boolean {
  if (object.length > LONGEST_NAME.characters || object.split(" ").length > LONGEST_NAME.words) return false;
  if (!/\p{L}/u.test(object) || isPlaceholder(object) || VALUES.some((value) => value.test(object))) return false;
  return !isLower(object) || isLower(subject);
}

/** All that a triple says, without its id and its citation. */
export const contentsOf = (triple: Triple): string =>
  JSON.stringify([
    ...[triple.predicate, triple.subject, triple.object, triple.predicateId, triple.subjectId, triple.objectId],
    triple.qualifiers?.map(({ predicate, object }) => [predicate, object]),
    triple.symmetric,
  ]);

/**
 * Every subject, and every object that is a thing and no mere class, in the order of their first mention. The triples that
 * did not come in words must already be in an order that the file's does not change.
 */
export function entitiesOf(triples: Triple[], isWorded = (triple: Triple) => triple.subjectId === undefined): Entity[] {
  const mayLink = (triple: Triple) => !isKind(triple) && (triple.objectId !== undefined || isWorded(triple));
  const things = new Set(triples.map(subjectOf));
  for (const triple of triples)
    if (mayLink(triple) && (triple.objectId !== undefined || namesThing(triple))) things.add(objectOf(triple));

  const found = new Map<string, { id: string; name: string; own: Triple[]; incoming: Triple[] }>();
  const entry = (name: string, id = name) => remember(found, shortKey(id), () => ({ id, name, own: [], incoming: [] }));
  // A quantity of 7 is not the row whose id is 7.
  const identified = new Set(triples.filter((it) => (it.subjectId ?? it.subject) !== it.subject).map(subjectOf));
  for (const triple of triples) {
    entry(triple.subject, triple.subjectId).own.push(triple);
    const object = objectOf(triple);
    if (!mayLink(triple) || !things.has(object) || object === subjectOf(triple)) continue;
    if (triple.objectId !== undefined || !identified.has(object))
      entry(triple.object, triple.objectId).incoming.push(triple);
  }

  const byContents = (triple: Triple) => `${isKind(triple) ? 1 : 2}${contentsOf(triple)}`;
  // Edges between the same two nodes differ only in their qualifiers, which reading did not sort by.
  const ownOrder = (own: Triple[]) => {
    const links = new Map<string, number>();
    const placeOf = (triple: Triple, index: number) =>
      remember(links, shortKey(JSON.stringify([triple.predicate, objectOf(triple)])), () => index);
    const keys = own.map((it, index) => (isWorded(it) ? "~" : String(placeOf(it, index)).padStart(8, "0")));
    return sortedBy([...own.keys()], (index) => keys[index] + byContents(own[index]!)).map((index) => own[index]!);
  };
  return [...found.values()].map(({ id, name, own, incoming }) => ({
    id,
    name,
    triples: withoutInverses([...ownOrder(own), ...sortedBy(incoming, byContents)], new Skips()),
  }));
}

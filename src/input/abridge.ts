import { groupBy } from "../core/group-by.js";
import type { Thing } from "./formats/draft.js";
import { DBPEDIA, wikidataId } from "./formats/rdf/iri.js";
import { isFromInfobox } from "./dbpedia.js";
import type { Fact } from "./fact.js";
import { typesOf } from "./names.js";
import { TYPE } from "./predicates.js";
import { MAX_TYPES } from "./types.js";

/** What an encyclopedia's first paragraph says: what it is, where and when, who made or leads it, and how big it is. */
const LEADING = `P31 P279 P106 P27 P17 P131 P569 P19 P570 P20 P571 P577 P50 P57 P170 P175 P112 P136 P452 P159 P36 P1082
  P2046 P2044 P6 P35 P169 P1435 P800 P39 P69 P108 P26 P166`.split(/\s+/);
const MAX_FACTS = 40;
const SHORT_ITEM = 10;
const MAX_VALUES = 5;
/** More strings than this, such as postal codes, are a list that nobody reads. */
const MAX_STRINGS = 3;

/** Up to how many facts an encyclopedia's entry is told whole. Undefined for any other thing. */
export function longestWhole(thing: Thing): number | undefined {
  if (thing.isItem || typesOf(thing).some(({ id }) => id === "http://wikiba.se/ontology#Item")) return SHORT_ITEM;
  return thing.id.startsWith(`${DBPEDIA}resource/`) ? MAX_FACTS : undefined;
}

/** An entry's facts, most telling first, and past `longest` only the default selection and what `include` names. */
export function abridge(facts: Fact[], longest: number): Fact[] {
  const groups = groupBy(facts, ({ predicateId: id }) => (id === TYPE ? "P31" : (wikidataId(id) ?? id)));
  const place = (property: string) =>
    LEADING.includes(property) ? LEADING.indexOf(property) : LEADING.length + Number(isFromInfobox(property));
  const ordered = [...groups].sort(([a], [b]) => place(a) - place(b));
  if (facts.length <= longest) return ordered.flatMap(([, group]) => group);
  const chosen = ordered.flatMap(([property, group]) => {
    if (group[0]!.included) return group;
    if (group.length > MAX_STRINGS && group.every(({ objectId }) => objectId === undefined)) return [];
    return group.slice(0, property === "P31" ? MAX_TYPES : MAX_VALUES);
  });
  return chosen.filter(({ included }, index) => included || index < MAX_FACTS);
}

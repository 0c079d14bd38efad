import { wordSet } from "../core/language/word-set.js";
import { remember } from "../core/remember.js";
import { LIMITS, type Triple } from "../core/schemas.js";
import { columnKey, UNLABELLED_EDGE } from "./formats/columns.js";
import type { ColumnChoices, Thing } from "./formats/draft.js";
import { localName, wikidataId } from "./formats/rdf/iri.js";
import { couldLimit, namesTime, NO, type Role, roleOf, spaced, truthOf, YES } from "../core/language/roles.js";
import { isNumber } from "./formats/scalars.js";
import type { Reason, Skips } from "./formats/skips.js";
import { shortened } from "./formats/source.js";
import type { PredicateFilter } from "./filter.js";
import { withUnit } from "./literals.js";
import { holdsBothWays } from "../core/language/symmetry.js";

/** Something that a source says about a fact, in words where it has any. */
export interface Note {
  predicate: Thing;
  words?: string;
  value?: string;
  /** The id of a thing that has no label. */
  code?: string;
  role?: Role;
  noise?: Reason;
}

type Told = Pick<Triple, "predicate" | "predicateId" | "object" | "id" | "qualifiers" | "symmetric" | "citation">;
type Qualifier = NonNullable<Triple["qualifiers"]>[number];

const WIKIDATA_CITATIONS = wordSet(
  "P407 P443 P459 P805 P813 P1545 P1810 P1932 P2241 P3680 P7452 P1013 P248 P854 P698 P356",
);
/** Without these a claim says more than its source does: the part, place or period that it applies to, and doubts. */
const WIKIDATA_RESTRICTIONS = wordSet("P518 P1264 P1480 P5102 P1310 P1011 P3005 P6001 P1326 P8554 P12506");
/** Vocabularies of provenance. Their times and roles are about the fact. */
const PROVENANCE = /\/(ns\/prov#|dc\/(terms|elements)\/|pav\/|oboInOwl#|obo\/(IAO|OMO|ECO|SEPIO)_)/;
const ABOUT_THE_FACT =
  /[/#](valid|temporal|spatial|coverage|date|description|(started|ended|invalidated)?[aA]tTime|hadRole|gci\w+)$/;

const BACKWARDS = /^(reversed?|backwards?|inverse|in(coming|bound)?|<-+)$/i;
const ONTOLOGY_CODE = /^[A-Za-z][\w.]*:[A-Z]?\d{4,}(?=$|[,|])/;
const RECORD_CODE = /^https?:\/\/\S+$|^(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i;

/** Decides what a fact's notes do to it: they qualify it, cite it, give it a unit or a direction, or keep it untold. */
export class Qualifiers {
  private readonly roles = new Map<Thing, { chosen?: Role; usual: Role }>();

  constructor(
    private readonly skips: Skips,
    private readonly filter: PredicateFilter,
    private readonly options: ColumnChoices,
  ) {}

  /** The fact with its notes, or undefined if it must not be asserted. That is reported. */
  apply<Fact extends Told>(subject: string, given: Fact, notes: Note[]): Fact | undefined {
    // Adding keys to a spread copy gives each object a shape of its own, which doubles a large graph's memory.
    const fact = Object.assign({}, given);
    const qualifiers = [...(given.qualifiers ?? [])];
    const cited = Object.entries(given.citation ?? {});
    const units: Qualifier[] = [];
    const hasUnit = notes.some((note) => this.roleOf(note) === "unit");
    let isUndirected = false;
    const report = (code: Reason, name: string, value = "") => {
      const what = () => `${subject} | ${given.predicate} | ${shortened(given.object)} (${name}: ${shortened(value)})`;
      const topic = code === "qualifier" || code === "excluded" ? name : given.predicate;
      return void this.skips.add(code, topic, what, given.id);
    };

    for (const note of notes) {
      const { predicate, words, value, code } = note;
      const name = words ?? localName(predicate.id);
      const cite = () => cited.push([predicate.kind === "key" ? predicate.id : name, code ?? value ?? ""]);
      const [role, text] = [this.roleOf(note), value ?? code ?? ""];
      const isOpen =
        role !== "citation" &&
        note.role !== "qualifier" &&
        !this.roles.get(predicate)!.chosen &&
        !wikidataId(predicate.id);
      const holds = isOpen ? truthOf(name, text, role) : undefined;
      if (holds === true) continue;
      if (holds !== undefined) return report(holds, name, text);
      const direction = isOpen ? directionOf(role, name, text) : undefined;

      if (direction === "unclear") return report("unclear", name, text);
      if (direction) {
        isUndirected ||= direction === "none";
        if (direction === "both") fact.symmetric = true;
      } else if (this.filter.match(predicate.id, words).excluded) report("excluded", name, text);
      else if (note.noise) report("qualifier", name, text);
      else if (role === "citation" || (role === "score" && isNumber(text) && !hasUnit)) cite();
      else if (wikidataId(predicate.id) && !(words && value)) {
        if (WIKIDATA_RESTRICTIONS.has(wikidataId(predicate.id)!)) return report("opaque_id", name, text);
        report("qualifier", name, text);
      } else if (!words || !value || (isOpen && (ONTOLOGY_CODE.test(value) || RECORD_CODE.test(value)))) {
        if (!words || !text || couldLimit(name)) return report("opaque_id", name, text);
        cite();
      } else if (/^#[\w/]+[!?]$/.test(value)) return report("unclear", name, text);
      else (role === "unit" ? units : qualifiers).push({ predicate: words, object: wholeYear(words, value) });
    }

    for (const unit of units) addUnit(unit, fact, qualifiers);
    if (isUndirected && !this.options.directed) {
      fact.symmetric = true;
      if (!holdsBothWays(fact.predicate)) {
        report("direction", "direction", "none");
        qualifiers.unshift({ predicate: "relation", object: fact.predicate });
        fact.predicate = fact.predicateId = UNLABELLED_EDGE;
      }
    }
    if (qualifiers.length > LIMITS.qualifiers) {
      const limits = new Set(qualifiers.filter(({ predicate }) => predicate === "relation" || couldLimit(predicate)));
      if (limits.size > LIMITS.qualifiers) return report("too_long", "qualifiers", String(qualifiers.length));
      qualifiers.sort((a, b) => Number(limits.has(b)) - Number(limits.has(a)));
      for (const { predicate, object } of qualifiers.splice(LIMITS.qualifiers)) {
        report("qualifier", predicate, object);
        cited.push([predicate, object]);
      }
    }
    const overlong = qualifiers.find(
      (it) => it.predicate.length > LIMITS.predicateLength || it.object.length > LIMITS.valueLength,
    );
    if (overlong) return report("too_long", shortened(overlong.predicate), overlong.object);
    if (qualifiers.length > 0) fact.qualifiers = qualifiers.slice();
    if (cited.some(([, value]) => value)) fact.citation = citationOf(cited);
    return fact;
  }

  private roleOf({ predicate, words, role }: Note): Role {
    const { chosen, usual } = remember(this.roles, predicate, () => {
      const keys = [predicate.id, localName(predicate.id), words ?? ""].map(columnKey);
      const isAmong = (names: string[] = []) => names.some((name) => keys.includes(columnKey(name)));
      const { qualifierColumns, citationColumns } = this.options;
      const chosen: Role | undefined = isAmong(qualifierColumns)
        ? "qualifier"
        : isAmong(citationColumns)
          ? "citation"
          : undefined;
      return { chosen, usual: usualRole(predicate, words) };
    });
    return chosen ?? role ?? usual;
  }
}

function usualRole({ id }: Thing, words = localName(id)): Role {
  if (wikidataId(id)) return WIKIDATA_CITATIONS.has(wikidataId(id)!) ? "citation" : "qualifier";
  return PROVENANCE.test(id) && !ABOUT_THE_FACT.test(id) ? "citation" : roleOf(words);
}

/** pandas saves a column of years as `2001.0` if any of its cells is empty. */
const wholeYear = (name: string, value: string): string =>
  /^(1\d|20)\d\d\.0$/.test(value) && namesTime(name) ? value.slice(0, 4) : value;

function directionOf(role: Role, name: string, text: string): "one" | "none" | "both" | "unclear" | undefined {
  if (/^(un)?directed$/i.test(text)) return /^un/i.test(text) ? "none" : "one";
  if (role !== "direction") return undefined;
  if (/^direction$/i.test(name)) {
    if (/^(both|mutual|bidirectional|none)$/i.test(text)) return "none";
    return BACKWARDS.test(text) ? "unclear" : /^(forwards?|out(going|bound)?|-+>)$/i.test(text) ? "one" : undefined;
  }
  if (!YES.test(text) && !NO.test(text)) return "unclear";
  if (!/directed$/i.test(name)) return YES.test(text) ? "both" : "one";
  return YES.test(text) === /undirected$/i.test(name) ? "none" : "one";
}

/** A unit joins the number that it is named after, or else the only one that it can be meant for. */
function addUnit(unit: Qualifier, fact: Told, qualifiers: Qualifier[]): void {
  const stem = spaced(unit.predicate).replace(/ ?\b(units?|uom|currency)\b.*/, "");
  const numbers = qualifiers.filter(({ predicate, object }) => isNumber(object) && !namesTime(predicate));
  const isOwn = isNumber(fact.object) && /^(object|value|)$/.test(stem);
  const named = numbers.find(({ predicate }) => spaced(predicate) === stem);
  const measured = named ?? (isOwn ? fact : !stem && numbers.length === 1 ? numbers[0] : undefined);
  if (measured) measured.object = withUnit(measured.object, unit.object);
  else qualifiers.push(unit);
}

/** The values under one name are joined. */
export function citationOf(entries: [string, string][]): Record<string, string> {
  const values = new Map<string, string>();
  for (const [name, value] of entries) {
    const earlier = values.get(name);
    if (!value || (earlier && (earlier.length >= LIMITS.valueLength || `; ${earlier}; `.includes(`; ${value}; `))))
      continue;
    values.set(name, shortened(earlier ? `${earlier}; ${value}` : value, LIMITS.valueLength - 1));
  }
  return Object.fromEntries(values);
}

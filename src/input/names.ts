import { remember } from "../core/remember.js";
import { termWithId } from "../core/language/lexicon.js";
import { isBlank } from "../core/triple-input.js";
import { type Draft, type Statement, Thing, type Value } from "./formats/draft.js";
import { shortKey } from "./formats/keys.js";
import { LANGUAGE_RANK, languageRank } from "./formats/language.js";
import { looksOpaque } from "./formats/opaque.js";
import {
  DBPEDIA,
  iriIn,
  isInfoboxPart,
  isSchemaOrg,
  localName,
  RDFS,
  WIKIDATA,
  wikidataId,
  wikiTitle,
} from "./formats/rdf/iri.js";
import { predicateWords } from "../core/language/labels.js";
import { digest } from "./ids.js";
import { keyOf, TYPE, WORDINGS } from "./predicates.js";

/** Best first. */
const LABEL_KEYS = ["preflabel", "label", "name", "fn", "literalform", "title", "headline"];
/** A `label` outside RDFS may be a record company. It ranks below a name in any language, and is otherwise a fact. */
export const DOUBTFUL_LABEL = (LANGUAGE_RANK.foreign + 1) * LABEL_KEYS.length;
const NAME_PARTS = [
  ["givenname", "firstname"],
  ["familyname", "lastname", "surname"],
];
/** A thing's address is often that of a file about it, such as `/profile/card#me`, and the file's name is not its own. */
const DOCUMENT = /\/(card|profile|foaf|index|webid|about)(\.\w+)?#(me|this|i)$|\.(html?|pdf)$/i;

/** `title` is a name only in Dublin Core and schema.org: elsewhere it is an office, or "Dr". */
export function labelRank({ predicate, object }: Statement): number {
  if (predicate.kind !== "iri") return -1;
  const key = keyOf(predicate);
  if (object instanceof Thing && key !== "preflabel") return -1;
  if (key === "title" && !predicate.id.startsWith("http://purl.org/dc/") && !isSchemaOrg(predicate.id)) return -1;
  if (key !== "label" || predicate.id.startsWith(RDFS)) return LABEL_KEYS.indexOf(key);
  return predicate.id.startsWith(DBPEDIA) ? -1 : DOUBTFUL_LABEL;
}

export const isNamePart = (predicate: Thing): boolean => NAME_PARTS.some((keys) => keys.includes(keyOf(predicate)));

export const objectsOf = (thing: Thing, key: string): Value[] =>
  (thing.statements ?? []).filter(({ predicate }) => keyOf(predicate) === key).map(({ object }) => object);

export const typesOf = (thing: Thing): Thing[] =>
  (thing.statements ?? []).flatMap(({ predicate, object }) =>
    predicate.id === TYPE && object instanceof Thing ? object : [],
  );

/** Turns identifiers into words. A method gives undefined where there are none to be had. */
export class Names {
  private readonly given: Map<string, string>;
  private readonly names = new Map<Thing, string | undefined>();
  private readonly terms = new Map<Thing, string | undefined>();
  private readonly blankIds = new Map<Thing, string>();

  constructor(
    private readonly draft: Draft,
    labels: Record<string, string>,
    private readonly lang: string,
  ) {
    // Tools that have no label for an id often write the id.
    const filled = Object.entries(labels).filter(([id, label]) => !isBlank(label) && label !== wikidataId(id));
    this.given = new Map(filled.map(([id, label]) => [wikidataId(iriIn(id) ?? id) ?? iriIn(id) ?? id, label]));
  }

  /** What the labels file, or another of the graph's files, calls an id. */
  lookUp(id: string): string | undefined {
    const item = wikidataId(id);
    const given = this.given.get(item ?? id);
    if (given !== undefined || item === undefined) return given;
    const entities = [item, WIKIDATA + item].flatMap((twin) => this.draft.iris.get(twin) ?? []);
    return entities.map((entity) => entity.label ?? this.stated(entity, LANGUAGE_RANK.foreign)).find(Boolean);
  }

  /** A subject's or an object's name. */
  of(thing: Thing): string | undefined {
    return remember(this.names, thing, () => {
      const row = thing.kind === "iri" ? this.ofRow(thing.id) : undefined;
      return row ?? (isClass(thing) ? this.ofTerm(thing) : this.find(thing, spaced));
    });
  }

  /** The label of what an edge list refers to by id. */
  ofRow(id: string): string | undefined {
    const row = this.draft.rows.get(shortKey(id));
    return row && (row.isSpelt || row.label !== undefined) ? this.of(row) : undefined;
  }

  /** The words of a predicate, a class or a unit. */
  ofTerm(term: Thing): string | undefined {
    return remember(this.terms, term, () => {
      const known = this.given.get(term.id) ?? WORDINGS.get(term.id);
      // A column may be called 2020 or x1. Of keys, only Wikidata's are ids.
      const isColumn = term.kind === "key" && !wikidataId(term.id);
      const words = isColumn ? (this.label(term) ?? predicateWords(term.id)) : this.find(term, termWords);
      // Wikidata's files name no properties. A column called P10 is not one of them.
      const property = term.kind === "iri" ? wikidataId(term.id) : undefined;
      return known ?? (words || (property && termWithId(property)?.label));
    });
  }

  /** A name that the thing is given, as opposed to one that is read out of its id. */
  label(thing: Thing): string | undefined {
    if (thing.kind === "blank") return thing.label ?? this.stated(thing, LANGUAGE_RANK.foreign);
    const byLocalName = this.given.size > 0 && thing.kind === "iri" ? this.given.get(localName(thing.id)) : undefined;
    const given = this.given.get(wikidataId(thing.id) ?? thing.id) ?? byLocalName;
    return given ?? thing.label ?? this.stated(thing, LANGUAGE_RANK.english) ?? this.lookUp(thing.id);
  }

  /** A parser numbers blank nodes as it meets them. An id made from the name outlasts changes to the file. */
  idOf(thing: Thing, name: string): string {
    if (thing.kind !== "blank") return thing.id;
    return remember(this.blankIds, thing, () => this.draft.thingIds.take(`_:${digest(name)}`));
  }

  private find(thing: Thing, inWords: (local: string) => string): string | undefined {
    const label = this.label(thing);
    if (label !== undefined || thing.kind === "blank") return label;
    if (thing.isSpelt) return thing.id;
    const isIri = thing.kind === "iri" || iriIn(thing.id) !== undefined;
    const local = isIri ? localName(thing.id) : thing.id;
    const isCode = wikiTitle(thing.id) === undefined ? looksOpaque(local) : isInfoboxPart(thing.id);
    if (isBlank(local) || isCode || (isIri && DOCUMENT.test(thing.id)))
      return this.stated(thing, LANGUAGE_RANK.foreign);
    return isIri ? inWords(local) : local;
  }

  private stated(thing: Thing, worstLanguage: number): string | undefined {
    let best: { text: string; rank: number } | undefined;
    for (const statement of thing.statements ?? []) {
      const kind = labelRank(statement);
      // SKOS-XL keeps a label's text in a node of its own.
      const { object } = statement;
      const literal = kind >= 0 && (object instanceof Thing ? objectsOf(object, "literalform")[0] : object);
      if (!literal || literal instanceof Thing || isBlank(literal.value)) continue;
      const language = languageRank(literal.language, this.lang);
      const rank = kind === DOUBTFUL_LABEL ? kind + language : language * LABEL_KEYS.length + kind;
      if (language <= worstLanguage && rank < (best?.rank ?? Infinity)) best = { text: literal.value.trim(), rank };
    }
    return best?.text ?? fullName(thing);
  }
}

function fullName(thing: Thing): string | undefined {
  if (!thing.statements?.some(({ predicate }) => isNamePart(predicate))) return undefined;
  const parts = NAME_PARTS.map((keys) => keys.flatMap((key) => objectsOf(thing, key))[0]);
  const words = parts.flatMap((part) => (part && !(part instanceof Thing) && !isBlank(part.value) ? part.value : []));
  return words.length === parts.length || thing.kind === "blank" ? words.join(" ") || undefined : undefined;
}

const spaced = (local: string) => local.replaceAll("_", " ").trim() || local;

/** CIDOC CRM numbers its terms: `P14_carried_out_by`. */
const termWords = (local: string) =>
  predicateWords(local.replace(/^[PE]\d+[a-z]?_(?=\D)/, "").replace(/(?<=\p{L})-(?=\p{L})/gu, " "));

/** Classes, properties and schema.org's enumerations are written in camel case, where a name such as YouTube is not. */
const isClass = (thing: Thing): boolean =>
  isSchemaOrg(thing.id) ||
  thing.id.startsWith("http://www.w3.org/") ||
  (thing.statements ?? []).some(
    ({ predicate, object }) =>
      predicate.id === `${RDFS}subClassOf` ||
      (predicate.id === TYPE &&
        object instanceof Thing &&
        /^http:\/\/www\.w3\.org\/.*#\w*(Class|Property)$/.test(object.id)),
  );

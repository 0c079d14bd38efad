export const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
export const XSD = "http://www.w3.org/2001/XMLSchema#";
export const OWL = "http://www.w3.org/2002/07/owl#";
export const SKOS = "http://www.w3.org/2004/02/skos/core#";
export const SCHEMA = "http://schema.org/";
export const WIKIDATA = "http://www.wikidata.org/entity/";
export const DBPEDIA = "http://dbpedia.org/";

export const isSchemaOrg = (id: string): boolean => /^https?:\/\/schema\.org\//.test(id);

/** Stands in for a document's address, so that ids do not depend on where its file lies. */
export const RELATIVE = "relative://document/";

const PREFIXES = new Map(
  Object.entries({
    ...{ rdf: RDF, rdfs: RDFS, xsd: XSD, owl: OWL, skos: SKOS, schema: SCHEMA, foaf: "http://xmlns.com/foaf/0.1/" },
    ...{ dc: "http://purl.org/dc/elements/1.1/", dct: "http://purl.org/dc/terms/" },
    ...{ dcterms: "http://purl.org/dc/terms/", wd: WIKIDATA, wdt: "http://www.wikidata.org/prop/direct/" },
    ...{ dbo: `${DBPEDIA}ontology/`, dbp: `${DBPEDIA}property/`, dbr: `${DBPEDIA}resource/` },
  }),
);

/** The IRI that a cell spells, bare, in angle brackets or with a well-known prefix. */
export function iriIn(text: string): string | undefined {
  if (/^https?:\/\/\S+$/.test(text)) return text;
  const [, bracketed, prefix = "", local] = /^(?:<(\w+:[^\s>]+)>|([a-z]+):(\S+))$/.exec(text) ?? [];
  return bracketed ?? (PREFIXES.has(prefix) ? PREFIXES.get(prefix)! + local : undefined);
}

/** `Q42` or `P31`, from that or from any of its IRIs. */
export const wikidataId = (id: string): string | undefined =>
  /^(?:https?:\/\/www\.wikidata\.org\/(?:entity|wiki|prop(?:\/[a-z-]+)*)\/)?([PQL]\d+)$/.exec(id)?.[1];

/** An encyclopedia's title may hold a slash, and is a name even if it looks like a code. */
export const wikiTitle = (iri: string): string | undefined =>
  /^https?:\/\/(?:[\w.-]*dbpedia\.org\/resource|[\w.-]+\.wikipedia\.org\/wiki)\/(.+)/.exec(iri)?.[1];

/** A row of a DBpedia infobox, such as `Ada__CareerStation__2`. */
export const isInfoboxPart = (iri: string): boolean => iri.startsWith(`${DBPEDIA}resource/`) && /__\d+$/.test(iri);

/** The last part of an IRI, decoded. */
export function localName(iri: string): string {
  const path = iri.replace(/#(me|this|i|id|it)?$/, "").replace(/\/$/, "");
  const start = Math.max(path.lastIndexOf("#"), path.lastIndexOf("/"));
  const local = wikiTitle(iri) ?? path.slice((start < 0 ? path.lastIndexOf(":") : start) + 1);
  return local.includes("%") ? local.replace(/(%[\da-f]{2})+/gi, decoded) : local;
}

function decoded(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}

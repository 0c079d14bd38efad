import { isRecord } from "../../../core/parse.js";
import type { Draft } from "../draft.js";
import { QuadReader, type RdfTerm } from "../rdf/quads.js";
import { type Json, scalarText } from "../scalars.js";
import { resultTerm } from "../sparql.js";

type RdfJson = Record<string, Record<string, Json[]>>;

/** A term as SPARQL's JSON results and RDF/JSON describe it. */
export const jsonTerm = (term: Json): RdfTerm =>
  resultTerm(
    String(term.type),
    scalarText(term.value) ?? "",
    scalarText(term["xml:lang"] ?? term.lang),
    scalarText(term.datatype),
  );

const isTermList = (terms: unknown) => Array.isArray(terms) && terms.every((term) => isRecord(term) && "value" in term);

/** From subject to predicate to objects, as DBpedia serves `.json`. */
export function isRdfJson(document: Json): document is RdfJson {
  const entries = Object.entries(document);
  return (
    entries.length > 0 &&
    entries.every(([key, own]) => /^(_|https?|urn):/.test(key) && isRecord(own) && Object.values(own).every(isTermList))
  );
}

export function addRdfJson(document: RdfJson, draft: Draft): void {
  const reader = new QuadReader(draft);
  const resource = (id: string) => resultTerm(id.startsWith("_:") ? "bnode" : "uri", id);
  for (const [subject, own] of Object.entries(document)) {
    for (const [predicate, terms] of Object.entries(own)) {
      for (const term of terms) {
        reader.add({ subject: resource(subject), predicate: resource(predicate), object: jsonTerm(term) });
      }
    }
  }
}

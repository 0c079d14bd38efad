import { spelt } from "../../../core/spelling.js";
import { iriIn, RDFS, SCHEMA, SKOS, WIKIDATA } from "../../formats/rdf/iri.js";
import { onlyMatch } from "../common.js";
import type { Endpoint } from "./endpoint.js";
import { MAY_NAME } from "./labels.js";
import { iriList, isSpellable, stringLiteral } from "./query-text.js";

const USUAL_LABELS = iriList([
  ...[`${RDFS}label`, `${SKOS}prefLabel`, `${SCHEMA}name`, "https://schema.org/name"],
  ...["http://xmlns.com/foaf/0.1/name", "http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title"],
]);
const DEFAULT_GRAPH = "Only the server's default graph is searched.";

/** The IRI of the thing that an id or a name means. Searches that an index can answer come first. */
export async function findEntity(endpoint: Endpoint, entity: string, lang: string): Promise<string> {
  for (const pattern of searchesFor(entity, lang)) {
    const { solutions } = await endpoint.select(`SELECT DISTINCT ?s WHERE { ${pattern} FILTER(isIRI(?s)) } LIMIT 6`);
    const iris = solutions.map(([term]) => term!.value);
    if (iris.length > 0) return onlyMatch(iris, entity, endpoint.name, "");
  }
  return onlyMatch([], entity, endpoint.name, `Give ${spelt("entity")} its label or its IRI. ${DEFAULT_GRAPH}`);
}

function searchesFor(entity: string, lang: string): string[] {
  const mentions = (iri: string) =>
    [`<${iri}> ?p ?o`, `?o ?p <${iri}>`].map((it) => `{ SELECT ?p WHERE { ${it} } LIMIT 1 } BIND(<${iri}> AS ?s)`);
  const iri = iriIn(entity);
  if (iri !== undefined) return isSpellable(iri) ? mentions(iri) : [];
  const maybe = [/^[PQ]\d+$/.test(entity) ? WIKIDATA + entity : entity].filter(isSpellable);

  const name = stringLiteral(entity);
  const spellings = [name, ...new Set([lang, "en", "mul"].map((tag) => `${name}@${tag}`))].join(" ");
  const folded = entity.toLowerCase().replaceAll("_", " ");
  const local = entity
    .replace(/^[\w-]*:/, "")
    .toLowerCase()
    .replaceAll("_", " ");
  const isLocalName = `FILTER(LCASE(REPLACE(REPLACE(STR(?s), "^.*[/#]", ""), "_", " ")) = ${stringLiteral(local)})`;
  return [
    ...maybe.flatMap(mentions),
    `VALUES ?o { ${spellings} } VALUES ?p { ${USUAL_LABELS} } ?s ?p ?o`,
    `?s ?p ?o FILTER(isLiteral(?o) && LCASE(STR(?o)) = ${stringLiteral(folded)} && ${MAY_NAME})`,
    `?s ?p ?o ${isLocalName}`,
    `?o ?p ?s ${isLocalName}`,
  ];
}

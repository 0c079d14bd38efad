import { Draft } from "../../formats/draft.js";
import { WIKIDATA, wikidataId } from "../../formats/rdf/iri.js";
import { QuadReader } from "../../formats/rdf/quads.js";
import { Names } from "../../names.js";
import type { Endpoint } from "./endpoint.js";
import { selectAll } from "./pages.js";
import { batchesOf, iriList } from "./query-text.js";

/** Whether ?p may give a name. `Names` decides which does. */
export const MAY_NAME = 'REGEX(STR(?p), "(label|name|title|headline|[/#]fn)$", "i")';

/** Names the IRIs in a draft that have no label yet, and adds no fact. Gives those that the server has none for. */
export async function fetchLabels(
  endpoint: Endpoint,
  iris: Iterable<string>,
  draft: Draft,
  lang: string,
): Promise<string[]> {
  const known = new Names(draft, {}, lang);
  const unlabelled = [...iris].filter((iri) => known.label(draft.iri(iri)) === undefined);
  // Wikidata labels a property's entity, and not the predicates that stand for it.
  const bearerOf = (iri: string) => (wikidataId(iri) ? WIKIDATA + wikidataId(iri) : iri);
  const languages = [lang.split("-")[0], "en", "mul"].map((tag) => `LANGMATCHES(LANG(?o), "${tag}")`).join(" || ");

  const labels = new Draft();
  const reader = new QuadReader(labels);
  for (const batch of batchesOf(new Set(unlabelled.map(bearerOf)))) {
    const filter = `FILTER(isLiteral(?o) && (LANG(?o) = "" || ${languages}) && ${MAY_NAME})`;
    const query = `SELECT ?s ?p ?o WHERE { VALUES ?s { ${iriList(batch)} } ?s ?p ?o ${filter} }`;
    for (const [subject, predicate, object] of (await selectAll(endpoint, query)).solutions)
      reader.add({ subject: subject!, predicate: predicate!, object: object! });
  }
  const fetched = new Names(labels, {}, lang);
  for (const iri of unlabelled) draft.iri(iri).label = fetched.label(labels.iri(iri));
  return unlabelled.filter((iri) => draft.iri(iri).label === undefined);
}

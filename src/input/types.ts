import type { Thing } from "./formats/draft.js";
import { DBPEDIA, isSchemaOrg } from "./formats/rdf/iri.js";
import { memo } from "./memo.js";
import { type Names, objectsOf } from "./names.js";
import { keyOf } from "./predicates.js";

export const MAX_TYPES = 2;

/** True of nearly anything. */
const EMPTY =
  /^(thing|entity|individual|resource|node|item|agent|concept|product|creativework|intangible|spatialthing|feature)$/;
/** The upper levels of DBpedia and schema.org, whose files seldom say what is below what. Broadest first. */
const BROAD = `location place populatedplace naturalplace architecturalstructure region administrativeregion settlement
  infrastructure bodyofwater stream work writtenwork musicalwork eukaryote species animal person organisation
  organization group event societalevent meanoftransportation device athlete artist sportsteam
  educationalinstitution broadcaster routeoftransportation building periodicalliterature software sportsevent
  sportsclub wintersportplayer motorsportracer racingdriver sportsmanager plant celestialbody officeholder`.split(
  /\s+/,
);
/** Specific enough to beat "animal", and still not worth a sentence. */
const OBVIOUS = /^(person|place|location|brand)$/;
const UPPER_ONTOLOGIES = /\/class\/yago\/|yago-knowledge\.org|ontologydesignpatterns\.org|umbel\.org|wikiba\.se/;
const MODELLING = /^http:\/\/www\.w3\.org\/(1999\/02|2000\/01|2002\/07|2004\/02)\//;

const parentsOf = memo((type: Thing) => objectsOf(type, "subclassof").filter((parent) => parent !== type));

/** The one or two of a thing's types that tell a reader most. */
export function tellingTypes(types: Thing[], names: Names): Set<Thing> {
  const worded = types.filter((type) => names.ofTerm(type) && !EMPTY.test(keyOf(type)) && !MODELLING.test(type.id));
  const above = new Set(types.flatMap((type) => parentsOf(type)));
  const candidates = worded.filter((type) => !above.has(type) && !UPPER_ONTOLOGIES.test(type.id));
  const own = candidates.filter(({ id }) => id.startsWith(DBPEDIA));
  const pool = own.length > 0 ? own : candidates.sort((a, b) => Number(isSchemaOrg(a.id)) - Number(isSchemaOrg(b.id)));
  const breadth = (type: Thing) => BROAD.indexOf(keyOf(type));
  const specific = pool.filter((type) => breadth(type) < 0);
  const chosen = specific.length > 0 ? specific : pool.sort((a, b) => breadth(b) - breadth(a)).slice(0, 1);
  const byWords = new Map(
    chosen.filter((type) => !OBVIOUS.test(keyOf(type))).map((type) => [names.ofTerm(type)!.toLowerCase(), type]),
  );
  return new Set([...byWords.values()].slice(0, MAX_TYPES));
}

import type { Thing } from "./formats/draft.js";
import { columnKey } from "./formats/columns.js";
import { localName, OWL, RDF, RDFS, SKOS } from "./formats/rdf/iri.js";
import { memo } from "./memo.js";

/** What vocabularies have in common: `schema:birthDate` and `dbo:birthDate` are both `birthdate`. */
export const keyOf = memo((term: Thing) => columnKey(term.kind === "iri" ? localName(term.id) : term.id));

export const TYPE = `${RDF}type`;

const under = (namespace: string, words: Record<string, string>) =>
  Object.entries(words).map(([local, wording]) => [namespace + local, wording] as const);

/** Where a well-known term's local name misleads, or is no English. */
export const WORDINGS = new Map([
  ...under(RDF, { type: "type" }),
  ...under(RDFS, { subClassOf: "is a kind of", subPropertyOf: "is a kind of", comment: "description" }),
  ...under(OWL, { equivalentClass: "equivalent to", equivalentProperty: "equivalent to", oneOf: "is one of" }),
  ...under("http://purl.obolibrary.org/obo/", {
    BFO_0000050: "part of",
    BFO_0000051: "has part",
    IAO_0000115: "definition",
  }),
  ...under("BFO:", { "0000050": "part of", "0000051": "has part" }),
  ...under(SKOS, {
    ...{ broader: "falls under", narrower: "includes", related: "is related to" },
    ...{ broaderTransitive: "falls under", narrowerTransitive: "includes", scopeNote: "note" },
    ...{ altLabel: "alternative name", hasTopConcept: "top concept", memberList: "member" },
  }),
  ...under("http://xmlns.com/foaf/0.1/", { mbox: "email address", nick: "nickname", phone: "phone number" }),
  ...under("http://www.w3.org/2003/01/geo/wgs84_pos#", { lat: "latitude", long: "longitude", alt: "altitude" }),
  ...under("http://dbpedia.org/ontology/", {
    ...{ utcOffset: "UTC offset", populationTotal: "population", areaTotal: "total area" },
  }),
  ...["http", "https"].flatMap((scheme) =>
    under(`${scheme}://schema.org/`, {
      ...{ lowPrice: "lowest price", highPrice: "highest price", offerCount: "number of offers" },
      ...{ ratingValue: "rating", ratingCount: "number of ratings", reviewCount: "number of reviews" },
      ...{ datePublished: "publication date", dateCreated: "creation date", inLanguage: "language" },
      ...{ recipeIngredient: "ingredient", recipeYield: "yield", prepTime: "preparation time", sku: "SKU" },
      ...{ cookTime: "cooking time", itemCondition: "condition", servesCuisine: "cuisine", isbn: "ISBN" },
      ...{ telephone: "phone number", email: "email address", mpn: "part number", reviewBody: "review" },
      ...{ byArtist: "artist", inAlbum: "album", numTracks: "number of tracks", containsSeason: "season" },
      ...{ recipeInstructions: "instructions", recipeCuisine: "cuisine", recipeCategory: "category" },
      ...{ openingHoursSpecification: "opening hours", itemListElement: "item", eventStatus: "status" },
      ...{ eventAttendanceMode: "attendance mode", disambiguatingDescription: "description", children: "child" },
    }),
  ),
]);

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codes, lines, read, turtle } from "./support.js";

describe("DBpedia", () => {
  test.each([
    ['dbo:areaTotal "2.629E7"^^xsd:double', "total area | 26.29 square kilometres"],
    ["dbo:floorArea 950.0", "floor area | 950 square metres"],
    ["dbo:weight 104328.0", "weight | 104.328 kilograms"],
    ["dbo:length 6650000.0", "length | 6650 kilometres"],
    ["dbo:elevation -28.0", "elevation | -28 metres"],
    ['dbo:frequency "1.037E8"^^xsd:double', "frequency | 103.7 MHz"],
    ["dbo:runtime 215.0", "runtime | 3 minutes 35 seconds"],
    ['dbo:populationTotal 3073; dbo:populationAsOf "2006"^^xsd:gYear', "population | 3073 (as of: 2006)"],
    ['dbo:birthDate "1974-07-04"^^xsd:date, "1974-7-4"^^xsd:date; dbo:birthYear 1974', "birth date | 1974-07-04"],
    ['dbp:feast "--07-04"^^xsd:gMonthDay', "feast | July 4"],
    ["a dbo:Broadcaster, dbo:RadioStation, <http://dbpedia.org/ontology/Wikidata:Q14350>", "type | radio station"],
    ["dbo:type dbr:Communes_of_France, dbr:Spa_town", "type | Spa town"],
    ['dbo:team dbr:Ajax; dbo:careerStation dbr:It__1; dbo:individualisedGnd "12"', "team | Ajax"],
    ["dbo:term dbr:It__Tenure__1 . dbr:It__Tenure__1 dbo:successor dbr:Bo", "term successor | Bo"],
  ])("%s", async (statements, fact) => {
    expect(lines(await turtle(`dbr:It ${statements} .`))).toEqual([`It | ${fact}`]);
  });

  test("an area keeps its digits when it changes its unit", async () => {
    const property = fc.asyncProperty(fc.integer({ min: 2, max: 9_999_999 }), fc.nat(9), async (whole, tenths) => {
      const { triples } = await turtle(`dbr:It dbo:areaTotal ${whole}${tenths}00000.0 .`);
      expect(triples[0].object).toBe(`${whole}${tenths ? `.${tenths}` : ""} square kilometres`);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("a long entry is abridged, the ontology's facts before the infobox's", async () => {
    const raw = Array.from({ length: 60 }, (_, index) => `dbp:rain${index}Mm ${index}`);
    const entry = `dbr:Oslo ${raw.join("; ")}; dbo:country dbr:Norway .`;
    const graph = await turtle(entry);
    expect([graph.triples.length, graph.triples[0].object, codes(graph)]).toEqual([40, "Norway", ["abridged"]]);
    expect((await turtle(entry, { all: true })).triples).toHaveLength(61);
  });

  test("its .json, which is RDF/JSON, is read", async () => {
    const motto = ["de", "en"].map((lang) => ({ type: "literal", lang, value: `Hi ${lang}` }));
    const document = { "http://dbpedia.org/resource/Oslo": { "http://dbpedia.org/ontology/motto": motto } };
    expect(lines(await read("Oslo.json", document))).toEqual(["Oslo | motto | Hi en"]);
  });
});

describe("schema.org", () => {
  const page = (fields) => read("a.jsonld", { "@context": "https://schema.org", name: "It", ...fields });
  const weekdays = ["Monday", "Tuesday", "Wednesday"].map((day) => `https://schema.org/${day}`);

  test.each([
    [{ itemCondition: "https://schema.org/NewCondition" }, "condition | new"],
    [{ eventStatus: { "@id": "https://schema.org/EventCancelled" } }, "status | cancelled"],
    [{ availability: "SoldOut" }, "availability | sold out"],
    [{ brand: "BlackBerry" }, "brand | BlackBerry"],
    [{ email: "mailto:it@example.org" }, "email address | it@example.org"],
    [{ inLanguage: "fr" }, "language | French"],
    [{ validFor: "P1Y" }, "valid for | 1 year"],
    [{ baseSalary: 100, salaryCurrency: "USD" }, "base salary | 100 USD"],
    [{ openingHours: "Mo-Fr 09:00-17:00" }, "opening hours | Monday to Friday 09:00 to 17:00"],
    [
      { openingHoursSpecification: { dayOfWeek: weekdays, opens: "09:00:00", closes: "17:00:00" } },
      "opening hours | Monday to Wednesday 09:00 to 17:00",
    ],
    [
      { openingHoursSpecification: { dayOfWeek: ["Friday", "Sunday"], opens: "00:00", closes: "00:00" } },
      "opening hours | Friday and Sunday closed",
    ],
    [{ member: { "@type": "Role", member: { name: "Al" }, startDate: "1977" } }, "member | Al (start date: 1977)"],
    [{ itemListElement: { "@type": "ListItem", position: 1, item: { name: "Al" } } }, "item | Al (position: 1)"],
    [{ byArtist: { "@type": "MusicGroup", name: "Al", sameAs: "https://example.org/al" } }, "artist | Al"],
    [{ ticketedSeat: { seatRow: "A" } }, "ticketed seat row | A"],
    [{ genre: "jazz", inAlbum: "album.html", offers: "example.com/buy", interactionCount: "9" }, "genre | jazz"],
  ])("%j", async (fields, fact) => {
    expect(lines(await page(fields))).toEqual([`It | ${fact}`]);
  });

  test("the outer thing comes first", async () => {
    const { triples } = await page({ location: { name: "Hall", telephone: "1" } });
    expect(triples.map(({ subject }) => subject)).toEqual(["It", "Hall"]);
  });

  test("a picture is told only where the document is about it", async () => {
    const picture = { "@type": "ImageObject", name: "Beach", author: "Al" };
    expect(lines(await page(picture))).toContain("Beach | author | Al");
    expect(lines(await page({ genre: "jazz", image: picture }))).toEqual(["It | genre | jazz"]);
  });
});

test("a thesaurus leaves out withdrawn terms, distant ancestors and codes", async () => {
  const graph = await turtle(`:maize skos:broader :cereals, :concept12, :c_d0f1a2b3; skos:broaderTransitive :plants .
    :corn owl:deprecated true; skos:broader :cereals .`);
  expect(lines(graph)).toEqual(["maize | falls under | cereals"]);
  expect(codes(graph)).toEqual(["opaque_id", "repeat", "withdrawn"]);
});

test("a profile's file name is not a person's name", async () => {
  const graph = await turtle(
    ":Ada foaf:knows :Bo, <https://cy.example/profile/card#me>; foaf:openid <http://a.example/ada> .",
  );
  expect([lines(graph), codes(graph)]).toEqual([["Ada | knows | Bo"], ["external_id", "opaque_id"]]);
});

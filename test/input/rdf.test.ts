import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Draft } from "../../src/input/formats/draft.js";
import { readTurtle } from "../../src/input/formats/rdf/turtle.js";
import { readGraph } from "../../src/input/index.js";
import { tempFile } from "../support/temp-file.js";
import { codes, lines, PREFIXES, read, turtle } from "./support.js";

describe("names", () => {
  const named = ':e1 rdfs:label "Wien"@de, "Vienna"@en-GB; :motto "Hallo"@de, "Hello"@en; :river :Blue_Danube .';

  test("labels and values are in the preferred language", async () => {
    expect(lines(await turtle(named))).toEqual(["Vienna | motto | Hello", "Vienna | river | Blue Danube"]);
    expect(lines(await turtle(named, { lang: "de" }))).toEqual(["Wien | motto | Hallo", "Wien | river | Blue Danube"]);
  });

  test("two things with one name keep their ids", async () => {
    const { triples } = await turtle(':e1 rdfs:label "Paris"; :in :France . :e2 rdfs:label "Paris"; :in :Texas .');
    expect(triples.map(({ subjectId }) => subjectId)).toEqual(["http://example.org/e1", "http://example.org/e2"]);
  });

  test("an opaque id is skipped until a labels file or another graph file names it", async () => {
    const facts = tempFile("facts.ttl", `${PREFIXES} wd:Q1 wdt:P17 wd:Q2 .`);
    const names = tempFile("names.ttl", `${PREFIXES} wd:Q1 rdfs:label "Oslo". wd:P17 rdfs:label "country".`);
    await expect(readGraph([facts, names])).rejects.toThrow("--labels");
    expect(lines(await readGraph([facts, names], { labels: { Q2: "Norway" } }))).toEqual(["Oslo | country | Norway"]);
  });

  test.each([
    ':e1 :label "Reprise"@en; :name "Blue"',
    'dbr:Blue dbp:label "Reprise"@en',
    ':e1 :label "Reprise"; rdfs:label "Blue"',
  ])("a record's label is not its name: %s", async (statements) => {
    expect(lines(await turtle(`${statements} .`))).toEqual(["Blue | label | Reprise"]);
  });

  test("any label names a thing that has no other name", async () => {
    expect(lines(await turtle(':e1 :label "Ada"; :age 3 .'))).toEqual(["Ada | age | 3"]);
  });

  test("a graph that has only ids shows one", async () => {
    await expect(turtle(":Oslo wdt:P99017 :Norway .")).rejects.toThrow(/Oslo \| P99017 \| Norway.*--labels/);
  });

  test("Wikidata's common properties need no labels, and a label outranks their own", async () => {
    const fact = ":Oslo wdt:P17 :Norway .";
    expect(lines(await turtle(fact))).toEqual(["Oslo | country | Norway"]);
    expect(lines(await turtle(fact, { labels: { P17: "state" } }))).toEqual(["Oslo | state | Norway"]);
    expect(lines(await read("a.csv", "name,P17,age\nAda,4,3\n", { format: "table" })).join()).not.toContain("country");
  });

  test("two files' blank nodes are not merged", async () => {
    const files = ["Ada", "Bo"].map((name) => tempFile("a.ttl", `${PREFIXES} _:b foaf:name "${name}"; :pet :Rex .`));
    expect(lines(await readGraph(files))).toEqual(["Ada | pet | Rex", "Bo | pet | Rex"]);
  });

  test("any label comes through as it is", async () => {
    const text = fc.string({ unit: "grapheme", maxLength: 30 }).map((value) => `x${value}x`);
    const property = fc.asyncProperty(text, text, async (label, value) => {
      const { triples } = await turtle(`:e1 rdfs:label ${JSON.stringify(label)}; :motto ${JSON.stringify(value)} .`);
      expect(triples).toMatchObject([{ subject: label, object: value }]);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

test.each([
  ['"3.15E1"^^xsd:double', "31.5"],
  ['"007"', "007"],
  ["89.90", "89.90"],
  ['"1"^^xsd:boolean', "true"],
  ['"0814"^^xsd:gYear', "814"],
  ['"1984-09"^^xsd:gYearMonth', "September 1984"],
  ['"-0043-03-15"^^xsd:date', "March 15, 44 BC"],
  ['"2020-01-02T10:30:00Z"^^xsd:dateTime', "January 2, 2020 at 10:30 UTC"],
  ['"PT1H30M"^^xsd:duration', "1 hour 30 minutes"],
  ['"12"^^<http://dbpedia.org/datatype/kilometrePerHour>', "12 kilometres per hour"],
  ["<http://dbpedia.org/resource/AC/DC>", "AC/DC"],
  ["dbr:U2", "U2"],
  ["<mailto:ada@example.org>", "ada@example.org"],
  ['[ rdf:value 5; :unit "kg" ]', "5 kg"],
  ['[ foaf:givenName "Ada"; foaf:familyName "King" ]', "Ada King"],
])("%s reads as %s", async (term, words) => {
  expect(lines(await turtle(`:It :has ${term} .`))).toEqual([`It | has | ${words}`]);
});

describe("blank nodes", () => {
  test("a list gives its members in order", async () => {
    const { triples, skipped } = await turtle(
      ':Book :author (:Zoe "Bo" :Al); :editor [ a rdf:Seq; rdf:_2 :Cy; rdf:_1 :Di ] .',
    );
    expect(triples.map(({ object }) => object)).toEqual(["Zoe", "Bo", "Al", "Di", "Cy"]);
    expect(skipped).toEqual([]);
  });

  test("one without a name is folded into its owner, and several stay apart", async () => {
    const graph = await turtle(
      ':Ada :home [ :city :Oslo ]; :job [ :role "cook"; :year 1990 ], [ :role "pilot"; :year 1995 ] .',
    );
    expect(lines(graph)).toEqual([
      "Ada | home city | Oslo",
      "Ada | job role | cook (year: 1990)",
      "Ada | job role | pilot (year: 1995)",
    ]);
  });

  test("cycles end, and shared nodes cannot unfold without limit", async () => {
    const cyclic = await turtle(":Ada :likes _:a, _:l . _:a :next _:a; :size 1 . _:l rdf:first :Tea; rdf:rest _:l .");
    expect(lines(cyclic)).toEqual(["Ada | likes size | 1", "Ada | likes | Tea"]);
    const links = [..."abcdefghijklmnopqrst"].map((letter) => `:to${letter}`);
    const levels = [0, 1, 2, 3, 4, 5].flatMap((level) => links.map((link) => `_:n${level} ${link} _:n${level + 1} .`));
    await expect(turtle(`:Ada :has _:n0 . ${levels.join("\n")} _:n6 :size 1 .`)).rejects.toThrow("unfold");
  });

  test("OWL's restrictions and unions are put into words", async () => {
    const graph = await turtle(`:VeggiePizza a owl:Class; rdfs:subClassOf :Pizza,
      [ a owl:Restriction; owl:onProperty :hasBase; owl:someValuesFrom :Dough ],
      [ owl:onProperty :hasTopping; owl:allValuesFrom [ owl:unionOf (:Cheese :Tomato) ] ],
      [ owl:onProperty :hasSlice; owl:minCardinality 4 ], [ owl:complementOf :Meat ] .`);
    expect(lines(graph)).toEqual([
      "veggie pizza | has base | Dough",
      "veggie pizza | has slice | at least 4",
      "veggie pizza | has topping | only Cheese or Tomato",
      "veggie pizza | is a kind of | Pizza",
    ]);
    expect(codes(graph)).toEqual(["other_type", "unsupported"]);
  });
});

describe("noise", () => {
  const noisy = `dbr:Oslo a owl:Thing, dbo:Place, dbo:City, dbo:Settlement; dbo:wikiPageID 1; owl:sameAs wd:Q585;
    dbo:thumbnail <http://example.org/o.jpg>; dbo:abstract "Oslo is a city."@en; dbo:elevation "23.0"^^xsd:double;
    dbo:country dbr:Norway; dbp:subdivisionName dbr:Norway; dbp:imageCaption "View"; foaf:homepage <http://oslo.no/> .`;

  test("is set aside with its reason", async () => {
    const graph = await turtle(noisy);
    expect(lines(graph)).toEqual([
      "Oslo | country | Norway",
      "Oslo | elevation | 23 metres",
      "Oslo | homepage | http://oslo.no/",
      "Oslo | type | city",
    ]);
    expect(codes(graph)).toEqual(["external_id", "link", "long_text", "media", "metadata", "other_type", "repeat"]);
    expect(graph.skipped).toHaveLength(9);
  });

  test("an everyday word is noise only in a published vocabulary", async () => {
    const graph = await turtle(":Norvale :imports :Tea; :page 12; owl:imports :Base; foaf:page :Wiki .");
    expect([lines(graph), codes(graph)]).toEqual([
      ["Norvale | imports | Tea", "Norvale | page | 12"],
      ["link", "metadata"],
    ]);
  });

  test("comes back when it is asked for", async () => {
    const included = await turtle(noisy, { include: ["dbo:abstract", "Country", "colour"] });
    expect(lines(included)).toEqual(["Oslo | abstract | Oslo is a city.", "Oslo | country | Norway"]);
    expect(included.skipped).toContainEqual(expect.objectContaining({ code: "unmatched_filter", what: "colour" }));
    const all = lines(await turtle(noisy, { all: true, exclude: ["type"] }));
    expect(all).toContain("Oslo | wiki page ID | 1");
    expect(all.join()).not.toContain("| type |");
    await expect(turtle(noisy, { include: ["colour"] })).rejects.toThrow("No predicate matches");
  });

  test("every statement is kept, listed or counted", async () => {
    const statement = fc.tuple(
      fc.constantFrom(":Ada", ":Bo"),
      fc.constantFrom(":likes", "owl:sameAs", "wdt:P1", "a"),
      fc.constantFrom(":Tea", ":e1", '"x"@fi', "1"),
    );
    const property = fc.asyncProperty(fc.array(statement, { maxLength: 80, size: "max" }), async (statements) => {
      const { triples, skipped } = await turtle(
        `:Cy :age 3 . ${statements.map((it) => `${it.join(" ")} .`).join("\n")}`,
      );
      const setAside = skipped.reduce((sum, { what }) => sum + Number(/^(\d+) more/.exec(what)?.[1] ?? 1), 0);
      expect(triples.length + setAside).toBe(statements.length + 1);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("the list stays short, however many predicates are skipped", async () => {
    const { skipped } = await turtle(
      `:Cy :age 3 . ${Array.from({ length: 5000 }, (_, index) => `:Cy wdt:P1000${index} 1 .`).join("")}`,
    );
    expect(skipped.length).toBeLessThan(600);
  });
});

describe("selection", () => {
  const chain = ":Ada :knows :Bo; :age 3 . :Bo :knows :Cy . :Cy :knows :Di . :Di :age 3 .";

  test.each([
    ["Bo", 0, 1],
    ["bo", 1, 2],
    ["http://example.org/Bo", 2, 4],
    ["Ada", 2, 3],
  ])("%s to a depth of %i has %i triples", async (entity, depth, count) => {
    const { triples, skipped } = await turtle(chain, { entity, depth });
    expect([triples.length, skipped.length]).toEqual([count, 5 - count]);
  });

  test("an entity must be one thing", async () => {
    await expect(turtle(chain, { entity: "Ed" })).rejects.toThrow('No triple is about "Ed"');
    const twins = ':e1 rdfs:label "Paris"; :age 1 . :e2 rdfs:label "Paris"; :age 2 .';
    await expect(turtle(twins, { entity: "Paris" })).rejects.toThrow("http://example.org/e1 or http://example.org/e2");
  });

  test("a thesaurus's link is told from one end", async () => {
    expect(lines(await turtle(":cats skos:broader :pets . :pets skos:narrower :cats ."))).toEqual([
      "cats | falls under | pets",
    ]);
  });
});

describe("JSON-LD", () => {
  test("schema.org is read offline, with its numbers as typed", async () => {
    const graph = await read(
      "product.json",
      `{"name": "Lamp", "@type": "Product", "@context": "http://schema.org/",
        "brand": {"@type": "Brand", "name": "Lux"},
        "weight": {"@type": "QuantitativeValue", "value": 1.50, "unitCode": "KGM"},
        "additionalProperty": [{"name": "Bulbs", "value": 3}],
        "offers": {"@type": "Offer", "@id": "#offer", "price": 55.00, "priceCurrency": "USD",
          "availability": "https://schema.org/InStock",
          "seller": {"name": "Al's", "address": {"addressLocality": "Oslo", "streetAddress": "1 Quay"}}}}`,
    );
    expect(lines(graph)).toEqual([
      "Al's | address | 1 Quay, Oslo",
      "Lamp | availability | in stock",
      "Lamp | brand | Lux",
      "Lamp | bulbs | 3",
      "Lamp | price | 55.00 USD",
      "Lamp | seller | Al's",
      "Lamp | weight | 1.50 kg",
    ]);
  });

  test("each price stays with its seller, and each property stands alone", async () => {
    const offers = [1, 2].map((price) => ({ seller: `Shop ${price}`, price, priceCurrency: "EUR" }));
    const additionalProperty = ["Bulbs", "Arms"].map((name) => ({ name, value: 3 }));
    expect(
      lines(await read("a.jsonld", { "@context": "https://schema.org", name: "Lamp", offers, additionalProperty })),
    ).toEqual([
      "Lamp | arms | 3",
      "Lamp | bulbs | 3",
      "Lamp | price | 1 EUR (seller: Shop 1)",
      "Lamp | price | 2 EUR (seller: Shop 2)",
    ]);
  });

  test("a key that no context defines is kept, and another context is refused", async () => {
    expect(lines(await read("a.jsonld", { "@context": {}, "@id": "Ada", pet: "cat" }))).toEqual(["Ada | pet | cat"]);
    await expect(read("a.jsonld", { "@context": "context.jsonld", pet: "cat" })).rejects.toThrow("never fetched");
  });
});

const rdfXml = (doctype, body) => `<!DOCTYPE rdf:RDF [${doctype}]>
  <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/">
  ${body}</rdf:RDF>`;
const motto = (text) => `<rdf:Description rdf:about="#Ada"><motto>${text}</motto></rdf:Description>`;

test("a document's own entities are read", async () => {
  expect(lines(await read("a.owl", rdfXml('<!ENTITY m "Onward">', motto("&m;"))))).toEqual(["Ada | motto | Onward"]);
});

test.each([
  ["a.ttl", "<a> <b> <c> .\n<a> <b> .\n", /a.ttl, line 2: .*Expected Turtle/],
  ["a.nt", '# a comment\n\n<a:a> <a:b> "c', /line 3: /],
  ["a.rdf", rdfXml("", motto("x")).slice(0, -10), /line 3: unclosed tag/],
  ["a.rdf", rdfXml("", '<Person rdf:about="a" rdf:nodeID="b"/>'), /line 3: /],
  ["a.rdf", rdfXml('<!ENTITY m SYSTEM "motto.txt">', motto("&m;")), /line 3: .*never read/],
  ["a.rdf", rdfXml(`<!ENTITY m "${"x".repeat(5000)}">`, motto("&m;".repeat(5000))), /expand too far/],
  ["a.xml", "<a>".repeat(101), /100 levels/],
  ["a.xml", "<gexf/>", /not <gexf>/],
  ["a.jsonld", '{"@id": "a",\n"b" 1}', /line 2, column 5/],
  ["a.nt.gz", "plain", /does not unzip/],
  ["a.ttl", " \n", /is empty/],
  ["a.xlsx", "PK", /does not open as a workbook/],
  ["a.ods", "PK", /as CSV/],
  ["a.parquet", "PAR1", /does not open as Parquet/],
])("a bad %s is told what and where (%#)", async (name, contents, message) => {
  await expect(read(name, contents)).rejects.toMatchObject({
    code: "invalid_file",
    message: expect.stringMatching(message),
  });
});

test("a statement that never ends is refused at a limit", async () => {
  const pieces = ['<a:a> <a:b> "c" . <a:a> <a:b> """', "x".repeat(2 ** 24 + 1)];
  await expect(readTurtle(pieces, "a.ttl", new Draft())).rejects.toThrow("triple 2 does not end within the limit");
});

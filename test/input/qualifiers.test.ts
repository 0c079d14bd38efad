import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { codes, lines, read, turtle } from "./support.js";

/** One edge with these attributes, in each format that can hold them. */
const FORMATS = {
  csv: (more, options?) =>
    read("a.csv", Papa.unparse([{ subject: "Ada", predicate: "leads", object: "Acme", ...more }]), options),
  json: (more, options?) => read("a.json", [{ head: "Ada", relation: "leads", tail: "Acme", ...more }], options),
  networkx: (more, options?) =>
    read("a.json", { nodes: [], links: [{ source: "Ada", target: "Acme", relation: "leads", ...more }] }, options),
  sparql: (more, options?) => {
    const row = Object.entries({ s: "Ada", p: "leads", o: "Acme", ...more });
    const binding = Object.fromEntries(row.map(([name, value]) => [name, { type: "literal", value }]));
    return read("a.srj", { head: { vars: Object.keys(binding) }, results: { bindings: [binding] } }, options);
  },
  turtle: (more, options?) => {
    const notes = Object.entries(more).map(([name, value]) => `:${name} ${JSON.stringify(value)}`);
    return turtle(`:Ada :leads :Acme {| ${notes.join("; ")} |} .`, options);
  },
};

describe.each(Object.entries(FORMATS))("in %s", (_, edge) => {
  test("dates qualify a fact, and provenance only cites it", async () => {
    const graph = await edge({ start_date: "1994", until: "2001", pmid: "123", confidence: "0.9", negated: "false" });
    expect(lines(graph)).toEqual(["Ada | leads | Acme (start date: 1994) (until: 2001)"]);
    expect([graph.triples[0].citation, graph.skipped]).toEqual([{ pmid: "123", confidence: "0.9" }, []]);
  });

  test.each([
    [{ negated: "True" }, "negated"],
    [{ isNegated: "1" }, "negated"],
    [{ polarity: "negative" }, "negated"],
    [{ qualifier: "NOT" }, "negated"],
    [{ status: "retracted" }, "negated"],
    [{ is_true: "no" }, "negated"],
    [{ negated: "partly" }, "unclear"],
    [{ assertion: "hypothetical" }, "unclear"],
    [{ direction: "reverse" }, "unclear"],
  ])("%j keeps a fact untold, whatever the flags", async (more, code) => {
    const graph = await edge(more, { all: true, exclude: Object.keys(more) });
    expect([graph.triples, codes(graph)]).toEqual([[], expect.arrayContaining([code])]);
  });

  test("a unit joins its number, and a doubt in words is told", async () => {
    const graph = await edge({ stake: "40", stake_unit: "percent", confidence: "low" });
    expect(lines(graph)).toEqual(["Ada | leads | Acme (stake: 40 percent) (confidence: low)"]);
  });

  test("the user says which is which", async () => {
    const graph = await edge(
      { score: "4", reviewer: "Bo" },
      { qualifierColumns: ["score"], citationColumns: ["reviewer"] },
    );
    expect([lines(graph), graph.triples[0].citation]).toEqual([["Ada | leads | Acme (score: 4)"], { reviewer: "Bo" }]);
  });

  test("of too many qualifiers, those that limit the fact stay", async () => {
    const many = Object.fromEntries([..."abcdefghi"].map((letter) => [`tag_${letter}`, "red"]));
    const { triples, skipped } = await edge({ ...many, end_date: "2001" });
    expect(triples[0].qualifiers).toContainEqual({ predicate: "end date", object: "2001" });
    expect([Object.keys(triples[0].citation).length, skipped.length]).toEqual([2, 2]);
  });
});

test("every other cell of an edge is told, cited or reported", async () => {
  const heading = fc.constantFrom("year", "role", "note", "source", "weight", "unit", "status", "negated", "doc_id");
  const property = fc.asyncProperty(fc.uniqueArray(heading, { minLength: 1 }), async (headings) => {
    const more = Object.fromEntries(headings.map((name, index) => [name, `value${index}`]));
    const { triples, skipped } = await FORMATS.csv(more);
    if (headings.includes("negated")) return void expect([triples.length, skipped.length]).toEqual([0, 1]);
    for (const value of Object.values(more)) expect(JSON.stringify(triples)).toContain(value);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ["s,p,o,unit\nBridge,length,1.4,km", "Bridge | length | 1.4 km"],
  ["s,p,o,end\nAda,leads,Acme,NaN", "Ada | leads | Acme"],
  ["source,target,label\nAda,Bo,1\nAda,Cy,0", "Ada | connected to | Bo"],
  ["source,negated,target\nAda,no,Bo\nAda,yes,Cy", "Ada | connected to | Bo"],
  ["person,relation,company,from,to\nAda,leads,Acme,1994,2001", "Ada | leads | Acme (from: 1994) (to: 2001)"],
  ["drug,relation,target,source\nVelotrin,inhibits,KIN1,a paper", "Velotrin | inhibits | KIN1"],
  ["head,head_type,relation,tail,tail_type\nAda,Person,leads,Acme,Firm", "Ada | leads | Acme"],
  ["drug,disease,negated\nVelotrin,gout,no\nCasporin,flu,yes", "Velotrin | disease | gout"],
])("%j says only %s", async (text, fact) => {
  expect(lines(await read("a.csv", text))).toEqual([fact]);
});

describe("an undirected edge", () => {
  const links = ["founded", "MARRIED_TO"].map((label) => ({ source: "Ada", target: "Bo", label }));
  const xml = links.map(({ label }) => `<edge source="Ada" target="Bo" label="${label}" directed="false"/>`);

  test.each([
    ["a.json", { directed: false, nodes: [], links }],
    ["a.json", { options: { type: "undirected" }, nodes: [], edges: links }],
    ["a.json", { nodes: [], edges: links.map((link) => ({ ...link, undirected: true })) }],
    ["a.graphml", `<graphml><graph edgedefault="directed">${xml.join("")}</graph></graphml>`],
    ["a.csv", "Source,Target,Type,Label\nAda,Bo,Undirected,founded\nAda,Bo,Undirected,MARRIED_TO"],
  ])("keeps only words that hold both ways, unless it is read as directed (%#)", async (name, contents) => {
    const graph = await read(name, contents);
    expect(lines(graph)).toEqual(["Ada | connected to | Bo (relation: founded)", "Ada | married to | Bo"]);
    expect([graph.triples.map(({ symmetric }) => symmetric), codes(graph)]).toEqual([[true, true], ["direction"]]);
    expect(lines(await read(name, contents, { directed: true }))).toEqual([
      "Ada | founded | Bo",
      "Ada | married to | Bo",
    ]);
  });
});

describe("RDF", () => {
  test("a symmetric property is told once, and marked", async () => {
    const { triples } = await turtle(":abuts a owl:SymmetricProperty . :A :abuts :B . :B :abuts :A .");
    expect(triples).toMatchObject([{ subject: "A", object: "B", symmetric: true }]);
  });

  test.each([
    ":Ada :leads :Acme . << :Ada :leads :Acme >> :until 2001",
    ":Ada :leads :Acme ~ :claim {| :period [ :until 2001 ] |}",
    ":Ada :leads :Acme . [] a rdf:Statement; rdf:subject :Ada; rdf:predicate :leads; rdf:object :Acme; :until 2001",
    ":Ada :leads :Acme . [] a owl:Axiom; owl:annotatedSource :Ada; owl:annotatedProperty :leads; owl:annotatedTarget :Acme; :until 2001",
  ])("%s", async (text) => {
    const graph = await turtle(`${text} .`);
    expect([lines(graph), graph.skipped]).toEqual([["Ada | leads | Acme (until: 2001)"], []]);
  });

  test.each([
    ["<< :Ada :leads :Acme >> :until 2001", "not_asserted"],
    [
      "[] a owl:NegativePropertyAssertion; owl:sourceIndividual :Ada; owl:assertionProperty :leads; owl:targetIndividual :Acme",
      "negated",
    ],
    [":Ada :diagnosis [ :illness :Flu; :negated true ]", "negated"],
    [":Ada :leads :Acme {| :p1 2001 |}", "opaque_id"],
  ])("%s is not asserted", async (text, code) => {
    const graph = await turtle(`:Cy :age 3 . ${text} .`);
    expect([lines(graph), codes(graph)]).toEqual([["Cy | age | 3"], [code]]);
  });

  test.each([
    [
      ":Ada :leads :Acme {| :year 1990 |} {| :year 1999 |}",
      ["Ada | leads | Acme (year: 1990)", "Ada | leads | Acme (year: 1999)"],
    ],
    [":Ada :job [ :until 2001; :employer :Acme ]", ["Ada | job employer | Acme (until: 2001)"]],
    [":Tide owl:oneOf (:Ebb :Flood)", ["Tide | is one of | Ebb or Flood"]],
    [":Tide rdfs:subClassOf [ owl:oneOf (:Ebb :Flood) ]", ["tide | is one of | Ebb or Flood"]],
    [":Acme :meets :ISO_27001, :GO_0008150", ["Acme | meets | ISO 27001"]],
    ['dbr:Caesar dbo:deathDate "-0044-03-15"^^xsd:date', ["Caesar | death date | March 15, 44 BC"]],
  ])("%s", async (text, facts) => {
    expect(lines(await turtle(`${text} .`))).toEqual(facts);
  });
});

describe("Wikidata's RDF", () => {
  const paths = { p: "", ps: "statement/", psv: "statement/value/", pq: "qualifier/", pr: "reference/" };
  const prefixes = Object.entries(paths).map(
    ([name, path]) => `@prefix ${name}: <http://www.wikidata.org/prop/${path}> .`,
  );
  const item = (text) =>
    turtle(`${prefixes.join("")} @prefix wb: <http://wikiba.se/ontology#> . wd:Q1 ${text} .`, {
      labels: { Q1: "It", P1: "has", Q2: "Al", Q3: "Bo" },
    });
  const time = (date) => `"${date}T00:00:00Z"^^xsd:dateTime`;

  test.each([
    [`wdt:P1 ${time("1642-01-01")}`, "1642"],
    [`wdt:P1 ${time("1642-06-01")}`, "June 1642"],
    [`wdt:P1 ${time("-0752-01-01")}`, "753 BC"],
    [
      `wdt:P1 ${time("1642-01-01")}; p:P1 [ ps:P1 ${time("1642-01-01")}; psv:P1 [ wb:timePrecision 11 ] ]`,
      "1642-01-01",
    ],
    ["wdt:P1 1.4; p:P1 [ ps:P1 1.4; psv:P1 [ wb:quantityUnit wd:Q828224 ] ]", "1.4 kilometres"],
    [
      `wdt:P1 wd:Q2, wd:Q3; p:P1 [ ps:P1 wd:Q2; pq:P582 [] ], [ ps:P1 wd:Q3; pq:P580 ${time("2009-01-01")} ]`,
      "Bo (start time: 2009)",
    ],
    ["p:P1 [ ps:P1 wd:Q2; wb:rank wb:DeprecatedRank ], [ ps:P1 wd:Q3; wb:rank wb:NormalRank ]", "Bo"],
  ])("%s", async (text, value) => {
    expect(lines(await item(text))).toEqual([`It | has | ${value}`]);
  });

  test("a reference is a citation", async () => {
    const derived = "<http://www.w3.org/ns/prov#wasDerivedFrom>";
    const { triples } = await item(`p:P1 [ ps:P1 wd:Q2; ${derived} [ pr:P854 <https://example.org/a/b> ] ]`);
    expect(triples[0].citation).toEqual({ "reference URL": "https://example.org/a/b" });
  });
});

test.each([
  ["does_not_hold", "true", "unclear"],
  ["negative result", "yes", "unclear"],
  ["modality", "negative", "negated"],
  ["frequency", "never", "negated"],
])("a row whose %s is %s is not asserted", async (heading, value, code) => {
  const graph = await read("a.csv", `s,p,o,${heading}\nZorin,treats,gout,${value}\nZorin,treats,colds,\n`);
  expect([lines(graph), codes(graph)]).toEqual([["Zorin | treats | colds"], [code]]);
});

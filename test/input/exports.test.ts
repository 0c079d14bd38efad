import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { readGraph } from "../../src/input/index.js";
import { tempFile } from "../support/temp-file.js";
import { codes, lines, optionsOf, read } from "./support.js";

const fixture = (name: string) => packagePath(`test/fixtures/exports/${name}`);
const files = (contents: Record<string, string>) =>
  Object.entries(contents).map(([name, text]) => tempFile(name, text));
const index = readFileSync(fixture("index.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(index)("$file: $expected", async ({ file, args, must_contain, must_not_contain }) => {
  const told = lines(await readGraph(fixture(file), optionsOf(args)))
    .join("\n")
    .toLowerCase();
  for (const wanted of must_contain) expect(told).toContain(wanted.toLowerCase());
  for (const unwanted of must_not_contain) expect(told).not.toContain(unwanted.toLowerCase());
});

describe("tools' exports need no flags", () => {
  test("neo4j-admin's ids are apart in each space, and an end that no file names is not told", async () => {
    const graph = await readGraph(
      files({
        "people.csv": "id:ID(Person),name,speaks:string[],x:IGNORE,:LABEL\n1,Ruth,Danish;Tamil,9,Sailor;Poet\n",
        "ships.csv": ":ID(Ship),name\n1,Grey Petrel\n",
        "links.csv": ":START_ID(Person),since:int,:END_ID(Ship),:TYPE\n1,1990,1,COMMANDS\n1,,2,OWNS\n",
      }),
    );
    expect(lines(graph)).toEqual([
      "Ruth | commands | Grey Petrel (since: 1990)",
      ...["speaks | Danish", "speaks | Tamil", "type | Poet", "type | Sailor"].map((fact) => `Ruth | ${fact}`),
    ]);
    expect(codes(graph)).toContain("opaque_id");
  });

  test("Neptune", async () => {
    const nodes = "~id,~label,name:String\nv1,pilot,Ada\nv2,pilot,Bo\n";
    const graph = await readGraph(
      files({ "v.csv": nodes, "e.csv": "~id,~from,~to,~label,since:Int\ne1,v1,v2,knows,1990\n" }),
    );
    expect(lines(graph)).toEqual(["Ada | knows | Bo (since: 1990)", "Ada | type | pilot", "Bo | type | pilot"]);
  });

  test("KGX cites its sources, and leaves out what is negated or limited by a code", async () => {
    const edge = (object, negated, frequency) =>
      `urn:uuid:1\tCHEBI:90001\tbiolink:treats\t${object}\tRO:0002606\t${negated}\t${frequency}\tPMID:1|PMID:2\tinfores:x\n`;
    const graph = await readGraph(
      files({
        "nodes.tsv":
          "id\tcategory\tname\txref\nCHEBI:90001\tbiolink:Drug|biolink:NamedThing\tVelotrin\tX:1\n" +
          "MONDO:0990001\t\tmarsh fever\t\nMONDO:0990002\t\tdune cough\t\n",
        "edges.tsv":
          "id\tsubject\tpredicate\tobject\trelation\tnegated\tfrequency_qualifier\tpublications\tprimary_knowledge_source\n" +
          edge("MONDO:0990001", "", "") +
          edge("MONDO:0990002", "True", "") +
          edge("MONDO:0990002", "False", "HP:0040285"),
      }),
    );
    expect(lines(graph)).toEqual(["Velotrin | category | Drug", "Velotrin | treats | marsh fever"]);
    expect(graph.triples.find(({ predicate }) => predicate === "treats").citation).toEqual({
      ...{ relation: "RO:0002606", publications: "PMID:1, PMID:2", primary_knowledge_source: "infores:x" },
    });
  });

  test("ends with their labels beside them, as Monarch and SSSOM have them", async () => {
    const text =
      "subject_id\tsubject_label\tpredicate_id\tpredicate_modifier\tobject_id\tobject_label\n" +
      "X:00001\tVelotrin\tbiolink:treats\t\tY:00001\tgout\nX:00001\tVelotrin\tbiolink:treats\tNot\tY:00002\tflu\n";
    expect(lines(await read("a.tsv", text))).toEqual(["Velotrin | treats | gout"]);
  });

  test("PrimeKG lists each edge both ways, which says nothing of its direction", async () => {
    const graph = await read(
      "kg.csv",
      `relation,display_relation,x_index,x_type,x_name,y_index,y_type,y_name
       drug_effect,side effect,2,effect/phenotype,rash,1,drug,Velotrin
       disease_disease,parent-child,3,disease,fever,4,disease,marsh fever
       disease_disease,parent-child,4,disease,marsh fever,3,disease,fever`,
    );
    expect(lines(graph)).toEqual([
      "Velotrin | side effect | rash",
      "fever | connected to | marsh fever (relation: parent-child)",
    ]);
  });

  test("GraphRAG's Parquet tables make one graph", async () => {
    const graph = await readGraph(["entities.parquet", "relationships.parquet"].map(fixture));
    expect(lines(graph)).toEqual([
      "MARA VENN | connected to | OSTRAL FERRIES (description: Mara Venn founded Ostral Ferries.)",
      "MARA VENN | description | A shipowner.",
      "MARA VENN | type | PERSON",
    ]);
    expect(graph.triples.map(({ subjectId, citation }) => [subjectId, citation.text_unit_ids])).toEqual(
      Array(3).fill(["MARA VENN", "9b1c7f0a22d34e56"]),
    );
  });

  test("LightRAG's edges keep their descriptions, and cite their chunks", async () => {
    const data = {
      description: '"Ada runs it."&lt;SEP&gt;"Ada built it."',
      keywords: '"work"',
      source_id: "chunk-1",
      weight: 2,
    };
    const keys = Object.keys(data).map((name) => `<key id="${name}" attr.name="${name}"/>`);
    const values = Object.entries(data).map(([name, value]) => `<data key="${name}">${value}</data>`);
    const edge = `<edge source='"MILL"' target='"ADA"'>${values.join("")}</edge>`;
    const graph = await read(
      "a.graphml",
      `<graphml>${keys.join("")}<graph edgedefault="undirected">${edge}</graph></graphml>`,
    );
    expect(lines(graph)).toEqual([
      "MILL | connected to | ADA (description: Ada runs it. Ada built it.) (keywords: work)",
    ]);
    expect(graph.triples[0]).toMatchObject({ symmetric: true, citation: { source_id: "chunk-1", weight: "2" } });
  });

  test("LangChain's documents, one on each line, cite their sources", async () => {
    const document = (name, page) => ({
      nodes: [],
      relationships: [{ source: { id: name }, target: { id: "Acme", properties: { size: 4 } }, type: "WORKS_AT" }],
      source: { metadata: { page }, page_content: "…" },
    });
    const graph = await read(
      "a.jsonl",
      [document("Ada", 1), document("Bo", 2)].map((it) => JSON.stringify(it)).join("\n"),
    );
    expect(lines(graph)).toEqual(["Acme | size | 4", "Ada | works at | Acme", "Bo | works at | Acme"]);
    expect(graph.triples.find(({ subject }) => subject === "Bo").citation).toEqual({ "document page": "2" });
  });

  test("Shopify's variants each keep their own values", async () => {
    const graph = await read(
      "products.csv",
      `Handle,Title,Tags,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Grams,Variant Price,Variant Compare At Price,Image Src
       mug,Mug,"tea, gift",TRUE,Size,Small,Glaze,Blue,300,14.00,16.00,a.jpg
       mug,,,,,Large,,Red,300,19.00,,b.jpg
       mug,,,,,,,,,,,c.jpg
       jug,Jug,,TRUE,Title,Default Title,,,,9.00,,`,
    );
    expect(lines(graph)).toEqual([
      "Jug | price | 9.00",
      "Mug | size | Large (glaze: Red) (price: 19.00)",
      "Mug | size | Small (glaze: Blue) (price: 14.00) (compare at price: 16.00)",
      "Mug | tags | gift",
      "Mug | tags | tea",
      "Mug | weight in grams | 300",
    ]);
  });

  test.each([
    [
      "a.json",
      {
        multigraph: true,
        nodes: [],
        links: [
          ["Bo", 0],
          ["Cy", 0],
          ["Di", "hired"],
        ].map(([target, key]) => ({ source: "Ada", target, key })),
      },
    ],
    [
      "a.graphml",
      `<graphml><graph>${[
        ["Bo", 0],
        ["Cy", 0],
        ["Di", "hired"],
      ]
        .map(([to, id]) => `<edge source="Ada" target="${to}" id="${id}"/>`)
        .join("")}</graph></graphml>`,
    ],
  ])("a multigraph's key in %s is no id, and may be its label", async (name, contents) => {
    const graph = await read(name, contents);
    expect(lines(graph)).toEqual(["Ada | connected to | Bo", "Ada | connected to | Cy", "Ada | hired | Di"]);
    for (const { id } of graph.triples) expect(id).toMatch(/^[\da-f]{16}$/);
  });
});

describe("a workbook", () => {
  test("gives its visible sheets, with values as they are shown and dates that cannot be misread", async () => {
    const graph = await readGraph(fixture("catalogue.xlsx"));
    const harbour = ["code | 007", "discount | 15%", "fits | Quay Shade", "in stock | true", "launch | 2021-03-04"];
    expect(lines(graph)).toEqual([
      ...["maker | Brightfen", "price | -$5.00", "weight | 1.5 kg"].map((fact) => `Fjord Lamp | ${fact}`),
      ...[...harbour, "maker | Brightfen", "price | $1,289.90", "season | May 2021", "weight | 0.3"].map(
        (fact) => `Harbour Lamp | ${fact}`,
      ),
    ]);
    expect(codes(graph)).toEqual(["bad_record", "negated", "not_a_row", "other_field", "placeholder"]);
  });

  test("gives one sheet on request, whatever the file is called", async () => {
    const bytes = readFileSync(fixture("catalogue.xlsx"));
    expect(lines(await read("upload", bytes, { sheet: "costs", format: "table" }))).toEqual([
      "Harbour Lamp | cost | 3",
    ]);
    await expect(read("a.xlsx", bytes, { sheet: "Prices" })).rejects.toThrow("--sheet one of: Lamps, Links");
  });
});

test("Parquet's numbers keep their digits, and gain none", async () => {
  expect(lines(await readGraph(fixture("typed.parquet")))).toEqual(
    ["launch | 2021-03-04", "mass | 0.1", "price | 19.90", "serial | 9007199254740993"].map((fact) => `Lamp | ${fact}`),
  );
});

test("an OBO ontology gives its definitions and relations, less what is obsolete or denied", async () => {
  const text = `format-version: 1.2

[Term]
id: XO:0000002
name: marsh reed
def: "A reed \\"of\\" marshes! Tall." [PMID:1]
synonym: "fen reed" EXACT []
is_a: XO:0000001 {source="PMID:2"} ! wetland plant
relationship: part_of XO:0000003 ! fen
relationship: has_part XO:0000004 {cardinality="0"} ! thorn

[Term]
id: XO:0000009
name: old reed
is_a: XO:0000001
is_obsolete: true

[Typedef]
id: part_of
name: part of
`;
  const graph = await read("xo.txt", text);
  expect(lines(graph)).toEqual(
    ['definition | A reed "of" marshes! Tall.', "is a kind of | wetland plant", "part of | fen"].map(
      (it) => `marsh reed | ${it}`,
    ),
  );
  expect(graph.triples.map(({ citation }) => citation)).toEqual([{ xref: "PMID:1" }, { source: "PMID:2" }, undefined]);
  expect(codes(graph)).toEqual(["negated", "other_name", "withdrawn"]);
});

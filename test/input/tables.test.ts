import { truncateSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readGraph } from "../../src/input/index.js";
import { tempFile } from "../support/temp-file.js";
import { codes, complaint, lines, read } from "./support.js";

describe("edge lists", () => {
  test.each([
    ["semicolons and decimal commas", "Ada;height;1,5\nBo, Jr;code;007\n"],
    [
      "a title and blank rows",
      'My graph, 2024;;\n;;\n\nSubject;Predicate;Object\nAda;height;1,5\n;;\n"Bo, Jr";code;007\n',
    ],
    ["a title and no header", "My graph\nAda\theight\t1,5\nBo, Jr\tcode\t007\n"],
    ["Excel's hint", "sep=;\nAda;height;1,5\nBo, Jr;code;007\n"],
    ["other columns in another order", 'Source,TAIL,relation,Head\nx,"1,5",height,Ada\ny,007,code,"Bo, Jr"\n'],
    ["a spreadsheet's quotes among tabs", 's\tp\to\nAda\theight\t"1,5"\n"Bo, Jr"\tcode\t007\n'],
    [
      "Gephi's columns",
      'Source,Target,Type,Id,Label,Weight\nAda,"1,5",Directed,0,height,1\n"Bo, Jr",007,Directed,1,code,1\n',
    ],
    ["a header that names only the predicate", "person;relation;thing\nAda;height;1,5\nBo, Jr;code;007\n"],
    ["Markdown's frame", "| s | p | o |\n|---|:-:|---|\n| Ada | height | 1,5 |\n| Bo, Jr | code | 007 |\n"],
    ["brackets", '(Ada,height,"1,5"),\n("Bo, Jr",code,007)\n'],
    ["a space before each quote", '"Ada", "height", "1,5"\n"Bo, Jr", "code" , "007"\n'],
    ["Python's tuples", "('Ada', 'height', '1,5'),\n('Bo, Jr', \"code\", '007')\n"],
    ["pandas' numbered columns and index", ',0,1,2\n0,Ada,height,"1,5"\n1,"Bo, Jr",code,007\n'],
    ["bars", "subject | predicate | object\nAda | height | 1,5\n# a comment\nBo, Jr | code | 007\n"],
  ])("with %s", async (_, text) => {
    expect(lines(await read("edges.csv", text))).toEqual(["Ada | height | 1,5", "Bo, Jr | code | 007"]);
  });

  test("what is not read is reported", async () => {
    const graph = await read("a.csv", "Export\nsource,label,target\nAda,pet,cat\nAda,age,\n");
    expect(graph.skipped.map(({ code }) => code)).toEqual(["not_a_row", "empty_object"]);
  });

  test("a column after the ends is not taken for the predicate", async () => {
    expect(lines(await read("a.csv", "source,target,year\nAda,Bo,1990\n"))).toEqual([
      "Ada | connected to | Bo (year: 1990)",
    ]);
  });

  test("a triple that looks like a header is not one", async () => {
    const graph = await read("a.csv", "dog,has,head\nhead,opposite of,tail\n");
    expect(lines(graph)).toEqual(["dog | has | head", "head | opposite of | tail"]);
  });

  test.each(["Ada,P31,poet", "Ada,RO:0002213,Bo", "/m/027rn,borders,Bo", "Q42,born in,Q350"])(
    "%s is not narrated",
    async (row) => {
      const graph = await read("a.csv", `${row}\nQ1,followed by,Q2\n`);
      expect([lines(graph), codes(graph)]).toEqual([["Q1 | followed by | Q2"], ["opaque_id"]]);
    },
  );

  test("in TSV a quote is a plain character", async () => {
    const graph = await read("a.tsv", 'Bowie\tsong\t"Heroes"\n"Weird Al" Y.\tsize\t12"\n');
    expect(lines(graph)).toEqual(['"Weird Al" Y. | size | 12"', 'Bowie | song | "Heroes"']);
  });

  test("Wikidata's ids need labels, and a value that only looks like one does not", async () => {
    const text = "Q1,P17,Q2\nAudi,model,Q7\n";
    expect(lines(await read("a.csv", text))).toEqual(["Audi | model | Q7"]);
    const { triples } = await read("a.csv", text, { labels: { Q1: "Oslo", P17: "country", Q2: "Norway" } });
    expect(triples[0]).toMatchObject({ subject: "Oslo", subjectId: "Q1", predicate: "country", object: "Norway" });
  });

  test.each([
    ["IRIs and a plain predicate", "http://example.org/Ada_King,birthPlace,http://example.org/New_York"],
    ["an undeclared prefix", "ex:Ada_King,ex:birthPlace,ex:New_York"],
    ["labels among plain ids", "e1,birthPlace,e2\ne1,rdfs:label,Ada King\ne2,rdfs:label,New York"],
  ])("identifiers become words: %s", async (_, rows) => {
    const graph = await read("a.csv", `s,p,o\n${rows}\n`);
    expect([lines(graph), graph.skipped]).toEqual([["Ada King | birth place | New York"], []]);
  });

  test("a bare Wikidata id beside a prefixed one is not narrated", async () => {
    const graph = await read("a.csv", "Q1,wdt:P17,Q2\nQ1,wdt:P17,Q3\n", {
      labels: { Q1: "Oslo", P17: "country", Q2: "Norway" },
    });
    expect([lines(graph), codes(graph)]).toEqual([["Oslo | country | Norway"], ["opaque_id"]]);
  });

  test("what only looks like an identifier stays as typed", async () => {
    const graph = await read("a.csv", "s,p,o\npod:web,image,nginx:latest\n1984,dc:creator,Orwell\n");
    expect(lines(graph)).toEqual(["1984 | creator | Orwell", "pod:web | image | nginx:latest"]);
  });

  test("any cells survive any delimiter", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a7é,;"|\t\n ') }).map((value) => `x${value}x`);
    const rows = fc.array(fc.tuple(cell, fc.constant("likes"), cell), { minLength: 1 });
    const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (graph, delimiter) => {
      const { triples } = await read(
        "a.csv",
        Papa.unparse([["subject", "predicate", "object"], ...graph], { delimiter }),
      );
      expect(triples.map(({ subject, predicate, object }) => [subject, predicate, object])).toEqual(graph);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    ['s,p,o\na,b,"two\nlines"\na,b,c,d\n', /line 4: expected 3 cells, and found 4/],
    ["a,b,c\na,b,c,d\na,b,c,d\n", /line 2: expected 3 cells/],
    ["a,b,c\na,b\n", /line 2: expected 3 cells, and found 2/],
    ['a,b,c\na,b,"c\n', /line 2: a quoted cell/],
    ["s,p,o\n,b,c\n", /line 2: the subject is blank/],
    [`a,b,${"c".repeat(20_001)}`, /line 1: .*20,000 characters/],
    [Buffer.from("Zo\xeb,b,c", "latin1"), /--encoding/],
  ])("a bad file is told what and where (%#)", async (text, message) => {
    expect(await complaint(read("a.csv", text))).toMatch(message);
  });

  test("a label column makes a table", async () => {
    const graph = await read("a.csv", "Stad,Flod\nOslo,Alna\n", { labelColumn: "flod" });
    expect(lines(graph)).toEqual(["Alna | stad | Oslo"]);
  });

  test.each(["\t", ";"])("WebNLG's lines keep their meaning when %j parts them", async (delimiter) => {
    const graph = await read("a.txt", "Ada_King | birthPlace | New_York\n".replaceAll(" | ", delimiter));
    expect(lines(graph)).toEqual(["Ada King | birth place | New York"]);
  });

  test.each([
    ["a.csv", "a,b,c\n", 2_000_001, "2,000,000 records"],
    ["a.tsv", `a${"\t".repeat(999)}\n`, 20_001, "20,000,000 cells"],
    ["a.jsonl", "[]\n", 2_000_001, "2,000,000 records"],
  ])("%s is refused at a limit, before the fault that lies beyond it", async (name, row, count, limit) => {
    await expect(read(name, `${row.repeat(count)}"`)).rejects.toThrow(limit);
  });

  test("a file past the limit is refused unread", async () => {
    const file = tempFile("big.csv", "");
    truncateSync(file, 257 * 2 ** 20);
    await expect(readGraph(file)).rejects.toThrow("256 MiB");
  });
});

describe("tables", () => {
  const catalogue =
    "Price list\nSKU;Product;Price (EUR);Colours;Photo\n007;Lamp;5,50;red| blue;a.jpg\n008;Lamp;;green;\n";
  const table = (options) => read("a.csv", catalogue, { format: "table", ...options });

  test("a row is a thing, and an empty cell is no fact", async () => {
    const graph = await table({ idColumn: "sku", labelColumn: "Product", separator: "|" });
    expect(
      graph.triples.map(({ subjectId, subject, predicate, object }) => [subjectId, subject, predicate, object]),
    ).toEqual([
      ["007", "Lamp", "price (EUR)", "5,50"],
      ["007", "Lamp", "colours", "red"],
      ["007", "Lamp", "colours", "blue"],
      ["008", "Lamp", "colours", "green"],
    ]);
    expect(codes(graph)).toEqual(["media", "not_a_row"]);
  });

  test("rows with one name and no id stay apart", async () => {
    expect(new Set((await table({})).triples.map(({ subjectId }) => subjectId))).toEqual(new Set(["Lamp", "Lamp#2"]));
  });

  test("headings that group the columns are not the header, and a price is not a name", async () => {
    const graph = await read("a.csv", "Item,,Values,\nSKU,Price,Stock,Colour\n007,5,2,red\n", { format: "table" });
    expect(lines(graph)).toEqual(["007 | colour | red", "007 | price | 5", "007 | stock | 2"]);
  });

  test.each([
    ["Handle,Title,Size\nada-king,Ada King,3\n", ["Ada King | handle | ada-king", "Ada King | size | 3"]],
    ["Name,Tag,Tag,Tag\nLamp,a,b,c\n", ["Lamp | tag | a", "Lamp | tag | b", "Lamp | tag | c"]],
    ["Model,Size,Size,Size\nLamp,1,2,3\n", ["Lamp | size | 1", "Lamp | size | 2", "Lamp | size | 3"]],
    ["Colour,Product\nred,Lamp\n", ["Lamp | colour | red"]],
    ["First Name,Last Name,Size\nAda,King,3\n", ["Ada King | size | 3"]],
    ["personId:ID,name,size:int,:LABEL\np1,Ada King,3,Poet\n", ["Ada King | size | 3", "Ada King | type | Poet"]],
  ])("the name is found in %j", async (text, facts) => {
    expect(lines(await read("a.csv", text, { format: "table" }))).toEqual(facts);
  });

  test("placeholders, markup and pictures are set aside, and NA is a value", async () => {
    const text = "Name,Size,Origin,Body,Image Src\nLamp,#N/A,NA,<p>Bright</p>,https://example.org/1\n";
    const graph = await read("a.csv", text, { format: "table" });
    expect([lines(graph), codes(graph)]).toEqual([["Lamp | origin | NA"], ["machine_data", "media", "placeholder"]]);
    expect((await read("a.csv", text, { format: "table", all: true })).triples).toHaveLength(4);
  });

  test("every filled cell is one fact about its own row, however the file is saved", async () => {
    const cell = fc.oneof(
      fc.constant(""),
      fc.string({ unit: fc.constantFrom(...'07é,;"\n ') }).map((it) => `0${it}x`),
    );
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 1 });
    const saved = fc.record({ delimiter: fc.constantFrom(",", ";", "\t"), newline: fc.constantFrom("\n", "\r\n") });
    const property = fc.asyncProperty(rows, saved, async (cells, style) => {
      const text = Papa.unparse(
        [["id", "name", "size", "code"], ...cells.map((row, id) => [id, "Lamp", ...row])],
        style,
      );
      const { triples } = await read("a.csv", text, { format: "table" });
      expect(triples.map(({ subjectId, object }) => [subjectId, object])).toEqual(
        cells.flatMap((row, id) => row.filter(Boolean).map((value) => [String(id), value])),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a first record with too many cells is a fault, and not taken for the header", async () => {
    const reading = read("a.csv", "Name,Price\nLamp,5,red,big\nChair,6\n", { format: "table" });
    expect(lines(await reading)).toEqual(["Chair | price | 6"]);
    expect(await complaint(reading)).toMatch("line 2: expected 2 cells");
  });

  test("a wrong column is refused with the right ones", async () => {
    await expect(table({ labelColumn: "Name" })).rejects.toThrow("--label-column one of: SKU, Product");
    expect(await complaint(table({ idColumn: "Product", labelColumn: "SKU" }))).toMatch(
      'line 4: the id "Lamp" belongs to both',
    );
  });

  test("a table of nodes names an edge list's ends", async () => {
    const files = [
      tempFile("edges.csv", "Source,Target,Label\n1,2,knows\n"),
      tempFile("nodes.csv", "Id,Label\n1,Ada\n2,Bo\n"),
    ];
    expect(lines(await readGraph(files, { format: "table" }))).toEqual(["Ada | knows | Bo"]);
  });

  test("and ends that have prefixes", async () => {
    const files = [
      tempFile("edges.tsv", "subject\tpredicate\tobject\nDRUG:1\tbio:treats\tILL:2\n"),
      tempFile("nodes.tsv", "id\tname\nDRUG:1\tZorvex\nILL:2\tgout\n"),
    ];
    expect(lines(await readGraph(files, { format: "table" }))).toEqual(["Zorvex | treats | gout"]);
  });

  test("JSON records are a table too", async () => {
    const records = '{"products": [{"name": "Lamp", "price": 5.50, "size": {"height": 3}}]}';
    expect(lines(await read("a.json", records, { format: "table" }))).toEqual([
      "Lamp | price | 5.50",
      "Lamp | size height | 3",
    ]);
  });
});

test.each([
  ["a.csv", "city,cityLabel,population\nhttp://www.wikidata.org/entity/Q1,Oslo,5\n"],
  ["a.csv", "s,p,o\nhttp://example.org/Oslo,http://example.org/population,5\n"],
  [
    "a.tsv",
    '?city\t?name\t?population\n<http://example.org/e1>\t"Oslo"@en\t"5"^^<http://www.w3.org/2001/XMLSchema#integer>\n',
  ],
  ["a.json", [{ item: "http://www.wikidata.org/entity/Q1", itemLabel: "Oslo", population: "5" }]],
  [
    "a.json",
    {
      head: { vars: ["cityLabel", "population", "mayor"] },
      results: {
        bindings: [{ cityLabel: { type: "literal", value: "Oslo" }, population: { type: "literal", value: "5" } }],
      },
    },
  ],
  [
    "a.srx",
    `<sparql><head><variable name="city"/><variable name="population"/></head><results><result>
     <binding name="city"><uri>http://example.org/Oslo</uri></binding>
     <binding name="population"><literal>5</literal></binding></result></results></sparql>`,
  ],
])("SPARQL results in %s (%#)", async (name, contents) => {
  expect(lines(await read(name, contents))).toEqual(["Oslo | population | 5"]);
});

test("a spreadsheet's total and failed formulas are no facts", async () => {
  const graph = await read("a.csv", "Name,Price,Margin\nTotal,4,1\nLamp,5,#DIV/0!\nTotal,9,#REF!\n", {
    format: "table",
  });
  expect(lines(graph)).toEqual(["Lamp | price | 5", "Total | margin | 1", "Total | price | 4"]);
  expect(codes(graph)).toEqual(["not_a_row", "placeholder"]);
});

test("a row that has only a number is named by its heading too", async () => {
  const graph = await read("a.csv", "Order ID,Freight\n10248,32.38\n", { format: "table" });
  expect(lines(graph)).toEqual(["Order 10248 | freight | 32.38"]);
});

import { describe, expect, test } from "vitest";
import { lines, optionsOf, read } from "./support.js";

/** The options of each way that a refusal offers. */
const adviceIn = (message: string) =>
  [...message.matchAll(/add (--.*?)\.(?: |$)/g)].map(([, flags]) =>
    optionsOf(flags.match(/"[^"]*"|\S+/g).map((it) => it.replaceAll('"', ""))),
  );

test.each([
  ["name,price,colour,size\nLamp,5,red,L", "Lamp | size | L"],
  ["City,Country,Mayor\nOslo,Norway,Al\nLund,Sweden,Bo", "Oslo | mayor | Al"],
  ["fruit,price,colour\napple,5,red\npear,6,green", "pear | price | 6"],
  ["Land,Fläche,Hauptstadt\nNorvale,12,Ansel", "Norvale | hauptstadt | Ansel"],
  ["Country,1990,2000\nNorvale,5,6", "Norvale | 2000 | 6"],
  ["Flight,From,To,Price\nNV1,Oslo,Rome,5", "NV1 | to | Rome"],
  ["Album,Artist,Label\nBlue,Ansa Veld,Reprise", "Blue | label | Reprise"],
  ["Employee,Title,Age\nAda,Cook,3", "Ada | title | Cook"],
  ["Object Number,Department,Artist,Title\n1979.4,Prints,Ansa Veld,Two Herons", "Two Herons | artist | Ansa Veld"],
  ["SKU,Colour,Price\nL-7,red,5", "L-7 | colour | red"],
  ["id,name,year,population,area\n1,Oslo,1990,5,2\n1,Oslo,2000,6,3", "Oslo | area | 3 (year: 2000)"],
  ["id,name,employer,role\n1,Ada,Acme,cook\n1,Ada,Lux,pilot", "Ada | employer | Lux (role: pilot)"],
  ["name,tags\nLamp,\"['a', 'b']\"", "Lamp | tags | b"],
  ["Slug,Title,Size,Price\nm,Mug,Small,14\nm,,Large,19", "Mug | size | Large (price: 19)"],
  ["id,name,category\nX:1,Velotrin,biolink:Drug|biolink:NamedThing", "Velotrin | category | Drug"],
  ["id,inventory_no,creator,title\n1,A-12,Ansa Veld,The Night Manager", "The Night Manager | creator | Ansa Veld"],
  ["inventory_no,maker,work_title,year\nA-12,Ansa Veld,Two Herons,1853", "Two Herons | maker | Ansa Veld"],
  ["title,date\nHerons,[1900]", "Herons | date | [1900]"],
])("%j can only be a table", async (text, fact) => {
  expect(lines(await read("a.csv", text))).toContain(fact);
});

test.each([
  ["Ada,Knows,Bo\nCy,Works For,Acme", "Ada | knows | Bo"],
  ["Oslo,Country,Norway\nRome,Mayor,Bo", "Oslo | country | Norway"],
  ["city,kind of,place\ndog,eats,meat", "city | kind of | place"],
  ["Ada,spouse,Bo\nCy,employer,Acme", "Ada | spouse | Bo"],
  ["apple,colour,red\npear,weight,3", "apple | colour | red"],
  ["Person0,home,Town0", "Person0 | home | Town0"],
  ["Person0,home,Town0\nPerson10,home,Town10\nPerson11,home,Town11", "Person0 | home | Town0"],
  ["東京,首都,日本\n大阪,位置,関西", "東京 | 首都 | 日本"],
  ["from,to,type,price\nOslo,Rome,train,5", "Oslo | train | Rome (price: 5)"],
  ["person1,person2,relation\nAda,Bo,knows", "Ada | knows | Bo"],
  ["Here they are:\n```csv\ns,p,o\nAda,knows,Bo\n```\nAnything else?", "Ada | knows | Bo"],
  ["```\nAda,knows,Bo\n```", "Ada | knows | Bo"],
  ["1. (Ada, knows, Bo)\n2. (Bo, likes, Cy)", "Ada | knows | Bo"],
  ["The triples:\n\n| Subject | Predicate | Object |\n|---|---|---|\n| Ada | knows | Bo |", "Ada | knows | Bo"],
])("%j is an edge list", async (text, fact) => {
  expect(lines(await read("a.txt", text))).toContain(fact);
});

test.each([
  [
    "Gemälde,Maler,Ort\nReiher,Piet Orm,Tarnby",
    ["Reiher | maler | Piet Orm", "Reiher | piet orm | Tarnby", "Gemälde | maler | Ort"],
  ],
  [
    "drug,treats,disease\nVelotrin,treats,gout",
    ["Velotrin | disease | gout", "Velotrin | treats | gout", "drug | treats | disease"],
  ],
  [
    "drug,treats,side effect\nvelotrin,marsh fever,nausea",
    ["velotrin | treats | marsh fever", "velotrin | marsh fever | nausea", "drug | treats | side effect"],
  ],
  [
    "cultivar,breeder,rootstock\npippin,ann lee,quince",
    ["pippin | breeder | ann lee", "pippin | ann lee | quince", "cultivar | breeder | rootstock"],
  ],
  ["name,relationship,phone\nAda,sister,555", ["Ada | phone | 555", "Ada | sister | 555"]],
  ["person,company,relation\nAda,Acme,leads", ["Ada | company | Acme", "Ada | leads | Acme"]],
  [",who,what,whom\n0,Ada,knows,Bo", ["Ada | whom | Bo", "Ada | knows | Bo"]],
  ["Ada,Grey Petrel,COMMANDS\nBo,Grey Petrel,OWNS", ["Ada | grey petrel | COMMANDS", "Ada | commands | Grey Petrel"]],
  ["subject,predicate,negated\nAda,knows,no", ["Ada | predicate | knows"]],
  ["col1,col2,col3\nAda,knows,Bo", ["Ada | col3 | Bo", "Ada | knows | Bo", "col1 | col2 | col3"]],
  ["Ada,leads,Acme,1990\nBo,leads,Lux,1999", ["Ada | leads | Acme (note: 1990)"]],
  [
    "country,countryLabel,capital,capitalLabel,population\nhttp://x.org/1,Norvale,http://x.org/2,Ansel,5",
    ["Norvale | population | 5", "Norvale | capital | Ansel (population: 5)"],
  ],
])("%j is refused, and each way that is advised works", async (text, facts) => {
  const ways = adviceIn(
    await read("a.csv", text).then(
      () => "",
      ({ message }) => message,
    ),
  );
  expect(ways).toHaveLength(facts.length);
  for (const [index, options] of ways.entries())
    expect(lines(await read("a.csv", text, options))).toContain(facts[index]);
});

test("JSON records are a table, an edge list or either, as rows are", async () => {
  expect(lines(await read("a.json", { products: [{ name: "Lamp", price: 5 }] }))).toEqual(["Lamp | price | 5"]);
  const records = [{ drug: "Velotrin", illness: "gout", effect: "treats", year: 1990 }];
  const options = { subjectColumn: "drug", predicateColumn: "effect", objectColumn: "illness" };
  expect(lines(await read("a.json", records, options))).toEqual(["Velotrin | treats | gout (year: 1990)"]);
  await expect(read("a.json", records, { ...options, objectColumn: "ilness" })).rejects.toThrow(
    "one of: drug, illness",
  );
  await expect(read("a.json", { settings: { a: 1 } })).rejects.not.toThrow("--format table");
});

test("a table's columns may qualify or cite their row", async () => {
  const options = { qualifierColumns: ["Year"], citationColumns: ["Census"] };
  const graph = await read("a.csv", "City,Year,Population,Census\nOslo,1990,5,no. 4\n", options);
  expect([lines(graph), graph.triples[0].citation]).toEqual([
    ["Oslo | population | 5 (year: 1990)"],
    { Census: "no. 4" },
  ]);
});

describe("a query's columns", () => {
  const things = [
    "Ada",
    "Bo",
    "Oslo",
    "Rome",
    "Norway",
    "Prize",
    "Medal",
    "Emma",
    "Kim",
    "poet",
    "cook",
    "Danish",
    "Tamil",
  ];
  const results = (...rows: string[]) => {
    const iris = rows.map((row) =>
      row.split(",").map((cell) => (things.includes(cell) ? `http://x.org/${cell}` : cell)),
    );
    return read("a.csv", iris.join("\n"), { format: "sparql" });
  };

  test.each([
    [
      ["person,award,year", "Ada,Prize,1990", "Ada,Medal,1999"],
      ["Ada | award | Medal (year: 1999)", "Ada | award | Prize (year: 1990)"],
    ],
    [
      ["person,award,born", "Ada,Prize,1950", "Ada,Medal,1950"],
      ["Ada | award | Medal", "Ada | award | Prize", "Ada | born | 1950"],
    ],
    [
      ["city,year,population", "Oslo,1990,5", "Oslo,2000,6"],
      ["Oslo | population | 5 (year: 1990)", "Oslo | population | 6 (year: 2000)"],
    ],
    [["city,mayor,end", "Oslo,Ada,2001"], ["Oslo | mayor | Ada (end: 2001)"]],
    [
      ["city,mayor,mayorAge,area", "Oslo,Ada,50,4"],
      ["Oslo | area | 4", "Oslo | mayor | Ada (mayor age: 50)"],
    ],
    [
      ["book,author,born", "Emma,Ada,1950", "Kim,Ada,1950"],
      ["Emma | author | Ada (born: 1950)", "Kim | author | Ada (born: 1950)"],
    ],
    [
      ["city,country,population", "Oslo,Norway,5"],
      ["Oslo | country | Norway", "Oslo | population | 5"],
    ],
    [["city,height,unit", "Oslo,5,metre"], ["Oslo | height | 5 metres"]],
    [
      ["person,job,language", "Ada,poet,Danish", "Ada,poet,Tamil", "Ada,cook,Danish", "Ada,cook,Tamil"],
      ["Ada | job | cook", "Ada | job | poet", "Ada | language | Danish", "Ada | language | Tamil"],
    ],
    [["itemLabel,born", "Al,1642-01-01T00:00:00Z"], ["Al | born | 1642"]],
    [["itemLabel,born,precision", "Al,1642-01-01T00:00:00Z,11"], ["Al | born | 1642-01-01"]],
    [["event,date", "Prize,2020-01-01T00:00:00Z"], ["Prize | date | 2020-01-01"]],
    [["year,winner", "1990,Ada"], ["1990 | winner | Ada"]],
    [["count,city", "5,Oslo"], ["Oslo | count | 5"]],
  ])("%j", async (rows, facts) => {
    expect(lines(await results(...rows))).toEqual(facts);
  });
});

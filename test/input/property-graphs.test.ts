import { expect, test } from "vitest";
import { readGraph } from "../../src/input/index.js";
import { tempFile } from "../support/temp-file.js";
import { codes, lines, read } from "./support.js";

const graphml = (keys, body) => `<graphml xmlns:y="y">${keys}<graph>${body}</graph></graphml>`;
const key = (id, name = id) => `<key id="${id}" attr.name="${name}"/>`;
const data = (values) =>
  Object.entries(values)
    .map(([id, value]) => `<data key="${id}">${value}</data>`)
    .join("");
const [ada, bo] = ["Ada", "Bo"].map((name, id) => ({ type: "node", id, properties: { name } }));
const knows = {
  type: "relationship",
  id: 0,
  label: "KNOWS",
  start: { id: 0 },
  end: { id: 1 },
  properties: { since: 1990 },
};

test.each([
  [
    "networkx",
    "a.json",
    {
      directed: true,
      nodes: [{ id: "Ada" }, { id: "Bo" }],
      links: [{ source: "Ada", target: "Bo", relation: "knows", since: 1990 }],
    },
  ],
  [
    "D3",
    "a.json",
    { nodes: [{ name: "Ada" }, { name: "Bo" }], links: [{ source: 0, target: 1, type: "knows", since: 1990 }] },
  ],
  [
    "Cytoscape",
    "a.json",
    {
      elements: {
        nodes: [{ data: { id: "Ada" } }],
        edges: [{ data: { source: "Ada", target: "Bo", label: "knows", since: 1990 } }],
      },
    },
  ],
  ["APOC's lines", "all.json", [knows, ada, bo].map((record) => JSON.stringify(record)).join("\n")],
  ["APOC's object", "a.json", { nodes: [ada, bo], rels: [knows] }],
  ["APOC's query", "a.json", [{ a: ada, r: knows, b: bo }]],
  ["APOC's repeated rows", "a.json", [0, 1].map(() => ({ a: ada, r: knows, b: bo }))],
  [
    "Neo4j Browser",
    "a.json",
    [
      {
        a: { identity: 0, labels: [], properties: { name: "Ada" } },
        r: { identity: 0, start: 0, end: 1, type: "KNOWS", properties: { since: 1990 } },
        b: { identity: 1, labels: [], properties: { name: "Bo" } },
      },
    ],
  ],
  [
    "An extractor",
    "a.json",
    {
      entities: ["Ada", "Bo"].map((name, index) => ({ id: `e${index}`, name })),
      relations: [{ from: "e0", to: "e1", relationType: "knows", since: 1990, chunkId: "9e3921da66da5d76" }],
    },
  ],
  ["APOC's CSV", "a.csv", "_id,_labels,name,_start,_end,_type,since\n0,,Ada,,,,\n1,,Bo,,,,\n,,,0,1,KNOWS,1990\n"],
  [
    "Gephi",
    "a.graphml",
    graphml(
      key("edgelabel", "Edge Label") + key("d1", "since"),
      `<node id="0">${data({ label: "Ada", x: 1, y: 2, r: 0, size: 10 })}</node><node id="1">${data({ label: "Bo" })}</node>
       <edge source="0" target="1">${data({ edgelabel: "knows", weight: "1.0", d1: 1990 })}</edge>`,
    ),
  ],
  [
    "yEd",
    "a.graphml",
    graphml(
      '<key id="d1" for="edge" attr.name="since"><default>1990</default></key>',
      `<node id="n0">${data({ d6: "<y:ShapeNode><y:NodeLabel>Ada<y:LabelModel/></y:NodeLabel></y:ShapeNode>" })}
         <graph><node id="n0::n0">${data({ d6: "<y:NodeLabel>Bo</y:NodeLabel>" })}</node></graph></node>
       <edge source="n0" target="n0::n0">${data({ d9: "<y:PolyLineEdge><y:EdgeLabel>knows</y:EdgeLabel></y:PolyLineEdge>" })}</edge>`,
    ),
  ],
])("%s gives an edge with its property", async (_, name, contents) => {
  expect(lines(await read(name, contents))).toEqual(["Ada | knows | Bo (since: 1990)"]);
});

test("a list is several facts, and an embedding is none", async () => {
  const graph = await read("a.json", {
    nodes: [{ key: "Ada", attributes: { pet: ["cat", "dog"], vector: Array(64).fill(0.5) } }],
  });
  expect([lines(graph), codes(graph)]).toEqual([["Ada | pet | cat", "Ada | pet | dog"], ["machine_data"]]);
});

test("two exports' node 0 are two things", async () => {
  const files = ["Ada", "Bo"].map((name) => tempFile("a.json", JSON.stringify({ nodes: [{ id: 0, name, age: 3 }] })));
  const graph = await readGraph(files);
  expect(lines(graph)).toEqual(["Ada | age | 3", "Bo | age | 3"]);
  expect(graph.triples[0].subjectId).not.toBe(graph.triples[1].subjectId);
});

test.each([
  [{ firstName: "Ada", lastName: "King" }, "Ada King"],
  [{ id: "Ada" }, "Ada"],
  [{ customerName: "Acme" }, "Acme"],
  [{ username: "ada" }, "ada"],
  [{ customerID: "007" }, "Customer 007"],
])("a node with %j is called %s", async (properties, name) => {
  const node = { type: "node", id: 0, labels: ["Customer"], properties: { ...properties, imdbId: "1", age: 3 } };
  expect(lines(await read("a.json", [node]))).toEqual([`${name} | age | 3`, `${name} | type | customer`]);
});

test("among keys that are names, a number is a name", async () => {
  const links = ["1984", "A380"].map((target) => ({ source: "Orwell", target, label: "likes" }));
  const graph = await read("a.json", { nodes: [{ id: "Orwell" }, { id: "1984" }], links });
  expect(lines(graph)).toEqual(["Orwell | likes | 1984", "Orwell | likes | A380"]);
});

test("numbered nodes need names", async () => {
  const graph = {
    nodes: [
      { id: 0, town: "Oslo" },
      { id: 1, town: "Rome" },
    ],
    edges: [{ source: 0, target: 1 }],
  };
  await expect(read("a.json", graph)).rejects.toThrow("--labels");
  expect(lines(await read("a.json", graph, { labelColumn: "town" }))).toEqual(["Oslo | connected to | Rome"]);
});

test("an edge without an end is refused at its place", async () => {
  await expect(read("a.graphml", graphml("", '\n<edge source="a"/>'))).rejects.toThrow("line 2: <edge> has no target");
  await expect(read("a.json", { nodes: [], edges: [{ source: "a" }] })).rejects.toThrow("edges[0] lacks an end");
});

test.each([
  [
    'the field "links"',
    { nodes: [], edges: [{ source: "Ada", target: "Bo" }], links: [{ source: "Bo", target: "Cy" }] },
  ],
  ["Cy, a node", { nodes: ["Ada", "Bo", "Cy"], edges: [{ source: "Ada", target: "Bo" }] }],
  ["the column score", [{ a: ada, r: knows, b: bo, score: 3 }]],
])("what gives no triple is reported: %s", async (what, contents) => {
  const { triples, skipped } = await read("a.json", contents);
  expect(triples).toHaveLength(1);
  expect(skipped).toMatchObject([{ what: expect.stringContaining(what) }]);
});

test("a misspelt naming attribute is refused with the right ones", async () => {
  await expect(read("a.json", [ada], { labelColumn: "nmae" })).rejects.toThrow("--label-column one of: name");
});

/** The inputs of `growth.ts`. Each is built for a size, in proportion to it, and stays within the stated limits. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { READERS } from "../src/http/readers.js";
import { runBatch } from "../src/jobs/batch.js";
import { openJobs } from "../src/jobs/queue.js";
import { score } from "../src/lab/scoring/index.js";
import { handleMcp } from "../src/mcp/http.js";
import { fakeEngine } from "../test/support/engine.js";

interface Case {
  /** The larger of the two. */
  size: number;
  /** Only the work that it gives is timed. */
  prepare(size: number): Promise<() => Promise<unknown>>;
}

/** Each input's larger size, and how to build it. */
type Inputs<Input> = Record<string, [size: number, build: (size: number) => Input]>;

export const CASES: Record<string, Case> = {};

function add<Input>(entry: string, inputs: Inputs<Input>, work: (input: Input) => Promise<unknown>): void {
  for (const [name, [size, build]] of Object.entries(inputs)) {
    const prepare = async (size: number) => {
      const input = await build(size);
      return async () => work(input);
    };
    CASES[`${entry}: ${name}`] = { size, prepare };
  }
}

const list = <Item>(count: number, item: (index: number) => Item) => Array.from({ length: count }, (_, i) => item(i));
const lines = (count: number, line: (index: number) => string) => list(count, line).join("\n");
const filled = (unit: string, length: number) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);
const mapped = <Value, Result>(record: Record<string, Value>, map: (value: Value) => Result) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

const engine = await fakeEngine();
const freshPath = (name: string) => join(mkdtempSync(join(tmpdir(), "case-")), name);

/** Repeated, each is hard for some pattern or tokeniser. */
const UNITS = {
  letters: "a",
  base64: "iVBORw0KGgo+AAAA/NSUhEUg",
  digits: "7",
  "grouped digits": "1,000",
  abbreviations: "a.",
  spaces: " ",
  brackets: "(",
  quotes: '"',
  hyphens: "a-",
  "camel case": "aB",
  "capitalised words": "Town ",
  "combining marks": "e\u0301\u0301",
  sentences: "Oslo is in Norway. ",
};
const ofUnits = <Input>(size: number, build: (text: string) => Input): Inputs<Input> =>
  mapped(UNITS, (unit) => [size, (length) => build(`x${filled(unit, length - 2)}x`)]);

const GRAPHS: Record<string, (index: number) => string[]> = {
  hub: (i) => ["Hub", "links to", `Town ${i}`],
  "hub as object": (i) => [`Town ${i}`, "links to", "Hub"],
  chain: (i) => [`Town ${i}`, "links to", `Town ${i + 1}`],
  islands: (i) => [`Town ${i}`, "links to", `Port ${i}`],
  "one pair": (i) => ["Hub", `link ${i}`, "Town"],
  repeats: () => ["Hub", "links to", "Town"],
};
const OSLO = [["Oslo", "country", "Norway"]];

const verifying = {
  ...ofUnits(200_000, (text) => ({ triples: OSLO, text })),
  ...mapped(GRAPHS, (triple): Inputs<object>[string] => [
    10_000,
    (n) => ({ triples: list(n, triple), text: list(n, (i) => `${triple(i).join(" ")}.`).join(" ") }),
  ]),
};
add<object>("verify", verifying, (request) => engine.verify(request));
add(
  "verify a long value",
  ofUnits(20_000, (value) => ({ triples: [["Oslo", "motto", value]], text: `Oslo has the motto ${value}.` })),
  (request) => engine.verify(request),
);
add<object>(
  "text",
  {
    ...ofUnits(20_000, (value) => ({ triples: [[value, "motto", value]] })),
    ...mapped(GRAPHS, (triple): Inputs<object>[string] => [1000, (n) => ({ triples: list(n, triple) })]),
    glossary: [
      8000,
      (n) => ({
        triples: OSLO,
        glossary: Object.fromEntries(list(n, (i) => [`link${i}`, "{subject} joins {object}"])),
      }),
    ],
  },
  (request) => engine.kgToText(request),
);
const drafting = await fakeEngine({ drafts: true });
add<object>(
  "text in drafts",
  {
    ...ofUnits(20_000, (value) => ({ triples: [[value, "motto", value]] })),
    ...mapped(GRAPHS, (triple): Inputs<object>[string] => [4000, (n) => ({ triples: list(n, triple) })]),
  },
  (request) => drafting.kgToText(request),
);
add<object>(
  "glossary",
  {
    ...ofUnits(200, (predicate) => ({ triples: list(100, (i) => ["Oslo", `${predicate.slice(3)}${i}`, "Norway"]) })),
    predicates: [4000, (n) => ({ triples: list(n, GRAPHS["one pair"]!) })],
  },
  (request) => engine.glossary(request),
);
add(
  "story",
  { topic: [480, (n) => ({ topic: filled("dog ", n) })], sentences: [48, (n) => ({ topic: "A dog.", sentences: n })] },
  (request) => engine.story(request),
);
add(
  "score",
  {
    ...ofUnits(20_000, (text) => ({ hypotheses: [text], references: [[`${text.slice(4)} end`]] })),
    entries: [
      2000,
      (n) => ({ hypotheses: list(n, (i) => `Town ${i} is here.`), references: list(n, () => ["It is here."]) }),
    ],
    references: [2000, (n) => ({ hypotheses: ["It is here."], references: [list(n, (i) => `Town ${i} is here.`)] })],
  },
  (request) => score(request),
);

// A body is read as a file is, so these serve the command line and the library too.
const PREFIX = "@prefix : <http://example.org/> .\n";
const RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/"';
const nested = (open: string, middle: string, close: string, depth: number) =>
  open.repeat(depth) + middle + close.repeat(depth);
const graphml = (body: string) => `<graphml><graph edgedefault="directed">${body}</graph></graphml>`;
const FILES: Record<string, Inputs<string>> = {
  turtle: {
    hub: [8000, (n) => PREFIX + lines(n, (i) => `:Hub :linksTo :Town${i} .`)],
    "long prefix": [
      4000,
      (n) => `@prefix : <http://example.org/${"a".repeat(17_000)}/> .\n${lines(n, (i) => `:Hub :linksTo :Town${i} .`)}`,
    ],
    prefixes: [
      8000,
      (n) => lines(n, (i) => `@prefix p${i}: <http://example.org/${i}/> . p${i}:Hub p${i}:linksTo p${i}:Town .`),
    ],
    "long literal": [4_000_000, (n) => `${PREFIX}:Hub :motto """${filled("a\n", n)}""" .`],
    "long list": [8000, (n) => `${PREFIX}:Hub :stops (${lines(n, (i) => `:Town${i}`)}) .`],
    "deep blank nodes": [8000, (n) => `${PREFIX}:Hub :part ${nested("[ :part ", ":End", " ]", n)} .`],
    "one label for all": [
      4000,
      (n) => PREFIX + lines(n, (i) => `:t${i} <http://www.w3.org/2000/01/rdf-schema#label> "Town"; :near :t${i + 1} .`),
    ],
  },
  ntriples: { "long IRI": [2_000_000, (n) => `<http://example.org/${filled("aB", n)}> <http://example.org/p> "x" .`] },
  jsonld: {
    nodes: [
      4000,
      (n) =>
        JSON.stringify({
          "@context": { "@vocab": "http://example.org/" },
          "@graph": list(n, (i) => ({ name: `Town ${i}`, size: i })),
        }),
    ],
    deep: [
      96,
      (n) =>
        `{"@context": {"@vocab": "http://example.org/"}, "part": ${nested('{"name": "a", "part": ', "1", "}", n)}}`,
    ],
  },
  rdfxml: {
    nodes: [
      4000,
      (n) =>
        `<rdf:RDF ${RDF}>${lines(n, (i) => `<e:Town rdf:about="http://example.org/Town${i}" e:size="${i}"/>`)}</rdf:RDF>`,
    ],
    deep: [40_000, (n) => `<rdf:RDF ${RDF}>${nested("<e:Town><e:part>", "", "</e:part></e:Town>", n)}</rdf:RDF>`],
  },
  graphml: {
    hub: [
      8000,
      (n) =>
        graphml(`<node id="Hub"/>${lines(n, (i) => `<node id="Town ${i}"/><edge source="Hub" target="Town ${i}"/>`)}`),
    ],
    deep: [40_000, (n) => graphml(nested('<node id="a"><graph>', "", "</graph></node>", n))],
  },
  csv: {
    edges: [8000, (n) => `subject,predicate,object\n${lines(n, (i) => `Hub,links to,Town ${i}`)}`],
    "open quote": [2_000_000, (n) => `subject,predicate,object\n"${filled('a,""\n', n)}`],
  },
  table: {
    rows: [8000, (n) => `name,size\n${lines(n, (i) => `Town ${i},${i}`)}`],
    columns: [8000, (n) => `name,${list(n, (i) => `size ${i}`)}\nTown,${list(n, String)}`],
    "one name": [8000, (n) => `name,size\n${lines(n, (i) => `Town,${i}`)}`],
  },
  text: {
    edges: [8000, (n) => lines(n, (i) => `Hub | links to | Town ${i}`)],
    "blank lines": [2_000_000, (n) => `${lines(3, (i) => `Hub | links to | Town ${i}`)}${filled(" \n", n)}`],
    ...ofUnits(20_000, (text) => lines(20, (i) => `Town ${i} | has motto | ${text}`)),
  },
  json: {
    triples: [8000, (n) => JSON.stringify(list(n, GRAPHS.hub!))],
    "node-link": [
      8000,
      (n) =>
        JSON.stringify({
          nodes: list(n + 1, (i) => ({ id: `Town ${i}` })),
          links: list(n, (i) => ({ source: "Town 0", target: `Town ${i + 1}`, label: "near" })),
        }),
    ],
    deep: [1_000_000, (n) => nested("[", "", "]", n)],
    "long number": [1_000_000, (n) => `[["Hub", "size", ${filled("7", n)}]]`],
  },
  sparql: {
    rows: [
      8000,
      (n) =>
        JSON.stringify({
          head: { vars: ["town", "size"] },
          results: {
            bindings: list(n, (i) => ({
              town: { type: "uri", value: "http://example.org/Hub" },
              size: { type: "literal", value: `${i}` },
            })),
          },
        }),
    ],
  },
};
const bodyOf = (text: string, query = {}) => ({ bytes: Buffer.from(text), contentType: "application/json", query });
for (const [format, inputs] of Object.entries(FILES))
  add(`read ${format}`, inputs, (text) => READERS.triples(bodyOf(text, { format: [format] })));

const REQUESTS: Inputs<object> = {
  "unknown keys": [40_000, (n) => ({ triples: OSLO, text: "", ...Object.fromEntries(list(n, (i) => [`key${i}`, 1])) })],
  "bad triples": [8000, (n) => ({ triples: list(n, () => ["a"]), text: "" })],
  "unknown keys of triples": [
    8000,
    (n) => ({ triples: list(n, (i) => ({ subject: "A", predicate: "b", object: "C", [`key${i}`]: 1 })), text: "" }),
  ],
};
add("request", REQUESTS, async (request) => engine.verify(READERS.verify(bodyOf(JSON.stringify(request)))));
add("mcp", REQUESTS, async (request) => {
  const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "verify_text", arguments: request } };
  return (await handleMcp(new Request("http://localhost/mcp", { method: "POST", headers }), engine, call)).text();
});

const requests = (count: number) =>
  list(count, (id) => ({ id, triples: [[`Town ${id}`, "country", "Norway"]], check: false }));
function batchOf(records: object[], name = "out.jsonl") {
  const [input, output] = [freshPath("in.jsonl"), freshPath(name)];
  writeFileSync(
    input,
    lines(records.length, (i) => JSON.stringify(records[i])),
  );
  return { input, output, task: "text" as const, loadEngine: () => fakeEngine() };
}
async function finished(count: number) {
  const options = batchOf(requests(count));
  await runBatch(options);
  return options;
}
add<object>(
  "batch",
  {
    records: [1000, (n) => batchOf(requests(n))],
    "to CSV": [1000, (n) => batchOf(requests(n), "out.csv")],
    "one id": [8000, (n) => batchOf(list(n, () => ({ id: 1, triples: OSLO })))],
    "long id": [4_000_000, (n) => batchOf([{ id: filled('\\"', n), triples: OSLO }], "out.csv")],
    "unknown keys": [40_000, (n) => batchOf([REQUESTS["unknown keys"]![1](n)])],
    resumed: [2000, finished],
    "reused in place": [2000, (n) => finished(n).then((options) => ({ ...options, reuse: options.output }))],
  },
  runBatch,
);
add(
  "jobs",
  { records: [1000, (n) => [requests(n)]], jobs: [400, (n) => list(n, () => requests(1))] },
  async (lists) => {
    const jobs = await openJobs({ folder: freshPath("jobs"), engine: async () => engine, onFault: console.error });
    const states = await Promise.all(lists.map((requests) => jobs.submit({ requests })));
    for (const { id } of states) for await (const text of jobs.results(id, new AbortController().signal)) void text;
    await jobs.close();
  },
);

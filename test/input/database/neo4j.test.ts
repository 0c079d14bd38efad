import neo4j from "neo4j-driver-lite";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { readGraph } from "../../../src/input/index.js";
import { freePort, NEO4J_PASSWORD, noNeo4j, startNeo4j } from "../../support/databases.js";
import { codes, lines } from "../support.js";

let server: Awaited<ReturnType<typeof startNeo4j>>;
beforeAll(async () => void (noNeo4j || (server = await startNeo4j())));
beforeEach(({ skip }) => {
  skip(noNeo4j !== null, noNeo4j ?? "");
  vi.stubEnv("NEO4J_USERNAME", undefined)
    .stubEnv("NEO4J_DATABASE", undefined)
    .stubEnv("NEO4J_PASSWORD", NEO4J_PASSWORD);
});
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => server?.stop());

const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
const facts = (graph) => lines(graph).filter((line) => !line.includes("| type |"));
const around = (entity: string, options = {}) => readGraph({ neo4j: server.url }, { entity, ...options });
const ask = (query: string, options = {}) => readGraph({ neo4j: server.url, query }, options);
function driverWith(settings = {}) {
  const driver = neo4j.driver(server.url, neo4j.auth.basic("neo4j", NEO4J_PASSWORD), settings);
  onTestFinished(() => driver.close());
  return driver;
}

const BORN = "Zofia Wrońska | born in | Port Ansel";
const DESIGNED = "Skärvik Lighthouse | designed by | Zofia Wrońska (year: 1891)";
const LIGHTHOUSE = ["Skärvik Lighthouse | height in metres | 31.5", "Skärvik Lighthouse | opening date | 1894-06-17"];

test("an entity's facts reach as far as the depth", async () => {
  expect(facts(await around("Zofia Wrońska", { depth: 0 }))).toEqual([BORN]);
  expect(facts(await around("Zofia Wrońska"))).toEqual([DESIGNED, BORN]);
  const wide = facts(await around("Zofia Wrońska", { depth: 2 }));
  expect(wide).toEqual(expect.arrayContaining([...LIGHTHOUSE, "Port Ansel | part of | Norvale"]));
});

test("an entity is found by its name in any case, its own code, its element id or a chosen property", async () => {
  const { triples } = await around("Port Ansel");
  for (const entity of ["port ansel", "PA-1", triples[0].subjectId])
    expect((await around(entity)).triples).toEqual(triples);
  expect(facts(await around("Old Hara", { labelColumn: "vessel" }))).toContain("Old Hara | built | 1901");
  expect(facts(await around(`O'Hara "}) //`))).toContain(`O'Hara "}) // | built | 1901`);
  await expect(around("Tern")).rejects.toMatchObject(failure("invalid_request", /Several.* 4:\S+ or 4:/));
  await expect(around("Old Port Ansel")).rejects.toMatchObject(failure("invalid_graph", /nothing called/));
});

test("a relationship's triple cites the id by which the database finds it", async () => {
  const { id } = (await around("Norvale")).triples.find(({ predicate }) => predicate === "part of");
  const { records } = await driverWith().executeQuery("MATCH ()-[r]->() WHERE elementId(r) = $id RETURN r", { id });
  expect(records.map((record) => record.get("r").type)).toEqual(["PART_OF"]);
});

test.each(["RETURN a, r, b", "RETURN path", "RETURN {ends: [a, b], links: [r]} AS map, null AS nothing"])(
  "a query's graph is read from %s",
  async (clause) => {
    const graph = await ask(`MATCH path = (a)-[r:DESIGNED_BY]->(b) ${clause}`);
    expect(facts(graph)).toEqual([DESIGNED, ...LIGHTHOUSE]);
    expect(codes(graph)).not.toContain("other_field");
  },
);

test("values alone are triples or a table, and beside nodes are reported", async () => {
  const triples = await ask("MATCH (a)-[r:PART_OF]->(b) RETURN a.name, type(r), b.name");
  expect(lines(triples)).toEqual(["Port Ansel | part of | Norvale"]);
  const table = await ask("MATCH (t:Town)-->(c) RETURN t.name, t.population, c.name AS country");
  expect(lines(table)).toEqual(["Port Ansel | country | Norvale", "Port Ansel | population | 12480"]);
  const { skipped } = await ask("MATCH (t:Town) RETURN t, 3 AS rank");
  expect(skipped).toContainEqual(expect.objectContaining({ what: expect.stringContaining("the column rank") }));
});

test("every page of a long result comes", async () => {
  const { triples } = await ask("UNWIND range(1, 2500) AS n RETURN 'Shoe ' + n AS name, n AS size");
  expect(triples.map(({ object }) => Number(object))).toEqual(Array.from({ length: 2500 }, (_, index) => index + 1));
});

test("Neo4j's own types keep their meaning", async () => {
  const graph =
    await ask(`RETURN 'Buoy' AS name, 9007199254740993 AS pings, duration({months: 14, minutes: 90}) AS service,
    point({latitude: 59.5, longitude: 10.25}) AS position`);
  expect(lines(graph)).toEqual([
    "Buoy | pings | 9007199254740993",
    "Buoy | position latitude | 59.5",
    "Buoy | position longitude | 10.25",
    "Buoy | service | 1 year 2 months 1 hour 30 minutes",
  ]);
});

test.each([{}, { disableLosslessIntegers: true }, { useBigInt: true }])(
  "the records of a driver with %j are read as they are",
  async (settings) => {
    const [driver, query] = [driverWith(settings), "MATCH (a)-[r:DESIGNED_BY]->(b) RETURN a, r, b"];
    const result = await driver.executeQuery(query);
    for (const source of [result, result.records, driver.session().run(query)])
      expect(facts(await readGraph(source))).toEqual([DESIGNED, ...LIGHTHOUSE]);
  },
);

test.each([
  "MATCH (n) DETACH DELETE n",
  "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS",
  "CREATE INDEX FOR (n:Town) ON (n.name)",
  "CREATE USER eve SET PASSWORD 'not-allowed'",
])("%s is refused", async (query) => {
  await expect(ask(query)).rejects.toMatchObject(failure("invalid_request", /only reads/));
  expect(facts(await around("Zofia Wrońska"))).toEqual([DESIGNED, BORN]);
});

test("each mistake says what to check", async () => {
  const query = "MATCH (t:Town) RETURN t";
  await expect(ask("MATCH (n RETURN n")).rejects.toMatchObject(failure("invalid_request", /refused.*line 1/));
  await expect(ask("MATCH (n:Moon) RETURN n")).rejects.toMatchObject(failure("invalid_graph", /found nothing/));
  await expect(ask("MATCH ()-[r]->() RETURN r")).rejects.toMatchObject(failure("invalid_request", /RETURN a, r, b/));
  const absent = readGraph({ neo4j: `bolt://127.0.0.1:${await freePort()}`, query });
  await expect(absent).rejects.toMatchObject(failure("database_unavailable", /Check that it runs/));
  await expect(readGraph({ neo4j: server.url.replace("bolt", "http"), query })).rejects.toThrow(/neo4j:\/\/localhost/);
  vi.stubEnv("NEO4J_DATABASE", "other");
  await expect(ask(query)).rejects.toMatchObject(failure("database_unavailable", /Check NEO4J_DATABASE/));
  for (const password of ["sesame", undefined]) {
    vi.stubEnv("NEO4J_PASSWORD", password);
    await expect(ask(query)).rejects.toMatchObject(failure("database_unavailable", /^(?!.*sesame).*NEO4J_PASSWORD/));
  }
});

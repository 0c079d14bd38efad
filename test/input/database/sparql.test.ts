import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import fc from "fast-check";
import { Parser, Writer } from "n3";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { formOf } from "../../../src/input/database/sparql/query-text.js";
import { readGraph } from "../../../src/input/index.js";
import { listen } from "../../models/store/mock-hub.js";
import { freePort, noOxigraph, startOxigraph } from "../../support/databases.js";
import { lines, PREFIXES, turtle } from "../support.js";

const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
const PREFIX = "PREFIX : <http://example.org/>\n";
const RIVERS = `
  :r1 rdfs:label "Danube"@en, "Donau"@de ; :p7 :s1 ; :length "2850 km" .
  :r2 rdfs:label "Inn" ; :p7 :r1 .
  :r3 rdfs:label "Salzach" ; :p7 :r2 .
  :s1 skos:prefLabel "Black Sea"@en, "Schwarzes Meer"@de ; :depth "2212 m" .
  :p7 rdfs:label "flows into"@en .
  :Black_Forest :country :Germany .`;
const OWN = ["Danube | flows into | Black Sea", "Danube | length | 2850 km"];
const AROUND = [...OWN, "Inn | flows into | Danube"];

afterEach(() => void vi.unstubAllEnvs());

describe("Oxigraph", () => {
  let server: Awaited<ReturnType<typeof startOxigraph>>;
  beforeAll(async () => void (noOxigraph || (server = await startOxigraph())));
  beforeEach(({ skip }) => (skip(noOxigraph !== null, noOxigraph ?? ""), load(RIVERS)));
  afterAll(() => server?.stop());

  const load = (body: string, graph?: string) => server.load(PREFIXES + body, graph);
  const around = (entity: string | string[], options = {}, sparql = server.url) =>
    readGraph({ sparql }, { entity, ...options });
  const ask = (query: string, sparql = server.url) => readGraph({ sparql, query: PREFIX + query });

  test.each(["Danube", "danube", "http://example.org/r1", "<http://example.org/r1>", ":r1", "r1"])(
    "finds an entity as %s, with its neighbours' and its predicates' labels",
    async (entity) => expect(lines(await around(entity))).toEqual(AROUND),
  );

  test("follows the depth, the language and several entities", async () => {
    expect(lines(await around("Danube", { depth: 0 }))).toEqual(OWN);
    expect(lines(await around("Danube", { depth: 2 }))).toEqual(
      [...AROUND, "Black Sea | depth | 2212 m", "Salzach | flows into | Inn"].sort(),
    );
    expect(lines(await around("Donau", { depth: 0, lang: "de" }))).toContain("Donau | flows into | Schwarzes Meer");
    expect(lines(await around(["Salzach", "Germany"]))).toEqual([
      "Black Forest | country | Germany",
      "Salzach | flows into | Inn",
    ]);
  });

  test("labels Wikidata's predicates from their entities", async () => {
    await load(`wd:Q1653 rdfs:label "Danube"@mul ; wdt:P403 wd:Q166 .
      wd:Q166 rdfs:label "Black Sea"@en . wd:P403 rdfs:label "mouth"@en .`);
    expect(lines(await around("Q1653"))).toEqual(["Danube | mouth | Black Sea"]);
  });

  test("says when a name means nothing or several things, and takes any name as text", async () => {
    const odd = 'The "} #\\u0022 \\ Inn';
    await load(`${RIVERS} :h1 rdfs:label "Inn" ; :beds 9 . :h2 rdfs:label ${JSON.stringify(odd)} ; :beds 4 .`);
    await expect(around("Inn")).rejects.toMatchObject(failure("invalid_request", /Several.*org\/h1 or .*org\/r2/));
    for (const entity of ["Nile", "http://example.org/Nile", "http://example.org/a>{b"])
      await expect(around(entity)).rejects.toMatchObject(failure("invalid_graph", /has nothing called/));
    expect(lines(await around(odd))).toEqual([`${odd} | beds | 4`]);
  });

  test("reads blank parts, long lists and links from blank nodes as a file's are read", async () => {
    const stops = Array.from({ length: 30 }, (_, index) => `"Stop ${index}"`).join(" ");
    const graph = `:Tram :depot [ :address [ :street [ :kind "lane" ] ; :town :Linz ] ] ; :route (${stops}) .
      :Anna :ticket [ :line :Tram ] . [] rdfs:label "Bus 4" ; :meets :Tram . :Linz :mayor :Eva .`;
    await load(graph);
    const found = lines(await around("Tram"));
    expect(found).toEqual(lines(await turtle(graph, { entity: "Tram" })));
    expect(found).toEqual(
      expect.arrayContaining(["Tram | route | Stop 29", "Anna | ticket line | Tram", "Bus 4 | meets | Tram"]),
    );
  });

  test("gives the triples and ids that the same graph gives from a file", async () => {
    const thing = fc.constantFrom(":e1", ":e2", ":e3", ":e4", ":Oslo", ":Bergen");
    const object = fc.oneof(thing, fc.constantFrom('"red"', "7"));
    const statements = fc.array(fc.tuple(thing, fc.constantFrom(":likes", ":owns"), object), { maxLength: 12 });
    const labels = ["Ann", "Bo", "Cy", "Di"].map((name, index) => `:e${index + 1} rdfs:label "${name}" .`).join(" ");
    const cited = ({ triples }) => triples.toSorted((a, b) => a.id.localeCompare(b.id));
    const property = fc.asyncProperty(statements, fc.nat(3), async (rows, depth) => {
      const graph = `${labels} :e1 :age 40 . ${rows.map((row) => `${row.join(" ")} .`).join(" ")}`;
      await load(graph);
      expect(cited(await around("Ann", { depth }))).toEqual(cited(await turtle(graph, { entity: "Ann", depth })));
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test.each([
    "SELECT ?s ?p ?o { ?s ?p ?o FILTER(?s = :r1 && ?p IN (:p7, :length)) }",
    "CONSTRUCT WHERE { :r1 :p7 ?sea ; :length ?length }",
    "DESCRIBE :r1",
  ])("reads %s, and fetches the labels that it left out", async (query) => {
    expect(lines(await ask(query))).toEqual(OWN);
  });

  test("never writes, and explains a query that is wrong or finds nothing", async () => {
    const update = 'DELETE { ?s ?p ?o } WHERE { { SELECT * { ?s ?p ?o } } } # SELECT "';
    await expect(ask(update)).rejects.toMatchObject(failure("invalid_request", /Give a SELECT/));
    const disguised = ask("SELECT * {} ; CLEAR ALL", server.url.replace("query", "update"));
    await expect(disguised).rejects.toMatchObject({ code: "invalid_request" });
    await expect(ask("SELECT ?s { ?s ?p }")).rejects.toMatchObject(failure("invalid_request", /HTTP 400 \(.*at 2:/));
    for (const form of ["SELECT *", "CONSTRUCT WHERE"])
      await expect(ask(`${form} { ?s :no ?o }`)).rejects.toMatchObject(failure("invalid_graph", /found nothing/));
    expect(lines(await around("Danube"))).toEqual(AROUND);
  });

  describe("behind a limit of 100 results", () => {
    const sizes = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
    const stock = (count: number) =>
      sizes(count).map((size) => `:Depot :stocks :Shoe_${size} . :Shoe_${size} :size ${size} .`);
    const sizesIn = ({ triples }) => triples.map(({ object }) => Number(/\d+/.exec(object)![0]));

    async function capped() {
      const queries: string[] = [];
      const { url } = await listen(async (request, response) => {
        const body = new URLSearchParams(await text(request));
        queries.push(body.get("query"));
        const answer = await fetch(server.url, { method: "POST", body, headers: { accept: request.headers.accept } });
        if (!answer.ok) return response.writeHead(answer.status).end(await answer.text());
        if (request.headers.accept.includes("turtle")) {
          const quads = new Parser().parse(await answer.text());
          return response.end(new Writer().quadsToString(quads.slice(0, 100)));
        }
        const { head, results } = await answer.json();
        response.end(JSON.stringify({ head, results: { bindings: results.bindings.slice(0, 100) } }));
      });
      return { url, queries };
    }

    test.each([
      [99, 1],
      [100, 2],
      [250, 5],
      [300, 6],
    ])("%i results all come, in %i queries", async (count, calls) => {
      await load(stock(count).join(" "));
      const { url, queries } = await capped();
      const graph = await ask("SELECT ?shoe ?size { ?shoe :size ?size } # LIMIT 5", url);
      expect(sizesIn(graph).sort((a, b) => a - b)).toEqual(sizes(count));
      expect(queries.filter((query) => query.includes(":size"))).toHaveLength(calls);
    });

    test("pages keep a query's own graph, order, slice and values", async () => {
      await load(stock(400).join(" "), "http://example.org/shop");
      const query = `select ?shoe (?n as ?limit) from :shop where { ?shoe ?from ?n FILTER(?n < 390 && STR(?n) != "}") }
        order by desc(?n) offset 10 limit 250 values ?from { :size }`;
      expect(sizesIn(await ask(query, (await capped()).url))).toEqual(sizes(250, 130).reverse());
    });

    test("an entity's links all come", async () => {
      await load(stock(250).join(" "));
      const graph = await around("Depot", {}, (await capped()).url);
      expect(sizesIn(graph).sort((a, b) => a - b)).toEqual(sizes(250));
    });

    test("a constructed graph that was cut is refused, and a whole one is not", async () => {
      await load(stock(130).join(" "));
      const query = "CONSTRUCT WHERE { ?shoe :size ?size }";
      const cut = ask(query, (await capped()).url);
      await expect(cut).rejects.toMatchObject(failure("database_unavailable", /cut the graph.*SELECT/));
      expect((await ask(query)).triples).toHaveLength(130);
      expect((await ask(`${query} LIMIT 120`)).triples).toHaveLength(120);
    });

    test("blank nodes, which pages would confuse, are refused", async () => {
      await load(
        sizes(150)
          .map((size) => `[] :size ${size} .`)
          .join(" "),
      );
      const asking = ask("SELECT * { ?s ?p ?o }", (await capped()).url);
      await expect(asking).rejects.toMatchObject(failure("database_unavailable", /100 results at a time.*blank/));
    });
  });
});

describe("an endpoint", () => {
  const query = "CONSTRUCT WHERE { ?s ?p ?o }";
  const answering = (status: number, headers = {}, body = "") =>
    listen((_, response) => response.writeHead(status, headers).end(body));

  test.each([
    [{ USER: "ada", PASSWORD: "open sesame" }, `Basic ${btoa("ada:open sesame")}`],
    [{ TOKEN: "sesame\n" }, "Bearer sesame"],
  ])("gets %j from the environment, and it is in no error", async (variables, expected) => {
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(`GRAPHTELL_SPARQL_${name}`, value);
    const seen = [];
    const { url } = await listen(({ headers: { authorization } }, response) => {
      seen.push(authorization);
      response.writeHead(401).end(`Bad ${authorization}`);
    });
    const error = await readGraph({ sparql: `${url}/?key=sesame`, query }).catch((thrown) => thrown);
    expect(seen).toEqual([expected]);
    expect(error).toMatchObject(failure("database_unavailable", /401 \(Bad \w+ \[key]\).*GRAPHTELL_SPARQL_USER/));
    expect(inspect(error)).not.toContain("sesame");
  });

  test("that is busy is asked again", async () => {
    const statuses = [429, 400];
    const { url } = await listen((_, response) => response.writeHead(statuses.shift()).end("No."));
    await expect(readGraph({ sparql: url, query })).rejects.toThrow(/HTTP 400 \(No\.\)/);
  });

  test.each([
    ["redirects", 301, { location: "/sparql" }, /Redirects are not followed/],
    ["sends a page", 200, { "content-type": "text/html" }, /web page.*URL that takes queries/],
    ["runs out of time", 200, { "x-sql-state": "S1TAT" }, /ran out of time/],
  ])("that %s gives no graph", async (_, status, headers, message) => {
    const { url } = await answering(status, headers, "<a:a> <a:b> <a:c> .");
    await expect(readGraph({ sparql: url, query })).rejects.toMatchObject(failure("database_unavailable", message));
  });

  test("that breaks off, or is not there, is named", async () => {
    const { url } = await answering(200, {}, '{"head": {"vars": ["s"]}, "results": {"bindings": [');
    await expect(readGraph({ sparql: url, query: "SELECT * {}" })).rejects.toThrow(/cut short/);
    const sparql = `http://127.0.0.1:${await freePort()}/query`;
    await expect(readGraph({ sparql, query })).rejects.toThrow(`${sparql} did not answer (connect ECONNREFUSED`);
  });

  test("is not asked without a selection, or with a password in its URL", async () => {
    const asked = vi.fn();
    const { url } = await listen(asked);
    await expect(readGraph({ sparql: url })).rejects.toMatchObject(failure("invalid_request", /--entity.*--query/));
    const withPassword = readGraph({ sparql: url.replace("//", "//ada:sesame@"), query });
    await expect(withPassword).rejects.toMatchObject(failure("invalid_request", /^(?!.*sesame).*_PASSWORD/));
    expect(asked).not.toHaveBeenCalled();
  });
});

test.each([
  ["# SELECT\nPREFIX select: <http://example.org/#ASK> describe select:x", "DESCRIBE"],
  ["PREFIX a:<a:>SELECT*{}", "SELECT"],
  ['INSERT DATA { <a:a> <a:b> "} SELECT" }', undefined],
])("the form of %j is %s", (query, form) => expect(formOf(query)).toBe(form));

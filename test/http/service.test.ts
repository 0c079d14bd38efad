import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { form, lines, SEVEN_FACTS } from "../input/support.js";
import { fakeEngine } from "../support/engine.js";
import { watchedEngine } from "../support/watched-engine.js";
import { eventsOf, ready, serve, triples } from "./support.js";

describe("routes", () => {
  test("a graph is described, with its numbers as typed", async () => {
    const { post } = await ready();
    const response = await post(
      "/kg-to-text",
      '{"triples": [["Lamp", "price", 89.90], ["Lamp", "code", 9007199254740993]]}',
    );
    const { text } = await response.json();
    expect(text).toContain("89.90");
    expect(text).toContain("9007199254740993");
  });

  test("a stream gives each sentence and then the same result as a plain request", async () => {
    const { post } = await ready();
    const plain = await (await post("/kg-to-text", { triples })).json();
    const response = await post("/kg-to-text", { triples, stream: true });
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    expect(await eventsOf(response)).toEqual([
      ...plain.sentences.map((data) => ({ event: "sentence", data })),
      { event: "done", data: { ...plain, usage: expect.anything() } },
    ]);
  });

  test("a story's stream gives each sentence and then the same result as a plain request", async () => {
    const { post } = await ready();
    const request = { topic: "The dog ran to the park.", sentences: 3, seed: 7 };
    const plain = await (await post("/story", request)).json();
    expect([plain.sentences.length, plain.seed]).toEqual([3, 7]);
    expect(await eventsOf(await post("/story", { ...request, stream: true }))).toEqual([
      ...plain.sentences.map((data) => ({ event: "sentence", data })),
      { event: "done", data: { ...plain, usage: expect.anything() } },
    ]);
  });

  test("a stream that fails after it began ends with one error event", async () => {
    const engine = await watchedEngine(() => {});
    async function* streamKgToText(request, options) {
      yield (await engine.streamKgToText(request, options).next()).value;
      throw new GraphtellError("model_unavailable", "The model stopped.");
    }
    const { post } = await ready(async () => ({ ...engine, streamKgToText }));
    expect(await eventsOf(await post("/kg-to-text", { triples, stream: true }))).toMatchObject([
      { event: "sentence" },
      { event: "error", data: { error: { code: "model_unavailable" } } },
    ]);
  });

  test("a text that is not verified is still a 200", async () => {
    const response = await (await ready()).post("/verify", { triples, text: "Ada was born in Paris." });
    expect([response.status, (await response.json()).verified]).toEqual([200, false]);
  });

  test("scoring needs no model", async () => {
    const { post } = await serve(() => new Promise(() => {}));
    const text = "the cat sat on the mat";
    const scores = await (await post("/score", { hypotheses: [text], references: [[text]] })).json();
    expect(scores.sacrebleu.score).toBeCloseTo(100);
    const refused = await post("/score", { hypotheses: [text] });
    expect([refused.status, (await refused.json()).error.message]).toEqual([
      400,
      "references is missing. Give a list.",
    ]);
  });
});

describe("graph files", () => {
  const as = (type) => ({ headers: { "content-type": type } });

  test.each([
    ["graph.ttl", "text/turtle; charset=utf-8"],
    ["graph.jsonld", "application/ld+json"],
    ["graph.graphml", "application/xml"],
    ["edges.csv", "text/csv"],
    ["webnlg.txt", "text/plain"],
    ["graphology.json", "application/json"],
    ["head-relation-tail.jsonl", "application/json"],
  ])("%s is read as %s", async (name, type) => {
    const response = await (await ready()).post("/kg-to-text", readFileSync(form(name)), as(type));
    expect(lines(await response.json())).toEqual(SEVEN_FACTS);
  });

  test("options are in the query, and what is set aside is in the result", async () => {
    const { post } = await ready();
    const path = `/kg-to-text?format=table&label-column=what&check=false&exclude=size&labels={"P1":"price"}`;
    const body = Buffer.from("size,what,P1\nL,Caf\xe9,5\n", "latin1");
    const type = as("text/csv; charset=windows-1252");
    const result = await (await post(path, body, type)).json();
    expect(lines(result)).toEqual(["Café | price | 5"]);
    expect(result).toMatchObject({ verified: null, skipped: [{ code: "excluded" }] });
    expect((await eventsOf(await post(`${path}&stream=true`, body, type))).at(-1).data.skipped).toEqual(result.skipped);
  });

  test("with ?format=json, a request's own triples are read as a file's", async () => {
    const body = {
      triples: [
        ["ex:Ada", "ex:knows", "ex:Bo"],
        ["Ada", "P31", "poet"],
      ],
    };
    const result = await (await (await ready()).post("/kg-to-text?format=json", body)).json();
    expect([lines(result), result.skipped[0].code]).toEqual([["Ada | knows | Bo"], "opaque_id"]);
  });

  test("a JSON file's charset is its encoding too", async () => {
    const body = Buffer.from('[["Zo\xeb", "likes", "tea"]]', "latin1");
    const response = await (await ready()).post("/kg-to-text", body, as("application/json; charset=windows-1252"));
    expect(lines(await response.json())).toEqual(["Zoë | likes | tea"]);
  });

  test("a large body is read in another process, to the same result", async () => {
    const body = `${readFileSync(form("graph.nt"))}${"# padding\n".repeat(10_000)}`;
    const response = await (await ready()).post("/kg-to-text", body, as("application/n-triples"));
    expect(lines(await response.json())).toEqual(SEVEN_FACTS);
  });

  test.each([
    [400, "?labels=examples/wikidata-labels.json", "a,b,c", "cannot name a file"],
    [400, "?glossary=package.json", "a,b,c", "cannot name a file"],
    [400, "?colour=red", "a,b,c", "unknown option"],
    [400, "", "s,p,o\na,b", "line 2"],
    [422, "", "Q1,P31,Q5", "Give ?labels JSON"],
    [400, "", "who,did,what\nAda,knows,Bo", "add ?subject-column=who&predicate-column=did&object-column=what."],
    [400, "?format=a --lang", "a,b,c", '"a --lang" is not a format'],
  ])("%i for %s (%#)", async (status, query, body, message) => {
    const response = await (await ready()).post(`/kg-to-text${query}`, body, as("text/csv"));
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringContaining(message),
    ]);
  });
});

describe("/triples", () => {
  test.each(["graph.ttl", "graph.jsonld", "graph.graphml", "edges.csv", "webnlg.txt", "graphology.json"])(
    "%s is recognised by its content, with no model",
    async (name) => {
      const { post } = await serve(() => new Promise(() => {}));
      for (const type of ["text/plain", "application/octet-stream"]) {
        const response = await post("/triples", readFileSync(form(name)), { headers: { "content-type": type } });
        expect(lines(await response.json())).toEqual(SEVEN_FACTS);
      }
    },
  );

  test("a file name gives the format, and is never opened", async () => {
    const { post } = await ready();
    const send = async (filename) => {
      const response = await post(`/triples?filename=${filename}`, "a,b,c", { headers: { "content-type": "" } });
      return response.json();
    };
    expect(lines(await send(form("edges.csv")))).toEqual(["a | b | c"]);
    expect((await send("graph.TTL")).error.message).toContain("Expected Turtle");
    expect((await send("book.xlsx")).error.message).toContain("does not open as a workbook");
  });
});

describe("refusals", () => {
  const huge = " ".repeat(8 * 2 ** 20 + 1);
  test.each([
    [400, "invalid_file", "/kg-to-text", "{", {}],
    [400, "invalid_request", "/kg-to-text", { triples: [["a"]] }, {}],
    [400, "invalid_request", "/kg-to-text", Buffer.from([0xe9]), {}],
    [400, "invalid_request", "/verify", { triples }, {}],
    [400, "invalid_request", "/story", { topic: "" }, {}],
    [400, "invalid_request", "/story", { topic: "A dog.", domain: "../domains/story", stream: true }, {}],
    [400, "invalid_request", "/story?stream=true", { topic: "A dog." }, {}],
    [400, "invalid_request", "/verify?names=verbatim", { triples, text: "Ada is here." }, {}],
    [403, "forbidden", "/kg-to-text", { triples }, { origin: "http://example.com" }],
    [404, "not_found", "/nothing", {}, {}],
    [405, "method_not_allowed", "/health", {}, {}],
    [413, "body_too_large", "/kg-to-text", huge, {}],
    [413, "body_too_large", "/triples", huge, {}],
    [415, "unsupported_media_type", "/kg-to-text", { triples }, { "content-type": "text/plain" }],
    [422, "invalid_graph", "/kg-to-text", { triples: [] }, {}],
    [422, "invalid_graph", "/kg-to-text", { triples: [], stream: true }, {}],
    [422, "input_too_long", "/kg-to-text", { triples: Array(10_001).fill(triples[0]) }, {}],
  ])("%i %s at %s", async (status, code, path, body, headers) => {
    const response = await (await ready()).post(path, body, { headers });
    expect([response.status, await response.json()]).toMatchObject([status, { error: { code } }]);
  });

  test("Retry-After is the wait until a model that keeps stopping is restarted", async () => {
    const stopped = new GraphtellError("model_unavailable", "Stopped.", { details: { retryAfterSeconds: 16 } });
    const { post } = await ready(() => watchedEngine(() => Promise.reject(stopped)));
    const response = await post("/kg-to-text", { triples });
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, "16"]);
  });

  test("a port in use is named", async () => {
    const { port } = new URL((await ready()).url);
    await expect(serve(fakeEngine, { port: Number(port) })).rejects.toThrow(`Port ${port} on 127.0.0.1 is in use`);
  });
});

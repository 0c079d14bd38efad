import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { startService } from "../../src/http/service.js";
import { form, lines, SEVEN_FACTS } from "../reading/support.js";
import { fakeEngine } from "../support/engine.js";
import { watchedEngine } from "../support/watched-engine.js";

const triples = [
  ["Ada", "birthPlace", "London"],
  ["London", "river", "Thames"],
];

async function serve(loadEngine = fakeEngine, options = {}) {
  const log = vi.fn();
  const service = await startService({ host: "127.0.0.1", port: 0, maxQueue: 2, log, loadEngine, ...options });
  onTestFinished(() => service.drain());
  const post = (path, body, { headers = {}, ...init } = {}) =>
    fetch(service.url + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: body.constructor === Object ? JSON.stringify(body) : body,
      ...init,
    });
  return { ...service, log, post, status: async (path) => (await fetch(service.url + path)).status };
}

async function ready(...args: Parameters<typeof serve>) {
  const service = await serve(...args);
  await service.ready;
  return service;
}

/** A service whose requests wait until they are released or aborted. */
async function held() {
  const signals = [];
  const gate = new EventTarget();
  const released = once(gate, "open");
  const service = await ready(() =>
    watchedEngine((_request, signal) => {
      signals.push(signal);
      return Promise.race([released, once(signal, "abort")]);
    }),
  );
  const release = () => gate.dispatchEvent(new Event("open"));
  const running = (count) => vi.waitFor(() => expect(signals).toHaveLength(count), 30_000);
  return { ...service, signals, release, running };
}

async function eventsOf(response) {
  const matches = (await response.text()).matchAll(/^event: (\w+)\ndata: (.*)$/gm);
  return [...matches].map(([, event, data]) => ({ event, data: JSON.parse(data) }));
}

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
    [400, "", "a,b,c\na,b", "line 2"],
    [422, "", "Q1,P31,Q5", "--labels"],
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
    expect((await send("book.xlsx")).error.message).toContain("Save its sheet as CSV");
  });
});

describe("refusals", () => {
  const huge = " ".repeat(8 * 2 ** 20 + 1);
  test.each([
    [400, "invalid_file", "/kg-to-text", "{", {}],
    [400, "invalid_request", "/kg-to-text", { triples: [["a"]] }, {}],
    [400, "invalid_request", "/kg-to-text", Buffer.from([0xe9]), {}],
    [400, "invalid_request", "/verify", { triples }, {}],
    [403, "forbidden", "/kg-to-text", { triples }, { origin: "http://example.com" }],
    [404, "not_found", "/nothing", {}, {}],
    [405, "method_not_allowed", "/health", {}, {}],
    [413, "body_too_large", "/kg-to-text", huge, {}],
    [415, "unsupported_media_type", "/kg-to-text", { triples }, { "content-type": "text/plain" }],
    [422, "invalid_graph", "/kg-to-text", { triples: [] }, {}],
    [422, "invalid_graph", "/kg-to-text", { triples: [], stream: true }, {}],
    [422, "input_too_long", "/kg-to-text", { triples: Array(10_001).fill(triples[0]) }, {}],
  ])("%i %s at %s", async (status, code, path, body, headers) => {
    const response = await (await ready()).post(path, body, { headers });
    expect([response.status, await response.json()]).toMatchObject([status, { error: { code } }]);
  });

  test("a foreign Host is refused, and the service's own origin is not", async () => {
    const { url, post } = await ready();
    const [response] = await once(get(`${url}/health`, { headers: { host: "example.com" } }), "response");
    expect(response.resume().statusCode).toBe(403);
    expect((await post("/kg-to-text", { triples }, { headers: { origin: url } })).status).toBe(200);
  });

  test("a fault of ours is logged, and not shown to the client", async () => {
    const { post, log } = await ready(() => watchedEngine(() => Promise.reject(new Error("secret"))));
    const response = await post("/kg-to-text", { triples });
    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain("secret");
    expect(log).toHaveBeenCalledWith(expect.stringContaining("secret"));
  });

  test("a port in use is named", async () => {
    const { port } = new URL((await ready()).url);
    await expect(serve(fakeEngine, { port: Number(port) })).rejects.toThrow(`Port ${port} on 127.0.0.1 is in use`);
  });
});

describe("life and load", () => {
  test("it is alive but not ready until the model has loaded", async () => {
    let finishLoading;
    const service = await serve(() => new Promise((resolve) => (finishLoading = resolve)));
    expect([await service.status("/livez"), await service.status("/health")]).toEqual([200, 503]);
    expect((await service.post("/kg-to-text", { triples })).status).toBe(503);
    finishLoading(await fakeEngine());
    await service.ready;
    expect(await service.status("/health")).toBe(200);
  });

  test("past sixteen running and the queue, a request gets 429, and the others finish", async () => {
    const { post, release } = await held();
    const responses = Array.from({ length: 16 + 2 + 1 }, (_, index) =>
      post("/kg-to-text", { triples, stream: index % 2 === 0 }),
    );
    const refused = await Promise.race(responses);
    expect([refused.status, refused.headers.has("retry-after")]).toEqual([429, true]);
    release();
    expect((await Promise.all(responses)).filter(({ ok }) => ok)).toHaveLength(18);
  });

  test.each([false, true])("clients that leave abort their work and free their places (stream: %s)", async (stream) => {
    const { post, signals, running, release, log } = await held();
    const client = new AbortController();
    const abandoned = Array.from({ length: 16 }, () =>
      post("/kg-to-text", { triples, stream }, { signal: AbortSignal.any([client.signal]) }),
    );
    await running(16);
    client.abort();
    await Promise.allSettled(abandoned);
    await vi.waitFor(() => expect(signals.every(({ aborted }) => aborted)).toBe(true), 30_000);
    const next = post("/kg-to-text", { triples });
    await running(17);
    release();
    expect((await next).status).toBe(200);
    expect(log).not.toHaveBeenCalled();
  });

  test("draining finishes what is under way and takes nothing new", async () => {
    const { post, running, release, drain, status } = await held();
    const underWay = post("/kg-to-text", { triples });
    await running(1);
    const drained = drain();
    expect([await status("/health"), (await post("/kg-to-text", { triples })).status]).toEqual([503, 503]);
    release();
    expect((await (await underWay).json()).text).toContain("Thames");
    await drained;
  });
});

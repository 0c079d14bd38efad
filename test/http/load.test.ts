import { once } from "node:events";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { oneEachTurn } from "../../src/http/guards.js";
import { fakeEngine } from "../support/engine.js";
import { watchedEngine } from "../support/watched-engine.js";
import { eventsOf, eventually, failureOf, held, ready, serve, triples } from "./support.js";

const graphOf = (count, name = "Thing") => Array.from({ length: count }, (_, n) => [`${name}${n}`, "colour", "red"]);

/** An engine whose stream gives one sentence, and then nothing until it is aborted. */
async function stalling() {
  const engine = await watchedEngine(() => {});
  async function* streamKgToText(request, { signal }) {
    yield (await engine.streamKgToText(request, { signal }).next()).value;
    await once(signal, "abort");
    throw new Error("Aborted.");
  }
  return { ...engine, streamKgToText };
}

test("it is alive but not ready until the model has loaded", async () => {
  let finishLoading;
  const service = await serve(() => new Promise((resolve) => (finishLoading = resolve)));
  expect([await service.status("/livez"), await service.status("/health")]).toEqual([200, 503]);
  expect((await service.post("/kg-to-text", { triples })).status).toBe(503);
  finishLoading(await fakeEngine());
  await service.ready;
  expect(await service.status("/health")).toBe(200);
});

test("the requests of a burst start in order, and other work is done between them", async () => {
  const order = [];
  const app = new Hono().use(oneEachTurn()).get("/:name", (c) => {
    order.push(c.req.param("name"));
    setImmediate(() => order.push("probe"));
    return c.body(null);
  });
  await Promise.all(["/a", "/b", "/c"].map((path) => app.request(path)));
  expect(order).toEqual(["a", "probe", "b", "probe", "c"]);
});

test("past 32 running and the queue, a request gets 429, and the others finish", async () => {
  const { post, release } = await held();
  const responses = Array.from({ length: 32 + 2 + 1 }, (_, index) =>
    post("/kg-to-text", { triples, stream: index % 2 === 0 }),
  );
  const refused = await Promise.race(responses);
  expect([refused.status, refused.headers.has("retry-after")]).toEqual([429, true]);
  release();
  expect((await Promise.all(responses)).filter(({ ok }) => ok)).toHaveLength(34);
});

test.each([false, true])("clients that leave abort their work and free their places (stream: %s)", async (stream) => {
  const { post, signals, running, release, logged } = await held();
  const client = new AbortController();
  const abandoned = Array.from({ length: 32 }, () =>
    post("/kg-to-text", { triples, stream }, { signal: AbortSignal.any([client.signal]) }),
  );
  await running(32);
  client.abort();
  await Promise.allSettled(abandoned);
  await eventually(() => expect(signals.every(({ aborted }) => aborted)).toBe(true));
  const next = post("/kg-to-text", { triples });
  await running(33);
  release();
  expect((await next).status).toBe(200);
  expect(logged().filter(({ status }) => status !== 200)).toMatchObject(Array(32).fill({ status: 499 }));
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

test("a request that outlasts the draining is told so", async () => {
  const { post, running, drain } = await held({ drainTime: 0 });
  const underWay = post("/kg-to-text", { triples }).then(failureOf);
  await running(1);
  await drain();
  expect(await underWay).toEqual([503, "not_ready"]);
});

test.each([
  ["large graphs", "/kg-to-text", { triples: graphOf(51) }, "large", 4],
  ["long texts", "/verify", { triples, text: "Ada is here. ".repeat(800) }, "large", 4],
  ["stories", "/story", { topic: "The dog ran." }, "story", 1],
])("%s fill a lane of their own, and a small graph passes them", async (_, path, body, lane, places) => {
  const gate = new EventTarget();
  const opened = once(gate, "open");
  const isSmall = (request) => request.triples?.length === 1;
  const { post, metric } = await ready(() => watchedEngine((request) => isSmall(request) || opened));
  const slow = Array.from({ length: places + 2 }, () => post(path, body));
  expect(await failureOf(await Promise.race(slow))).toEqual([429, "overloaded"]);
  expect(await metric(`requests_running{lane="${lane}"}`)).toBe(places);
  expect(await metric(`requests_waiting{lane="${lane}"}`)).toBe(1);
  expect((await post("/kg-to-text", { triples: graphOf(1) })).status).toBe(200);
  gate.dispatchEvent(new Event("open"));
  expect((await Promise.all(slow)).filter(({ ok }) => ok)).toHaveLength(places + 1);
});

test.each([
  [0, 8],
  [3, 2],
  [15, 1],
])("beside %i other requests, a huge graph has %i parts under way", async (others, parts) => {
  const sources = [];
  const engine = await fakeEngine({ onRead: (source, signal) => (sources.push(source), once(signal, "abort")) });
  const huge = graphOf(40, "Huge").map(([subject], n) => [subject, "size", n]);
  const requests = [...Array(others).fill(graphOf(1)), huge].map((triples) =>
    engine.kgToText({ triples }).catch(() => {}),
  );
  await eventually(() => expect(sources.join()).toContain("Huge"));
  await new Promise(setImmediate);
  expect(sources.filter((source) => source.includes("Huge"))).toHaveLength(parts);
  await engine.close();
  await Promise.all(requests);
});

test("requests that run together keep to their own text", async () => {
  const { post } = await ready(() => fakeEngine({ onRead: () => new Promise(setImmediate) }), { maxQueue: 32 });
  const names = Array.from({ length: 32 }, (_, index) => `Client${100 + index}`);
  const texts = names.map(async (name, index) => {
    const stream = index % 2 === 0;
    const response = await post("/kg-to-text", { triples: [[name, "colour", "red"]], stream });
    return (stream ? (await eventsOf(response)).at(-1).data : await response.json()).text;
  });
  expect(await Promise.all(texts)).toEqual(names.map((name) => `${name} has colour red.`));
});

test("past the time limit, running and waiting requests get 504, and their work stops", async () => {
  const { post, signals, metric } = await held({ timeLimit: 0.2 });
  const responses = await Promise.all([1, 2].map(() => post("/story", { topic: "The dog ran." }).then(failureOf)));
  expect(responses).toEqual(Array(2).fill([504, "timed_out"]));
  expect(signals[0].aborted).toBe(true);
  expect(await metric('requests_running{lane="story"}')).toBe(0);
});

test("a stream that passes the time limit ends with an error event", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const response = await (await ready(stalling, { timeLimit: 60 })).post("/kg-to-text", { triples, stream: true });
  vi.advanceTimersByTime(60_000);
  expect(await eventsOf(response)).toMatchObject([
    { event: "sentence" },
    { event: "error", data: { error: { code: "timed_out" } } },
  ]);
});

test("a quiet stream is pinged, and a client that leaves it frees its place", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { post, metric } = await ready(stalling);
  const response = await post("/kg-to-text", { triples, stream: true });
  vi.advanceTimersByTime(30_000);
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    if ((text += piece).includes(": ping\n\n")) break;
  }
  expect(text).toContain(": ping");
  await eventually(async () => expect(await metric('requests_running{lane="small"}')).toBe(0));
});

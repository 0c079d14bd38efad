import { expect, test } from "vitest";
import { handleMcp } from "../../src/mcp/http.js";
import { fakeEngine } from "../support/engine.js";
import { watchedEngine } from "../support/watched-engine.js";
import { eventually, ready, triples } from "./support.js";

const SECRET = "Zebedee";
const secret = [[SECRET, "colour", "red"]];

test("a request is logged under the id that its reply has", async () => {
  const { post, logged } = await ready();
  const given = "0123456789abcdef0123456789abcdef";
  const made = (await post("/kg-to-text", { triples, stream: true })).headers.get("x-request-id");
  await eventually(() => expect(logged()).toHaveLength(1));
  const refused = await post("/verify", {}, { headers: { "x-request-id": given } });
  expect([made, refused.headers.get("x-request-id")]).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), given]);
  await eventually(() =>
    expect(logged()).toMatchObject([
      { level: "info", requestId: made, method: "POST", route: "/kg-to-text", status: 200 },
      { requestId: given, route: "/verify", status: 400, code: "invalid_request" },
    ]),
  );
});

test("neither the log nor the metrics hold what a client sent", async () => {
  const { url, post, status, logged } = await ready();
  await post("/kg-to-text", { triples: secret }, { headers: { "x-request-id": SECRET, "user-agent": SECRET } });
  await post("/kg-to-text", { [SECRET]: 1 });
  await post(`/triples?${SECRET}=${SECRET}`, SECRET);
  await status(`/${SECRET}`);
  await status(`/playground/${SECRET}`);
  await eventually(() => expect(logged().map(({ status }) => status)).toEqual([200, 400, 400, 404, 404]));
  expect(JSON.stringify(logged()) + (await (await fetch(`${url}/metrics`)).text())).not.toContain(SECRET);
});

test.each([
  ["/kg-to-text", { triples: secret }],
  ["/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "describe_graph", arguments: { triples } } }],
])("a fault at %s is logged by its type and place, and its message is shown to nobody", async (path, body) => {
  const fail = () => Promise.reject(new RangeError(`No ${SECRET}\n    at ${SECRET}:1:2`));
  const { post, logged } = await ready(() => watchedEngine(fail), { mcp: handleMcp });
  const reply = await (await post(path, body, { headers: { accept: "application/json, text/event-stream" } })).text();
  expect(reply).toContain("internal");
  await eventually(() =>
    expect(logged()).toMatchObject([{ level: "error", fault: { type: "RangeError" } }, { code: "internal" }]),
  );
  expect(logged()[0].fault.frames[0]).toContain("observing.test.ts");
  expect(reply + JSON.stringify(logged())).not.toContain(SECRET);
});

test("the metrics count requests, tokens and verdicts", async () => {
  const { post, metric } = await ready(fakeEngine);
  const { usage } = await (await post("/kg-to-text", { triples })).json();
  await (await post("/kg-to-text", { triples, stream: true })).text();
  await post("/verify", { triples, text: "Ada was born in London." });
  await post("/verify", {});
  const expected = {
    'requests_total{route="/kg-to-text",status="200"}': 2,
    'requests_total{route="/verify",status="400"}': 1,
    'errors_total{code="invalid_request"}': 1,
    'request_duration_seconds_count{route="/verify"}': 2,
    'request_queue_seconds_count{lane="small"}': 3,
    'prompt_tokens_total{task="text"}': 2 * usage.promptTokens,
    'generated_tokens_total{task="text"}': 2 * usage.generatedTokens,
    'triples_total{task="text",verdict="stated"}': 4,
    'triples_total{task="verify",verdict="stated"}': 1,
    'triples_total{task="verify",verdict="unstated"}': 1,
  };
  for (const [name, value] of Object.entries(expected)) expect(await metric(name), name).toBe(value);
});

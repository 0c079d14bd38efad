import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { startService } from "../../src/http/service.js";
import { handleMcp } from "../../src/mcp/http.js";
import { fakeEngine } from "../support/engine.js";

const triples = [{ subject: "Ada Lovelace", predicate: "birthPlace", object: "London" }];

async function connect(url, options) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), options));
  // From here on, the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();
  const call = (name, args, signal?) => client.callTool({ name, arguments: args }, undefined, { signal });
  return { client, tools, call };
}

const connectTo = (engine, log?) =>
  connect("http://localhost", { fetch: (url, init) => handleMcp(new Request(url, init), engine, undefined, log) });

test("the service's /mcp describes, verifies and writes a story", async () => {
  const service = await startService({
    host: "127.0.0.1",
    port: 0,
    apiKey: "k",
    mcp: handleMcp,
    loadEngine: fakeEngine,
    log() {},
  });
  onTestFinished(() => service.drain());
  await service.ready;
  const { call } = await connect(service.url, { requestInit: { headers: { Authorization: "Bearer k" } } });

  const described = await call("describe_graph", { triples });
  expect(described.structuredContent).toMatchObject({ text: "Ada Lovelace has birth place London.", verified: true });
  expect(JSON.parse(described.content[0].text)).toEqual(described.structuredContent);
  expect(await call("verify_text", { triples, text: "Ada Lovelace was born in Paris." })).toMatchObject({
    structuredContent: { verified: false, triples: [{ stated: false }], unsupported: [{ text: "Paris" }] },
  });
  const story = await call("write_story", { topic: "Mia had a cat.", sentences: 1, seed: 5 });
  expect(story.structuredContent).toMatchObject({ seed: 5, sentences: [{ start: 0 }] });
});

test("a long call reports progress, if asked to, and a cancellation still stops it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const gates = [];
  const onRead = (_source, signal) => gates.length < 2 && new Promise((open) => gates.push({ open, signal }));
  const loadEngine = () => fakeEngine({ onRead });
  const service = await startService({ host: "127.0.0.1", port: 0, mcp: handleMcp, loadEngine, log() {} });
  onTestFinished(() => service.drain());
  await service.ready;
  const { client } = await connect(service.url);
  const told = [];
  const call = (signal?) =>
    client.callTool({ name: "describe_graph", arguments: { triples } }, undefined, {
      signal,
      onprogress: ({ progress }) => told.push(progress),
    });
  const eventually = async (check) => {
    while (!check()) await new Promise((resolve) => setTimeout(resolve, 10));
  };

  const cancel = new AbortController();
  const cancelled = call(cancel.signal).catch(() => {});
  await eventually(() => gates.length === 1);
  cancel.abort();
  await cancelled;
  await eventually(() => gates[0].signal.aborted);

  const result = call();
  await eventually(() => gates.length === 2);
  vi.advanceTimersByTime(10_000);
  await eventually(() => told.length === 2);
  gates[1].open();
  expect([(await result).structuredContent.verified, told]).toEqual([true, [5, 10]]);
});

test("input schemas describe every field, and use nothing that model providers refuse", async () => {
  const { tools } = await connectTo({});
  expect(tools.map(({ name, inputSchema }) => [name, inputSchema.required])).toEqual([
    ["describe_graph", ["triples"]],
    ["verify_text", ["text", "triples"]],
    ["write_story", ["topic"]],
  ]);
  for (const { inputSchema } of tools) {
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$\w+|anyOf|oneOf|allOf|prefixItems|propertyNames|const)":/);
    for (const field of Object.values(inputSchema.properties)) expect(field.description).toMatch(/\.$/);
  }
});

test("bad input is a tool error in our words, and a fault of ours is only logged", async () => {
  const engine = await fakeEngine({ onRead: () => Promise.reject(new Error("private detail")) });
  const log = vi.fn();
  const { call } = await connectTo(engine, log);
  const failure = (text) => ({ isError: true, content: [{ type: "text", text: expect.stringMatching(text) }] });

  expect(await call("describe_graph", { triples: [["a", "b"]] })).toEqual(
    failure(/^invalid_request: triples\[0] has 2/),
  );
  expect(await call("write_story", { topic: "Hi.", lenght: 2 })).toEqual(failure(/unknown field, "lenght"/));
  await expect(call("sing", {})).rejects.toThrow("The tools are describe_graph, verify_text, write_story.");
  expect(log).not.toHaveBeenCalled();
  expect(await call("describe_graph", { triples })).toEqual(
    failure(/^internal: The server failed. Its log has the cause.$/),
  );
  expect(log).toHaveBeenCalledWith(expect.stringContaining("private detail"));
});

test("cancelling, or leaving, stops that client's call and no other's", async () => {
  const signals = new Map();
  const story = ({ topic }, { signal }) => signals.set(topic, signal) && once(signal, "abort");
  const [one, other] = [await connectTo({ story }), await connectTo({ story })];
  const cancel = new AbortController();
  // The two calls have the same id.
  const calls = Promise.allSettled([
    one.call("write_story", { topic: "one" }, cancel.signal),
    other.call("write_story", { topic: "other" }),
  ]);
  await vi.waitFor(() => expect(signals.size).toBe(2), 60_000);

  cancel.abort();
  await vi.waitFor(() => expect(signals.get("one").aborted).toBe(true), 60_000);
  expect(signals.get("other").aborted).toBe(false);
  await other.client.close();
  await vi.waitFor(() => expect(signals.get("other").aborted).toBe(true), 60_000);
  await calls;
});

test("a call needs no session, and there is no stream to GET", async () => {
  const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
  const body = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "describe_graph", arguments: { triples } },
  };
  const url = "http://localhost/mcp";
  const response = await handleMcp(new Request(url, { method: "POST", headers }), await fakeEngine(), body);
  expect((await response.json()).result.structuredContent.verified).toBe(true);
  expect((await handleMcp(new Request(url, { headers }), {})).status).toBe(405);
});

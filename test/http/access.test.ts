import { once } from "node:events";
import { get } from "node:http";
import { Command } from "commander";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { accessOptions, addAccessOptions } from "../../src/cli/access-options.js";
import { accessGuards } from "../../src/http/access.js";
import { handleMcp } from "../../src/mcp/http.js";
import { fakeEngine } from "../support/engine.js";
import { failureOf, ready, triples } from "./support.js";

const APP = "https://app.example";
const mounted = { mcp: handleMcp, jobRoutes: new Hono().all("/jobs/:id?", (c) => c.json({})) };
const withKey = (options = {}) => ready(fakeEngine, { apiKey: "sesame", ...mounted, ...options });

async function statusAs(host, url) {
  const [response] = await once(get(`${url}/health`, { headers: { host } }), "response");
  return response.resume().statusCode;
}

test("with a key, only the probes and the static pages are open", async () => {
  const { post, status } = await withKey();
  for (const path of ["/kg-to-text", "/verify", "/story", "/score", "/triples", "/jobs", "/mcp"]) {
    expect(await failureOf(await post(path, { triples })), path).toEqual([401, "unauthorized"]);
  }
  for (const path of ["/metrics", "/jobs/1", "/nothing"]) expect(await status(path), path).toBe(401);
  for (const path of ["/health", "/livez", "/", "/playground/main.js", "/docs", "/docs/start.js", "/openapi.json"]) {
    expect(await status(path), path).toBe(200);
  }
});

test.each([
  ["Bearer sesame", 200],
  ["bearer sesame", 200],
  ["Bearer sesam", 401],
  ["Bearer sesame2", 401],
  ["Bearer", 401],
  ["sesame", 401],
])("Authorization: %s gets %i", async (authorization, status) => {
  const response = await (await withKey()).post("/kg-to-text", { triples }, { headers: { authorization } });
  expect([response.status, response.headers.get("www-authenticate")]).toEqual([
    status,
    status === 401 ? "Bearer" : null,
  ]);
});

test("a listed origin gets CORS headers, even on a preflight or a refusal, and no other does", async () => {
  const { url, post } = await withKey({ origins: [APP] });
  const headers = { origin: APP, "access-control-request-headers": "authorization" };
  const preflight = await fetch(`${url}/kg-to-text`, { method: "OPTIONS", headers });
  expect([preflight.status, preflight.headers.get("access-control-allow-headers")]).toEqual([204, "authorization"]);
  const allowed = async (headers) => {
    const response = await post("/kg-to-text", { triples }, { headers });
    return [response.status, response.headers.get("access-control-allow-origin")];
  };
  expect(await allowed({ origin: APP })).toEqual([401, APP]);
  expect(await allowed({ origin: APP, authorization: "Bearer sesame" })).toEqual([200, APP]);
  expect(await allowed({ origin: "https://other.example", authorization: "Bearer sesame" })).toEqual([200, null]);
});

test("with no key, a page must be the service's own or listed", async () => {
  const { url, post } = await ready(fakeEngine, { origins: [APP] });
  const statuses = [url, APP, `${APP}.other.example`, "null"].map(
    async (origin) => (await post("/kg-to-text", { triples }, { headers: { origin } })).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 403, 403]);
});

test("a foreign Host is refused, unless it is listed or there is a key", async () => {
  const { url } = await ready(fakeEngine, { hosts: ["graphs.example"] });
  const statuses = ["localhost:1", "Graphs.example", "other.example"].map((host) => statusAs(host, url));
  expect(await Promise.all(statuses)).toEqual([200, 200, 403]);
  expect(await statusAs("other.example", (await withKey()).url)).toBe(200);
});

test("a service open to the network answers to any address, but not to any name", async () => {
  const app = new Hono().use(...accessGuards({}, false)).onError((_error, c) => c.body(null, 403));
  app.get("/", (c) => c.body(null));
  const statuses = ["192.0.2.1:8080", "[2001:db8::1]", "other.example"].map(
    async (host) => (await app.request(`http://${host}/`)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 403]);
});

test("the access settings are tidied, or refused", () => {
  const parse = (...args) => {
    const command = addAccessOptions(new Command().exitOverride().configureOutput({ writeErr() {} }));
    return accessOptions(command.parse(args, { from: "user" }).opts());
  };
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("GRAPHTELL_API_KEY", "sesame\n");
  expect(parse("--cors", "https://App.example/, http://localhost:3000", "--allow-host", "Graphs.example:80")).toEqual({
    apiKey: "sesame",
    origins: [APP, "http://localhost:3000"],
    hosts: ["graphs.example"],
  });
  for (const origin of ["*", "app.example", `${APP}/page`]) expect(() => parse("--cors", origin)).toThrow("in full");
  expect(() => parse("--allow-host", APP)).toThrow("no scheme");
  vi.stubEnv("GRAPHTELL_API_KEY", " ");
  expect(parse).toThrow("GRAPHTELL_API_KEY is blank");
});

import { expect, test } from "vitest";
import { playgroundRoutes } from "../../src/http/playground.js";
import { ready } from "../http/support.js";
import { fakeStoryteller } from "../support/storyteller.js";

const app = playgroundRoutes(() => fakeStoryteller());

test("the page may load nothing from elsewhere", async () => {
  const policy = (await app.request("/")).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|https?:|data:|\*/);
});

test("only the playground's own files are served, and an unchanged one is not sent again", async () => {
  for (const name of ["..%2Fpackage.json", "absent.js"])
    expect((await app.request(`/playground/${name}`)).status).toBe(404);
  const headers = { "If-None-Match": (await app.request("/playground/main.js")).headers.get("etag") };
  expect((await app.request("/playground/main.js", { headers })).status).toBe(304);
});

test("/docs/ leads to the viewer without a key, and what the service offers needs one", async () => {
  const { url, status } = await ready(undefined, { apiKey: "sesame" });
  const viewer = await fetch(`${url}/docs/`);
  expect([viewer.status, viewer.url]).toEqual([200, `${url}/docs`]);
  expect(await status("/playground/story/offers")).toBe(401);
});

test("/triples hands back a request's own fields, and names the file in an error", async () => {
  const { post } = await ready();
  const glossary = { home: "{subject} lives in {object}" };
  const graph = await (await post("/triples", { triples: [["Ada", "home", "London"]], glossary })).json();
  expect([graph.fields, graph.skipped]).toEqual([{ glossary }, []]);
  const { error } = await (await post("/triples?filename=ada.json", "[[")).json();
  expect(error.message).toMatch(/^ada\.json, line 1/);
});

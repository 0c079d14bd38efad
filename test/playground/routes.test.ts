import { expect, test } from "vitest";
import { playgroundRoutes } from "../../src/http/playground.js";

const app = playgroundRoutes();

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

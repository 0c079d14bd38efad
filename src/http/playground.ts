import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import type { Storyteller } from "../core/engine.js";
import { packagePath } from "../core/package.js";

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-cache",
};

/** The playground's page and its files. A request chooses among these, and never names a path. */
export function playgroundRoutes(engine: () => Pick<Storyteller, "storyDigest">): Hono {
  const folder = packagePath("playground");
  const cytoscape = dirname(createRequire(import.meta.url).resolve("cytoscape"));
  const assets = new Map(readdirSync(folder).map((name) => [name, join(folder, name)]));
  assets.set("cytoscape.js", join(cytoscape, "cytoscape.esm.min.mjs"));

  const send = async (name: string): Promise<Response> =>
    new Response(await readFile(assets.get(name)!), { headers: { ...HEADERS, "Content-Type": getMimeType(name)! } });
  return new Hono()
    .get("/", () => send("index.html"))
    .get("/playground/story/offers", async (c) => {
      const digest = engine().storyDigest({ conceptGraph: "conceptnet" });
      return c.json({ conceptNet: Boolean(await digest.catch(() => null)) });
    })
    .get("/playground/:name", etag(), (c) =>
      assets.has(c.req.param("name")) ? send(c.req.param("name")) : c.notFound(),
    );
}

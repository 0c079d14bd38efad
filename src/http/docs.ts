import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import { openApiDocument } from "./openapi.js";

const VIEWER_FILES = ["swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png"];
const POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

// The addresses are relative, so that the page also works under a proxy's prefix.
const PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <title>graphtell's HTTP service</title>
  <link rel="icon" href="docs/favicon-32x32.png" />
  <link rel="stylesheet" href="docs/swagger-ui.css" />
  <main id="viewer"></main>
  <script src="docs/swagger-ui-bundle.js"></script>
  <script src="docs/start.js"></script>
</html>
`;
const START = 'SwaggerUIBundle({ url: "openapi.json", dom_id: "#viewer", validatorUrl: null });\n';

/** The OpenAPI document, and its viewer, which makes no outside request. */
export function docsRoutes(hasKey: boolean): Hono {
  const document = JSON.stringify(openApiDocument(hasKey));
  const app = new Hono()
    .get("/openapi.json", (c) => c.body(document, 200, { "Content-Type": "application/json" }))
    .get("/docs", (c) => c.html(PAGE, 200, { "Content-Security-Policy": POLICY }))
    .get("/docs/", (c) => c.redirect("../docs"));
  const serve = (name: string, content: () => Promise<string | Buffer> | string) =>
    app.get(`/docs/${name}`, etag(), async () => new Response(await content(), { headers: headersFor(name) }));
  serve("start.js", () => START);
  const { resolve } = createRequire(import.meta.url);
  for (const name of VIEWER_FILES) serve(name, () => readFile(resolve(`swagger-ui-dist/${name}`)));
  return app;
}

const headersFor = (name: string) => ({ "Content-Type": getMimeType(name)!, "Cache-Control": "no-cache" });

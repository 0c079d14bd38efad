import { type Context, Hono } from "hono";
import type { Scores } from "../core/scores.js";
import { eventsWithSkipped, withSkipped } from "../input/with-skipped.js";
import type { ToolEngine } from "../mcp/tools.js";
import { runApart } from "./apart.js";
import { bodyOf, readBody } from "./body.js";
import { shownError } from "./errors.js";
import { sendEvents } from "./events.js";
import { jsonOnly, withinLimit } from "./guards.js";
import type { AdmittedEngine, Lanes } from "./lanes.js";
import { type Env, logFault } from "./log.js";

export interface RouteOptions {
  /** METEOR's paraphrase table, for `/score`. */
  paraphrases?: string;
  /** Answers `/mcp`. */
  mcp?(request: Request, engine: ToolEngine, body: unknown, log: (stack: string) => void): Promise<Response>;
}

/** The routes that do work. */
export function workRoutes(engine: AdmittedEngine, lanes: Lanes, { paraphrases, mcp }: RouteOptions): Hono<Env> {
  const app = new Hono<Env>();

  app.post("/kg-to-text", withinLimit, async (c) => {
    const { request, skipped } = await readBody(c, "kgToText", lanes.read);
    const { signal } = c.req.raw;
    if (request.stream) return sendEvents(c, eventsWithSkipped(engine.streamKgToText(request, { signal }), skipped));
    return c.json(withSkipped(await engine.kgToText(request, { signal }), skipped));
  });

  app.post("/triples", withinLimit, async (c) => c.json(await readBody(c, "triples", lanes.read)));

  app.post("/glossary", withinLimit, async (c) => {
    const { request } = await readBody(c, "glossary", lanes.read);
    return c.json(await engine.glossary(request, { signal: c.req.raw.signal }));
  });

  app.post("/verify", jsonOnly, async (c) => {
    const request = await readBody(c, "verify", lanes.read);
    return c.json(await engine.verify(request, { signal: c.req.raw.signal }));
  });

  app.post("/story", jsonOnly, async (c) => {
    const request = await readBody(c, "story", lanes.read);
    const { signal } = c.req.raw;
    if (request.stream) return sendEvents(c, engine.streamStory(request, { signal }));
    return c.json(await engine.story(request, { signal }));
  });

  app.post("/score", jsonOnly, async (c) => {
    const job = { body: await bodyOf(c), options: { paraphrases } };
    return c.json(await lanes.score.run(c.req.raw.signal, (signal) => runApart<Scores>("score-process", job, signal)));
  });

  if (mcp) {
    app.post("/mcp", jsonOnly, async (c) => {
      const body = await readBody(c, "json", lanes.read);
      return mcp(c.req.raw, forTools(c, engine), body, (stack) => logFault(c.var.logger, stack));
    });
  }
  return app;
}

/** MCP answers a failed call itself, with a 200, so the failure is noted here. */
function forTools(c: Context<Env>, engine: ToolEngine): ToolEngine {
  const noted = (signal?: AbortSignal) => (thrown: unknown) => {
    signal?.throwIfAborted();
    const error = shownError(c, thrown);
    c.set("code", error.code);
    throw error;
  };
  return {
    kgToText: (request, options) => engine.kgToText(request, options).catch(noted(options?.signal)),
    verify: (request, options) => engine.verify(request, options).catch(noted(options?.signal)),
    story: (request, options) => engine.story(request, options).catch(noted(options?.signal)),
  };
}

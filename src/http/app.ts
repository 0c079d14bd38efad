import { Hono } from "hono";
import type { Logger } from "pino";
import type { Engine, EngineApart } from "../core/engine.js";
import { ModelInfo } from "../core/schemas.js";
import { type Access, accessGuards } from "./access.js";
import { docsRoutes } from "./docs.js";
import { failureOf, Refusal } from "./errors.js";
import { oneEachTurn } from "./guards.js";
import { admittedEngine, createLanes, type Limits } from "./lanes.js";
import { type Env, observed } from "./log.js";
import { Metrics } from "./metrics.js";
import { playgroundRoutes } from "./playground.js";
import { type RouteOptions, workRoutes } from "./routes.js";

const RETRY_AFTER_SECONDS = 2;

export type ServiceState =
  { status: "loading" | "draining" } | { status: "ready"; engine: Engine & Partial<EngineApart> };

export interface AppOptions extends Access, Limits, RouteOptions {
  state(): ServiceState;
  /** Ends the requests that are still under way. */
  stopping: AbortSignal;
  /** Whether the service listens on this machine alone. */
  loopback: boolean;
  logger: Logger;
  jobRoutes?: Hono;
}

export const NOT_READY = {
  loading: "The model is still loading. Try again once /health answers 200.",
  stalled: "The engine or a model is not answering, and will be replaced if that lasts. Try again shortly.",
  draining: "The service is shutting down. Try again when it has restarted.",
};

export function createApp(options: AppOptions): Hono<Env> {
  const { state, stopping, loopback, logger, jobRoutes } = options;
  const readyEngine = () => {
    const now = state();
    if (now.status === "ready") return now.engine;
    throw new Refusal("not_ready", NOT_READY[now.status]);
  };
  const metrics = new Metrics();
  const lanes = createLanes(options, stopping, metrics);

  const app = new Hono<Env>().use(observed(logger, metrics), ...accessGuards(options, loopback));

  app.get("/livez", (c) => c.json({ status: "alive" }));
  app.get("/health", (c) => {
    const { model, adapters, isAnswering } = readyEngine();
    if (isAnswering?.() === false) throw new Refusal("not_ready", NOT_READY.stalled);
    return c.json({ status: "ready", model: ModelInfo.parse(model), adapters });
  });
  app.get("/metrics", async (c) =>
    c.body(await metrics.registry.metrics(), 200, { "Content-Type": metrics.registry.contentType }),
  );

  app.use(oneEachTurn(), (_c, next) => {
    if (state().status === "draining") throw new Refusal("not_ready", NOT_READY.draining);
    return next();
  });
  app.route("/", workRoutes(admittedEngine(readyEngine, lanes, metrics), lanes, options));
  if (jobRoutes) app.route("/", jobRoutes);
  app.route("/", docsRoutes(options.apiKey !== undefined));
  app.route("/", playgroundRoutes(readyEngine));

  app.notFound((c) => {
    const routes = app.routes.filter(({ method }) => method !== "ALL");
    const methods = new Set(routes.filter(({ path }) => fits(path, c.req.path)).map(({ method }) => method));
    if (methods.size > 0 && !methods.has(c.req.method)) {
      c.header("Allow", [...methods].join(", "));
      throw new Refusal("method_not_allowed", `This route takes ${[...methods].join(" and ")} requests.`);
    }
    const names = new Set(routes.map(({ method, path }) => `${method} ${path}`));
    throw new Refusal("not_found", `There is no such route. The routes are ${[...names].join(", ")}.`);
  });

  app.onError((error, c) => {
    const { status, body } = failureOf(c, error);
    // A model that keeps stopping is restarted less and less often.
    const { retryAfterSeconds = RETRY_AFTER_SECONDS } = (body.error.details ?? {}) as { retryAfterSeconds?: number };
    if (status === 429 || status === 503) c.header("Retry-After", String(retryAfterSeconds));
    return c.json(body, status);
  });

  return app;
}

const fits = (route: string, path: string): boolean =>
  new RegExp(`^${route.replaceAll(".", "\\.").replace(/:\w+/g, "[^/]+")}$`).test(path);

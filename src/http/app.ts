import { Hono } from "hono";
import type { Engine } from "../core/engine.js";
import { ModelInfo } from "../core/schemas.js";
import type { Scores } from "../core/scores.js";
import { eventsWithSkipped, withSkipped } from "../reading/with-skipped.js";
import { admission, admitted } from "./admission.js";
import { runApart } from "./apart.js";
import { bodyOf, readBody } from "./body.js";
import { failureOf, Refusal } from "./errors.js";
import { sendEvents } from "./events.js";
import { jsonOnly, sameSiteOnly, withinLimit } from "./guards.js";

/** Enough requests at once to fill the model's batches. */
const RUNNING = 16;
const WAITING_SCORES = 8;
const RUNNING_READS = 2;
const RETRY_AFTER_SECONDS = "2";

export type ServiceState = { status: "loading" | "draining" } | { status: "ready"; engine: Engine };

export interface AppOptions {
  state(): ServiceState;
  /** Whether the service listens on this machine alone. */
  loopback: boolean;
  /** How many requests may wait for the model. */
  maxQueue: number;
  /** METEOR's paraphrase table, for `/score`. */
  paraphrases?: string;
  log(message: string): void;
}

const NOT_READY = {
  loading: "The model is still loading. Try again once /health answers 200.",
  draining: "The service is shutting down. Try again when it has restarted.",
};

export function createApp({ state, loopback, maxQueue, paraphrases, log }: AppOptions): Hono {
  const toModel = admission(RUNNING, maxQueue);
  const toScorer = admission(1, WAITING_SCORES);
  const toReader = admission(RUNNING_READS, maxQueue);
  const readyEngine = () => {
    const now = state();
    if (now.status === "ready") return now.engine;
    throw new Refusal("not_ready", NOT_READY[now.status]);
  };

  const app = new Hono().use(sameSiteOnly(loopback));

  app.get("/livez", (c) => c.json({ status: "alive" }));

  app.get("/health", (c) => c.json({ status: "ready", model: ModelInfo.parse(readyEngine().model) }));

  app.post("/kg-to-text", withinLimit, async (c) => {
    const { request, skipped } = await readBody(c, "kgToText", toReader);
    const engine = readyEngine();
    const { signal } = c.req.raw;
    if (!request.stream) {
      const result = await admitted(toModel, signal, () => engine.kgToText(request, { signal }));
      return c.json(withSkipped(result, skipped));
    }
    const onEnd = await toModel(signal);
    return sendEvents(c, eventsWithSkipped(engine.streamKgToText(request, { signal }), skipped), { onEnd, log });
  });

  app.post("/triples", withinLimit, async (c) => c.json(await readBody(c, "triples", toReader)));

  app.post("/verify", jsonOnly, async (c) => {
    const request = await readBody(c, "verify", toReader);
    const engine = readyEngine();
    const { signal } = c.req.raw;
    return c.json(await admitted(toModel, signal, () => engine.verify(request, { signal })));
  });

  app.post("/score", jsonOnly, async (c) => {
    const job = { body: await bodyOf(c), options: { paraphrases } };
    if (state().status === "draining") throw new Refusal("not_ready", NOT_READY.draining);
    const { signal } = c.req.raw;
    return c.json(await admitted(toScorer, signal, () => runApart<Scores>("score-process", job, signal)));
  });

  app.notFound((c) => {
    const routes = app.routes.filter(({ method }) => method !== "ALL");
    const method = routes.find(({ path }) => path === c.req.path)?.method;
    if (method) {
      c.header("Allow", method);
      throw new Refusal("method_not_allowed", `${c.req.path} takes ${method} requests.`);
    }
    const names = new Set(routes.map(({ method, path }) => `${method} ${path}`));
    throw new Refusal("not_found", `There is no such route. The routes are ${[...names].join(", ")}.`);
  });

  app.onError((error, c) => {
    // A client that leaves aborts its work, which is no fault to log.
    const { status, body } = failureOf(error, c.req.raw.signal.aborted ? () => {} : log);
    if (status === 429 || status === 503) c.header("Retry-After", RETRY_AFTER_SECONDS);
    return c.json(body, status);
  });

  return app;
}

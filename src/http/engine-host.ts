import type { Engine, EngineOptions } from "../core/engine.js";
import { ignoreStopSignals } from "../system/signals.js";
import { packError, type SentError } from "./apart.js";

export type Opened = Pick<Engine, "model" | "adapters">;
export type Method = "open" | Exclude<keyof Engine, keyof Opened | "close">;
export type Call = { id: number; method: Method; argument: unknown } | { id: number; method: "cancel" };
/** Any number of events, then a result or an error. */
export type Answer = { event: unknown } | { result: unknown } | { error: SentError };

/** Makes this process run an engine for its parent, until the parent leaves. The first call is `open`. */
export function hostEngine(createEngine: (options: EngineOptions) => Promise<Engine>): void {
  let engine: Engine | undefined;
  const underWay = new Map<number, AbortController>();

  async function work(method: Method, argument: unknown, signal: AbortSignal, emit: (event: unknown) => void) {
    if (method === "open") {
      engine = await createEngine({ ...(argument as EngineOptions), onProgress: emit });
      return { model: engine.model, adapters: engine.adapters } satisfies Opened;
    }
    const outcome = engine![method](argument as never, { signal });
    if (outcome instanceof Promise) return outcome;
    for await (const event of outcome) emit(event);
  }

  process.on("message", async (call: Call) => {
    if (call.method === "cancel") return underWay.get(call.id)?.abort();
    const { id, method, argument } = call;
    const send = (answer: Answer) => process.send!({ id, ...answer }, () => {});
    const controller = new AbortController();
    underWay.set(id, controller);
    try {
      send({ result: await work(method, argument, controller.signal, (event) => send({ event })) });
    } catch (error) {
      send({ error: packError(error) });
    } finally {
      underWay.delete(id);
    }
  });
  process.on("disconnect", () => void Promise.resolve(engine?.close()).finally(() => process.exit()));
  ignoreStopSignals();
}

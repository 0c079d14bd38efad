import type { Engine, EngineOptions, FetchProgress } from "../core/engine.js";
import { announce, host } from "../system/child/host.js";
import { OWN_WARNING } from "../system/faults.js";

export type Opened = Pick<Engine, "model" | "adapters">;
export type Method = Exclude<keyof Engine, keyof Opened>;

export type Announcement = FetchProgress | { warning: string };

export type EngineMethods = Record<Method, (request?: unknown) => unknown> & { open(options: EngineOptions): Opened };

/** Makes this process run an engine for its parent. */
export function hostEngine(createEngine: (options: EngineOptions) => Promise<Engine>): void {
  let engine: Engine;
  // What this process prints reaches no one.
  process.on("warning", ({ name, message }) => name === OWN_WARNING && announce({ warning: message }));

  host(
    async ({ method, args: [argument], signal, emit }) => {
      if (method === "open") {
        engine = await createEngine({ ...(argument as EngineOptions), onProgress: announce });
        return { model: engine.model, adapters: engine.adapters } satisfies Opened;
      }
      const outcome = engine[method as Method](argument as never, { signal });
      if (outcome instanceof Promise) return outcome;
      for await (const event of outcome) emit(event);
    },
    { tracesCalls: true },
  );
}

import { EventEmitter, on } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { CallOptions, EngineApart, EngineOptions } from "../core/engine.js";
import { progressOnStderr } from "../models/store/progress.js";
import { Child, childScript, type ChildSpec, type Listener } from "../system/child/child.js";
import { Supervisor } from "../system/child/supervisor.js";
import { OWN_WARNING } from "../system/faults.js";
import type { Announcement, EngineMethods, Method, Opened } from "./host.js";

/** How long a closing engine may take, before it is killed. */
const CLOSING_MS = 3000;

const SPEC: ChildSpec = {
  script: childScript(import.meta.url),
  name: "The engine's process",
  advice: "It restarts by itself. If this recurs, check free memory.",
  stallSeconds: 30,
};

class EngineProcess extends Child<EngineMethods> {
  hasWorked = false;
  readonly opened: Promise<Opened>;

  constructor(spec: ChildSpec, { onProgress = progressOnStderr(), ...options }: EngineOptions) {
    const onAnnounce = (told: Announcement) =>
      "warning" in told ? process.emitWarning(told.warning, OWN_WARNING) : onProgress(told);
    super({ ...spec, onAnnounce });
    this.opened = this.setUp("open", options);
    this.opened.then(
      () => (this.hasWorked = true),
      () => this.stop(),
    );
  }
}

/**
 * Wording a huge graph or parsing a long text takes seconds without a pause, and a service must answer meanwhile. A call
 * that holds the process too long, or after its caller has left, fails alone: the others start again in a new process.
 */
export async function createEngineApart(options: EngineOptions, spec?: Partial<ChildSpec>): Promise<EngineApart> {
  const start = (): EngineProcess => {
    const child = new EngineProcess({ ...SPEC, ...spec }, options);
    void child.ended.then(isAnswering);
    return child;
  };
  const supervisor = new Supervisor(start(), start);
  const opened = await supervisor.current.opened.catch(async (error: unknown) => {
    await supervisor.close();
    throw error;
  });

  /** It also starts a replacement, since a service that is not ready is sent no request that would. */
  function isAnswering(): boolean {
    if (supervisor.isInTrouble) return false;
    const { hasWorked, failure } = supervisor.live();
    return hasWorked && !failure;
  }

  async function ask<Result>(method: Method, request: unknown, { signal, onEvent }: Listener = {}): Promise<Result> {
    for (let hasBegun = false, suspicions = 0; ;) {
      const child = supervisor.live();
      try {
        await child.opened;
        const listener = { signal, onEvent: (event: unknown) => ((hasBegun = true), onEvent?.(event)) };
        return (await child.callWith(listener)(method, request)) as Result;
      } catch (error) {
        // A stream cannot take back what it has sent.
        if (error !== child.failure || !child.stall || hasBegun) throw error;
        if (child.stall === "unexplained" && ++suspicions > 1) throw error;
      }
    }
  }

  async function* stream<Event>(method: Method, request: unknown, { signal }: CallOptions = {}) {
    const [inbox, left] = [new EventEmitter(), new AbortController()];
    const events = on(inbox, "event", { close: ["end"] }) as AsyncIterable<[Event]>;
    const onEvent = (event: unknown) => inbox.emit("event", event);
    const asked = ask(method, request, { signal: AbortSignal.any([left.signal, signal ?? left.signal]), onEvent });
    void asked.catch(() => {}).then(() => inbox.emit("end"));
    try {
      for await (const [event] of events) yield event;
      await asked;
    } finally {
      left.abort();
    }
  }

  return {
    ...opened,
    isAnswering,
    kgToText: (request, options) => ask("kgToText", request, options),
    streamKgToText: (request, options) => stream("streamKgToText", request, options),
    verify: (request, options) => ask("verify", request, options),
    glossary: (request, options) => ask("glossary", request, options),
    story: (request, options) => ask("story", request, options),
    streamStory: (request, options) => stream("streamStory", request, options),
    storyDigest: (request) => ask("storyDigest", request),
    async close() {
      const closed = supervisor.current.call("close").catch(() => {});
      await Promise.race([closed, delay(CLOSING_MS, undefined, { ref: false })]);
      await supervisor.close();
    },
  };
}

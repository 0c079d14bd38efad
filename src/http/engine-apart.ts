import type { ChildProcess } from "node:child_process";
import { EventEmitter, on } from "node:events";
import type { CallOptions, Engine, EngineOptions, FetchProgress } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { forkSibling, unpackError } from "./apart.js";
import type { Answer, Call, Method, Opened } from "./engine-host.js";

/** How long a closing engine may take, before it is killed. */
const CLOSING_MS = 3000;
const STDERR_KEPT = 1000;

/**
 * An engine in a process of its own. Wording a huge graph, parsing a long text or loading a concept graph takes
 * seconds without a pause, and the service must answer meanwhile. If the process dies, the next call starts another.
 */
export async function createEngineApart(options: EngineOptions, module = "engine-process"): Promise<Engine> {
  let current = new EngineProcess(module, options);
  let closed = false;
  const opened = await current.opened;

  async function* stream<Event, Result = void>(method: Method, argument: unknown, { signal }: CallOptions = {}) {
    if (current.failure && !closed) current = new EngineProcess(module, options);
    const running = current;
    await running.opened;
    return yield* running.call<Event, Result>(method, argument, signal);
  }
  async function ask<Result>(method: Method, argument: unknown, options?: CallOptions): Promise<Result> {
    return (await stream<never, Result>(method, argument, options).next()).value;
  }
  return {
    ...opened,
    kgToText: (request, options) => ask("kgToText", request, options),
    streamKgToText: (request, options) => stream("streamKgToText", request, options),
    verify: (request, options) => ask("verify", request, options),
    story: (request, options) => ask("story", request, options),
    streamStory: (request, options) => stream("streamStory", request, options),
    storyDigest: (request) => ask("storyDigest", request),
    close() {
      closed = true;
      return current.stop();
    },
  };
}

/** One run of the child, from its start to its end. */
class EngineProcess {
  /** Why it takes no more calls. */
  failure?: GraphtellError;
  readonly opened: Promise<Opened>;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private readonly inboxes = new Map<number, EventEmitter>();
  private nextId = 0;
  /** Kept only while it starts. Later it could quote one user's text to another. */
  private stderr: string | null = "";

  constructor(
    module: string,
    private readonly options: EngineOptions,
  ) {
    this.child = forkSibling(module, { stdio: ["ignore", "ignore", "pipe", "ipc"] });
    this.child.stderr?.on("data", (text) => {
      if (this.stderr !== null) this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    this.child.on("message", (answer: Answer & { id: number }) => {
      // A story's models are fetched long after `open` has been answered.
      if (answer.id === 0 && "event" in answer) options.onProgress?.(answer.event as FetchProgress);
      else this.inboxes.get(answer.id)?.emit("answer", answer);
    });
    this.ended = new Promise((resolve) => {
      const end = (how: string) => {
        const cause = [how, this.stderr?.trim()].filter(Boolean).join(": ");
        this.fail(`The engine's process stopped (${cause}). It restarts on the next request. Check free memory.`);
        resolve();
      };
      this.child.on("error", (error) => end(error.message));
      this.child.on("exit", (status, signal) => end(signal ?? `status ${status}`));
    });
    this.opened = this.open();
  }

  async *call<Event, Result>(method: Method, argument: unknown, signal?: AbortSignal): AsyncGenerator<Event, Result> {
    signal?.throwIfAborted();
    if (this.failure) throw this.failure;
    const id = this.nextId++;
    const inbox = new EventEmitter();
    const cancel = () => this.inboxes.delete(id) && this.send({ id, method: "cancel" });
    this.inboxes.set(id, inbox);
    signal?.addEventListener("abort", cancel);
    this.send({ id, method, argument });
    try {
      for await (const [answer] of on(inbox, "answer", { signal }) as AsyncIterable<[Answer]>) {
        if (!("event" in answer)) this.inboxes.delete(id);
        if ("error" in answer) throw unpackError(answer.error);
        if ("result" in answer) return answer.result as Result;
        yield answer.event as Event;
      }
      throw new Error("The answers ended without a result.");
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }

  async stop(): Promise<void> {
    this.fail("The engine is closed.");
    if (this.child.connected) this.child.disconnect();
    const killer = setTimeout(() => this.child.kill("SIGKILL"), CLOSING_MS);
    await this.ended;
    clearTimeout(killer);
  }

  private async open(): Promise<Opened> {
    try {
      const { value } = await this.call<never, Opened>("open", { ...this.options, onProgress: undefined }).next();
      this.stderr = null;
      return value;
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** A failed send means that the child is gone, which "exit" reports. */
  private send(call: Call): void {
    this.child.send(call, () => {});
  }

  private fail(message: string): void {
    const { code, message: first } = (this.failure ??= new GraphtellError("model_unavailable", message));
    for (const inbox of this.inboxes.values()) inbox.emit("answer", { error: { code, message: first } });
    this.inboxes.clear();
  }
}

// RPC libraries such as birpc would replace only the table of pending calls, and that table is what cancels a call,
// blames a stall on one, lets an idle parent exit, and sends calls together so that they share a model's batch.
import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { GraphtellError } from "../../core/errors.js";
import { spellings } from "../../core/spelling.js";
import { LIFELINE_FD, NO_CALL, type Reply, type Request, SPELLINGS_VARIABLE, unpackError } from "./protocol.js";
import { Watch } from "./watch.js";

const EXTENSION = extname(import.meta.url);
const STDERR_KEPT = 1000;
const FROZEN_SECONDS = 10;
/** A shorter silence is no sign of trouble. */
const MOMENT_SECONDS = 2;
/** Starting may take this many times the limit for work. */
const STARTING_FACTOR = 10;

export interface ChildSpec {
  /** A module that calls `host`. */
  script: URL;
  /** What messages call it, such as "The model's process", and what they advise when it has stopped. */
  name: string;
  advice: string;
  /** For how long it may work without a pause. It is then killed. */
  stallSeconds: number;
  args?: string[];
  env?: Record<string, string>;
  onAnnounce?(event: unknown): void;
}

export interface Listener {
  signal?: AbortSignal;
  onEvent?(event: unknown): void;
}

type Pending = Pick<Listener, "onEvent"> & { resolve(result: never): void; reject(error: unknown): void };
type Signatures<Methods> = Record<keyof Methods, (...args: never[]) => unknown>;
export type Caller<Methods extends Signatures<Methods>> = <Name extends keyof Methods & string>(
  method: Name,
  ...args: Parameters<Methods[Name]>
) => Promise<Awaited<ReturnType<Methods[Name]>>>;

/** The module of this name beside the module at `url`. */
export const childScript = (url: string, name = "child"): URL => new URL(`./${name}${EXTENSION}`, url);

/** One run of a child process, from its start to its end. It keeps the parent alive only while a call is pending. */
export class Child<Methods extends Signatures<Methods>> {
  /** Why it takes no more calls. */
  failure?: GraphtellError;
  /** When that came about, by `performance.now()`. */
  failedAt = 0;
  /** Set if it was killed for a stall: whether one call is known to have caused that. */
  stall?: "blamed" | "unexplained";
  readonly ended: Promise<void>;
  private readonly process: ChildProcess;
  private readonly watch: Watch;
  private readonly pending = new Map<number, Pending>();
  /** Calls that were cancelled, and that the child has not yet ended. */
  private readonly abandoned = new Set<number>();
  private readonly outbox: Request[] = [];
  private nextId = 0;
  /** Null from the first call that may carry a user's text, which the child could then print. */
  private stderr: string | null = "";

  constructor(private readonly spec: ChildSpec) {
    const loader = () => pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
    this.process = fork(spec.script, spec.args ?? [], {
      execArgv: EXTENSION === ".ts" ? ["--import", loader()] : [],
      env: { ...process.env, ...spec.env, [SPELLINGS_VARIABLE]: JSON.stringify(spellings()) },
      // In a group of its own, it is safe from the group's signals even while it starts.
      detached: process.platform !== "win32",
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc", "pipe"],
    });
    this.watch = new Watch(this.process.stdio[LIFELINE_FD] as Socket, () => this.endIfStalled());
    this.process.stderr?.on("data", (text) => {
      if (this.stderr !== null) this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    this.process.on("message", (replies: Reply[]) => replies.forEach((reply) => this.receive(reply)));
    this.ended = new Promise((resolve) => {
      const end = (how: string) => {
        this.fail(`stopped (${[how, this.stderr?.trim()].filter(Boolean).join(": ")}). ${spec.advice}`);
        resolve();
      };
      this.process.on("error", (error) => end(error.message));
      this.process.on("close", (status, signal) => end(signal ?? `status ${status}`));
    });
    this.holdParent(false);
  }

  /** Whether a call would have to wait, for this process or for one of its own children. */
  get isInTrouble(): boolean {
    const { frozenSeconds, blockedSeconds, reportsTrouble } = this.watch;
    const isBlocked = blockedSeconds > Math.max(MOMENT_SECONDS, this.spec.stallSeconds / 10);
    return !this.failure && (reportsTrouble || isBlocked || frozenSeconds > MOMENT_SECONDS);
  }

  /** For calls that carry nothing of a user's. If the child dies after only these, the error quotes what it printed. */
  readonly setUp: Caller<Methods> = (method, ...args) => this.send(method, args, {});

  readonly call: Caller<Methods> = (method, ...args) => this.callWith({})(method, ...args);

  callWith(listener: Listener): Caller<Methods> {
    this.stderr = null;
    return (method, ...args) => this.send(method, args, listener);
  }

  /** It holds nothing worth saving, and may be in the middle of a step. */
  async stop(): Promise<void> {
    this.fail("was closed. Open it again to use it.");
    this.holdParent(true);
    this.process.kill("SIGKILL");
    await this.ended;
  }

  protected send(method: string, args: unknown[], { signal, onEvent }: Listener): Promise<never> {
    if (signal?.aborted || this.failure) return Promise.reject(signal?.aborted ? signal.reason : this.failure);
    const id = this.nextId++;
    const cancel = () => {
      this.abandoned.add(id);
      this.post({ id, cancel: true });
      this.take(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    if (this.pending.size === 0) this.holdParent(true);
    this.post({ id, method, args });
    const answered = new Promise<never>((resolve, reject) => this.pending.set(id, { resolve, reject, onEvent }));
    return signal ? answered.finally(() => signal.removeEventListener("abort", cancel)) : answered;
  }

  /** A failed send means that the child is gone, which "close" reports. */
  private post(request: Request): void {
    if (this.outbox.push(request) === 1) setImmediate(() => this.process.send?.(this.outbox.splice(0), () => {}));
  }

  private receive(reply: Reply): void {
    this.watch.hasStarted = true;
    if ("event" in reply) {
      return (reply.id === NO_CALL ? this.spec.onAnnounce : this.pending.get(reply.id)?.onEvent)?.(reply.event);
    }
    this.abandoned.delete(reply.id);
    if ("error" in reply) this.take(reply.id)?.reject(unpackError(reply.error));
    else this.take(reply.id)?.resolve(reply.result as never);
  }

  private take(id: number): Pending | undefined {
    const call = this.pending.get(id);
    if (this.pending.delete(id) && this.pending.size === 0) this.holdParent(false);
    return call;
  }

  /** Nothing else can end synchronous work. It has only a moment once its caller has left. */
  private endIfStalled(): void {
    const { frozenSeconds, blockedSeconds, running, hasStarted } = this.watch;
    const limit = this.spec.stallSeconds * (hasStarted && this.stderr === null ? 1 : STARTING_FACTOR);
    const isAbandoned = this.abandoned.has(running);
    if (frozenSeconds <= FROZEN_SECONDS && blockedSeconds <= (isAbandoned ? MOMENT_SECONDS : limit)) return;

    const isBlamed = frozenSeconds <= MOMENT_SECONDS && (isAbandoned || this.pending.has(running));
    this.stall = isBlamed ? "blamed" : "unexplained";
    const message = `The request held up all others for ${limit} seconds, and was ended. Send less at a time.`;
    if (isBlamed) this.take(running)?.reject(new GraphtellError("timed_out", message));
    this.fail(`stalled, and was ended. ${this.spec.advice}`);
    this.process.kill("SIGKILL");
  }

  private fail(how: string): void {
    this.watch.end();
    this.failedAt ||= performance.now();
    this.failure ??= new GraphtellError("model_unavailable", `${this.spec.name} ${how}`);
    for (const id of this.pending.keys()) this.take(id)?.reject(this.failure);
  }

  private holdParent(hold: boolean): void {
    const { channel, stdio } = this.process;
    for (const handle of [this.process, channel, ...(stdio as (Socket | null)[])]) handle?.[hold ? "ref" : "unref"]();
  }
}

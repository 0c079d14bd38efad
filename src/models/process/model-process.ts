import { fork, type ChildProcess } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { GraphtellError } from "../../core/errors.js";
import type { Calls, Reply, Request, Settings } from "./protocol.js";
import { Turns, type TurnTaker } from "./turns.js";

const EXTENSION = extname(fileURLToPath(import.meta.url));
const STDERR_KEPT = 500;

interface Pending {
  method: keyof Calls;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const isWork = (method: keyof Calls) => method === "write" || method === "choose" || method === "judge";
const turns = new Turns();

/** The `child` module beside the module at `url`. */
export const childScript = (url: string): URL => new URL(`./child${EXTENSION}`, url);

/** One run of the child, from its start to its end. It keeps the parent alive only while a call is pending. */
export class ModelProcess implements TurnTaker {
  /** Why it takes no more calls. */
  failure?: GraphtellError;
  /** When that came about, by `performance.now()`. */
  failedAt = 0;
  /** Whether it has finished any writing or choosing. */
  hasWorked = false;
  private readonly takesTurns: boolean;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private readonly pending = new Map<number, Pending>();
  private readonly outbox: Request[] = [];
  private nextId = 0;

  constructor(
    readonly script: URL,
    readonly settings: Settings,
  ) {
    const loader = () => pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
    this.child = fork(script, [JSON.stringify(settings)], {
      execArgv: EXTENSION === ".ts" ? ["--import", loader()] : [],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      // Flan-T5's activations overflow half precision.
      env: { ...process.env, GGML_VK_DISABLE_F16: "1", GGML_NO_BACKTRACE: "1" },
    });
    let stderr = "";
    this.child.stderr?.on("data", (text) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
    this.child.on("message", (replies: Reply[]) => replies.forEach((reply) => this.settle(reply)));
    this.ended = new Promise((resolve) => {
      const end = (how: string) => {
        const advice = "A later call restarts it. If this recurs, check free memory or try --gpu off.";
        this.fail(`The model's process stopped (${[how, stderr.trim()].filter(Boolean).join(": ")}). ${advice}`);
        resolve();
      };
      this.child.on("error", (error) => end(error.message));
      this.child.on("close", (status, signal) => end(signal ?? `status ${status}`));
    });
    this.takesTurns = 2 * settings.threads > availableParallelism();
    if (this.takesTurns) void this.pause();
  }

  get busy(): boolean {
    return [...this.pending.values()].some(({ method }) => isWork(method));
  }

  // A process that has died needs neither, and the calls that matter report it.
  pause(): Promise<void> {
    return this.call("pause").catch(() => {});
  }

  resume(): void {
    this.call("resume").catch(() => {});
  }

  call<Name extends keyof Calls>(
    method: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.failure) return Promise.reject(this.failure);
    const id = this.nextId++;
    if (this.pending.size === 0) this.holdParent(true);
    // A failed send means that the child is gone, which "close" reports.
    const flush = () => this.child.send?.(this.outbox.splice(0), () => {});
    if (this.outbox.push({ id, method, args }) === 1) setImmediate(flush);
    return new Promise((resolve, reject) => {
      this.pending.set(id, { method, resolve, reject });
      if (this.takesTurns && isWork(method)) turns.request(this);
    });
  }

  async stop(): Promise<void> {
    this.fail("The model was closed. Open it again to use it.");
    this.holdParent(true);
    this.child.kill("SIGKILL"); // It holds nothing worth saving, and may be in the middle of a step.
    await this.ended;
  }

  private settle({ id, result, error }: Reply): void {
    const call = this.pending.get(id);
    if (!call) return;
    this.pending.delete(id);
    if (this.pending.size === 0) this.holdParent(false);
    if (!error && isWork(call.method)) this.hasWorked = true;
    if (error) call.reject(new GraphtellError(error.code, error.message, { details: error.details }));
    else call.resolve(result);
  }

  private fail(message: string): void {
    this.failedAt ||= performance.now();
    this.failure ??= new GraphtellError("model_unavailable", message);
    for (const call of this.pending.values()) call.reject(this.failure);
    this.pending.clear();
  }

  private holdParent(hold: boolean): void {
    for (const handle of [this.child, this.child.channel, this.child.stderr as Socket | null]) {
      if (hold) handle?.ref();
      else handle?.unref();
    }
  }
}

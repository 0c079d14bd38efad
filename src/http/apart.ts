import { type ChildProcess, fork, type ForkOptions } from "node:child_process";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { type ErrorCode, GraphtellError } from "../core/errors.js";
import { ignoreStopSignals } from "../system/signals.js";
import { Refusal, type RefusalCode } from "./errors.js";

/** Cloning keeps a plain error's type and stack, but would lose its code. */
export type SentError =
  | { code: ErrorCode; message: string; details?: unknown }
  | { refusal: RefusalCode; message: string }
  | { fault: Error; code?: string };

type Reply<Result> = { result: Result } | { error: SentError };

const EXTENSION = extname(import.meta.url);

export function packError(error: unknown): SentError {
  if (error instanceof GraphtellError) return { code: error.code, message: error.message, details: error.details };
  if (error instanceof Refusal) return { refusal: error.code, message: error.message };
  if (!(error instanceof Error)) return { fault: new Error(String(error)) };
  const { message, stack, code } = error as NodeJS.ErrnoException;
  return { fault: Object.assign(new Error(message), { stack }), code: code?.toString() };
}

export function unpackError(sent: SentError): Error {
  if ("fault" in sent) return Object.assign(sent.fault, { code: sent.code });
  if ("refusal" in sent) return new Refusal(sent.refusal, sent.message);
  return new GraphtellError(sent.code, sent.message, { details: sent.details });
}

/** Starts a module of this folder. What it prints could quote a user's text, so that never reaches the log. */
export function forkSibling(module: string, options: ForkOptions = {}): ChildProcess {
  const loader = () => pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  return fork(new URL(`./${module}${EXTENSION}`, import.meta.url), {
    execArgv: EXTENSION === ".ts" ? ["--import", loader()] : [],
    // In a group of its own, it is safe from the group's signals even while it starts.
    detached: process.platform !== "win32",
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    ...options,
  });
}

/** Work that takes seconds has a process of its own, which an abort kills. Its module calls `answerOnce`. */
export function runApart<Result>(
  module: "score-process" | "read-process",
  job: object,
  signal: AbortSignal,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    forkSibling(module, { signal, killSignal: "SIGKILL" })
      .on("message", (reply: Reply<Result>) =>
        "result" in reply ? resolve(reply.result) : reject(unpackError(reply.error)),
      )
      .on("error", reject)
      .on("close", (status, killer) => {
        const code = `${module} ended with ${killer ?? status}`;
        reject(Object.assign(new Error(code), { code }));
      })
      .send(job);
  });
}

/** Makes this process answer one job and exit. */
export function answerOnce<Job, Result>(work: (job: Job) => Promise<Result>): void {
  ignoreStopSignals();
  process.once("message", async (job: Job) => {
    const reply: Reply<Result> = await work(job).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: packError(error) }),
    );
    process.send!(reply, () => process.exit());
  });
}

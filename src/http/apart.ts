import { Child, childScript } from "../system/child/child.js";
import { host } from "../system/child/host.js";
import { Refusal } from "./errors.js";

type Module = "score-process" | "read-process";
type Helper = Child<{ run(job: object): unknown }>;

/** For how long one job may hold the process that all share. */
const SHARED_SECONDS = 3;

const start = (module: Module, stallSeconds: number): Helper =>
  new Child({ script: childScript(import.meta.url, module), name: `The ${module}`, advice: "", stallSeconds });

const run = <Result>(helper: Helper, job: object, signal: AbortSignal) =>
  helper
    .callWith({ signal })("run", job)
    .catch((error: Refusal) => {
      throw error?.name === "Refusal" ? new Refusal(error.code, error.message) : error;
    }) as Promise<Result>;

/** Work that takes seconds has a process of its own, which an abort kills. Its module calls `answerJobs`. */
export async function runApart<Result>(module: Module, job: object, signal: AbortSignal): Promise<Result> {
  const helper = start(module, Infinity);
  try {
    return await run<Result>(helper, job, signal);
  } catch (error) {
    if (!helper.failure || error !== helper.failure) throw error;
    // A fault, since the service is well and trying again would not help. Only a fault's code is logged.
    throw Object.assign(new Error(helper.failure.message), { code: helper.failure.message });
  } finally {
    void helper.stop();
  }
}

let sharedReader: Helper | undefined;

/** Reads in a process that stays for the next job. Gives undefined if some job stalls or ends that process. */
export function readShared<Result>(job: object, signal: AbortSignal): Promise<Result | undefined> {
  if (!sharedReader || sharedReader.failure) sharedReader = start("read-process", SHARED_SECONDS);
  const helper = sharedReader;
  return run<Result>(helper, job, signal).catch((error: unknown) =>
    error === helper.failure ? undefined : Promise.reject(error),
  );
}

/** Makes this process answer its parent's jobs. */
export function answerJobs<Job, Result>(work: (job: Job) => Promise<Result>): void {
  host(({ args: [job] }) => work(job as Job));
}

import { GraphtellError } from "../core/errors.js";
import { Child, childScript } from "../system/child/child.js";
import { host } from "../system/child/host.js";
import { Refusal } from "./errors.js";

/** Work that takes seconds has a process of its own, which an abort kills. Its module calls `answerOnce`. */
export async function runApart<Result>(
  module: "score-process" | "read-process",
  job: object,
  signal: AbortSignal,
): Promise<Result> {
  const child = new Child<{ run(job: object): Result }>({
    script: childScript(import.meta.url, module),
    name: `The ${module}`,
    advice: "Send less at a time.",
    // It keeps nobody else waiting, so the request's own limit is enough.
    stallSeconds: Infinity,
  });
  try {
    return await child.callWith({ signal })("run", job);
  } catch (error) {
    // The service is well, so the client must not be told to try again.
    if (error instanceof GraphtellError && error === child.failure) {
      throw Object.assign(new Error(error.message), { code: error.message });
    }
    const { name, code, message } = error as Refusal;
    throw name === "Refusal" ? new Refusal(code, message) : error;
  } finally {
    void child.stop();
  }
}

/** Makes this process answer the job of `runApart`. */
export function answerOnce<Job, Result>(work: (job: Job) => Promise<Result>): void {
  host(({ args: [job] }) => work(job as Job));
}

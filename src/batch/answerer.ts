import PQueue from "p-queue";
import type { Engine } from "../core/engine.js";
import type { JobResultLine, TaskName } from "../core/jobs.js";
import { answer, errorLine } from "./answer.js";
import type { BatchRecord, Digests } from "./records.js";

/** Enough requests at once to fill a model's batches. */
export const IN_FLIGHT = 32;

/** Who does a batch's records: an engine here, or workers elsewhere. */
export interface Answerer {
  digests: Digests;
  inFlight: number;
  /** A record's failure is its line. A rejection stops the run. */
  answer(record: BatchRecord, signal: AbortSignal): Promise<JobResultLine>;
  close(): Promise<void>;
}

export function engineAnswerer(engine: Engine, task: TaskName): Answerer {
  // One at a time, or a record that crashes the model would take the same neighbours down on every resume.
  const retries = new PQueue({ concurrency: 1 });
  return {
    digests: engine,
    inFlight: IN_FLIGHT,
    answer(record, signal) {
      const attempt = () => answer(record, task, engine, signal).catch((error: unknown) => errorLine(record, error));
      return record.failedBefore ? retries.add(attempt) : attempt();
    },
    close: () => engine.close(),
  };
}

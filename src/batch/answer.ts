import { setTimeout as delay } from "node:timers/promises";
import PQueue from "p-queue";
import type { Engine } from "../core/engine.js";
import { type ErrorCode, GraphtellError, messageOf } from "../core/errors.js";
import type { JobResultLine, TaskName } from "../core/jobs.js";
import type { KgToTextRequest, KgToTextResult, Verdict } from "../core/schemas.js";
import type { StoredStoryResult } from "../core/story.js";
import { recheck } from "./recheck.js";
import { type BatchRecord, type Digests, type Entry, recordOf } from "./records.js";
import { TASKS } from "./tasks.js";

const RETRY_DELAYS_MS = [250, 1000];
/** A record that keeps bringing its whole process down must not do so for ever. */
const MAX_STARTS = 5;

export async function answer(
  record: BatchRecord,
  task: TaskName,
  engine: Engine,
  signal: AbortSignal,
): Promise<JobResultLine> {
  const { request, earlier } = record;
  if (request instanceof GraphtellError) return errorLine(record, request);
  const kept = earlier && (await recheck(earlier, request as KgToTextRequest, engine, signal));
  return resultLine(record, kept ?? (await TASKS[task].run(engine, request, signal)));
}

export function resultLine(record: BatchRecord, given: Verdict | StoredStoryResult): JobResultLine {
  const result = record.annotate?.(given as KgToTextResult) ?? given;
  // They lead the line, and replace those of an old one.
  const head = { id: record.id, fingerprint: record.fingerprint };
  return { ...head, ...result, ...head, warnings: [...record.warnings, ...result.warnings] };
}

export function errorLine({ id, fingerprint }: BatchRecord, error: unknown): JobResultLine {
  const { code, details } = error instanceof GraphtellError ? error : { code: "internal", details: undefined };
  return { id, fingerprint, error: { code, message: messageOf(error), details } };
}

/** A stored record, as its store hands it out. */
export interface Work {
  task: TaskName;
  defaults: object;
  entry: Entry;
  /** How often it has been handed out, this time included. */
  starts: number;
}

/** Gives a stored record its final line, and rejects only when aborted. */
export function workAnswerer(
  engine: Engine,
  onFault: (error: unknown) => void,
): (work: Work, signal: AbortSignal) => Promise<JobResultLine> {
  // One at a time, so that a record which crashes the model does not use up its neighbours' retries.
  const retries = new PQueue({ concurrency: 1 });

  return async ({ task, defaults, entry, starts }, signal) => {
    const read = (digests: Digests) => recordOf(entry, { task, defaults, digests, name: "The job" });
    let record: BatchRecord | undefined;
    const once = async () => answer((record ??= await read(engine)), task, engine, signal);
    // The first stall may have been the machine's doing.
    let stalls = 0;
    const attempt = (): Promise<JobResultLine> =>
      once().catch((error: unknown) =>
        hasCode(error, "timed_out") && ++stalls < 2 ? attempt() : Promise.reject(error),
      );
    const retry = async (failure: unknown) => {
      for (const milliseconds of RETRY_DELAYS_MS) {
        await delay(Math.max(milliseconds, restartWaitMs(failure)), undefined, { signal });
        try {
          return await attempt();
        } catch (error) {
          if (!isModelDown((failure = error))) break;
        }
      }
      throw failure;
    };

    try {
      if (starts > MAX_STARTS) {
        const message = `The process working on this record stopped ${MAX_STARTS} times. Check its memory, or split the request.`;
        throw new GraphtellError("model_unavailable", message);
      }
      return await attempt().catch((error: unknown) =>
        isModelDown(error) ? retries.add(() => retry(error), { signal }) : Promise.reject(error),
      );
    } catch (error) {
      signal.throwIfAborted();
      record ??= await read({ model: engine.model, storyDigest: async () => "" });
      if (error instanceof GraphtellError) return errorLine(record, error);
      onFault(error);
      return errorLine(record, "The process working on this record failed. Its log has the cause.");
    }
  };
}

const hasCode = (error: unknown, code: ErrorCode) => error instanceof GraphtellError && error.code === code;
const isModelDown = (error: unknown) => hasCode(error, "model_unavailable");

/** A model that keeps stopping refuses all work for a while, and says for how long. */
const restartWaitMs = (error: unknown) =>
  1000 * ((error as { details?: { retryAfterSeconds?: number } }).details?.retryAfterSeconds ?? 0);

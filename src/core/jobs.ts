import { z } from "zod";
import { KgToTextResult, Verdict } from "./schemas.js";
import { StoredStoryResult } from "./story.js";

export const TASK_NAMES = ["text", "verify", "story"] as const;
export type TaskName = (typeof TASK_NAMES)[number];

export const JOB_LIMITS = { requests: 10_000, keyLength: 255 } as const;
export const DEFAULT_KEEP_HOURS = 24;

export const JobRequest = z.strictObject({
  task: z.enum(TASK_NAMES).optional().describe('What each request asks for. Default "text".'),
  requests: z
    .array(z.unknown())
    .min(1)
    .max(JOB_LIMITS.requests)
    .describe(
      "Bodies as for /kg-to-text, /verify or /story. Each may have an `id`, which defaults to its position from 1. A bad one becomes an error line.",
    ),
});
export type JobRequest = z.infer<typeof JobRequest>;

export const JobState = z.object({
  id: z.string().describe("For /jobs/{id}."),
  task: z.enum(TASK_NAMES),
  state: z.enum(["queued", "running", "done", "cancelled"]).describe("A job is done even if some records failed."),
  total: z.int().describe("How many requests the job has."),
  done: z.int().describe("How many have their line, error lines included."),
  failed: z.int().describe("How many have an error line."),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable().describe("When the job was done or cancelled."),
  expiresAt: z.iso.datetime().nullable().describe("When the finished job and its results are deleted."),
  workers: z
    .int()
    .optional()
    .describe("With Redis, how many workers with the service's model are running. With none, the job waits."),
});
export type JobState = z.infer<typeof JobState>;

const line = {
  id: z.union([z.string(), z.number()]).describe("The request's own, or its position from 1."),
  fingerprint: z
    .string()
    .describe("The line format's version, a hash of the request and the model, and the checks' version."),
};
const error = z.object({ code: z.string(), message: z.string(), details: z.unknown().optional() });

export const JobResultLine = z
  .union([
    KgToTextResult.extend(line),
    Verdict.extend(line),
    StoredStoryResult.extend(line),
    z.object({ ...line, error }),
  ])
  .describe("One request's result or error, as `graphtell batch` writes it.");
export type JobResultLine = z.infer<typeof JobResultLine>;

/** Methods throw `jobs_unavailable` if the disk or Redis fails, and give undefined for an unknown or expired id. */
export interface Jobs {
  /** Settles once the job is stored. A key that was used before gives the job that it made, if the request is the same. */
  submit(request: JobRequest, idempotencyKey?: string): Promise<JobState | "backlog_full" | "key_reused">;
  state(id: string): Promise<JobState | undefined>;
  /** Drops the records still to do, and keeps the lines written. A finished job stays as it is. */
  cancel(id: string): Promise<JobState | undefined>;
  /** Whole lines in input order, as they become ready. It ends only when the job is done or cancelled. */
  results(id: string, signal: AbortSignal): AsyncGenerator<string, void>;
  /** Hands unfinished records back, for the next start. Call it before closing the engine. */
  close(): Promise<void>;
}

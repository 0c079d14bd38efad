import type { TaskName } from "../core/jobs.js";
import { MEBIBYTE } from "../input/formats/limits.js";

/** What may wait over all jobs. A job that would pass either limit is refused. */
export const BACKLOG = { records: 100_000, bytes: 256 * MEBIBYTE } as const;

export interface NewJob {
  id: string;
  task: TaskName;
  /** Each an `Entry` as JSON. */
  entries: string[];
  bytes: number;
  keepMs: number;
  /** The hashes of the idempotency key, if there is one, and of the request. */
  key: string | null;
  hash: string;
}

/** Times are in milliseconds since 1970. */
export interface StoredJob extends Pick<NewJob, "id" | "task" | "keepMs" | "hash"> {
  state: "queued" | "running" | "done" | "cancelled";
  total: number;
  done: number;
  failed: number;
  createdAt: number;
  finishedAt: number | null;
  workers?: number;
}

/** Where jobs are kept. Each store also sees to it that they are worked on, taking turns record by record. */
export interface JobStore {
  /** Gives the earlier job instead if the key is known, and undefined if the backlog is full. */
  add(job: NewJob): Promise<StoredJob | undefined>;
  get(id: string): Promise<StoredJob | undefined>;
  cancel(id: string): Promise<void>;
  /** The output lines at these positions, from 0, with null for each that is not written. */
  lines(id: string, positions: number[]): Promise<(string | null)[]>;
  close(): Promise<void>;
}

/** Passes a fault on unless it did so within the last minute, since loops that poll meet the same one again. */
export function withoutRepeats(onFault: (error: unknown) => void): (error: unknown) => void {
  const recent = new Set<string>();
  return (error) => {
    const text = String(error);
    if (recent.has(text)) return;
    recent.add(text);
    setTimeout(() => recent.delete(text), 60_000).unref();
    onFault(error);
  };
}

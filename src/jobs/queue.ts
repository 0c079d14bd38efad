import { hash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import envPaths from "env-paths";
import type { Engine } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { DEFAULT_KEEP_HOURS, type Jobs, type JobState } from "../core/jobs.js";
import { cacheFolder } from "../models/store/cache.js";
import { openDiskStore } from "./disk-store.js";
import { entriesOf } from "../batch/records.js";
import { type JobStore, type StoredJob, withoutRepeats } from "./store.js";

const HOUR_MS = 3_600_000;
const PAGE_LINES = 64;
const POLL_MS = 250;

/** Unlike the cache, it holds what cannot be fetched again. */
const dataFolder = () => process.env.GRAPHTELL_DATA || envPaths("graphtell", { suffix: "" }).data;

export interface JobsOptions {
  /** A Redis URL. The jobs are then kept there, and `graphtell worker` processes do them. */
  redis?: string;
  /** Default: `jobs` in the data folder. */
  folder?: string;
  /** From `modelKeyOf`. Its jobs are done only by services and workers with the same. */
  model?: string;
  /** How long a finished job is kept. */
  keepHours?: number;
  /** Called once there is work for it. The caller closes the engine. */
  engine: () => Promise<Engine>;
  /** Told of failures that no request is there to hear of. */
  onFault(error: unknown): void;
}

export async function openJobs(options: JobsOptions): Promise<Jobs> {
  const { redis, model = "", keepHours = DEFAULT_KEEP_HOURS, engine } = options;
  const onFault = withoutRepeats((error) => options.onFault(error));
  const folders =
    options.folder === undefined
      ? { folder: join(dataFolder(), "jobs"), formerFolder: join(cacheFolder(), "jobs") }
      : { folder: options.folder };
  const store =
    redis === undefined
      ? openDiskStore({ ...folders, model, engine, onFault })
      : await (await import("./redis-store.js")).openRedisStore(redis, model, onFault);
  const state = async (id: string) => {
    const job = await store.get(id);
    return job && stateOf(job);
  };

  return {
    async submit({ task = "text", requests }, idempotencyKey) {
      const entries = entriesOf(requests).map((entry) => JSON.stringify(entry));
      const content = entries.join("\n");
      const requestHash = hash("sha256", task + content);
      const job = await store.add({
        id: randomUUID(),
        task,
        entries,
        bytes: Buffer.byteLength(content),
        keepMs: Math.ceil(keepHours * HOUR_MS),
        key: idempotencyKey === undefined ? null : hash("sha256", idempotencyKey),
        hash: requestHash,
      });
      if (!job) return "backlog_full";
      return job.hash === requestHash ? stateOf(job) : "key_reused";
    },
    state,
    cancel: (id) => store.cancel(id).then(() => state(id)),
    results: (id, signal) => follow(store, id, signal),
    close: () => store.close(),
  };
}

async function* follow(store: JobStore, id: string, signal: AbortSignal): AsyncGenerator<string, void> {
  const current = async () => {
    const job = await store.get(id);
    if (job) return job;
    throw new GraphtellError("jobs_unavailable", "The job expired while its results were being read.");
  };
  let job = await current();
  for (let next = 0; next < job.total;) {
    const positions = Array.from({ length: Math.min(PAGE_LINES, job.total - next) }, (_, offset) => next + offset);
    const lines = await store.lines(id, positions);
    // Only a job that was cancelled before its lines were read has gaps that will stay.
    const gap = job.state === "cancelled" ? -1 : lines.indexOf(null);
    const ready = gap < 0 ? lines : lines.slice(0, gap);
    job = await current();
    next += ready.length;
    const text = ready.flatMap((line) => (line === null ? [] : `${line}\n`)).join("");
    if (text) yield text;
    await (gap < 0 ? nextTurn(undefined, { signal }) : delay(POLL_MS, undefined, { signal }));
  }
}

function stateOf(job: StoredJob): JobState {
  const { id, task, state, total, done, failed, createdAt, finishedAt, keepMs, workers } = job;
  const time = (milliseconds: number) => new Date(milliseconds).toISOString();
  return {
    ...{ id, task, state, total, done, failed },
    createdAt: time(createdAt),
    finishedAt: finishedAt === null ? null : time(finishedAt),
    expiresAt: finishedAt === null ? null : time(finishedAt + keepMs),
    workers,
  };
}

// What the service, a batch and the workers share in Redis. Records and lines lie in hashes. BullMQ carries only
// tickets that point at a record, so a ticket that is delivered twice finds nothing to do the second time.
// BullMQ's flows would not do: admitting a job by its key and the backlog, cancelling it with its lines kept, and letting
// a batch's records lapse must each be one step, and would still need the scripts.
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { remember } from "../core/remember.js";
import type { Connection } from "./redis-connection.js";

/** It holds the layout's version. */
export const PREFIX = "graphtell:v1";
export const BACKLOG_KEY = `${PREFIX}:backlog`;

const WORKERS_KEY = `${PREFIX}:workers`;
const WORKER_LAPSES_MS = 10_000;
const LAST_PRIORITY = 2 ** 21 - 1;
const TICKETS_AT_ONCE = 250;

/** Each model has a queue. Version 0.1.0 had one for all, whose jobs name no model, and which every worker still serves. */
export const queueOf = (model?: string): string => (model === undefined ? "tickets" : `tickets-${model}`);

/** A job's fields, then its waiting records and its lines, both by position. */
export const keysOf = (job: string): [string, string, string] =>
  ["", ":waiting", ":lines"].map((part) => `${PREFIX}:job:${job}${part}`) as [string, string, string];

export interface Ticket {
  job: string;
  position: number;
}

/** In place of a record, a batch's question for `Storyteller.storyDigest`. */
export interface DigestQuestion {
  digestOf: object;
}

export class Tickets {
  private readonly queues = new Map<string | undefined, Queue<Ticket>>();

  constructor(private readonly connection: Connection) {}

  /** A priority is a turn. These start `ahead` turns after the next one due, so jobs alternate record by record. */
  async issue(model: string | undefined, job: string, positions: number[], ahead = 0): Promise<void> {
    const queue = this.queueFor(model);
    const [next] = await queue.getPrioritized(0, 0);
    const tickets = positions.map((position, index) => ({
      name: "record",
      data: { job, position },
      opts: {
        jobId: `${job}-${position}`,
        priority: Math.min((next?.priority ?? 1) + ahead + index, LAST_PRIORITY),
        // The worker, not the queue, gives up on a record, since it must still get its line.
        attempts: Number.MAX_SAFE_INTEGER,
        backoff: 1000,
        removeOnComplete: true,
        removeOnFail: true,
      },
    }));
    for (const some of chunksOf(tickets)) await queue.addBulk(some);
  }

  async withdraw(model: string | undefined, job: string, positions: number[]): Promise<void> {
    const queue = this.queueFor(model);
    for (const some of chunksOf(positions)) await Promise.all(some.map((at) => queue.remove(`${job}-${at}`)));
  }

  async close(): Promise<void> {
    for (const queue of this.queues.values()) await queue.close();
  }

  private queueFor(model?: string): Queue<Ticket> {
    const options = { connection: this.connection.redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } };
    // Its errors are the connection's again.
    return remember(this.queues, model, () => new Queue<Ticket>(queueOf(model), options).on("error", () => {}));
  }
}

function* chunksOf<Item>(items: Item[]): Generator<Item[], void> {
  for (let start = 0; start < items.length; start += TICKETS_AT_ONCE) yield items.slice(start, start + TICKETS_AT_ONCE);
}

export interface WorkerNotice {
  /** Its host and process. */
  name: string;
  model: string;
  /** From `modelKeyOf`. */
  key: string;
  digest: string;
  releasedDigest?: string;
  concurrency: number;
}

/** A notice lapses unless it is posted again. */
export async function postNotice(redis: Redis, id: string, notice: WorkerNotice): Promise<void> {
  await redis.set(`${WORKERS_KEY}:${id}`, JSON.stringify(notice), "PX", WORKER_LAPSES_MS);
  await redis.sadd(WORKERS_KEY, id);
}

export async function removeNotice(redis: Redis, id: string): Promise<void> {
  await redis.del(`${WORKERS_KEY}:${id}`);
}

export async function liveWorkers(redis: Redis): Promise<WorkerNotice[]> {
  const ids = await redis.smembers(WORKERS_KEY);
  if (ids.length === 0) return [];
  const notices = await redis.mget(ids.map((id) => `${WORKERS_KEY}:${id}`));
  const gone = ids.filter((_, index) => notices[index] === null);
  if (gone.length > 0) await redis.srem(WORKERS_KEY, gone);
  return notices.flatMap((notice) => (notice === null ? [] : [JSON.parse(notice)]));
}

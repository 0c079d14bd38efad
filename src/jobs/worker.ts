import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import type { Engine } from "../core/engine.js";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { TaskName } from "../core/jobs.js";
import { workAnswerer } from "../batch/answer.js";
import { IN_FLIGHT } from "../batch/answerer.js";
import type { Entry } from "../batch/records.js";
import { type Connection, connect } from "./redis-connection.js";
import { type DigestQuestion, keysOf, postNotice, PREFIX, queueOf, removeNotice, type Ticket } from "./redis-layout.js";
import { finishRecord, takeRecord } from "./redis-scripts.js";
import { withoutRepeats } from "./store.js";

const TICK_MS = 1000;
const DRAIN_MS = 30_000;

export interface WorkerOptions {
  redis: string;
  /** Called once Redis has answered. The worker closes the engine. */
  loadEngine(): Promise<Engine>;
  /** From `modelKeyOf`. It takes only the jobs of services with the same. */
  model?: string;
  /** How many records to work on at once. */
  concurrency?: number;
  /** How long after a worker's death its records go to another. */
  leaseMs?: number;
  onFault(error: unknown): void;
}

export interface RunningWorker {
  /** The Redis server, without credentials. */
  place: string;
  /** Whether Redis logs its changes, as it must if jobs are to outlast its restart. */
  isDurable: boolean;
  /** Takes no more records, and waits a while for those under way. */
  drain(): Promise<void>;
}

/** Does the records of the jobs and batches in Redis, until drained. */
export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  const { model = "", concurrency = IN_FLIGHT, leaseMs = 20_000 } = options;
  const onFault = withoutRepeats(options.onFault);
  const connection = await connect(options.redis, true, onFault);
  const { redis, place, failure } = connection;
  const onRedisFault = (error: unknown) =>
    onFault(/lock .*for job/i.test(String(error)) ? lostLeases() : failure(error));
  const engine = await options.loadEngine().catch((error: unknown) => {
    redis.disconnect();
    throw error;
  });
  const isDurable = !(await redis.info("persistence").catch(() => "")).includes("aof_enabled:0");

  const running = new Map<Ticket, AbortController>();
  const serve = ticketServer(connection, engine, onFault);
  const take = async ({ data: ticket, stalledCounter }: Job<Ticket>) => {
    const work = new AbortController();
    running.set(ticket, work);
    await serve(ticket, stalledCounter + 1, work.signal)
      .catch((error: unknown) => (work.signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => running.delete(ticket));
  };
  const settings = {
    connection: redis,
    prefix: PREFIX,
    concurrency,
    lockDuration: leaseMs,
    lockRenewTime: leaseMs / 4,
    stalledInterval: TICK_MS,
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  };
  const workers = [queueOf(model), queueOf()].map((queue) =>
    new Worker<Ticket>(queue, take, settings)
      .on("error", onRedisFault)
      .on("failed", (_job, error) => onRedisFault(error)),
  );

  const id = randomUUID();
  const { base, adapter, digest, releasedDigest } = engine.model;
  const notice = {
    name: `${hostname()}:${process.pid}`,
    model: `${base} + ${adapter ?? "no adapter"}`,
    digest,
    releasedDigest,
  };
  let isDraining = false;
  async function tick() {
    if (redis.status !== "ready") return;
    if (!isDraining) await postNotice(redis, id, { ...notice, key: model, concurrency });
    for (const [{ job, position }, work] of [...running]) {
      if (!(await redis.hexists(keysOf(job)[1], String(position)))) work.abort();
    }
  }
  const timer = setInterval(() => tick().catch(onRedisFault), TICK_MS);
  await tick().catch(onRedisFault);

  async function drain() {
    isDraining = true;
    const finished = Promise.allSettled([...workers.map((worker) => worker.close()), removeNotice(redis, id)]);
    const isLost = redis.status !== "ready";
    await Promise.race([finished, delay(isLost ? 0 : DRAIN_MS, undefined, { ref: false })]);
    clearInterval(timer);
    // First, so that a record cut off by the engine's closing is left for another worker instead of failing.
    redis.disconnect();
    for (const work of running.values()) work.abort();
    await engine.close();
  }
  return { place, isDurable, drain };
}

/** BullMQ complains of each ticket several times, and none of it needs a remedy. */
const lostLeases = () =>
  new GraphtellError(
    "jobs_unavailable",
    "This worker was out of touch with Redis for so long that its records were handed out again. Each still gets one line.",
  );

function ticketServer({ redis, failure }: Connection, engine: Engine, onFault: (error: unknown) => void) {
  const answer = workAnswerer(engine, onFault);
  const digestOf = (request: object) =>
    engine.storyDigest(request).then(
      (digest) => ({ digest }),
      (error: unknown) => ({
        error: { code: error instanceof GraphtellError ? error.code : "model_unavailable", message: messageOf(error) },
      }),
    );

  return async (ticket: Ticket, starts: number, signal: AbortSignal): Promise<void> => {
    const taken = await takeRecord(redis, ticket);
    if (!taken) return;
    const entry: Entry | DigestQuestion = JSON.parse(taken[0]);
    const shared = { task: taken[1] as TaskName, defaults: JSON.parse(taken[2]), starts };
    const line = await ("digestOf" in entry ? digestOf(entry.digestOf) : answer({ ...shared, entry }, signal));
    // If Redis is full, the line is held until there is room.
    for (; ; await delay(TICK_MS, undefined, { signal })) {
      try {
        return await finishRecord(redis, ticket, JSON.stringify(line), "error" in line);
      } catch (error) {
        onFault(failure(error));
      }
    }
  };
}

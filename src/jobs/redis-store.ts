import { connect } from "./redis-connection.js";
import { keysOf, liveWorkers, Tickets } from "./redis-layout.js";
import { addJob, cancelJob, UNTICKETED_KEY } from "./redis-scripts.js";
import type { JobStore, StoredJob } from "./store.js";

const REPAIR_MS = 5000;

/** Keeps jobs in Redis, for any number of services. Workers do them. */
export async function openRedisStore(url: string, model: string, onFault: (error: unknown) => void): Promise<JobStore> {
  const connection = await connect(url, false, onFault);
  const { redis, failure } = connection;
  const tickets = new Tickets(connection);
  const explained = (error: unknown) => Promise.reject(failure(error));
  const modelOf = async (job: string) => (await redis.hget(keysOf(job)[0], "model")) ?? undefined;

  /** Also serves the jobs of a service that was killed, or lost Redis, between storing them and this. */
  async function issueTickets(): Promise<void> {
    for (const job of await redis.smembers(UNTICKETED_KEY)) {
      const positions = (await redis.hkeys(keysOf(job)[1])).map(Number).sort((a, b) => a - b);
      await tickets.issue(await modelOf(job), job, positions);
      await redis.srem(UNTICKETED_KEY, job);
    }
  }
  let issuing = Promise.resolve();
  const issueSoon = () => (issuing = issuing.then(issueTickets).catch((error: unknown) => onFault(failure(error))));
  const timer = setInterval(issueSoon, REPAIR_MS).unref();
  void issueSoon();

  async function get(id: string): Promise<StoredJob | undefined> {
    const [fields, workers] = await Promise.all([redis.hgetall(keysOf(id)[0]), liveWorkers(redis)]);
    if (fields.total === undefined) return undefined;
    const numbers = ["total", "done", "failed", "keepMs", "createdAt"].map((name) => [name, Number(fields[name])]);
    const finishedAt = fields.finishedAt ? Number(fields.finishedAt) : null;
    const suited = workers.filter(({ key }) => fields.model === undefined || key === fields.model);
    return { ...fields, ...Object.fromEntries(numbers), id, finishedAt, workers: suited.length };
  }

  return {
    async add(job) {
      const id = await addJob(redis, job, model).catch(explained);
      if (id === null) return undefined;
      await issueSoon();
      return get(id).catch(explained);
    },
    get: (id) => get(id).catch(explained),
    cancel: (id) =>
      cancelJob(redis, id)
        .then(async (positions) => tickets.withdraw(await modelOf(id), id, positions))
        .catch(explained),
    lines: (id, positions) => redis.hmget(keysOf(id)[2], ...positions.map(String)).catch(explained),
    async close() {
      clearInterval(timer);
      await issuing;
      await tickets.close();
      redis.disconnect();
    },
  };
}

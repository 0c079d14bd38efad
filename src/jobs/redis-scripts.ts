// Each change to a job is one script, so that a crash leaves all of it or none.
import type { Redis } from "ioredis";
import { BACKLOG_KEY, keysOf, PREFIX, type Ticket } from "./redis-layout.js";
import { BACKLOG, type NewJob } from "./store.js";

/** The jobs that are stored and may still lack tickets. */
export const UNTICKETED_KEY = `${PREFIX}:unticketed`;

const COMMON = `
  local job, waiting, lines, backlog, unticketed = unpack(KEYS)
  local function finishJob(state, now)
    local bytes, keepMs, key = unpack(redis.call('HMGET', job, 'bytes', 'keepMs', 'key'))
    redis.call('HSET', job, 'state', state, 'finishedAt', now)
    redis.call('HINCRBY', backlog, 'bytes', -bytes)
    for _, kept in ipairs({job, lines, key}) do redis.call('PEXPIRE', kept, keepMs) end
  end`;

const run = (redis: Redis, job: string, script: string, values: (string | number)[]) =>
  redis.eval(COMMON + script, 5, [...keysOf(job), BACKLOG_KEY, UNTICKETED_KEY, ...values.map(String)]);

/** Gives the id of this job, or of the earlier one with its key, or null if the backlog is full. */
export async function addJob(redis: Redis, added: NewJob, model: string): Promise<string | null> {
  const { id, key, task, hash, bytes, keepMs, entries } = added;
  const script = `
    local id, key, task, hash, bytes, keepMs, now, model = unpack(ARGV, 1, 8)
    local total = #ARGV - 8
    local earlier = redis.call('GET', key)
    if earlier then return earlier end
    local held = redis.call('HMGET', backlog, 'records', 'bytes')
    if (held[1] or 0) + total > ${BACKLOG.records} or (held[2] or 0) + bytes > ${BACKLOG.bytes} then return false end
    redis.call('SET', key, id)
    redis.call('HSET', job, 'task', task, 'defaults', '{}', 'hash', hash, 'key', key, 'state', 'queued',
      'total', total, 'done', 0, 'failed', 0, 'bytes', bytes, 'keepMs', keepMs, 'createdAt', now, 'model', model)
    for position = 0, total - 1 do redis.call('HSET', waiting, position, ARGV[position + 9]) end
    redis.call('HINCRBY', backlog, 'records', total)
    redis.call('HINCRBY', backlog, 'bytes', bytes)
    redis.call('SADD', unticketed, id)
    return id`;
  const values = [id, `${PREFIX}:key:${key ?? id}`, task, hash, bytes, keepMs, Date.now(), model];
  return (await run(redis, id, script, values.concat(entries))) as string | null;
}

/** Gives the positions that were still waiting. */
export async function cancelJob(redis: Redis, job: string): Promise<number[]> {
  const script = `
    local positions = redis.call('HKEYS', waiting)
    if #positions == 0 or redis.call('HEXISTS', job, 'total') == 0 then return {} end
    redis.call('DEL', waiting)
    redis.call('HINCRBY', backlog, 'records', -#positions)
    finishJob('cancelled', ARGV[1])
    return positions`;
  return ((await run(redis, job, script, [Date.now()])) as string[]).map(Number);
}

/** Gives the record with its job's task and defaults, or null if it is no longer waiting. */
export async function takeRecord(redis: Redis, { job, position }: Ticket): Promise<[string, string, string] | null> {
  const script = `
    local entry = redis.call('HGET', waiting, ARGV[1])
    local task, defaults = unpack(redis.call('HMGET', job, 'task', 'defaults'))
    if not entry or not task then return false end
    redis.call('HSET', job, 'state', 'running')
    return {entry, task, defaults}`;
  return (await run(redis, job, script, [position])) as [string, string, string] | null;
}

/** Only a record's first line counts. A batch has no total, and its keys lapse. */
export async function finishRecord(redis: Redis, ticket: Ticket, line: string, failed: boolean): Promise<void> {
  const script = `
    local position, line, failed, now = unpack(ARGV)
    if redis.call('HEXISTS', waiting, position) == 0 then return end
    redis.call('HSET', lines, position, line)
    redis.call('HDEL', waiting, position)
    local total = redis.call('HGET', job, 'total')
    if not total then return redis.call('PEXPIRE', lines, redis.call('PTTL', job)) end
    redis.call('HINCRBY', backlog, 'records', -1)
    redis.call('HINCRBY', job, 'failed', failed)
    if redis.call('HINCRBY', job, 'done', 1) == tonumber(total) then finishJob('done', now) end`;
  await run(redis, ticket.job, script, [ticket.position, line, Number(failed), Date.now()]);
}

/** A batch's records, which Redis holds only while the batch keeps asking. */
export interface Loan {
  job: string;
  task: string;
  defaults: string;
  lapsesMs: number;
}

/** Adds the records that Redis has in neither form, and renews the loan. */
export async function lendRecords(redis: Redis, loan: Loan, records: [number, string][]): Promise<void> {
  const script = `
    redis.call('HSETNX', job, 'task', ARGV[1])
    redis.call('HSETNX', job, 'defaults', ARGV[2])
    for at = 4, #ARGV, 2 do
      if redis.call('HEXISTS', lines, ARGV[at]) == 0 then redis.call('HSETNX', waiting, ARGV[at], ARGV[at + 1]) end
    end
    for _, kept in ipairs({job, waiting, lines}) do redis.call('PEXPIRE', kept, ARGV[3]) end`;
  await run(redis, loan.job, script, [loan.task, loan.defaults, loan.lapsesMs, ...records.flat()]);
}

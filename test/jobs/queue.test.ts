import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { JobResultLine, JobState } from "../../src/core/jobs.js";
import { runBatch } from "../../src/jobs/batch.js";
import { JobDatabase } from "../../src/jobs/database.js";
import { openJobs } from "../../src/jobs/queue.js";
import { BACKLOG } from "../../src/jobs/store.js";
import { startWorker } from "../../src/jobs/worker.js";
import { startRedis } from "../support/redis.js";
import { tempFile } from "../support/temp-file.js";
import * as support from "./support.js";

const { jsonLines, linesOf, names, notingEngine, request, requests, resultsOf, until, untilAborted } = support;
const crash = () => Promise.reject(new GraphtellError("model_unavailable", "The model stopped."));

async function onDisk({ before = undefined, folder = tempFile("jobs"), asked = [], ...options } = {}) {
  const faults = [];
  const engine = () => notingEngine(asked, before);
  const jobs = await openJobs({ folder, engine, onFault: (fault) => faults.push(fault), ...options });
  onTestFinished(() => jobs.close());
  return { jobs, asked, faults, folder };
}

async function inRedis({ before = undefined, ...options } = {}, context) {
  const { url } = await startRedis(context);
  const opened = await onDisk({ redis: url, ...options });
  const loadEngine = () => notingEngine(opened.asked, before);
  const worker = await startWorker({ redis: url, concurrency: 4, loadEngine, onFault: (f) => opened.faults.push(f) });
  onTestFinished(() => worker.drain());
  return opened;
}

function skipAhead(milliseconds) {
  vi.setSystemTime(Date.now() + milliseconds);
  onTestFinished(() => void vi.useRealTimers());
}

describe.each([
  ["on disk", onDisk],
  ["in Redis", inRedis],
])("jobs %s", (_, open) => {
  test("give the lines that a batch gives", async (context) => {
    const odd = { triples: [["Nul\0 \ud800 Tórshavn", "price", 0]], note: 1 };
    const given = [request("A"), { triples: [] }, request("A"), 7, odd, { id: [], triples: [] }, { beams: 99 }];
    const { jobs } = await open({}, context);
    const { id } = await jobs.submit({ requests: given });
    const lines = await resultsOf(jobs, id);

    const [input, output] = [tempFile("in.jsonl", jsonLines(given)), tempFile("out.jsonl")];
    await runBatch({ input, output, task: "text", loadEngine: () => notingEngine([]) });
    const timeless = (line) => ({ ...line, usage: undefined });
    expect(lines.map(timeless)).toEqual(linesOf(output).map(timeless));
    for (const line of lines) JobResultLine.parse(line);
    expect(JobState.parse(await jobs.state(id))).toMatchObject({ state: "done", total: 7, done: 7, failed: 5 });
  });

  test("a key gives its first job back, and refuses another request", async (context) => {
    const { jobs, asked } = await open({}, context);
    const [first, second] = await Promise.all([1, 2].map(() => jobs.submit({ requests: requests(2) }, "key")));
    expect(second.id).toBe(first.id);
    await resultsOf(jobs, first.id);
    expect(await jobs.submit({ task: "text", requests: requests(2) }, "key")).toMatchObject({ id: first.id, done: 2 });
    expect(await jobs.submit({ requests: requests(3) }, "key")).toBe("key_reused");
    expect(await jobs.submit({ task: "verify", requests: requests(2) }, "key")).toBe("key_reused");
    expect(asked).toEqual(names(2));
  });

  test("a small job takes turns with a large one", async (context) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const before = (name, signal) => (asked.length > 20 ? untilAborted(signal) : held);
    const { jobs, asked } = await open({ before }, context);
    const large = await jobs.submit({ requests: requests(100) });
    await until(() => expect(asked).toHaveLength(4));
    const small = await jobs.submit({ requests: requests(3, "Cafe") });
    release();
    expect((await resultsOf(jobs, small.id)).map(({ id }) => id)).toEqual(names(3, "Cafe"));
    expect(await jobs.cancel(large.id)).toMatchObject({ state: "cancelled", total: 100 });
  });

  test("cancelling stops the work, and keeps the lines written", async (context) => {
    const stopped = [];
    const before = (name, signal) => name !== "Shop1" && untilAborted(signal).finally(() => stopped.push(name));
    const { jobs, asked } = await open({ before }, context);
    const { id } = await jobs.submit({ requests: requests(9) });
    const reading = resultsOf(jobs, id);
    await until(() => expect(asked).toHaveLength(5));
    expect(await jobs.state(id)).toMatchObject({ state: "running", finishedAt: null });
    expect(await jobs.cancel(id)).toMatchObject({ state: "cancelled", done: 1 });
    expect((await reading).map(({ id }) => id)).toEqual(["Shop1"]);
    await until(() => expect(stopped.sort()).toEqual(["Shop0", "Shop2", "Shop3", "Shop4"]));
    expect(asked).toHaveLength(5);
  });

  test("a record that crashes the model has three tries, and a fault's message stays in the log", async (context) => {
    const count = (name) => asked.filter((other) => other === name).length;
    const before = (name) => {
      if (name === "Bug") throw new Error("secret");
      return (name === "Poison" || count(name) === 1) && crash();
    };
    const { jobs, asked, faults } = await open({ before }, context);
    const { id } = await jobs.submit({ requests: ["Neighbour", "Poison", "Bug"].map((name) => request(name)) });
    const lines = await resultsOf(jobs, id);
    expect(lines.map(({ error }) => error?.code)).toEqual([undefined, "model_unavailable", "internal"]);
    expect(["Neighbour", "Poison", "Bug"].map(count)).toEqual([2, 3, 1]);
    expect(lines[2].error.message).not.toContain("secret");
    expect(faults).toMatchObject([{ message: "secret" }]);
  });

  test("a full backlog refuses a job until there is room", async (context) => {
    const { records } = BACKLOG;
    Object.assign(BACKLOG, { records: 10 });
    onTestFinished(() => void Object.assign(BACKLOG, { records }));
    const { jobs } = await open({ before: (_name, signal) => untilAborted(signal) }, context);
    const first = await jobs.submit({ requests: requests(6) }, "first");
    expect(await jobs.submit({ requests: requests(5) }, "second")).toBe("backlog_full");
    expect(await jobs.submit({ requests: requests(6) }, "first")).toMatchObject({ id: first.id });
    await jobs.cancel(first.id);
    const { id } = await jobs.submit({ requests: requests(10) }, "second");
    expect(await jobs.cancel(id)).toMatchObject({ total: 10 });
  });

  test("a finished job expires, and frees its key", async (context) => {
    const { jobs } = await open({ keepHours: 0.2 / 3600 }, context);
    const { id } = await jobs.submit({ requests: requests(1) }, "key");
    await until(async () => expect(await jobs.state(id)).toBeUndefined());
    expect(await jobs.submit({ requests: requests(2) }, "key")).not.toBe("key_reused");
  });
});

test("a record's tries wait for a model that says when it can start again", async () => {
  let backAt;
  const before = () => {
    const retryAfterSeconds = Math.ceil(((backAt ??= performance.now() + 1900) - performance.now()) / 1000);
    if (retryAfterSeconds > 0)
      throw new GraphtellError("model_unavailable", "Wait.", { details: { retryAfterSeconds } });
  };
  const { jobs } = await onDisk({ before });
  const { id } = await jobs.submit({ requests: requests(1) });
  expect(await resultsOf(jobs, id)).toMatchObject([{ id: "Shop0", verified: true }]);
});

describe("the jobs' folder", () => {
  test("is made with the first job, for its owner alone, and keeps nothing of an expired one", async () => {
    const { jobs, folder } = await onDisk({ keepHours: 2 });
    expect([await jobs.state("none"), existsSync(folder)]).toEqual([undefined, false]);
    const { id } = await jobs.submit({ requests: [request("Confidential")] });
    await resultsOf(jobs, id);
    const files = readdirSync(folder).map((name) => join(folder, name));
    for (const path of [folder, ...files]) expect(statSync(path).mode & 0o077).toBe(0);
    const holdsIt = () => files.some((path) => readFileSync(path).includes("Confidential"));
    expect(holdsIt()).toBe(true);

    const { finishedAt, expiresAt } = await jobs.state(id);
    expect(Date.parse(expiresAt) - Date.parse(finishedAt)).toBe(7_200_000);
    skipAhead(7_200_000);
    await jobs.submit({ requests: [0] });
    expect(holdsIt()).toBe(false);
  });

  test("that cannot be written fails a job, not the start", async () => {
    const { jobs } = await onDisk({ folder: join(tempFile("file", ""), "jobs") });
    const refusal = { code: "jobs_unavailable", message: expect.stringContaining("--jobs-folder") };
    await expect(jobs.submit({ requests: requests(1) })).rejects.toMatchObject(refusal);
  });

  test("of a later format is refused", async () => {
    const folder = tempFile("");
    new Database(join(folder, "jobs.sqlite")).exec("PRAGMA user_version = 3");
    await expect((await onDisk({ folder })).jobs.submit({ requests: requests(1) })).rejects.toThrow("format 3");
  });

  test("gives a stopped service's records to the next at once, however often that happens", async () => {
    const folder = tempFile("jobs");
    let id;
    for (let round = 0; round < 6; round++) {
      const { jobs, asked } = await onDisk({ folder, before: (_name, signal) => untilAborted(signal) });
      id ??= (await jobs.submit({ requests: requests(6) })).id;
      await until(() => expect(asked).toEqual(names(4)));
      await jobs.close();
    }
    const { jobs } = await onDisk({ folder });
    expect((await resultsOf(jobs, id)).map(({ id, error }) => error ?? id)).toEqual(names(6));
  });

  test("is shared by two processes without a record done twice, and outlasts the kill of one", async () => {
    const idle = await onDisk({ engine: () => new Promise(() => {}) });
    const { folder } = idle;
    const { id } = await idle.jobs.submit({ requests: requests(30) });
    const other = support.startStuck({ folder, answers: 5 });
    await until(() => expect(other.asked).toEqual(names(9)));

    const { jobs, asked } = await onDisk({ folder });
    await until(async () => expect(await jobs.state(id)).toMatchObject({ done: 26 }));
    expect(asked).toEqual(names(30).slice(9));
    await other.kill();
    skipAhead(60_000);
    expect((await resultsOf(jobs, id)).map(({ id, error }) => error ?? id)).toEqual(names(30));
    expect(asked.slice(21)).toEqual(names(9).slice(5));
  });

  test("keeps a job for a service with the model that it was sent to", async () => {
    const first = await onDisk({ model: "house", engine: () => new Promise(() => {}) });
    const { id } = await first.jobs.submit({ requests: requests(2) });
    const other = await onDisk({ folder: first.folder, model: "plain" });
    await resultsOf(other.jobs, (await other.jobs.submit({ requests: requests(1, "Cafe") })).id);
    expect([other.asked, other.faults]).toMatchObject([["Cafe0"], [{ message: expect.stringContaining("1 job(s)") }]]);

    const { jobs, asked } = await onDisk({ folder: first.folder, model: "house" });
    await resultsOf(jobs, id);
    expect(asked).toEqual(names(2));
  });

  test("gives up on a record whose service was killed five times", async () => {
    const idle = await onDisk({ engine: () => new Promise(() => {}) });
    const { id } = await idle.jobs.submit({ requests: requests(1) });
    const database = new JobDatabase(join(idle.folder, "jobs.sqlite"), "");
    for (let round = 0; round < 5; round++) {
      database.claim("killed");
      skipAhead(60_000);
    }
    const { jobs, asked } = await onDisk({ folder: idle.folder });
    expect(await resultsOf(jobs, id)).toMatchObject([{ id: "Shop0", error: { code: "model_unavailable" } }]);
    expect(asked).toEqual([]);
  });
});

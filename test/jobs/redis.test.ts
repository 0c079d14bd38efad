import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { createServer as createTlsServer } from "node:tls";
import { inspect } from "node:util";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { runBatch } from "../../src/jobs/batch.js";
import { openJobs } from "../../src/jobs/queue.js";
import { addJob } from "../../src/jobs/redis-scripts.js";
import { startWorker } from "../../src/jobs/worker.js";
import { startRedis } from "../support/redis.js";
import { tempFile } from "../support/temp-file.js";
import * as support from "./support.js";

const { jsonLines, linesOf, names, notingEngine, request, requests, resultsOf, until } = support;
const noEngine = () => expect.unreachable();

async function service(redis, model?) {
  const jobs = await openJobs({ redis, model, engine: noEngine, onFault: () => {} });
  onTestFinished(() => jobs.close());
  return jobs;
}

async function worker(redis, { before = undefined, digest = undefined, ...options } = {}) {
  const asked = [];
  const loadEngine = () => notingEngine(asked, before, digest);
  const started = await startWorker({ redis, concurrency: 4, loadEngine, onFault: () => {}, ...options });
  onTestFinished(() => started.drain());
  return { ...started, asked };
}

function batch(redis, given, options = {}) {
  const [input, output, notes] = [tempFile("in.jsonl", jsonLines(given)), tempFile("out.jsonl"), []];
  const tell = (note) => notes.push(note);
  const run = (more?) =>
    runBatch({ input, output, task: "text", redis, loadEngine: noEngine, tell, ...options, ...more });
  return { run, notes, lines: () => linesOf(output) };
}

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

test("a worker is killed and Redis is killed mid-job: nothing is lost, and nothing finished is done again", async (context) => {
  const redis = await startRedis(context);
  const jobs = await service(redis.url);
  const { id, workers } = await jobs.submit({ requests: requests(40) });
  expect(workers).toBe(0);
  const doomed = support.startStuck({ redis: redis.url, answers: 6, concurrency: 4, leaseMs: 1000 });
  await until(() => expect(doomed.asked).toHaveLength(10));
  await until(async () => expect(await jobs.state(id)).toMatchObject({ done: 6 }));
  await doomed.kill();

  const { open, opened } = gate();
  const survivor = await worker(redis.url, { before: () => survivor.asked.length > 10 && opened });
  await until(() => expect(survivor.asked).toHaveLength(14));
  await redis.kill();
  await expect(jobs.submit({ requests: requests(1) })).rejects.toMatchObject({ code: "jobs_unavailable" });
  open();
  await redis.start();

  await until(async () => expect(await jobs.state(id)).toMatchObject({ state: "done", done: 40, failed: 0 }));
  const lines = await resultsOf(jobs, id);
  expect(lines.map(({ id }) => id)).toEqual(names(40));
  for (const { id, text } of lines) expect(text).toContain(`${id} `);
  expect([...doomed.asked.slice(0, 6), ...survivor.asked].sort()).toEqual(names(40).sort());
});

test("a worker that loses its leases says so once, and each record has one line", async (context) => {
  const { url } = await startRedis(context);
  const client = new Redis(url);
  onTestFinished(() => client.disconnect());
  const [faults, { open, opened }] = [[], gate()];
  const { asked } = await worker(url, { before: () => opened, leaseMs: 1000, onFault: (fault) => faults.push(fault) });
  const jobs = await service(url);
  const { id } = await jobs.submit({ requests: requests(4) });
  await until(() => expect(asked).toHaveLength(4));
  await client.del("none", ...(await client.keys("graphtell:v1:tickets-:*:lock")));
  await until(() => expect(faults).not.toEqual([]));
  open();
  expect((await resultsOf(jobs, id)).map(({ id }) => id)).toEqual(names(4));
  expect(faults).toMatchObject([{ message: expect.stringContaining("handed out again") }]);
});

test("a job whose service died before it issued the tickets is finished by the next", async (context) => {
  const { url } = await startRedis(context);
  const client = new Redis(url);
  const entries = [JSON.stringify({ line: 1, text: JSON.stringify(request("A")) })];
  await addJob(client, { id: "orphan", key: null, hash: "", task: "text", entries, bytes: 1, keepMs: 600_000 }, "");
  client.disconnect();
  await worker(url);
  expect(await resultsOf(await service(url), "orphan")).toMatchObject([{ id: "A", verified: true }]);
});

test("a batch waits for a worker, outlasts a Redis that forgets everything, and resumes without Redis", async (context) => {
  const redis = await startRedis(context, "--appendonly", "no");
  const { run, notes, lines } = batch(redis.url, [...requests(20), request("Shop0")], { defaults: { check: false } });
  const running = run();
  await until(() => expect(notes).toEqual([expect.stringContaining("No worker is running")]));
  const { open, opened } = gate();
  const { asked, isDurable } = await worker(redis.url, { before: () => asked.length > 5 && opened });
  expect(isDurable).toBe(false);
  await until(() => expect(asked).toHaveLength(9));
  await redis.kill();
  await redis.start();
  open();

  expect(await running).toMatchObject({ records: 21, failed: 1, verified: 0 });
  expect(lines().map(({ id, error }) => error?.code ?? id)).toEqual([...names(20), "invalid_request"]);
  expect(await run({ redis: undefined, loadEngine: () => notingEngine([]) })).toMatchObject({ kept: 21 });
});

test("a batch's record that lapses under a worker is done, though the worker drops it only later", async (context) => {
  const { url } = await startRedis(context);
  const client = new Redis(url);
  onTestFinished(() => client.disconnect());
  const { open, opened } = gate();
  let first;
  await worker(url, { concurrency: 1, before: (_name, signal) => ((first ??= signal), opened) });
  const running = batch(url, requests(1)).run();
  await until(() => expect(first).toBeDefined());
  const loanKeys = () => client.keys("graphtell:v1:job:*");
  await until(async () => {
    await client.del("none", ...(await loanKeys()));
    expect(first.aborted).toBe(true);
  });
  await until(async () => expect(await loanKeys()).toHaveLength(2));
  await delay(200);
  open();
  expect(await running).toMatchObject({ records: 1, failed: 0 });
});

test("jobs and batches go only to the workers that have their model", async (context) => {
  const { url } = await startRedis(context);
  const plain = await worker(url, { model: "plain" });
  const jobs = await service(url, "house");
  const { id, workers } = await jobs.submit({ requests: requests(3) });
  await batch(url, requests(1, "Cafe")).run();
  expect([workers, plain.asked]).toEqual([0, ["Cafe0"]]);

  const house = await worker(url, { model: "house", digest: "another" });
  await resultsOf(jobs, id);
  await batch(url, requests(1, "Inn"), { model: "house" }).run();
  expect([house.asked, plain.asked]).toEqual([[...names(3), "Inn0"], ["Cafe0"]]);
});

test("a failover, after which the old connections lead to a replica, is survived", async (context) => {
  const [first, second] = [await startRedis(context), await startRedis(context)];
  let primary = first;
  const address = tempFile("primary.sock");
  const proxy = createServer((client) => pipeline(client, connect(primary.url), client, () => {})).listen(address);
  onTestFinished(() => void proxy.close());
  const jobs = await service(address);
  await worker(address);
  await resultsOf(jobs, (await jobs.submit({ requests: requests(1) })).id);

  primary = second;
  const admin = new Redis(first.url);
  onTestFinished(() => admin.disconnect());
  // The new primary has no port, so a silent one stands in for it.
  const silent = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close());
  await once(silent, "listening");
  await admin.replicaof("127.0.0.1", silent.address().port);
  const { id } = await until(() => jobs.submit({ requests: requests(2) }, "key"));
  expect((await resultsOf(jobs, id)).map(({ id }) => id)).toEqual(names(2));
});

test("rediss: names its server in the handshake", async () => {
  const named = [];
  const server = createTlsServer({ SNICallback: (name, done) => (named.push(name), done(new Error("No."))) });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "localhost"), "listening");
  await expect(service(`rediss://localhost:${server.address().port}`)).rejects.toThrow("Cannot use Redis");
  expect(named).toEqual(["localhost"]);
});

test("a batch stops at a worker with another model, whether it came before or after the start", async (context) => {
  const { url } = await startRedis(context);
  const { open, opened } = gate();
  const first = await worker(url, { concurrency: 1, before: () => opened });
  const { run, lines } = batch(url, requests(3));
  const running = run().catch((error) => error);
  await until(() => expect(first.asked).toEqual(["Shop0"]));
  const other = await worker(url, { digest: "another" });
  await until(() => expect(other.asked).toHaveLength(2));
  open();
  expect((await running).message).toContain("another model answered line 2");
  expect(lines().map(({ id }) => id)).toEqual(["Shop0"]);

  await expect(run()).rejects.toThrow("The workers have different models");
  await other.drain();
  expect(await run()).toMatchObject({ records: 3, kept: 1, failed: 0 });
});

test("workers write a batch's stories, with the fingerprints of a run without them", async (context) => {
  const { url } = await startRedis(context);
  await worker(url);
  const { run, lines } = batch(url, [{ topic: "A dog" }, { topic: "A cave", domain: "none" }], { task: "story" });
  await run();
  expect(lines().map(({ sentences, error }) => error?.code ?? sentences.length)).toEqual([4, "invalid_request"]);
  expect(await run({ redis: undefined, loadEngine: () => notingEngine([]) })).toMatchObject({ kept: 2 });
});

test("no error shows the password", async (context) => {
  const { url } = await startRedis(context, "--requirepass", "right-hush");
  for (const [given, message] of [
    [`${url}?password=wrong-hush`, "WRONGPASS"],
    [`${url}?password=right-hush&db=99`, "out of range"],
    [`${url}.absent?password=hush`, "ENOENT"],
    ...["redis://:hu/hush@", "redis://me:1#hush@", "redis://:%hush@", "hush@"].map((bad) => [bad, "not a Redis URL"]),
  ]) {
    const error = await service(given).catch((error) => error);
    expect(error.message).toContain(message);
    expect(inspect(error, { depth: null })).not.toContain("hush");
  }
  expect((await worker(`${url}?password=right-hush`)).place).toBe(url);
});

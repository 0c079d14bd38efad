import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { openJobs } from "../../src/jobs/queue.js";
import { startWorker } from "../../src/jobs/worker.js";
import { notingEngine, requests, resultsOf } from "../jobs/support.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { startRedis } from "../support/redis.js";
import { REQUESTS } from "./inputs.js";
import { fixture, unpack } from "./support.js";

async function open(asked, options = {}) {
  const jobs = await openJobs({
    model: "m",
    engine: () => notingEngine(asked),
    onFault: expect.unreachable,
    ...options,
  });
  onTestFinished(() => jobs.close());
  return jobs;
}

/** The job is found by its key, keeps its first line, and gets the rest. */
async function expectFinished(jobs, asked) {
  const { id } = await jobs.submit({ requests: REQUESTS }, "night-1");
  expect(await resultsOf(jobs, id)).toMatchObject([
    { id: "oslo", model: { base: "google/flan-t5-base" } },
    { id: "ada", model: { base: "scripted" } },
    { id: "empty", error: { code: "invalid_graph" } },
  ]);
  expect(asked).not.toContain("Oslo");
}

test("a job on disk carries on", async () => {
  const asked = [];
  await expectFinished(await open(asked, { folder: join(unpack("jobs"), "jobs") }), asked);
});

test("a job in the cache joins those in the data folder", async () => {
  const [asked, cache] = [[], folderOf()];
  vi.stubEnv("GRAPHTELL_CACHE", cache).stubEnv("GRAPHTELL_DATA", folderOf());
  onTestFinished(() => void vi.unstubAllEnvs());
  const earlier = await open([]);
  const { id } = await earlier.submit({ requests: requests(1) });
  await earlier.close();

  unpack("jobs", cache);
  const jobs = await open(asked);
  await expectFinished(jobs, asked);
  expect(await resultsOf(jobs, id)).toMatchObject([{ id: "Shop0" }]);
  expect(existsSync(join(cache, "jobs/jobs.sqlite"))).toBe(false);
});

test("a job in Redis carries on", async (context) => {
  const { url: redis } = await startRedis(context);
  const client = new Redis(redis);
  const keys = JSON.parse(gunzipSync(readFileSync(fixture("redis.json.gz"))).toString());
  for (const [key, value] of Object.entries(keys)) await client.restore(key, 0, Buffer.from(value, "base64"));
  client.disconnect();

  const asked = [];
  const worker = await startWorker({ redis, model: "m", loadEngine: () => notingEngine(asked), onFault() {} });
  onTestFinished(() => worker.drain());
  await expectFinished(await open(asked, { redis }), asked);
});

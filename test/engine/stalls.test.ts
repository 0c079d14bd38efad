import { expect, onTestFinished, test } from "vitest";
import { createEngineApart } from "../../src/engine/apart.js";
import { openJobs } from "../../src/jobs/queue.js";
import { eventually, failureOf, ready } from "../http/support.js";
import { request, resultsOf } from "../jobs/support.js";
import { isRunning } from "../support/processes.js";
import { tempFile } from "../support/temp-file.js";

const about = (subject) => ({ triples: [[subject, "colour", "red"]] });

async function start(stallSeconds) {
  const told = [];
  const script = new URL("fake-child.ts", import.meta.url);
  const engine = await createEngineApart({ onProgress: ({ what }) => told.push(what) }, { script, stallSeconds });
  onTestFinished(() => engine.close());
  return { engine, told };
}

test("a request that blocks past the time limit is ended, and the one behind it is answered", async () => {
  const { engine, told } = await start(600);
  const service = await ready(async () => engine, { timeLimit: 1 });
  const blocking = service.post("/kg-to-text", about("Block"));
  await eventually(() => expect(told).toEqual(["blocked"]));
  const behind = engine.kgToText(about("Oslo"));
  expect(await failureOf(await blocking)).toEqual([504, "timed_out"]);
  await eventually(async () => expect(await service.status("/health")).toBe(503));
  expect((await behind).text).toContain("Oslo");
  expect(await service.status("/health")).toBe(200);
});

test("a job's record that blocks twice fails alone", async () => {
  const { engine, told } = await start(3);
  const jobs = await openJobs({ folder: tempFile("jobs"), engine: async () => engine, onFault: expect.unreachable });
  onTestFinished(() => jobs.close());
  const { id } = await jobs.submit({ requests: ["Oslo", "Block", "Bergen", "Bodø"].map((name) => request(name)) });
  const codes = (await resultsOf(jobs, id)).map(({ error }) => error?.code);
  expect(codes).toEqual([undefined, "timed_out", undefined, undefined]);
  expect(told).toEqual(["blocked", "blocked"]);
});

test.skipIf(process.platform === "win32")("a frozen model shows in /health, and is replaced", async () => {
  const { engine, told } = await start(600);
  const service = await ready(async () => engine);
  await engine.kgToText(about("Model"));
  const [pid] = told;
  process.kill(pid, "SIGSTOP");
  const waiting = service.post("/kg-to-text", about("Model"));
  await eventually(async () => expect(await service.status("/health")).toBe(503));
  expect(await failureOf(await waiting)).toEqual([503, "model_unavailable"]);
  await eventually(async () => expect([await service.status("/health"), isRunning(pid)]).toEqual([200, false]));
  expect((await service.post("/kg-to-text", about("Model"))).status).toBe(200);
});

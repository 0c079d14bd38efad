import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/core/package.js";
import { runBatch } from "../../src/jobs/batch.js";
import { startRedis } from "../support/redis.js";
import { tempFile } from "../support/temp-file.js";
import { jsonLines, linesOf, names, notingEngine, requests, until } from "./support.js";

const GRAPHTELL = [process.execPath, "--import", "tsx", packagePath("test/cli/graphtell.ts")];
const start = (...args) => launch(...GRAPHTELL, ...args);

function launch(...[program, ...args]: string[]) {
  const child = spawn(program, args);
  const run = { child, stderr: "", status: once(child, "close").then(([status]) => status) };
  child.stderr.on("data", (text) => (run.stderr += text));
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill("SIGKILL"));
  return run;
}

test.each([
  ["nothing", (stdin) => stdin.end("\n"), "holds no requests"],
  ["a graph that never ends", (stdin) => stdin.write("<a> <b> <c> .\n".repeat(1000)), "not a file of requests"],
])("a pipe of %s is refused, and leaves no output", async (_, feed, message) => {
  const out = tempFile("out.jsonl");
  const run = start("batch", "-", "--out", out);
  feed(run.child.stdin);
  expect([await run.status, run.stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readdirSync(dirname(out))).toEqual([]);
});

test("an update from a pipe that ends early keeps the records that it lacks", async () => {
  const out = tempFile("out.jsonl");
  await runBatch({
    ...{ input: tempFile("in.jsonl", jsonLines(requests(10))), output: out, task: "text" },
    loadEngine: () => notingEngine([]),
  });
  const before = readFileSync(out, "utf8");
  const run = start("batch", "-", "--out", out, "--reuse", out);
  run.child.stdin.end(jsonLines(requests(5)));
  expect([await run.status, run.stderr]).toEqual([0, expect.stringContaining("5 old result(s)")]);
  expect(readFileSync(out, "utf8")).toBe(before);
});

test("a write that finds no room stops the run, which resumes", async () => {
  const out = tempFile("out.jsonl");
  const args = ["batch", tempFile("in.jsonl", jsonLines(requests(40))), "--out", out];
  const full = launch("bash", "-c", 'ulimit -f 8; TSX_DISABLE_CACHE=1 exec "$@"', "-", ...GRAPHTELL, ...args);
  expect([await full.status, full.stderr]).toEqual([1, expect.stringContaining("run the same command to resume")]);
  const kept = readFileSync(out, "utf8").replace(/.*$/, "");
  expect(kept).toContain("Shop0");

  expect(await start(...args).status).toBe(0);
  expect(readFileSync(out, "utf8").startsWith(kept)).toBe(true);
  expect(linesOf(out).map(({ id }) => id)).toEqual(names(40));
});

test("a worker writes a batch's stories with its flags as defaults, and ends cleanly on SIGTERM", async (context) => {
  const url = `${(await startRedis(context, "--requirepass", "hush")).url}?password=hush`;
  const [input, out] = [tempFile("in.jsonl", jsonLines([{ topic: "A dog" }])), tempFile("out.jsonl")];
  const worker = start("worker", "--redis", url);
  const flags = ["--task", "story", "--sentences", "2", "--seed", "7", "--beams", "2"];
  const batch = start("batch", input, "--out", out, "--redis", url, ...flags);
  expect([await batch.status, batch.stderr]).toEqual([0, expect.stringContaining("--beams has no effect")]);
  expect(linesOf(out)).toMatchObject([{ id: 1, seed: 7, sentences: [{}, {}] }]);
  await until(() => expect(worker.stderr).toContain("Ready"));
  worker.child.kill("SIGTERM");
  expect(await worker.status).toBe(0);
  expect(worker.stderr + batch.stderr).not.toContain("hush");
});

test("a worker's log says where a fault was, and quotes no request", async (context) => {
  const { url: redis } = await startRedis(context);
  const worker = launch(...GRAPHTELL.with(-1, packagePath("test/jobs/faulty-worker.ts")), "worker", "--redis", redis);
  const [input, output] = [tempFile("in.jsonl", jsonLines(requests(1, "Secret"))), tempFile("out.jsonl")];
  await runBatch({ input, output, redis, task: "text", loadEngine: expect.unreachable });
  await until(() => expect(worker.stderr).toMatch(/RangeError.*faulty-worker/s));
  expect(worker.stderr).not.toContain("Secret");
});

// Writes test/fixtures/878d2a6 with a build of that commit. They never change, so this is only their record.
// Usage: GRAPHTELL_PYTHON=PYTHON tsx test/released/write-fixtures.ts BUILD
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Redis } from "ioredis";
import * as tar from "tar";
import { packagePath } from "../../src/core/package.js";
import { folderOf } from "../models/store/tiny-t5.js";
import { ADAPTER_FLAGS, inputFiles, REQUESTS } from "./inputs.js";

const [given, work] = [resolve(process.argv[2]), "/tmp/graphtell-fixtures"];
const fixture = (name) => packagePath(`test/fixtures/878d2a6/${name}`);
rmSync(work, { recursive: true, force: true });
process.chdir(folderOf(inputFiles(), work));

// The one change: the small realiser is 8 wide instead of 128, which takes it from megabytes to kilobytes.
const build = join(work, "build");
for (const name of ["dist", "trainer"]) cpSync(join(given, name), join(build, name), { recursive: true });
for (const name of readdirSync(given))
  if (!["dist", "trainer"].includes(name)) symlinkSync(join(given, name), join(build, name));
const realiser = join(build, "trainer/small_realiser.py");
writeFileSync(realiser, readFileSync(realiser, "utf8").replace("= 128, 8, 2", "= 8, 1, 1"));

const graphtell = (command, env = {}) =>
  execFileSync(process.execPath, [join(build, "dist/main.js"), ...command.split(" "), "--threads", "1"], {
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
const ownCache = { GRAPHTELL_CACHE: join(work, "cache") };
const pack = (folder, filter?) =>
  tar.create({ file: fixture(`${folder}.tgz`), gzip: { level: 9 }, portable: true, sync: true, filter }, [folder]);

graphtell(`train kg-to-text ${ADAPTER_FLAGS} --examples 4 --steps 2`, ownCache);
pack("adapter");
for (const [index, model] of ["llama", "transformer"].entries()) {
  const flags = "--data stories.jsonl --labeller ./bert --minutes 0.02 --examples 4";
  graphtell(`train story ${flags} --model ${model} --out domain-${index + 1}`, ownCache);
  pack(`domain-${index + 1}`, (path) => !path.includes("/run"));
}

try {
  graphtell("batch requests.jsonl --out batch.jsonl");
} catch {
  // One of the requests is bad.
}
cpSync("batch.jsonl", fixture("batch.jsonl"));

// In each store, one job has the first of its three lines.
const load = (module) => import(join(build, `dist/${module}.js`));
const engine = await (await load("index")).createEngine({ threads: 1 });
const stuck = {
  model: engine.model,
  close: async () => {},
  kgToText: (request, options) =>
    request.triples[0]?.[0] === "Oslo" ? engine.kgToText(request, options) : new Promise(() => {}),
};
async function queue(settings) {
  const jobs = await (await load("jobs/queue")).openJobs({ ...settings, engine: async () => stuck, onFault() {} });
  const { id } = await jobs.submit({ requests: REQUESTS }, "night-1");
  while ((await jobs.state(id)).done === 0) await delay(100);
  await jobs.close();
}
await queue({ folder: "jobs" });
pack("jobs");

const socket = join(work, "redis.sock");
const server = spawn("redis-server", ["--port", "0", "--unixsocket", socket, "--save", ""]);
await once(server.stdout, "data").then(() => delay(1000));
const settings = { redis: socket, concurrency: 1, loadEngine: async () => stuck, onFault() {} };
await (await load("jobs/worker")).startWorker(settings);
await queue({ redis: socket });
await delay(1000);
// As after the worker's death: the keys that it kept alive have lapsed.
const [redis, keys] = [new Redis(socket), {}];
for (const key of (await redis.keys("*")).sort())
  if ((await redis.pttl(key)) === -1) keys[key] = (await redis.dumpBuffer(key)).toString("base64");
writeFileSync(fixture("redis.json.gz"), gzipSync(JSON.stringify(keys)));
server.kill();
process.exit();

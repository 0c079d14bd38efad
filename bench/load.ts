/**
 * Mixed requests from 32 clients to `graphtell serve` on the real model. It fails if a valid request that waits does
 * not succeed, any gets a 5xx or another's text, memory grows by over 10% after the first quarter, or /livez is slow.
 * Usage: npm run build && tsx bench/load.ts [COUNT] [FLAGS FOR SERVE]
 */
import { setTimeout as delay } from "node:timers/promises";
import { namesIn, type Outcome, send } from "./load-client.js";
import { plan } from "./load-mix.js";
import { quantile, startService } from "./service.js";

const CLIENTS = 32;
const LIVEZ_MS = 100;
const MEMORY_GROWTH = 0.1;

const [count = "2000", ...flags] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(count)) throw new Error("Usage: tsx bench/load.ts [COUNT] [FLAGS FOR SERVE]");
const requests = plan(Number(count));
const checkpoint = Math.ceil(requests.length / 4);

const { url, log, residentMegabytes, stop } = await startService(flags);

async function livezMilliseconds(): Promise<number> {
  const started = performance.now();
  const response = await fetch(`${url}/livez`).catch(() => undefined);
  await response?.text();
  return response?.ok ? performance.now() - started : Infinity;
}

const outcomes: Outcome[] = [];
const memory = { checkpoint: 0, end: 0 };
const waiting = requests.values();
async function client(): Promise<void> {
  for (const planned of waiting) {
    const done = outcomes.push(await send(url, planned));
    if (done !== checkpoint && done % 100 !== 0) continue;
    const megabytes = await residentMegabytes();
    if (done === checkpoint) memory.checkpoint = megabytes;
    console.error(`${done} of ${requests.length}: ${megabytes} MB`);
  }
}

// The first call loads this process's own HTTP client.
await livezMilliseconds();
const started = performance.now();
const clients = Promise.all(Array.from({ length: CLIENTS }, client));
const livez: number[] = [];
while (outcomes.length < requests.length) livez.push(await delay(100).then(livezMilliseconds));
await clients;
const seconds = Math.round((performance.now() - started) / 1000);
memory.end = await residentMegabytes();

await delay(1000);
const metrics = await (await fetch(`${url}/metrics`)).text();
const total = (pattern: RegExp) => [...metrics.matchAll(pattern)].reduce((sum, [, value]) => sum + Number(value), 0);
const serverErrors = total(/^graphtell_requests_total\{.*status="5\d\d"\} (\d+)/gm);
const placesHeld = total(/^graphtell_requests_(?:running|waiting)\{.*\} (\d+)/gm);
const exitStatus = await stop();

const rows = [...new Set(requests.map(({ kind }) => kind))].map((kind) => {
  const own = outcomes.filter((outcome) => outcome.kind === kind);
  const times = own.map((outcome) => outcome.seconds);
  const [left, failed] = [own.filter(({ left }) => left).length, own.filter(({ problem }) => problem).length];
  return [kind, { sent: own.length, left, failed, "median s": quantile(times, 0.5), "worst s": quantile(times, 1) }];
});
console.table(Object.fromEntries(rows));
const problems = outcomes.filter(({ problem }) => problem);
for (const { kind, problem } of problems.slice(0, 10)) console.log(`${kind}: ${problem}`);
const retries = outcomes.reduce((sum, outcome) => sum + outcome.retries, 0);
console.log(`${requests.length} requests from ${CLIENTS} clients in ${seconds} s, with ${retries} retries after 429.`);

const [p99, worst] = [quantile(livez, 0.99), quantile(livez, 1)];
const leaks = log.filter((line) => namesIn(line).length > 0).length;
const targets: [met: boolean, finding: string][] = [
  [problems.length === 0, `${problems.length} replies were wrong or crossed`],
  [serverErrors === 0, `${serverErrors} had a 5xx status`],
  [placesHeld === 0, `${placesHeld} places were still held afterwards`],
  [leaks === 0, `${leaks} of ${log.length} log lines held a client's text`],
  [
    memory.end <= memory.checkpoint * (1 + MEMORY_GROWTH),
    `memory was ${memory.checkpoint} MB at request ${checkpoint}, and ${memory.end} MB at the end`,
  ],
  [
    worst <= LIVEZ_MS,
    `/livez took ${p99} ms at the 99th percentile of ${livez.length} calls, and ${worst} ms at worst`,
  ],
  [exitStatus === 0, `SIGTERM ended the service with status ${exitStatus}`],
];
for (const [met, finding] of targets) console.log(`${met ? "met   " : "MISSED"} ${finding}`);
process.exitCode = targets.every(([met]) => met) ? 0 : 1;

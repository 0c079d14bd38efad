// A worker, or a service's jobs, that answers its first few records and then hangs on the rest, to be killed.
import { watchedEngine } from "../support/watched-engine.js";

const { answers, ...settings } = JSON.parse(process.argv[2]);
let count = 0;
const engine = () =>
  watchedEngine(({ triples }) => {
    process.send(triples[0][0]);
    return ++count > answers && new Promise(() => {});
  });
process.on("disconnect", () => process.exit());

const onFault = () => {};
if (settings.redis)
  await (await import("../../src/jobs/worker.js")).startWorker({ ...settings, loadEngine: engine, onFault });
else await (await import("../../src/jobs/queue.js")).openJobs({ ...settings, engine, onFault });

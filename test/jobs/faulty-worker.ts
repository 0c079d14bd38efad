// The command, over an engine whose faults quote the request.
import { run } from "../../src/cli/program.js";
import { watchedEngine } from "../support/watched-engine.js";

await run(process.argv.slice(2), () =>
  watchedEngine(({ triples }) => Promise.reject(new RangeError(`Cannot read ${triples}`))),
);

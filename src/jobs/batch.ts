import { engineAnswerer } from "../batch/answerer.js";
import type { BatchSummary } from "../batch/fill.js";
import { openInput } from "../batch/input.js";
import { answerAll, type RunOptions } from "../batch/run.js";
import type { Engine, Storyteller } from "../core/engine.js";

export interface BatchOptions extends RunOptions {
  input: string;
  encoding?: string;
  /** A Redis URL, whose workers then do the records. No engine is loaded. */
  redis?: string;
  /** From `modelKeyOf`. It chooses among workers that have different models. */
  model?: string;
  /** Called once the input and the output are known to be good. The batch closes it. Stories need only a storyteller. */
  loadEngine(): Promise<Engine | Storyteller>;
}

/** Answers a file of requests, with an engine here or with the workers of a Redis. */
export async function runBatch(options: BatchOptions): Promise<BatchSummary> {
  const { redis, model, task, defaults = {}, tell = () => {} } = options;
  const openAnswerer = async () =>
    redis === undefined
      ? engineAnswerer((await options.loadEngine()) as Engine, task)
      : (await import("./redis-batch.js")).workersAnswerer(redis, { task, defaults, model }, tell);
  return answerAll(await openInput(options.input, options.encoding), openAnswerer, options);
}

import { Command } from "commander";
import { GraphtellError } from "../core/errors.js";
import { traceOf } from "../system/faults.js";
import type { CreateEngine } from "./engine.js";
import { redisOption } from "./job-options.js";
import { addModelOptions, addStoryOptions, bulkOptions, type ModelFlags, setting, wholeNumber } from "./options.js";
import { tell } from "./print.js";
import { stopSignal } from "./stop-signal.js";

type Flags = ModelFlags & { redis: string; concurrency?: number };

export function workerCommand(createEngine: CreateEngine): Command {
  const concurrency = setting("--concurrency <count>", "records to work on at once (default: 32)");
  const command = new Command("worker")
    .description("do the jobs and batches that are queued in Redis")
    .addOption(redisOption("the Redis that serve or batch was given").makeOptionMandatory())
    .addOption(concurrency.argParser(wholeNumber(1, 1024)));
  return addStoryOptions(addModelOptions(command)).action((flags: Flags) => work(flags, createEngine));
}

async function work(flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { startWorker } = await import("../jobs/worker.js");
  const { modelKeyOf } = await import("../jobs/model-key.js");
  const worker = await startWorker({
    redis: flags.redis,
    model: await modelKeyOf(bulkOptions(flags)),
    concurrency: flags.concurrency,
    loadEngine: () => createEngine(bulkOptions(flags)),
    onFault: (error) =>
      tell(error instanceof GraphtellError ? `warning: ${error.message}` : `error: ${JSON.stringify(traceOf(error))}`),
  });
  const stopped = stopSignal();
  if (!worker.isDurable)
    tell("warning: Redis runs without appendonly yes, so its restart can lose the service's jobs.");
  tell(`Ready; taking work from Redis at ${worker.place}.`);
  await stopped;
  tell("Finishing the records under way; signal again to stop at once.");
  await worker.drain();
  // The queue's own connection may still be waiting for a Redis that is down.
  process.exit();
}

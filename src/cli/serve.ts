import { access } from "node:fs/promises";
import { Command } from "commander";
import type { Engine, EngineOptions } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { SERVICE_DEFAULTS } from "../http/settings.js";
import { type AccessFlags, accessOptions, addAccessOptions } from "./access-options.js";
import type { CreateEngine } from "./engine.js";
import { addJobOptions, type JobFlags, jobOptions } from "./job-options.js";
import {
  addModelOptions,
  addStoryOptions,
  bulkOptions,
  type ModelFlags,
  paraphrasesOption,
  setting,
  wholeNumber,
} from "./options.js";
import { stopSignal } from "./stop-signal.js";

type Flags = ModelFlags &
  JobFlags &
  AccessFlags &
  typeof SERVICE_DEFAULTS & { host: string; port: number; paraphrases?: string };

const DAY_SECONDS = 86_400;

export function serveCommand(createEngine: CreateEngine): Command {
  const limit = (flags: string, description: string, min: number, max?: number) => {
    const option = setting(flags, description).argParser(wholeNumber(min, max));
    return option.default(SERVICE_DEFAULTS[option.attributeName() as keyof typeof SERVICE_DEFAULTS]);
  };
  const command = new Command("serve")
    .description("run the HTTP service")
    .addOption(setting("--host <host>", "the address to listen on").default("127.0.0.1"))
    .addOption(setting("--port <port>", "0 takes any free one").argParser(wholeNumber(0, 65535)).default(8080))
    .addOption(limit("--max-queue <count>", "requests that may wait; more get 429", 0))
    .addOption(limit("--time-limit <seconds>", "for a request, its wait included; then it gets 504", 1, DAY_SECONDS))
    .addOption(limit("--drain-time <seconds>", "for requests to finish in, after SIGTERM", 0, DAY_SECONDS))
    .addOption(paraphrasesOption());
  for (const add of [addAccessOptions, addJobOptions, addModelOptions, addStoryOptions]) add(command);
  return command.action((flags: Flags) => serve(flags, createEngine));
}

async function serve(flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { host, port, maxQueue, timeLimit, drainTime, paraphrases } = flags;
  const settings = { host, port, maxQueue, timeLimit, drainTime, paraphrases, ...accessOptions(flags) };
  await checkSettings(flags);
  const { startService } = await import("../http/service.js");
  const { createLogger, logFault } = await import("../http/log.js");
  const { jobRoutes } = await import("../http/job-routes.js");
  const { openJobs } = await import("../jobs/queue.js");
  const { modelKeyOf } = await import("../jobs/model-key.js");
  const { handleMcp } = await import("../mcp/http.js");
  const { progressOnStderr } = await import("../models/store/progress.js");
  const log = (line: string) => void process.stderr.write(line);
  const logger = createLogger(log);
  const progressLog = { write: (line: string) => logger.info(line.trim()) } as unknown as NodeJS.WriteStream;
  const options: EngineOptions = { ...bulkOptions(flags), onProgress: progressOnStderr(progressLog) };

  // Jobs left from the last run may ask for the engine before the service exists.
  let loaded: (engine: Engine) => void;
  const engine = new Promise<Engine>((resolve) => (loaded = resolve));
  const jobs = await openJobs({
    ...jobOptions(flags),
    model: await modelKeyOf(options),
    engine: () => engine,
    // Only the store's own errors are sure to quote no request.
    onFault: (error) =>
      error instanceof GraphtellError && error.code === "jobs_unavailable"
        ? logger.error({ code: error.code }, error.message)
        : logFault(logger, error),
  });
  const mounted = { jobRoutes: jobRoutes(jobs), mcp: handleMcp };
  const service = await startService({ ...settings, ...mounted, log, loadEngine: () => createEngine(options) }).catch(
    async (error: unknown) => {
      await jobs.close();
      throw error;
    },
  );

  const stopped = stopSignal();
  logger.info({ url: service.url }, `Listening on ${service.url}; loading the model.`);
  const running = service.ready.then((ready) => {
    loaded(ready);
    logger.info("Ready.");
    return stopped;
  });
  try {
    await Promise.race([running, stopped]);
    logger.info("Finishing the requests under way; signal again to stop at once.");
  } finally {
    await service.drain(() => jobs.close());
  }
  // A download cannot be cancelled, and resumes on the next start.
  process.exit();
}

async function checkSettings({ host, paraphrases }: Flags): Promise<void> {
  // Node would take an empty host to mean every interface.
  if (host === "") throw new GraphtellError("invalid_request", "--host is empty. Give an address such as 127.0.0.1.");
  if (paraphrases === undefined) return;
  await access(paraphrases).catch((cause: unknown) => {
    throw new GraphtellError("invalid_file", `Cannot read ${paraphrases}. Check --paraphrases.`, { cause });
  });
}

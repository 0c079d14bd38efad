import { Command, Option } from "commander";
import { TASK_NAMES, type TaskName } from "../core/jobs.js";
import type { BatchSummary } from "../batch/fill.js";
import type { CreateEngine, CreateStoryteller } from "./engine.js";
import { EXIT } from "./exit.js";
import { redisOption } from "./job-options.js";
import {
  addModelOptions,
  addRequestOptions,
  addStoryOptions,
  encodingOption,
  bulkOptions,
  type ModelFlags,
  type RequestFlags,
  requestOptions,
} from "./options.js";
import { inline, print, printJson, tell } from "./print.js";
import { addStoryRequestOptions, type StoryFlags, storyRequestOptions } from "./story-options.js";

type Flags = ModelFlags &
  RequestFlags &
  StoryFlags & { out: string; task: TaskName; reuse?: string; redis?: string; encoding?: string; json?: boolean };

export function batchCommand(createEngine: CreateEngine, createStoryteller: CreateStoryteller): Command {
  const command = new Command("batch")
    .description("answer a file of requests, one a line; run it again to resume")
    .argument("<file>", "JSON Lines; - is standard input")
    .requiredOption("--out <file>", "where the results go, in input order: JSON Lines, or CSV if it ends in .csv")
    .addOption(new Option("--task <task>", "what each request asks for").choices(TASK_NAMES).default("text"))
    .option("--reuse <file>", "an earlier output, whose results are copied where nothing changed; it may be --out")
    .addOption(redisOption("have the graphtell workers of this Redis do the records, with their model"))
    .option("--json", "print the summary as JSON")
    .addOption(encodingOption());
  addStoryOptions(addStoryRequestOptions(addModelOptions(addRequestOptions(command))));
  return command.action((input: string, flags: Flags) =>
    batch(input, flags, flags.task === "story" ? createStoryteller : createEngine),
  );
}

/** The request fields that the flags give, less those of another task. */
async function defaultsOf(flags: Flags): Promise<object> {
  const { TASKS } = await import("../batch/tasks.js");
  const given = Object.entries({ ...(await requestOptions(flags)), ...storyRequestOptions(flags) });
  const applies = ([key]: [string, unknown]) => key in TASKS[flags.task].schema.shape;
  for (const [key] of given.filter((field) => !applies(field))) {
    tell(`warning: --${key.replace(/[A-Z]/g, "-$&").toLowerCase()} has no effect on --task ${flags.task}.`);
  }
  const defaults = Object.fromEntries(given.filter(applies));
  if (flags.task !== "story") (await import("../engine/index.js")).checkSettings(defaults);
  return defaults;
}

async function batch(input: string, flags: Flags, createEngine: CreateStoryteller): Promise<void> {
  const { runBatch } = await import("../jobs/batch.js");
  const { startProgress } = await import("./progress.js");
  const defaults = await defaultsOf(flags);
  if (flags.redis && flags.conceptnet)
    tell("warning: --conceptnet has no effect with --redis. The workers use their own.");
  const model = flags.redis && (await (await import("../jobs/model-key.js")).modelKeyOf(bulkOptions(flags)));
  // A file-size limit then fails the write, as a full disk does, instead of the lock library ending the process.
  process.on("SIGXFSZ", () => {});
  const summary = await runBatch({
    input,
    output: flags.out,
    task: flags.task,
    encoding: flags.encoding,
    defaults,
    reuse: flags.reuse,
    redis: flags.redis,
    model,
    tell,
    loadEngine: () => createEngine(bulkOptions(flags)),
    startProgress: (total, kept) => startProgress("Records", total, kept),
  });

  if (flags.json) printJson(summary);
  else print(`${flags.out}: ${inWords(summary)}`);
  tellFailures(summary);
}

export function tellFailures(summary: Pick<BatchSummary, "retained" | "firstFailure">): void {
  if (summary.retained > 0) {
    const why = "as the input is a pipe or has a line that cannot be read. To drop them, give a whole file";
    tell(`warning: ${summary.retained} old result(s) that the input lacks were kept, ${why}.`);
  }
  if (summary.firstFailure) {
    const { id, message } = summary.firstFailure;
    tell(inline(`error: the first record that failed has the id ${JSON.stringify(id)}: ${message}`));
    process.exitCode = EXIT.failed;
  }
}

export function inWords(summary: BatchSummary): string {
  const { records, verified, unverified, failed, warned, kept, reused, rechecked } = summary;
  const counts = [
    [verified, "verified"],
    [unverified, "not verified"],
    [failed, "failed"],
    [warned, "with warnings or skipped triples"],
    [kept, "kept from an earlier run"],
    [reused, "reused"],
    [rechecked, "checked again"],
  ] as const;
  const parts = counts.filter(([count]) => count > 0).map(([count, what]) => `${count} ${what}`);
  return `${[`${records} ${records === 1 ? "record" : "records"}`, ...parts].join(", ")}.`;
}

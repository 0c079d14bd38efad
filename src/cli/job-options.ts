import { type Command, InvalidArgumentError, type Option } from "commander";
import { DEFAULT_KEEP_HOURS } from "../core/jobs.js";
import type { JobsOptions } from "../jobs/queue.js";
import { addOptions, setting } from "./options.js";

export interface JobFlags {
  redis?: string;
  jobsFolder?: string;
  keepHours?: number;
}

const MAX_KEEP_HOURS = 87_600;

/** It has no parser, because commander prints a value that is refused, password and all. */
export const redisOption = (description: string): Option => setting("--redis <url>", description);

export function addJobOptions(command: Command): Command {
  const options = [
    setting("--jobs-folder <folder>", "where jobs are kept (default: jobs, in the data folder)"),
    setting("--keep-hours <hours>", `how long a finished job is kept (default: ${DEFAULT_KEEP_HOURS})`).argParser(
      hours,
    ),
    redisOption("keep jobs in Redis instead, for graphtell worker processes to do"),
  ];
  return addOptions(command, options, "Jobs:");
}

/** What `openJobs` takes from the flags. */
export const jobOptions = (flags: JobFlags): Pick<JobsOptions, "redis" | "folder" | "keepHours"> => ({
  redis: flags.redis,
  folder: flags.jobsFolder,
  keepHours: flags.keepHours,
});

function hours(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_KEEP_HOURS) return Number(text);
  throw new InvalidArgumentError(`Give a number above 0, up to ${MAX_KEEP_HOURS}.`);
}

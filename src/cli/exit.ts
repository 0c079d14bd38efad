import { CommanderError } from "commander";
import { type ErrorCode, GraphtellError } from "../core/errors.js";
import { inline, tell } from "./print.js";

export const EXIT = { done: 0, failed: 1, badInput: 2, notVerified: 3 } as const;

const STATUSES: Record<ErrorCode, number> = {
  invalid_request: EXIT.badInput,
  invalid_file: EXIT.badInput,
  invalid_graph: EXIT.badInput,
  input_too_long: EXIT.badInput,
  invalid_adapter: EXIT.badInput,
  not_verified: EXIT.notVerified,
  model_unavailable: EXIT.failed,
  timed_out: EXIT.failed,
  output_failed: EXIT.failed,
  jobs_unavailable: EXIT.failed,
  database_unavailable: EXIT.failed,
  training_failed: EXIT.failed,
};

const FAILURES_SHOWN = 10;

/** Tells of an evaluation's failures, if it had any. `all` is what they are among, such as "40 stories". */
export function reportUnscored(failures: string[], all: string): void {
  if (failures.length === 0) return;
  for (const failure of failures.slice(0, FAILURES_SHOWN)) tell(inline(failure));
  tell(`${failures.length} of ${all} failed and are scored as empty. The JSON report lists them all.`);
  process.exitCode = EXIT.failed;
}

/** Tells the user of an error and gives the exit status. Only a fault of ours shows its stack. */
export function reportError(error: unknown): number {
  // commander has already printed its help or complaint.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof GraphtellError) {
    tell(`error: ${error.message}`);
    return STATUSES[error.code];
  }
  if (error instanceof Error) tell(`error: ${"syscall" in error ? error.message : error.stack}`);
  else tell(`error: ${String(error)}`);
  return EXIT.failed;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { Effort } from "../core/adapter.js";
import { GraphtellError } from "../core/errors.js";
import { packagePath } from "../core/package.js";
import { readJson } from "../store/files.js";

/** A line of the trainer's log. Losses are mean cross-entropies of a target token, by kind of example. */
export type TrainerEvent = { step: number } & (
  | { event: "start" }
  | { event: "dev"; devLoss: number; devLossByKind: Record<string, number> }
  | {
      event: "progress";
      examples: number;
      tokensPerSecond: number;
      lossByKind: Record<string, number>;
      secondsLeft: number;
    }
);

export interface TrainerOptions {
  onEvent(event: TrainerEvent): void;
  onNotice(message: string): void;
  signal: AbortSignal;
}

/** Runs `trainer/train.py` with these flags to its end. On an abort it waits for the trainer to save, then throws. */
export async function runTrainer(
  python: string,
  flags: Record<string, string | number | undefined>,
  { onEvent, onNotice, signal }: TrainerOptions,
): Promise<void> {
  signal.throwIfAborted();
  const args = Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const child = spawn(python, [packagePath("trainer/train.py"), "--stop-on-input", ...args]);
  // The trainer may have gone already: a terminal sends Ctrl-C to it too.
  child.stdin.on("error", () => {});
  const stop = () => void child.stdin.write("\n");
  signal.addEventListener("abort", stop);
  createInterface(child.stdout).on("line", (line) =>
    line.startsWith('{"version"') ? onEvent(JSON.parse(line)) : onNotice(line),
  );
  const [[status, killedBy], complaint] = await Promise.all([once(child, "close"), text(child.stderr)]).finally(() =>
    signal.removeEventListener("abort", stop),
  );
  // 1 is the trainer's own failure, which an abort must not hide: it may be that it could not save.
  if (status !== 1) signal.throwIfAborted();
  if (status === 0) return complaint.match(/.+/g)?.forEach((warning) => onNotice(warning));
  const why = killedBy
    ? `It was ended by ${killedBy}, perhaps for want of memory. Run the same command to resume.`
    : complaint.trim();
  throw new GraphtellError("training_failed", `The trainer did not finish. ${why}`);
}

/** What the trainer did in this folder, added to what had gone into the weights that it began from. */
export async function readEffort(run: string, before?: Effort): Promise<Effort> {
  const Summary = Effort.extend({ version: z.literal(1) });
  const summary = await readJson(join(run, "summary.json"), Summary, "training_failed", "Let the trainer save first.");
  return {
    steps: (before?.steps ?? 0) + summary.steps,
    examples: (before?.examples ?? 0) + summary.examples,
    minutes: Number(((before?.minutes ?? 0) + summary.minutes).toFixed(2)),
    devLoss: summary.devLoss,
  };
}

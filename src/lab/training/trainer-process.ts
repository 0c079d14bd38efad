import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { Effort } from "../../core/adapter.js";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { readJson } from "../../models/store/files.js";
import { environmentsOf, type Team } from "./team.js";

/** A line of the trainer's log. Losses are mean cross-entropies of a target token, by kind of example. */
export type TrainerEvent = { step: number } & (
  | { event: "start" }
  | { event: "dev"; devLoss: number; devLossByKind: Record<string, number> }
  | {
      event: "progress";
      examples: number;
      tokensPerSecond: number;
      /** The objective. Absent from older logs. */
      loss?: number;
      lossByKind: Record<string, number>;
      secondsLeft: number;
    }
);

export interface TrainerOptions {
  onEvent(event: TrainerEvent): void;
  onNotice(message: string): void;
  signal: AbortSignal;
}

/** The trainer's own failure, as against a stop. */
const FAILED = 1;

/** Runs `trainer/train.py` with these flags to its end. On an abort it waits for the trainer to save, then throws. */
export async function runTrainer(
  python: string,
  flags: Record<string, string | number | undefined>,
  { onEvent, onNotice, signal }: TrainerOptions,
  team: Team = {},
): Promise<void> {
  const environments = await environmentsOf(team);
  signal.throwIfAborted();
  const args = Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const children = environments.map((env) =>
    spawn(python, [packagePath("trainer/train.py"), "--stop-on-input", ...args], { env }),
  );
  const stop = () => children.forEach((child) => child.stdin.write("\n"));
  signal.addEventListener("abort", stop);

  let firstToFail: Ending | undefined;
  const follow = async (child: (typeof children)[number]): Promise<Ending> => {
    // The trainer may have gone already: a terminal sends Ctrl-C to it too.
    child.stdin.on("error", () => {});
    createInterface(child.stdout).on("line", (line) =>
      line.startsWith('{"version"') ? onEvent(JSON.parse(line)) : onNotice(line),
    );
    const [[status, killedBy], complaint] = await Promise.all([once(child, "close"), text(child.stderr)]);
    const ending = { status, killedBy, complaint };
    if (status === FAILED || killedBy) {
      firstToFail ??= ending;
      // The others would wait for it.
      for (const other of children) other.kill("SIGKILL");
    }
    return ending;
  };
  const endings = await Promise.all(children.map(follow)).finally(() => signal.removeEventListener("abort", stop));
  const failure = firstToFail ?? endings.find(({ status }) => status !== 0);
  // An abort must not hide a failure: it may be that the trainer could not save.
  if (failure?.status !== FAILED) signal.throwIfAborted();
  if (!failure) return endings[0]?.complaint.match(/.+/g)?.forEach((warning) => onNotice(warning));
  const why = failure.killedBy
    ? `It was ended by ${failure.killedBy}, perhaps for want of memory. Run the same command to resume.`
    : failure.complaint.trim();
  throw new GraphtellError("training_failed", `The trainer did not finish. ${why}`);
}

interface Ending {
  status: number | null;
  killedBy: string | null;
  complaint: string;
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

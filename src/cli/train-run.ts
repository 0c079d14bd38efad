/** What both `train` commands share: their common flags, their progress lines and how they stop. */
import { constants } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { BuildOptions } from "../lab/training/example-files.js";
import type { TrainerEvent, TrainerOptions } from "../lab/training/trainer-process.js";
import { addOptions, setting, threadsOption, wholeNumber } from "./options.js";
import { inline, tell } from "./print.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
export const MOST_EXAMPLES = 1_000_000;

export function withOptions(command: Command, own: Option[]): Command {
  const shared = [
    new Option("--out <folder>", "for the result; the run that makes it is kept in <folder>.run").makeOptionMandatory(),
    setting("--minutes <count>", "training time in all (default: 60)").argParser(positiveNumber),
    threadsOption(),
    setting("--seed <number>", "for the examples and the first weights (default: 0)").argParser(
      wholeNumber(0, 2 ** 32 - 1),
    ),
    new Option("--json", "print the summary as JSON"),
  ];
  return addOptions(command, [...own, ...shared]);
}

export function positiveNumber(text: string): number {
  if (/^\d*\.?\d+(e[-+]?\d+)?$/i.test(text) && Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0, such as 90, 0.5 or 3e-5.");
}

export async function untilStopped(train: (options: BuildOptions & TrainerOptions) => Promise<void>): Promise<void> {
  const { startProgress } = await import("./progress.js");
  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals) => {
    if (stopping.signal.aborted) return;
    process.exitCode = 128 + constants.signals[signal];
    tell("Stopping, once the run is saved.");
    stopping.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await train({
      signal: stopping.signal,
      startProgress,
      onEvent: (event) => tell(inWords(event)),
      onNotice: (message) => tell(inline(message)),
    });
  } catch (error) {
    if (!stopping.signal.aborted || error !== stopping.signal.reason) throw error;
    tell("Stopped. Run the same command to resume.");
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

function inWords(event: TrainerEvent): string {
  const byKind = (losses: Record<string, number>) =>
    Object.entries(losses)
      .map(([kind, loss]) => `${kind} ${loss.toFixed(2)}`)
      .join(", ");
  switch (event.event) {
    case "start":
      return event.step === 0 ? "Measuring the dev loss before the first step." : `Resuming at step ${event.step}.`;
    case "dev":
      return `Step ${event.step}: dev loss ${event.devLoss.toFixed(3)} (${byKind(event.devLossByKind)})`;
    case "progress":
      return (
        `Step ${event.step}: ${event.examples} examples, ${event.tokensPerSecond} tokens/s, ` +
        `${Math.ceil(event.secondsLeft / 60)} min left; loss ${byKind(event.lossByKind)}`
      );
  }
}

import { constants } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { ABLATIONS } from "../training/ablations.js";
import type { BuildOptions } from "../training/example-files.js";
import type { DomainSettings } from "../training/story/train.js";
import type { TrainingSettings } from "../training/train.js";
import type { TrainerEvent, TrainerOptions } from "../training/trainer-process.js";
import { setting, wholeNumber } from "./options.js";
import { inline, print, printJson, tell } from "./print.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const MOST_EXAMPLES = 1_000_000;

export const trainCommand = (): Command =>
  new Command("train")
    .description("train an adapter or a story domain")
    .addCommand(
      withOptions(new Command("kg-to-text"), adapterOptions())
        .description("train an adapter on WebNLG; run again, it resumes")
        .action(trainForFacts),
    )
    .addCommand(
      withOptions(new Command("story"), domainOptions())
        .description("build a domain from texts; run again, it resumes")
        .action(trainForStories),
    );

function withOptions(command: Command, own: Option[]): Command {
  const shared = [
    new Option("--out <folder>", "for the result, and the run that makes it").makeOptionMandatory(),
    setting("--minutes <count>", "training time in all (default: 60)").argParser(positiveNumber),
    setting("--threads <count>", "CPU threads (default: all cores)").argParser(wholeNumber(1, 1024)),
    setting("--seed <number>", "for the examples and the first weights (default: 0)").argParser(
      wholeNumber(0, 2 ** 32 - 1),
    ),
    new Option("--json", "print the summary as JSON"),
  ];
  for (const option of [...own, ...shared]) command.addOption(option);
  return command;
}

const adapterOptions = (): Option[] => [
  setting("--data <path>", "a WebNLG release: a folder, a .tar.gz or a .zip").makeOptionMandatory(),
  setting("--rel2text <folder>", "also learn from Rel2Text's train.json and dev.json"),
  setting("--from <name>", "an adapter to go on from, its folder, or none (default: the model's own)"),
  setting("--model <name>", "a preset (base, the default), a model folder or hf:owner/name"),
  setting("--examples <count>", "how many to build (default: 600 a minute)").argParser(wholeNumber(1, MOST_EXAMPLES)),
  setting("--drafts <count>", "learn the base's own good texts for this many graphs (default: 0)").argParser(
    wholeNumber(0, MOST_EXAMPLES),
  ),
  setting("--learning-rate <rate>", "at its peak (default: 0.001)").argParser(positiveNumber),
  setting("--strength <factor>", "scale the finished adapter's effect (default: 1)").argParser(positiveNumber),
  setting("--without <part>", "leave out a part of BDMG, as the paper's ablations do").choices(ABLATIONS),
];

const domainOptions = (): Option[] => [
  setting("--data <file>", "JSON Lines of {source, target} or {text}, plain or gzipped").makeOptionMandatory(),
  setting("--dev <file>", "texts to measure on (default: a twentieth of the data)"),
  setting("--conceptnet <file>", "also learn to walk ConceptNet, from its assertions or a list"),
  new Option("--from <name>", "a domain whose realiser to go on from, or none (default: story)"),
  new Option("--model <name>", "the realiser: a Llama model's folder or hf:owner/name (default: SmolLM2-360M)"),
  setting("--labeller <name>", "the encoder: minilm (the default), bert, a folder or hf:owner/name"),
  setting("--labeller-minutes <count>", "its part of --minutes (default: a third)").argParser(positiveNumber),
  new Option("--examples <count>", "texts for the realiser (default: 130 a minute)").argParser(
    wholeNumber(1, MOST_EXAMPLES),
  ),
  new Option("--credit <text...>", "what the card calls the data (default: the file's name)"),
  new Option("--license <text>", "the domain's licence, for its card and its results"),
];

function positiveNumber(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number above 0, such as 90 or 0.5.");
}

async function trainForFacts(flags: TrainingSettings & { json?: boolean }): Promise<void> {
  const { trainAdapter } = await import("../training/train.js");
  await untilStopped(async (options) => {
    const { name, base, license, training } = await trainAdapter(flags, options);
    const { data, steps, examples, minutes, devLoss } = training;
    if (flags.json)
      printJson({ adapter: flags.out, name, base: base.name, license, data, steps, examples, minutes, devLoss });
    else
      print(
        `Trained for ${steps} steps in all, to a dev loss of ${devLoss}. Use it with --adapter ${inline(flags.out)}`,
      );
  });
}

async function trainForStories(flags: DomainSettings & { json?: boolean }): Promise<void> {
  const { trainDomain } = await import("../training/story/train.js");
  await untilStopped(async (options) => {
    const { name, base, license, training } = await trainDomain(flags, options);
    if (flags.json) printJson({ domain: flags.out, name, base: base.name, license, ...training });
    else print(`Built from ${training.texts} texts. Use it with graphtell story --domain ${inline(flags.out)}`);
  });
}

async function untilStopped(train: (options: BuildOptions & TrainerOptions) => Promise<void>): Promise<void> {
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

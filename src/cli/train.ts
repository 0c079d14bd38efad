import { Command, Option } from "commander";
import { ABLATIONS } from "../lab/training/ablations.js";
import type { TrainingSettings } from "../lab/training/train.js";
import { EXIT } from "./exit.js";
import { addWordingOptions, setting, wholeNumber, wordingOptions } from "./options.js";
import { inline, print, printJson, tell } from "./print.js";
import { MOST_EXAMPLES, positiveNumber, untilStopped, withOptions } from "./train-run.js";
import { trainStoryCommand } from "./train-story.js";

export const trainCommand = (): Command =>
  new Command("train")
    .description("train an adapter or a story domain")
    .addCommand(
      addWordingOptions(withOptions(new Command("kg-to-text"), adapterOptions()))
        .description(
          "train an adapter on graphtell's corpus, with your own pairs, WebNLG or Rel2Text; run again, it resumes",
        )
        .action(trainForFacts),
    )
    .addCommand(trainStoryCommand());

const adapterOptions = (): Option[] => [
  setting("--data <path>", "a .jsonl or .jsonl.gz of {triples, text}, or a WebNLG release"),
  setting("--rel2text <folder>", "learn from Rel2Text's train.json and dev.json too"),
  setting("--held-out <count>", "graphs of the pairs to score on (default: an eighth)").argParser(wholeNumber(1)),
  new Option("--dry-run", "check the data, and train nothing"),
  new Option("--license <text>", "your own terms, added to those that the adapter inherits"),
  setting("--from <name>", "an adapter to go on from, its folder, or none (default: the model's own)"),
  setting("--model <name>", "a Flan-T5 or a Llama: a preset (base, the default), a folder or hf:owner/name"),
  setting("--verifier <name>", "as for text, in scoring the held-out pairs"),
  setting("--examples <count>", "how many to build (default: 300 a minute)").argParser(wholeNumber(1, MOST_EXAMPLES)),
  setting("--drafts <count>", "learn the base's own good texts for this many graphs (default: 0)").argParser(
    wholeNumber(0, MOST_EXAMPLES),
  ),
  setting("--strength <factor>", "scale the finished adapter's effect (default: 1)").argParser(positiveNumber),
  setting("--without <part>", "leave out a part of BDMG, as the paper's ablations do").choices(ABLATIONS),
  ...tuningOptions().map((option) => option.helpGroup("Tuning:")),
  ...teamOptions().map((option) => option.helpGroup("Several GPUs or machines:")),
];

const tuningOptions = (): Option[] => [
  setting("--rank <number>", "of a new LoRA (default: 8)").argParser(wholeNumber(1, 1024)),
  setting("--alpha <number>", "of a new LoRA (default: 16)").argParser(wholeNumber(1)),
  setting("--frozen-layers <count>", "lowest (encoder) layers without it (default: a third)").argParser(wholeNumber(0)),
  setting("--learning-rate <rate>", "at its peak (default: 0.001)").argParser(positiveNumber),
  setting("--batch-tokens <count>", "tokens a step (default: 850, or 500 for pairs)").argParser(wholeNumber(1)),
  setting("--batch-size <count>", "examples a step, instead").argParser(wholeNumber(1)).conflicts("batchTokens"),
  setting("--seq-weight <weight>", "of the writer's loss (default: 1)").argParser(weight),
  setting("--re-weight <weight>", "of the relation extraction loss (default: 0.6)").argParser(weight),
  setting("--epochs <count>", "end after this many passes over the examples").argParser(positiveNumber),
  setting("--steps <count>", "end after this many steps").argParser(wholeNumber(1)),
  setting("--precision <type>", "of the frozen base (default: the fastest here)").choices(["int8", "bf16", "fp32"]),
];

const teamOptions = (): Option[] => [
  setting("--processes <count>", "on each machine: one for each GPU (default: 1)").argParser(wholeNumber(1, 64)),
  setting("--machines <count>", "that run this command together (default: 1)").argParser(wholeNumber(1)),
  setting("--machine-rank <number>", "of this one; machine 0 writes the adapter").argParser(wholeNumber(0)),
  setting("--main-address <host:port>", "where machine 0 listens for the others"),
];

const weight = (text: string): number => (/^0(\.0*)?$/.test(text) ? 0 : positiveNumber(text));

type AdapterFlags = Omit<TrainingSettings, "glossary"> & { glossary?: string; dryRun?: boolean; json?: boolean };

async function trainForFacts(flags: AdapterFlags): Promise<void> {
  const { checkTraining, trainAdapter } = await import("../lab/training/train.js");
  const { scoreRows } = await import("../lab/training/held-out.js");
  const { createEngine } = await import("../engine/index.js");
  const { prepare } = await import("../facts/prepare.js");
  const settings = { ...flags, glossary: (await wordingOptions(flags)).glossary };
  await untilStopped(async (shared) => {
    const options = { ...shared, createEngine, prepare };
    if (flags.dryRun) {
      const { data, style = {}, own } = await checkTraining(settings, options);
      const skipped = own?.skipped ?? [];
      if (flags.json) printJson({ data: data.names, style, skipped });
      else print(skipped.length > 0 ? "Training would leave out the lines above." : "The data is ready to train on.");
      if (skipped.length > 0) process.exitCode = EXIT.badInput;
      return;
    }
    const trained = await trainAdapter(settings, options);
    if (!trained) return tell("Done. Machine 0 has the adapter.");
    const { manifest, plot, heldOut = null, skipped } = trained;
    const { name, base, license } = manifest;
    const { data, steps, examples, minutes, devLoss } = manifest.training;
    const adapter = await (await import("../models/store/adapters.js")).asAdapterName(flags.out);
    const summary = { adapter, name, base: base.name, license, data, steps, examples, minutes, devLoss };
    if (flags.json) return printJson({ ...summary, plot, heldOut, skipped });
    for (const [measure = "", ...scores] of heldOut ? scoreRows(heldOut) : [])
      print(measure.padEnd(24) + scores.map((score) => score.padStart(8)).join(""));
    if (skipped.length > 0) print(`Lines left out: ${skipped.map(({ line }) => line).join(", ")}`);
    print(`Licence: ${inline(license ?? "none stated")}. The loss is plotted in ${inline(plot)}`);
    const use = Object.entries({ model: flags.model, adapter, verifier: flags.verifier }).flatMap(([flag, value]) =>
      value === undefined ? [] : `--${flag} ${inline(value)}`,
    );
    print(`Trained for ${steps} steps in all, to a dev loss of ${devLoss}. Use it with ${use.join(" ")}`);
  });
}

import { Command, Option } from "commander";
import type { DomainSettings } from "../lab/training/story/train.js";
import { setting, wholeNumber } from "./options.js";
import { inline, print, printJson } from "./print.js";
import { MOST_EXAMPLES, positiveNumber, untilStopped, withOptions } from "./train-run.js";

export const trainStoryCommand = (): Command =>
  withOptions(new Command("story"), domainOptions())
    .description("build a domain from texts; run again, it resumes")
    .action(trainForStories);

const domainOptions = (): Option[] => [
  setting("--data <file>", "JSON Lines of {source, target} or {text}, plain or gzipped").makeOptionMandatory(),
  setting("--dev <file>", "texts to measure on (default: a twentieth of the data)"),
  setting("--conceptnet <file>", "also learn to walk ConceptNet, from its assertions or a list"),
  new Option("--from <name>", "a domain whose realiser to go on from, or none (default: story)"),
  new Option(
    "--model <name>",
    "the realiser: a Llama's folder, hf:owner/name, or transformer (default: SmolLM2-360M; transformer for Chinese)",
  ),
  new Option("--without <part>", "train the transformer as a baseline").choices(["paths"]),
  setting(
    "--labeller <name>",
    "the encoder: minilm (the default), multilingual (the default for Chinese), bert, a folder or hf:owner/name",
  ),
  setting("--labeller-minutes <count>", "its part of --minutes (default: a third)").argParser(positiveNumber),
  new Option("--labeller-epochs <count>", "on a GPU, passes over every sentence").argParser(positiveNumber),
  new Option("--examples <count>", "texts for the realiser (default: by --minutes)").argParser(
    wholeNumber(1, MOST_EXAMPLES),
  ),
  new Option("--credit <text...>", "what the card calls the data (default: the file's name)"),
  new Option("--license <text>", "the domain's licence, for its card and its results"),
];

async function trainForStories(flags: DomainSettings & { json?: boolean }): Promise<void> {
  const { trainDomain } = await import("../lab/training/story/train.js");
  await untilStopped(async (options) => {
    const { name, base, license, training } = await trainDomain(flags, options);
    const domain = await (await import("../story/domain/folders.js")).asDomainName(flags.out);
    if (flags.json) printJson({ domain, name, base: base?.name ?? null, license, ...training });
    else print(`Built from ${training.texts} texts. Use it with graphtell story --domain ${inline(domain)}`);
  });
}

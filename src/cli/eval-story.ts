import { Command, Option } from "commander";
import type { EngineOptions } from "../core/engine.js";
import { parseRequest } from "../core/parse.js";
import { CONCEPT_GRAPHS, STORY_ABLATIONS, StoryRequest } from "../core/story.js";
import type { StorySettings } from "../lab/evaluation/story-run.js";
import { type CreateStoryteller, createStorytellerLazily } from "./engine.js";
import { reportUnscored } from "./exit.js";
import { addDeviceOptions, addOptions, realiserOption, setting, wholeNumber } from "./options.js";
import { print, printJson, tell } from "./print.js";
import { parseTemperature } from "./story-options.js";

interface Flags extends StorySettings, Pick<EngineOptions, "threads" | "gpu" | "realiser"> {
  data: string;
  limit?: number;
  train?: string;
  hypotheses?: string;
  out?: string;
  conceptnet?: string;
  json?: boolean;
}

export function evalStoryCommand(openStoryteller = createStorytellerLazily): Command {
  const hypotheses = new Option("--hypotheses <file>", "score these continuations, one a line; loads no model");
  const options = [
    setting("--data <file>", "stories as JSON Lines, plain or gzipped").makeOptionMandatory(),
    setting("--limit <count>", "take this many stories, evenly spaced").argParser(wholeNumber(1)),
    new Option("--train <file>", "the texts to measure novelty against (default: train.jsonl[.gz] beside the data)"),
    new Option("--out <folder>", "keep each story in stories.jsonl, so that the run can resume"),
    hypotheses.conflicts(["out", "without"]),
    new Option("--without <part>", "take this part of the method away").choices(STORY_ABLATIONS),
    new Option("--json", "print the report as JSON"),
    setting("--seed <number>", "of the first story; each has the next").argParser(wholeNumber(0)).default(1),
    setting("--temperature <number>", "from 0 to 2").argParser(parseTemperature),
    new Option("--domain <name>", "a shipped domain (story, the default, or product), or a domain's folder"),
    realiserOption(),
    setting("--concept-graph <name>", "pmi, the domain's own, by default").choices(CONCEPT_GRAPHS),
    setting("--conceptnet <file>", "ConceptNet's assertions, or a head-relation-tail list"),
  ];
  const command = new Command("story").description("continue a corpus's openings, and measure them beside people's");
  return addDeviceOptions(addOptions(command, options)).action((flags: Flags) => evalStory(flags, openStoryteller));
}

async function evalStory(flags: Flags, openStoryteller: CreateStoryteller): Promise<void> {
  const { seed, temperature, domain, conceptGraph, without, threads, gpu, realiser, conceptnet, json, ...files } =
    flags;
  parseRequest(StoryRequest.omit({ topic: true }), { seed, temperature });
  const { evaluateStories } = await import("../lab/evaluation/story.js");
  const { storyReportText } = await import("../lab/evaluation/story-report.js");
  const { startProgress } = await import("./progress.js");
  const domains = domain === undefined ? undefined : [domain];
  const report = await evaluateStories({
    ...files,
    settings: { seed, temperature, domain, conceptGraph, without },
    openStoryteller: () => openStoryteller({ domains, realiser, conceptNet: conceptnet, threads, gpu }, without),
    startProgress: (total, kept) => startProgress("Writing", total, kept),
    onNotice: tell,
  });
  if (json) printJson(report);
  else print(storyReportText(report));
  const failures = report.generation?.failures.map(({ index, message }) => `Story ${index + 1}: ${message}`);
  reportUnscored(failures ?? [], `${report.stories} stories`);
}

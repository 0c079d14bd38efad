import { Command, Option } from "commander";
import type { EngineOptions, Storyteller } from "../core/engine.js";
import { parseRequest } from "../core/parse.js";
import { CONCEPT_GRAPHS, STORY_ABLATIONS, type StoryAblation, StoryRequest } from "../core/story.js";
import type { StorySettings } from "../lab/evaluation/story-run.js";
import { EXIT } from "./exit.js";
import { addDeviceOptions, realiserOption, setting, wholeNumber } from "./options.js";
import { inline, print, printJson, tell } from "./print.js";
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

type OpenStoryteller = (options: EngineOptions, without?: StoryAblation) => Promise<Storyteller>;

const openLazily: OpenStoryteller = async (...args) => (await import("../engine/index.js")).createStoryteller(...args);

const FAILURES_SHOWN = 10;

export function evalStoryCommand(openStoryteller = openLazily): Command {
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
  for (const option of options) command.addOption(option);
  return addDeviceOptions(command).action((flags: Flags) => evalStory(flags, openStoryteller));
}

async function evalStory(flags: Flags, openStoryteller: OpenStoryteller): Promise<void> {
  const { seed, temperature, domain, conceptGraph, without, threads, gpu, realiser, conceptnet, json, ...files } =
    flags;
  parseRequest(StoryRequest.omit({ topic: true }), { seed, temperature });
  const [{ evaluateStories }, { storyReportText }, { startProgress }] = await Promise.all([
    import("../lab/evaluation/story.js"),
    import("../lab/evaluation/story-report.js"),
    import("./progress.js"),
  ]);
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

  const failures = report.generation?.failures ?? [];
  if (failures.length === 0) return;
  for (const { index, message } of failures.slice(0, FAILURES_SHOWN)) tell(inline(`Story ${index + 1}: ${message}`));
  tell(
    `${failures.length} of ${report.stories} stories failed and are scored as empty. The JSON report lists them all.`,
  );
  process.exitCode = EXIT.failed;
}

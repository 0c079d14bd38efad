import { type Command, InvalidArgumentError, Option } from "commander";
import { CONCEPT_GRAPHS, StoryRequest } from "../core/story.js";
import { parseRequest } from "../core/parse.js";
import { addOptions, type ModelFlags, setting, wholeNumber, withoutUnset } from "./options.js";

export type StoryOptions = Omit<StoryRequest, "topic" | "stream">;
export type StoryFlags = Omit<StoryOptions, "domain"> & Pick<ModelFlags, "domain">;

const words = (text: string, earlier: string[] = []) => [...earlier, ...text.split(",").filter((word) => word.trim())];

const steps = (text: string) => text.split(";").map((step) => words(step));

/** The fields of a story's request, but for `--domain`, which `addStoryOptions` gives. */
export function addStoryRequestOptions(command: Command): Command {
  const options = [
    setting("--sentences <count>", "how many to write after the topic (default: the plan's, or 4)").argParser(
      wholeNumber(1),
    ),
    setting("--concept-graph <name>", "the graph to walk; pmi by default").choices(CONCEPT_GRAPHS),
    new Option("--plan <steps>", 'concepts for each sentence, as "oven; ; party, guest"').argParser(steps),
    new Option("--include <words>", "concepts to walk towards, with commas between").argParser(words),
    setting("--avoid <words>", "concepts never to reach, with commas between").argParser(words),
    setting(
      "--temperature <number>",
      "from 0 to 2; higher is more varied (default: 0.3, or 0.6 for any but the large realiser)",
    ).argParser(parseTemperature),
    setting("--seed <number>", "the same one gives the same story (default: random)").argParser(wholeNumber(0)),
  ];
  return addOptions(command, options, "Story:");
}

export function parseTemperature(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 2, such as 0.8.");
}

/** The request fields that flags and variables set, checked. Of several domains, the first is the default. */
export function storyRequestOptions(flags: StoryFlags): StoryOptions {
  const { sentences, conceptGraph, plan, include, avoid, temperature, seed } = flags;
  const fields = { sentences, domain: flags.domain?.[0], conceptGraph, plan, include, avoid, temperature, seed };
  return parseRequest(StoryRequest.omit({ topic: true }), withoutUnset(fields));
}

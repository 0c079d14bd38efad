import { Command, Option } from "commander";
import { PMI_RELATION, type StorySentence } from "../core/story.js";
import { type CreateStoryteller, withEngine } from "./engine.js";
import { addDeviceOptions, addStoryOptions, type ModelFlags, switchVariable } from "./options.js";
import { inline, print, printJson, tell } from "./print.js";
import { addStoryRequestOptions, type StoryFlags, storyRequestOptions } from "./story-options.js";
import { tellCaveats } from "./verdict.js";

type Flags = ModelFlags & StoryFlags & { json?: boolean; stream?: boolean; paths?: boolean };

export function storyCommand(createStoryteller: CreateStoryteller): Command {
  const command = new Command("story")
    .description("write a story along paths through a concept graph")
    .argument("<topic...>", "an opening sentence, or a few words; - is standard input")
    .option("--json", "print the whole result as JSON")
    .addOption(new Option("--paths", "draw the paths under each sentence").conflicts("json"))
    .option("--stream", "print each sentence, on its own line, once it is final (env: GRAPHTELL_STREAM)")
    .addOption(new Option("--no-stream").hideHelp());
  return addDeviceOptions(addStoryOptions(addStoryRequestOptions(command))).action((words: string[], flags: Flags) =>
    write(words.join(" "), flags, createStoryteller),
  );
}

async function write(given: string, flags: Flags, createStoryteller: CreateStoryteller): Promise<void> {
  const { readText } = await import("../input/formats/source.js");
  const topic = given === "-" ? (await readText("-", { advice: "Send it as UTF-8." })).trim() : given;
  const request = { topic, ...storyRequestOptions(flags) };
  const byLine = flags.paths || (flags.stream ?? switchVariable("stream"));
  await withEngine(createStoryteller, flags, async (storyteller) => {
    for await (const event of storyteller.streamStory(request)) {
      if (flags.json && byLine) printJson(event, 0);
      else if (event.event === "sentence" && byLine) print(flags.paths ? drawn(event.data) : inline(event.data.text));
      if (event.event !== "done") continue;
      if (!byLine && flags.json) printJson(event.data);
      else if (!byLine) print(event.data.text);
      tellCaveats(event.data);
      if (flags.paths) tell(inline(`plan: ${event.data.plan.map((step) => step.join(", ")).join("; ")}`));
      if (!flags.json && flags.seed === undefined) tell(`seed: ${event.data.seed}`);
    }
  });
}

/** The domain's own graph has one relation, which is not worth naming. */
function drawn({ text, paths }: StorySentence): string {
  const lines = paths.map(({ concepts: [first, ...rest], relations, used }) => {
    const hops = rest.map(
      (concept, hop) => `${relations[hop] === PMI_RELATION ? "" : `─${relations[hop]}`}→ ${concept}`,
    );
    return `  ${used ? "●" : "○"} ${[first, ...hops].join(" ")}`;
  });
  return [text, ...lines].map(inline).join("\n");
}

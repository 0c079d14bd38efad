import { Command } from "commander";
import type { StoryDiagnosis } from "../story/domain/index.js";
import type { Diagnosis } from "../engine/index.js";
import { EXIT } from "./exit.js";
import {
  addModelOptions,
  addStoryOptions,
  collect,
  engineOptions,
  type ModelFlags,
  realiserOption,
  setting,
} from "./options.js";
import { print, printJson } from "./print.js";

type Flags = ModelFlags & { json?: boolean };
type Report = Diagnosis & { stories: Omit<StoryDiagnosis, "problems"> };

export function pullCommand(): Command {
  const command = new Command("pull").description("fetch a model ahead of time").option("--json", "print JSON");
  return addStoryOptions(addModelOptions(command)).action(async (flags: Flags) => {
    const { pull } = await import("../engine/index.js");
    const pulled = await pull(engineOptions(flags));
    if (flags.json) return printJson(pulled);
    print(`${pulled.model} is ready at ${pulled.path}. Adapter: ${pulled.adapter ?? "none"}.`);
    if (pulled.verifier) print(`${pulled.verifier.model}, which verifies, is ready at ${pulled.verifier.path}.`);
    for (const { model, path } of pulled.stories) print(`${model} is ready at ${path}.`);
    if (flags.conceptnet !== undefined) print("ConceptNet is ready, for --concept-graph conceptnet.");
  });
}

export function doctorCommand(): Command {
  const command = new Command("doctor")
    .description("report the device, models and problems")
    .option("--json", "print JSON")
    .addOption(setting("--domain <name>", "a story domain to check; may be repeated").argParser(collect))
    .addOption(realiserOption());
  return addModelOptions(command).action(async (flags: Flags) => {
    const { diagnose } = await import("../engine/index.js");
    const { diagnoseStories } = await import("../story/domain/index.js");
    const facts = await diagnose(engineOptions(flags));
    const { problems, ...stories } = await diagnoseStories(flags.domain, flags.realiser);
    const report = { ...facts, stories, problems: [...facts.problems, ...problems] };
    if (flags.json) printJson(report);
    else print(inWords(report));
    if (report.problems.length > 0) process.exitCode = EXIT.failed;
  });
}

function inWords({ node, device, gpus, kernels, cache, models, chosen, stories, problems }: Report): string {
  const size = (bytes: number) => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
  const free = cache.freeBytes === null ? "" : `, ${size(cache.freeBytes)} free`;
  const list = (title: string, items: string[], none: string) =>
    items.length === 0 ? [`${title}: ${none}`] : [`${title}:`, ...items.map((item) => `  ${item}`)];
  return [
    `Node: ${node}`,
    `Device: ${device ?? "none that works"}`,
    ...gpus.map((reason) => `  ${reason}`),
    ...(kernels ? [`Kernels: ${kernels}`] : []),
    `Cache: ${cache.folder}${cache.writable ? "" : ", read-only"}${free}`,
    ...cache.sources.map(({ path, bytes }) => `  ${size(bytes)} of original weights, for training, in ${path}`),
    ...list(
      "Models",
      models.map(({ name, bytes, adapter }) => `${name}, ${size(bytes)}, adapter: ${adapter ?? "none"}`),
      "none yet; `graphtell pull` fetches one",
    ),
    ...(chosen
      ? [`Would run: ${chosen.model}, adapter: ${chosen.adapter ?? "none"}, verifier: ${chosen.verifier ?? "none"}`]
      : []),
    ...list(
      "Story domains",
      stories.domains.map(({ name, base, ready }) => `${name}, on ${base}${ready ? "" : ", which is not fetched yet"}`),
      "none",
    ),
    `ConceptNet: ${stories.conceptNet ? "installed" : "not installed"}`,
    ...list("Problems", problems, "none"),
  ].join("\n");
}

import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { EngineOptions } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { GPU_SETTINGS } from "../core/model.js";
import { parseRequest } from "../core/parse.js";
import { KgToTextRequest } from "../core/schemas.js";
import { REALISERS } from "../core/story.js";

export type ModelFlags = Pick<
  EngineOptions,
  "model" | "verifier" | "shapes" | "modelTimeout" | "modelConcurrency" | "threads" | "gpu" | "realiser"
> & {
  /** The first is the default. */
  adapter?: string[];
  domain?: string[];
  conceptnet?: string;
};
export type RequestOptions = Pick<
  KgToTextRequest,
  "names" | "glossary" | "mode" | "beams" | "free" | "check" | "strict"
>;
export type RequestFlags = Omit<RequestOptions, "glossary"> & { glossary?: string };

const variableFor = (name: string) => `GRAPHTELL_${name.toUpperCase().replaceAll("-", "_")}`;

/** A flag with a value, which its variable can also give: `--max-queue` is `GRAPHTELL_MAX_QUEUE`. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(variableFor(option.name()));
}

/** `group` heads them in the help. */
export function addOptions(command: Command, options: Option[], group?: string): Command {
  for (const option of options) command.addOption(group ? option.helpGroup(group) : option);
  return command;
}

/** A parser for a flag that takes a whole number. */
export const wholeNumber =
  (min: number, max = Infinity): ((text: string) => number) =>
  (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min}${max === Infinity ? " up" : ` to ${max}`}.`);
  };

export const encodingOption = (): Option =>
  setting("--encoding <label>", "the input's encoding, if it is not UTF-8 and has no byte-order mark");

export const paraphrasesOption = (): Option =>
  setting("--paraphrases <file>", "METEOR's paraphrase-en.gz, to match paraphrases too");

export const threadsOption = (): Option =>
  setting("--threads <count>", "CPU threads (default: all cores)").argParser(wholeNumber(1, 1024));

/** Facts and stories both need these, so a command that serves both asks twice. */
function addWriterOptions(command: Command): Command {
  if (command.options.some((option) => option.name() === "model")) return command;
  const adapter =
    "a name, a folder, a LoRA GGUF or none (default: the model's own); give several for requests to pick from";
  const options = [
    setting(
      "--model <name>",
      "base (the default), large, a GGUF file, a model folder, hf:owner/name or a server's URL",
    ),
    setting("--adapter <name>", adapter).argParser(collectAdapters),
    setting("--model-timeout <seconds>", "for one call to a server, up to 300 (default: 120)").argParser(
      wholeNumber(1, 300),
    ),
    setting("--model-concurrency <count>", "calls to a server at once (default: 4)").argParser(wholeNumber(1, 1024)),
  ];
  return addOptions(command, options, "Model:");
}

export function addModelOptions(command: Command): Command {
  const verifier = setting(
    "--verifier <name>",
    "none for the exact checks alone, or an adapter whose house style counts as supported",
  );
  const shapes = [
    new Option("--shapes", "fill records in from shared wordings (the default for many texts; env: GRAPHTELL_SHAPES)"),
    new Option("--no-shapes", "ask the models about each record, far more slowly"),
  ];
  addWriterOptions(command);
  for (const option of [verifier, ...shapes]) command.addOption(option.helpGroup("Model:"));
  return addDeviceOptions(command);
}

export function addDeviceOptions(command: Command): Command {
  const gpu = setting("--gpu <device>", "where the model runs; auto by default").choices(GPU_SETTINGS);
  return addOptions(command, [threadsOption(), gpu], "Model:");
}

/** A parser for a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** A variable cannot be repeated, so commas also part adapters, unless they are a path's own. */
const collectAdapters = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...(existsSync(value) ? [value] : value.split(",").map((name) => name.trim())),
];

export const realiserOption = (): Option =>
  setting("--realiser <size>", "the model that writes the story domain (default: large)").choices(REALISERS);

/** The files that stories may use, and the model that may write them. */
export function addStoryOptions(command: Command): Command {
  const domain = setting("--domain <name>", "a story domain: story, product or a folder; may be repeated").argParser(
    collect,
  );
  const conceptNet = setting("--conceptnet <file>", "ConceptNet's assertions, or a list of them; it is kept for later");
  return addWriterOptions(addOptions(command, [domain, realiserOption(), conceptNet], "Story:"));
}

export function engineOptions(flags: ModelFlags): EngineOptions {
  const { model, verifier, modelTimeout, modelConcurrency, threads, gpu, domain, realiser, conceptnet } = flags;
  const [adapter, ...others] = flags.adapter ?? [];
  return withoutUnset({
    ...{ model, adapter, adapters: others.length > 0 ? others : undefined, verifier, modelTimeout, modelConcurrency },
    shapes: flags.shapes ?? switchVariable("shapes"),
    ...{ threads, gpu, domains: domain, realiser, conceptNet: conceptnet },
  });
}

/** For a command that answers many requests. There, shapes save more time than they cost in style. */
export const bulkOptions = (flags: ModelFlags): EngineOptions => ({ shapes: true, ...engineOptions(flags) });

/** How a graph is worded: all that `verify` shares with `text`. */
export function addWordingOptions(command: Command): Command {
  const names = setting("--names <style>", "wiki reads Alan_Bean as DBpedia means it; auto by default");
  const glossary = setting(
    "--glossary <file>",
    'JSON from predicate to wording: {"treats": "{subject} cures {object}"}',
  );
  return addOptions(command, [names.choices(["auto", "wiki", "verbatim"]), glossary], "Request:");
}

export function addRequestOptions(command: Command): Command {
  const mode = setting("--mode <mode>", "bdmg, the default, plans first; direct writes in one pass");
  const options = [
    mode.choices(["bdmg", "direct"]),
    setting(
      "--beams <count>",
      "drafts to choose among, or beams to search (default: 4, or 1 in mode direct)",
    ).argParser(wholeNumber(1)),
    new Option(
      "--free",
      "let the default adapter write every word, instead of choosing among drafts (env: GRAPHTELL_FREE)",
    ),
    new Option("--check", "verify and repair the text (the default; env: GRAPHTELL_CHECK)"),
    new Option("--no-check", "skip verifying and repair"),
    new Option("--strict", "fail instead of giving a template or an unverified text (env: GRAPHTELL_STRICT)"),
    new Option("--no-strict").hideHelp(),
  ];
  return addOptions(addWordingOptions(command), options, "Request:");
}

/** The request fields that flags and variables set, checked, with the glossary's file read. Unset ones are absent. */
export async function requestOptions(flags: RequestFlags): Promise<RequestOptions> {
  const { mode, beams, free = switchVariable("free") } = flags;
  const { check = switchVariable("check"), strict = switchVariable("strict") } = flags;
  return { ...(await wordingOptions(flags)), ...checked({ mode, beams, free, check, strict }) };
}

export async function wordingOptions(flags: RequestFlags): Promise<RequestOptions> {
  const { readJson } = await import("../input/formats/json.js");
  const glossary = flags.glossary === undefined ? undefined : await readJson(flags.glossary);
  return checked({ names: flags.names, glossary });
}

const checked = (options: object): RequestOptions =>
  parseRequest(KgToTextRequest.omit({ triples: true }), withoutUnset(options));

/** commander takes any value of a switch's variable as true, even "false", so switches are read here. */
export function switchVariable(name: string): boolean | undefined {
  const value = process.env[variableFor(name)];
  if (!value) return undefined;
  if (/^(1|true|yes|on)$/i.test(value)) return true;
  if (/^(0|false|no|off)$/i.test(value)) return false;
  throw new GraphtellError("invalid_request", `${variableFor(name)} is "${value}". Set it to true or false.`);
}

export const withoutUnset = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

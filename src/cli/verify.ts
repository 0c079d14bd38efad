import { Command, Option } from "commander";
import { GraphtellError } from "../core/errors.js";
import { VerifyRequest } from "../core/schemas.js";
import type { ReadOptions } from "../input/index.js";
import { withSkipped } from "../input/with-skipped.js";
import { type CreateEngine, withEngine } from "./engine.js";
import { EXIT } from "./exit.js";
import { addGraphOptions, readOptions } from "./graph-options.js";
import { addGraphSources, graphSources, type SourceFlags } from "./graph-sources.js";
import { addModelOptions, addWordingOptions, type ModelFlags, type RequestFlags, wordingOptions } from "./options.js";
import { print, printJson } from "./print.js";
import { faults, tellCaveats } from "./verdict.js";

type Flags = ModelFlags &
  RequestFlags &
  ReadOptions &
  SourceFlags & { text?: string; textFile?: string; coverage?: "all" | "any"; json?: boolean };

const VERIFIED = {
  all: "Verified: every triple is stated, and nothing unsupported was found.",
  any: "Verified: the triples support all that the text says.",
};

export function verifyCommand(createEngine: CreateEngine): Command {
  const command = new Command("verify")
    .description("check any text against a graph; exits with 3 unless it is verified")
    .option("--text <text>", "the text to check")
    .addOption(new Option("--text-file <file>", "a file that holds the text").conflicts("text"))
    .addOption(
      new Option("--coverage <which>", "all triples must be stated (default), or any number of them").choices([
        "all",
        "any",
      ]),
    )
    .option("--json", "print the whole verdict as JSON");
  return addModelOptions(addWordingOptions(addGraphOptions(addGraphSources(command)))).action(
    (files: string[], flags: Flags) => verify(files, flags, createEngine),
  );
}

async function verify(files: string[], flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { readRequest } = await import("../input/requests.js");
  const { readText } = await import("../input/formats/source.js");
  const { coverage } = flags;
  const text = flags.textFile === undefined ? flags.text : await readText(flags.textFile, flags);
  const given = {
    ...(await wordingOptions(flags)),
    ...(text !== undefined && { text }),
    ...(coverage && { coverage }),
  };
  const schema = VerifyRequest.partial({ text: true });
  const sources = await graphSources(files, flags);
  const { request: found, skipped } = await readRequest(schema, sources, readOptions(flags), given);
  if (found.text === undefined) {
    throw new GraphtellError("invalid_request", "There is no text to check. Give one with --text or --text-file.");
  }
  const request = { ...found, text: found.text };
  (await import("../engine/index.js")).checkRequest(request);

  const verdict = withSkipped(await withEngine(createEngine, flags, (engine) => engine.verify(request)), skipped);
  if (flags.json) printJson(verdict);
  else if (verdict.verified) print(VERIFIED[request.coverage ?? "all"]);
  else print(["Not verified.", ...faults(verdict)].join("\n"));
  tellCaveats(verdict);
  if (!verdict.verified) process.exitCode = EXIT.notVerified;
}

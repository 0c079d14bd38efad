import { Command, Option } from "commander";
import { GraphtellError } from "../core/errors.js";
import { Facts } from "../core/schemas.js";
import type { Listed } from "../facts/wording/listing.js";
import type { ReadOptions } from "../input/index.js";
import { addGraphOptions, readOptions } from "./graph-options.js";
import { addGraphSources, graphSources, type SourceFlags } from "./graph-sources.js";
import { addWordingOptions, type RequestFlags, wordingOptions } from "./options.js";
import { print, printJson, tell } from "./print.js";
import { tellCaveats } from "./verdict.js";

type Flags = RequestFlags & ReadOptions & SourceFlags & { json?: boolean; model?: string };

export function glossaryCommand(): Command {
  // GRAPHTELL_MODEL names the writer, so it is not read here.
  const model = new Option("--model <name>", "a chat model that proposes frames: a server's URL, or a GGUF file");
  const command = new Command("glossary")
    .description("list how each predicate is worded, doubtful ones first, as a file that --glossary takes")
    .option("--json", "print each frame with its source, count and example, as JSON")
    .addOption(model.helpGroup("Model:"));
  return addWordingOptions(addGraphOptions(addGraphSources(command))).action(showGlossary);
}

async function showGlossary(files: string[], flags: Flags): Promise<void> {
  const { fromSources, read } = await import("../input/read.js");
  const { fieldsOf } = await import("../input/requests.js");
  const { asFrame, glossaryFile, listFrames } = await import("../facts/wording/listing.js");
  const given = await wordingOptions(flags);
  const sources = await graphSources(files, flags);
  // A text for each entity tells both ends of a link, so both are listed. A request's limit on triples does not apply.
  const reading = await read(fromSources(sources), readOptions(flags), { ...given, request: true, perEntity: true });
  const request: Facts = { ...fieldsOf(reading, Facts, given), ...given, triples: reading.triples };
  const { lines: drafted, skipped, warnings } = listFrames(request);
  const lines = flags.model === undefined ? drafted : await withProposals(drafted, flags.model, request.names);
  if (flags.json) printJson({ predicates: lines.map(asFrame) });
  else print(glossaryFile(lines, request.glossary));
  tellCaveats({ skipped: [...reading.skips.list(), ...skipped], warnings });
  if (lines.length === 0) tell("warning: no triples were read.");
}

async function withProposals(lines: Listed[], name: string, names: Facts["names"]): Promise<Listed[]> {
  const { ChosenModel } = await import("../models/chosen.js");
  const { readFewShot } = await import("../core/prompts.js");
  const { proposed } = await import("../facts/wording/propose.js");
  const chosen = new ChosenModel({ model: name });
  try {
    if (!(await chosen.decoder())) {
      const message = `${name} is no chat model, so it cannot propose frames. Give a server's URL, or leave --model out.`;
      throw new GraphtellError("invalid_request", message);
    }
    const { templates, examples } = readFewShot("frames");
    const chat = { model: await chosen.open(null, examples), template: templates.frame as string, names };
    return await proposed(lines, chat, new AbortController().signal);
  } finally {
    await chosen.close();
  }
}

import { Command } from "commander";
import type { CreateEngine, CreateStoryteller } from "./engine.js";
import { addModelOptions, addStoryOptions, engineOptions, type ModelFlags } from "./options.js";
import { tell } from "./print.js";

export function mcpCommand(createEngine: CreateEngine, createStoryteller: CreateStoryteller): Command {
  const command = new Command("mcp").description("serve the Model Context Protocol on standard input and output");
  return addModelOptions(addStoryOptions(command)).action(async (flags: ModelFlags) => {
    const { serveStdio } = await import("../mcp/stdio.js");
    const options = engineOptions(flags);
    await serveStdio({
      openEngine: () => createEngine(options),
      openStoryteller: () => createStoryteller(options),
      log: tell,
    });
    // A download cannot be cancelled, and resumes on the next start.
    process.exit();
  });
}

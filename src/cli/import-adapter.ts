import { Command, Option } from "commander";
import type { ImportSettings } from "../lab/training/import-adapter.js";
import { setting } from "./options.js";
import { inline, print, printJson } from "./print.js";

export const importAdapterCommand = (): Command =>
  new Command("import-adapter")
    .description("make a folder for --adapter from a PEFT LoRA for Flan-T5 or a Llama")
    .argument("<folder>", "with adapter_config.json and adapter_model.safetensors")
    .addOption(new Option("--out <folder>", "new or empty").makeOptionMandatory())
    .addOption(setting("--model <name>", "its base: a preset (base, the default), a model folder or hf:owner/name"))
    .option("--prompt <text>", 'the prompt that it was trained with, such as "Describe: {facts}"')
    .option("--fact <text>", 'one triple in it (default: "{subject} | {predicate} | {object}")')
    .option("--between <text>", 'what parts the triples (default: "; ")')
    .option("--templates <file>", "all its templates, as in prompts/bdmg.json")
    .option("--license <text>", "its licence, for its card and its results")
    .option("--json", "print the summary as JSON")
    .action(async (folder: string, flags: ImportSettings & { json?: boolean }) => {
      const { importAdapter } = await import("../lab/training/import-adapter.js");
      const { name, base, license } = await importAdapter(folder, flags);
      const adapter = await (await import("../models/store/adapters.js")).asAdapterName(flags.out);
      if (flags.json) printJson({ adapter, name, base: base.name, license });
      else print(`Imported for ${inline(base.name)}. Use it with --adapter ${inline(adapter)}`);
    });

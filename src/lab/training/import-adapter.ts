import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import type { AdapterManifest } from "../../core/adapter.js";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { hashFile, readJson } from "../../models/store/files.js";
import { convertAdapter, fetchSource, progressOnStderr, resolveModel } from "../../models/store/index.js";
import { Templates } from "../../facts/bdmg/prompts.js";
import { readPrompts } from "../../core/prompts.js";
import { spelt } from "../../core/spelling.js";
import { writeJson } from "../../system/json.js";
import { consult, type ModelFile } from "./base-model.js";
import { adapterCard } from "./card.js";
import { WEIGHTS } from "./package-adapter.js";
import { writeWhole } from "../../system/whole-file.js";
import { namesIn } from "./run-folder.js";

export interface ImportSettings {
  out: string;
  model?: string;
  /** The source that the adapter was trained on, with `{facts}` in it. */
  prompt?: string;
  /** One triple, with `{subject}`, `{predicate}` and `{object}`. */
  fact?: string;
  between?: string;
  /** A file like `prompts/bdmg.json`. The three above take precedence. */
  templates?: string;
  license?: string;
}

const USUAL_FACT = "{subject} | {predicate} | {object}";

/** What each template must hold, and the setting that gives it. */
const SLOTS = [
  ["source", "prompt", ["facts"]],
  ["fact", "fact", ["subject", "predicate", "object"]],
] as const;

/** Makes an adapter's folder from a PEFT LoRA for Flan-T5 or a Llama. It needs no Python. */
export async function importAdapter(peft: string, settings: ImportSettings): Promise<AdapterManifest> {
  const { out, model = "base", license = null } = settings;
  const templates = await templatesOf(settings);
  // It refuses templates that are incomplete.
  new Templates(templates);
  if (existsSync(join(peft, "adapter_model.bin")) && !existsSync(join(peft, "adapter_model.safetensors"))) {
    const message = `${peft} holds its weights as a pickle. Load it in PEFT and call save_pretrained, which writes safetensors.`;
    throw new GraphtellError("invalid_adapter", message);
  }
  if (!existsSync(join(peft, "adapter_config.json"))) {
    const message = `${peft} has no adapter_config.json. Give the folder that PEFT's save_pretrained wrote.`;
    throw new GraphtellError("invalid_adapter", message);
  }
  if ((await namesIn(out)).length > 0)
    throw new GraphtellError("invalid_request", `${out} holds files. Give ${spelt("out")} a new or empty folder.`);

  const fetching = { onProgress: progressOnStderr(), architecture: "any" } as const;
  const base = await resolveModel(model, fetching);
  const { name, revision, fingerprint } = base;
  const isT5 = base.architecture === "t5";
  const source = isT5 ? undefined : await fetchSource(model, fetching);
  const weights = join(out, WEIGHTS);
  try {
    await convertAdapter(peft, weights, 1, source);
    await requireFit(base, weights, `${peft} does not fit ${name}`);
    const manifest: AdapterManifest = {
      format: 1,
      name: basename(resolve(out)),
      task: "kg-to-text",
      license,
      base: { name, revision, fingerprint },
      weights: { file: WEIGHTS, sha256: await hashFile(weights) },
      templates,
      verifier: null,
      training: {
        data: ["that of an imported adapter"],
        graphKeys: null,
        steps: 0,
        examples: 0,
        minutes: 0,
        devLoss: null,
      },
    };
    await writeWhole(join(out, "README.md"), adapterCard(manifest));
    await writeJson(join(out, "manifest.json"), manifest);
    return manifest;
  } catch (error) {
    await rm(weights, { force: true });
    throw error;
  }
}

async function templatesOf(settings: ImportSettings): Promise<Record<string, string>> {
  const { prompt, fact, between, templates: file } = settings;
  if (prompt === undefined && file === undefined) {
    const message = `Give the prompt that the adapter was trained with, as in ${spelt("prompt")} "Describe: {facts}", or ${spelt("templates")}.`;
    throw new GraphtellError("invalid_request", message);
  }
  const advice = "Give a JSON object of strings, like prompts/bdmg.json.";
  const stored =
    file === undefined ? {} : await readJson(file, z.record(z.string(), z.string()), "invalid_file", advice);
  const given = Object.entries({ source: prompt, fact, between }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  const templates: Record<string, string> = {
    ...readPrompts("plain"),
    fact: USUAL_FACT,
    ...stored,
    ...Object.fromEntries(given),
  };
  for (const [name, setting, slots] of SLOTS) {
    const lacking = slots.map((slot) => `{${slot}}`).filter((slot) => !templates[name]?.includes(slot));
    if (lacking.length > 0)
      throw new GraphtellError(
        "invalid_request",
        `The template "${name}" (${spelt(setting)}) lacks ${lacking.join(" and ")}. Put each where its value goes.`,
      );
  }
  return templates;
}

/** PEFT's files do not give the base's sizes, so the model is asked to load the result. */
async function requireFit(base: ModelFile, weights: string, misfit: string): Promise<void> {
  try {
    await consult(base, (model) => model.inspect(""), weights);
  } catch (cause) {
    const message = `${misfit}. Give ${spelt("model")} the one that it was trained on. (${messageOf(cause)})`;
    throw new GraphtellError("invalid_adapter", message, { cause });
  }
}

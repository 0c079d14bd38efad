import { join } from "node:path";
import { openDecoder } from "../../models/llama/index.js";
import { openT5 } from "../../models/t5/index.js";
import type { LanguageModel } from "../../core/model.js";
import { type Architecture, architectureOf } from "../../models/convert/families.js";
import type { FetchOptions } from "../../models/store/files.js";
import { fetchSource, type ResolvedModel, resolveModel } from "../../models/store/index.js";
import { CONFIG } from "../../models/convert/layout.js";

export type ModelFile = Pick<ResolvedModel, "path" | "architecture">;

export interface Trainable extends ResolvedModel {
  architecture: Architecture;
  /** The folder that the trainer loads. */
  source: string;
}

/** A Flan-T5 or a Llama, both as the trainer loads it and as it will run. */
export async function fetchTrainable(name: string, options: FetchOptions): Promise<Trainable> {
  const source = await fetchSource(name, { ...options, architecture: "any" });
  const architecture = await architectureOf(join(source, CONFIG), "any");
  return { ...(await resolveModel(name, { ...options, architecture })), architecture, source };
}

/** Opens a model for a question or two, such as what it can spell. */
export async function consult<Result>(
  { path, architecture }: ModelFile,
  ask: (model: LanguageModel) => Promise<Result>,
  lora: string | null = null,
): Promise<Result> {
  const backend = await (architecture === "t5" ? openT5 : openDecoder)({ path, threads: 1, gpu: "off" });
  try {
    return await ask(await backend.withAdapter(lora));
  } finally {
    await backend.close();
  }
}

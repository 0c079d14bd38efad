import { z } from "zod";
import { readJson } from "../store/files.js";
import { DEBERTA } from "./deberta-layout.js";
import type { Family } from "./layout.js";
import { LLAMA } from "./llama-layout.js";
import { T5 } from "./t5-layout.js";

/** As GGUF's `general.architecture` names them. */
export const Architecture = z.enum(["t5", "llama", "bert"]);
export type Architecture = z.infer<typeof Architecture>;

/** With "any", a model's own config or GGUF decides. */
export type Wanted = Architecture | "any";

export interface ArchitectureOption {
  /** Default "t5". A model of any other is refused, before its weights are fetched. */
  architecture?: Wanted;
}

const USE_A_GGUF = "For another model, give a GGUF: a file, or hf:owner/name of a repository of them.";

export async function architectureOf(configPath: string, wanted: Wanted): Promise<Architecture> {
  if (wanted !== "any") return wanted;
  const Config = z.object({ model_type: z.enum(["t5", "llama"], "expected t5 or llama") });
  const advice = `Flan-T5 and Llama models are converted. ${USE_A_GGUF}`;
  return (await readJson(configPath, Config, "model_unavailable", advice)).model_type;
}

export const FAMILIES: Record<Architecture, Family> = { t5: T5, llama: LLAMA, bert: DEBERTA };

export const otherArchitecture = (found: string | undefined, wanted: Architecture): string =>
  `its architecture is ${JSON.stringify(found)}. ${FAMILIES[wanted].advice}`;

import { z } from "zod";
import type { Family } from "./layout.js";
import { LLAMA } from "./llama-layout.js";
import { T5 } from "./t5-layout.js";

/** As GGUF's `general.architecture` names them. */
export const Architecture = z.enum(["t5", "llama"]);
export type Architecture = z.infer<typeof Architecture>;

export interface ArchitectureOption {
  /** Default "t5". A model of any other is refused, before its weights are fetched. */
  architecture?: Architecture;
}

export const FAMILIES: Record<Architecture, Family> = { t5: T5, llama: LLAMA };

export const otherArchitecture = (found: string | undefined, wanted: Architecture): string =>
  `its architecture is ${JSON.stringify(found)}. ${FAMILIES[wanted].advice}`;

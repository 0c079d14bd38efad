import type { LanguageModel } from "../../core/model.js";
import { type BackendOptions, openBackend } from "../process/client.js";
import { childScript } from "../process/model-process.js";

export interface LlamaOptions extends BackendOptions {
  /** A LoRA GGUF. */
  adapter?: string;
}

/** Runs a Llama GGUF. A reading's text is its source and then `written`, with no template and no added token. */
export async function openLlama({
  adapter,
  ...options
}: LlamaOptions): Promise<LanguageModel & { close(): Promise<void> }> {
  const { withAdapter, close } = await openBackend(childScript(import.meta.url), options);
  try {
    return { ...(await withAdapter(adapter ?? null)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

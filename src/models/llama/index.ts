import type { LanguageModel } from "../../core/model.js";
import { childScript } from "../../system/child/child.js";
import { type Backend, type BackendOptions, openBackend } from "../process/client.js";

export interface LlamaOptions extends BackendOptions {
  /** A LoRA GGUF. */
  adapter?: string;
}

/** Runs any decoder's GGUF. */
export async function openDecoder(options: BackendOptions): Promise<Backend> {
  const backend = await openBackend(childScript(import.meta.url), options);
  return {
    ...backend,
    async withAdapter(lora, examples) {
      const model = await backend.withAdapter(lora, examples);
      // A template that cannot be used, or a context that is too short, shows now.
      await model.inspect("");
      return model;
    },
  };
}

/** The same with one adapter and no template: a reading's text is its source and then `written`. */
export async function openLlama({
  adapter,
  ...options
}: LlamaOptions): Promise<LanguageModel & { close(): Promise<void> }> {
  const { withAdapter, close } = await openDecoder(options);
  try {
    return { ...(await withAdapter(adapter ?? null)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

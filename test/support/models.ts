import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertAdapter, fetchSource, resolveModel } from "../../src/models/store/index.js";

export const SMALL_MODEL = "hf:google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab";

/** The path of flan-t5-small as a GGUF. The first call on a machine downloads and converts it. */
export const smallModel = async (): Promise<string> => (await resolveModel(SMALL_MODEL)).path;

/** The same model as a Hugging Face folder. */
export const smallSource = (): Promise<string> => fetchSource(SMALL_MODEL);

export const SMALL_LLAMA = "hf:HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac";

/** SmolLM2-135M-Instruct as a Hugging Face folder. */
export const smallLlamaSource = (): Promise<string> => fetchSource(SMALL_LLAMA, { architecture: "llama" });

/** The path of the same as a GGUF. The folder comes first, so that a machine downloads the model only once. */
export async function smallLlama(): Promise<string> {
  await smallLlamaSource();
  return (await resolveModel(SMALL_LLAMA, { architecture: "llama" })).path;
}

/** Converts a PEFT folder, and gives the path of a temporary LoRA GGUF. */
export async function convertPeft(folder: string): Promise<string> {
  const temporary = mkdtempSync(join(tmpdir(), "graphtell-lora-"));
  process.once("exit", () => rmSync(temporary, { recursive: true, force: true }));
  const path = join(temporary, "adapter.gguf");
  await convertAdapter(folder, path);
  return path;
}

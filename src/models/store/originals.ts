import { readFile } from "node:fs/promises";
import { packagePath } from "../../core/package.js";
import { readFirstValues } from "./gguf-file.js";

/** A copy may have been through bfloat16, which keeps eight bits. */
const ROUNDING = 2 ** -7;
/** Half a step of quantisation, and a little for the rounding of the step itself. */
const STEPS = 0.6;

/**
 * Whether a model with the fingerprint of a shipped adapter's base has other matrices, as after a LoRA was merged into
 * it. `adapters/originals.json` has the first 32 values of eight of each base's attention matrices, as F32. Below eight
 * bits, quantisation moves them further than a LoRA does, so such a file counts as the original.
 */
export async function isAltered({ path, fingerprint }: { path: string; fingerprint: string }): Promise<boolean> {
  const originals: Record<string, Record<string, string>> = JSON.parse(
    await readFile(packagePath("adapters/originals.json"), "utf8"),
  );
  const samples = originals[fingerprint];
  if (!samples) return false;
  return (await readFirstValues(path, Object.keys(samples))).some(({ name, values, step }) => {
    const bytes = Buffer.from(samples[name]!, "base64");
    return values.some((value, index) => {
      const original = bytes.readFloatLE(4 * index);
      return Math.abs(value - original) > ROUNDING * Math.abs(original) + STEPS * step;
    });
  });
}

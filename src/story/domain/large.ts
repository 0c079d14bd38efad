import { join } from "node:path";
import { z } from "zod";
import { packagePath } from "../../core/package.js";
import { lazily } from "../../core/remember.js";
import { readJson } from "../../models/store/files.js";
import { LARGE_SMOLLM2 } from "../../models/store/presets.js";

export const LARGE_MODEL = `hf:${LARGE_SMOLLM2.repo}`;
export const LARGE_FOLDER = packagePath("adapters/story");

const Manifest = z.object({ name: z.string(), weights: z.object({ file: z.string(), sha256: z.string() }) });

/** The LoRA that makes that model the large realiser. */
export const readLargeLora = lazily(async () => {
  const file = join(LARGE_FOLDER, "realiser.json");
  const { name, weights } = await readJson(file, Manifest, "invalid_adapter", "Install graphtell again.");
  return { name, path: join(LARGE_FOLDER, weights.file), sha256: weights.sha256 };
});

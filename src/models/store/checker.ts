import { join } from "node:path";
import { z } from "zod";
import { Effort } from "../../core/adapter.js";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { cacheFolder } from "./cache.js";
import { type FetchOptions, readJson } from "./files.js";
import { resolveMerged } from "./merged.js";
import { findModel, resolveModel } from "./models.js";
import type { ResolvedModel } from "./resolved.js";
import { DEBERTA } from "./presets.js";

export const CheckerManifest = z.object({
  name: z.string(),
  license: z.string(),
  weights: z.object({ file: z.string(), sha256: z.string() }),
  training: Effort,
});
export type CheckerManifest = z.infer<typeof CheckerManifest>;

export const CHECKER_BASE = `hf:${DEBERTA.repo}`;
export const checkerFolder = (): string => packagePath("adapters/checker");

export const readCheckerManifest = (): Promise<CheckerManifest> =>
  readJson(join(checkerFolder(), "checker.json"), CheckerManifest, "invalid_adapter", "Install graphtell again.");

/** Null if its base would have to be fetched. */
export const findChecker = (): Promise<ResolvedModel | null> => findModel(CHECKER_BASE, { architecture: "bert" });

/** The entailment model with our LoRA in its weights, fetched and converted on first use. */
export async function resolveChecker(
  options: FetchOptions = {},
): Promise<{ base: ResolvedModel; manifest: CheckerManifest; path: string }> {
  const base = await resolveModel(CHECKER_BASE, { ...options, architecture: "bert" });
  const manifest = await readCheckerManifest();
  const weightsPath = join(checkerFolder(), manifest.weights.file);
  const path = await resolveMerged(base, { manifest, weightsPath, shipped: true }, options);
  if (path) return { base, manifest, path };
  const message = `Cannot write the checker into ${cacheFolder()}. Make room there, or set GRAPHTELL_CACHE to a folder that can be written.`;
  throw new GraphtellError("model_unavailable", message);
}

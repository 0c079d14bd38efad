import { readFileSync } from "node:fs";
import { packagePath } from "../../core/package.js";

export type ReleasedManifest = { weights: { sha256: string }; templates: unknown; verifier: unknown };

/** What version 0.1.0 shipped: its prompts, the hash of `base`, and its adapters. Stored work names these by hash. */
type Released = { plain: unknown; fewShot: unknown; baseHash: string; shipped: Record<string, ReleasedManifest> };

export const readReleased = (): Released => JSON.parse(readFileSync(packagePath("prompts/released.json"), "utf8"));

/** The name under which that version shipped these weights. */
export const releasedAdapterName = (sha256: unknown): string | undefined =>
  Object.entries(readReleased().shipped).find(([, { weights }]) => weights.sha256 === sha256)?.[0];

import { readFileSync } from "node:fs";
import { packagePath } from "../core/package.js";
import type { Tuning } from "../models/chosen.js";
import type { ResolvedModel } from "../models/store/index.js";
import { digestOf } from "./describe.js";

type Manifest = { weights: { sha256: string }; templates: unknown; verifier: unknown };

/** What version 0.1.0 shipped: its prompts, the hash of `base`, and its adapters. */
type Released = { plain: unknown; fewShot: unknown; baseHash: string; shipped: Record<string, Manifest> };

/**
 * The digest that version 0.1.0 gave the same choice of model, adapters and verifier. Its batches' fingerprints hold it,
 * so they are known by it although the shipped weights and prompts have changed.
 */
export function releasedDigest(base: ResolvedModel, tunings: Tuning[], verifier = "webnlg"): string {
  const { plain, fewShot, baseHash, shipped }: Released = JSON.parse(
    readFileSync(packagePath("prompts/released.json"), "utf8"),
  );
  const isT5 = base.architecture === "t5";
  const tuned = (hash: string, { weights, templates, verifier }: Manifest, verifies: boolean) =>
    digestOf([hash, weights.sha256, templates, verifies ? verifier : null]);
  const writerOf = (tuning: Tuning) =>
    tuning && "manifest" in tuning
      ? tuned(base.sha256, (tuning.shipped && shipped[tuning.manifest.name]) || tuning.manifest, isT5)
      : digestOf([base.sha256, tuning?.sha256 ?? null, isT5 ? plain : fewShot, null]);

  const checker = !isT5 && Object.hasOwn(shipped, verifier) && tuned(baseHash, shipped[verifier]!, true);
  const digests = tunings.map(writerOf).map((writer) => (checker ? digestOf([writer, checker]) : writer));
  return digests.length > 1 ? digestOf(digests) : digests[0]!;
}

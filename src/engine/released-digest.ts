import { digestOf } from "../core/digest.js";
import type { EngineOptions } from "../core/engine.js";
import type { Tuning } from "../models/chosen.js";
import type { ResolvedModel } from "../models/store/index.js";
import { readReleased, type ReleasedManifest } from "../models/store/released.js";

/**
 * The digest that version 0.1.0 gave the same choice of model, adapters and verifier. Its batches' fingerprints hold it,
 * so they are known by it although the shipped weights and prompts have changed.
 */
export function releasedDigest(base: ResolvedModel, tunings: Tuning[], options: EngineOptions): string {
  const { plain, fewShot, baseHash, shipped } = readReleased();
  const { verifier = "webnlg" } = options;
  // Its default for `base` was webnlg.
  const nameThen = (name: string, index: number) =>
    name === "open" && index === 0 && !options.adapter ? "webnlg" : name;
  const isT5 = base.architecture === "t5";
  const tuned = (hash: string, { weights, templates, verifier }: ReleasedManifest, verifies: boolean) =>
    digestOf([hash, weights.sha256, templates, verifies ? verifier : null]);
  const writerOf = (tuning: Tuning, index: number) =>
    tuning && "manifest" in tuning
      ? tuned(base.sha256, (tuning.shipped && shipped[nameThen(tuning.manifest.name, index)]) || tuning.manifest, isT5)
      : digestOf([base.sha256, tuning?.sha256 ?? null, isT5 ? plain : fewShot, null]);

  const checker = !isT5 && Object.hasOwn(shipped, verifier) && tuned(baseHash, shipped[verifier]!, true);
  const digests = tunings.map(writerOf).map((writer) => (checker ? digestOf([writer, checker]) : writer));
  return digests.length > 1 ? digestOf(digests) : digests[0]!;
}

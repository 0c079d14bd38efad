import type { HouseStyle } from "../facts/fact.js";
import { digestOf } from "../core/digest.js";
import type { EngineModel } from "../core/engine.js";
import { allLicenses } from "../core/license.js";
import type { CheckerManifest } from "../models/store/checker.js";
import type { ResolvedAdapter, ResolvedModel } from "../models/store/index.js";
import { readFewShot } from "../core/prompts.js";
import { Templates } from "../facts/bdmg/prompts.js";
import { readPrompts } from "../core/prompts.js";
import { licenseOf, nameOf, type Tuning } from "../models/chosen.js";

export const manifestOf = (tuning: Tuning): ResolvedAdapter["manifest"] | null =>
  tuning && "manifest" in tuning ? tuning.manifest : null;

/** A model as it writes, unchecked. */
export function describeModel(base: ResolvedModel, tuning: Tuning): EngineModel {
  const manifest = manifestOf(tuning);
  const lora = tuning && "sha256" in tuning ? tuning : null;
  const isFewShot = base.architecture !== "t5" && !manifest;
  const templates = manifest?.templates ?? readPrompts("plain");
  const adapterHash = manifest?.weights.sha256 ?? lora?.sha256 ?? null;
  return {
    base: base.name,
    adapter: nameOf(tuning),
    verifier: null,
    license: licenseOf(base, tuning),
    baseHash: base.sha256,
    adapterHash,
    adapterFolder: tuning && "folder" in tuning ? tuning.folder : null,
    digest: digestOf([
      base.sha256,
      adapterHash,
      isFewShot ? readFewShot("bdmg") : templates,
      manifest?.verifier ?? null,
    ]),
    canPlan: isFewShot || new Templates(templates).canPlan,
  };
}

/** A writer, with the model that checks it. */
export const checkedBy = (writer: EngineModel, checker: CheckerManifest, style?: HouseStyle): EngineModel => ({
  ...writer,
  verifier: checker.name,
  license: allLicenses(writer.license, checker.license),
  digest: digestOf([writer.digest, checker.weights.sha256, style ?? null]),
});

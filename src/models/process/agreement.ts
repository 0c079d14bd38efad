import { mkdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { z } from "zod";
import { digestOf } from "../../core/digest.js";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { writeJson } from "../../system/json.js";
import { fileStamp } from "../ggml/driver.js";
import { agreementPath } from "../store/cache.js";
import { readJsonIfValid } from "../store/files.js";
import { trialDistance, type TrialScores } from "../trial.js";
import { ModelProcess } from "./model-process.js";
import type { Settings } from "./protocol.js";

/** Raise it when the trial changes, or what a model computes on a device. */
const TRIAL_VERSION = 1;
/** 8-bit products round differently on each device, which alone puts the shipped models about 0.02 apart. */
const MOST_DISTANCE = 0.15;

/** The names are for people. JSON holds a distance that is not finite as null. */
const Agreement = z.object({ device: z.string(), model: z.string(), distance: z.number().nullable() });

/**
 * Throws unless the model that `child` runs on a GPU gives the CPU's scores. The CPU is asked once for each
 * device, driver and model. The GPU always runs the trial, since it may have room for the weights and none to work in.
 */
export async function requireAgreement(
  child: ModelProcess,
  device: string,
  script: URL,
  settings: Settings,
): Promise<void> {
  const path = agreementPath(digestOf([TRIAL_VERSION, device, await child.setUp("driver"), fileStamp(settings.path)]));
  const found = await child.setUp("trial");
  let agreement = await readJsonIfValid(path, Agreement);
  if (!agreement) {
    const distance = trialDistance(found, await scoresOnCpu(script, settings));
    agreement = { device, model: basename(settings.path), distance };
    // With a cache that cannot be written, every start compares.
    await remember(path, agreement).catch(() => {});
  }
  if ((agreement.distance ?? NaN) <= MOST_DISTANCE) return;
  const message = `The model's results on ${device} differ from the CPU's. Update the driver or use ${spelt({ gpu: "off" })}. To compare them again, delete ${path}.`;
  throw new GraphtellError("model_unavailable", message);
}

async function scoresOnCpu(script: URL, { path, threads }: Settings): Promise<TrialScores> {
  // The writer and the checker start together, and a trial takes no turns at the cores.
  const child = new ModelProcess(script, { path, threads: Math.max(1, Math.floor(threads / 2)), gpu: "off" });
  return child.setUp("trial").finally(() => child.stop());
}

async function remember(path: string, agreement: z.infer<typeof Agreement>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeJson(path, agreement);
}

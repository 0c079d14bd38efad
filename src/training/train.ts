import { join } from "node:path";
import { writeGguf } from "../backends/ggml/gguf-writer.js";
import type { AdapterManifest } from "../core/adapter.js";
import { packagePath } from "../core/package.js";
import { fetchSource, progressOnStderr, resolveAdapter, resolveModel } from "../store/index.js";
import { unpackAdapter } from "../store/unpack-adapter.js";
import { readPrompts, Templates } from "../templates/index.js";
import { ablated, type Ablation } from "./ablations.js";
import { type BuildOptions, writeExamples } from "./example-files.js";
import { packageAdapter, readParent } from "./package-adapter.js";
import { findPython, withRequirements } from "./python.js";
import { createRun, findRun, fixedNumber, requireSameRun, runFolder, type RunRecord, updateRun } from "./run-folder.js";
import { runTrainer, type TrainerOptions } from "./trainer-process.js";
import { readTrainingData } from "./training-data.js";

export interface TrainingSettings {
  /** A WebNLG release. */
  data: string;
  out: string;
  /** The folder of Rel2Text's parts. */
  rel2text?: string;
  /** Of training steps in all, earlier sittings included. Default: as before, or 60. */
  minutes?: number;
  /** An adapter's name, its folder, or `none`. Default: the one shipped for the model, if any. */
  from?: string;
  model?: string;
  threads?: number;
  seed?: number;
  /** How many to build. Default: as before, or enough for the minutes. */
  examples?: number;
  /** For how many graphs the base writes a text that the writer may learn instead of a reference. Default: none. */
  drafts?: number;
  /** At its peak. Default: the trainer's. */
  learningRate?: number;
  /** What the finished LoRA's effect is multiplied by. Default 1. */
  strength?: number;
  /** A part of BDMG to leave out. */
  without?: Ablation;
}

const DEFAULT_MINUTES = 60;
/** The folder, within the run's, of the parent's weights as PEFT has them. */
const START = "start";

/** Two recent cores get through up to 600 a minute. A faster machine goes round them again. */
const examplesFor = (minutes: number): number => Math.min(Math.max(Math.ceil(600 * minutes), 200), 100_000);

/** Trains an adapter in `out`, or resumes the run there. On an abort the run is saved, and the reason is thrown. */
export async function trainAdapter(
  settings: TrainingSettings,
  options: BuildOptions & TrainerOptions,
): Promise<AdapterManifest> {
  const { out, model = "base", seed = 0, drafts = 0, threads, without } = settings;
  const earlier = await findRun(out);
  const systemPython = await findPython();
  const data = await readTrainingData(settings.data, settings.rel2text);
  options.onNotice(`Read ${data.graphKeys.length.toLocaleString("en")} entries to train on.`);

  const fetching = { signal: options.signal, onProgress: progressOnStderr() };
  const source = await fetchSource(model, fetching);
  const base = await resolveModel(model, { ...fetching, writeGguf });
  const start = await resolveAdapter(settings.from, base);
  const parent = start ? await readParent(start) : undefined;
  const from = start?.manifest.weights.sha256 ?? null;
  options.onNotice(`Training ${start ? `on from ${start.manifest.name}` : "a new adapter"} for ${base.name}.`);

  const minutes = settings.minutes ?? earlier?.minutes ?? DEFAULT_MINUTES;
  const examples = settings.examples ?? fixedNumber(earlier, "examples") ?? examplesFor(minutes);
  const templates = earlier?.templates ?? ablated(start?.manifest.templates ?? readPrompts("bdmg"), without);
  const fixed = { ...data.hashes, model: base.fingerprint, from, seed, examples, drafts, without: without ?? null };
  const record: RunRecord = { format: 1, fixed, minutes, templates };
  if (earlier) {
    requireSameRun(out, earlier, record);
    await updateRun(out, record);
  } else {
    // With the parent's hash in the seed, a continued adapter does not meet its old examples again.
    const exampleSeed = ["train", seed, from].filter(Boolean).join(" ");
    const plan = {
      data,
      templates: new Templates(templates),
      modelPath: base.path,
      count: examples,
      seed: exampleSeed,
      drafts,
      threads,
    };
    await createRun(out, record, async (draft) => {
      if (start) await unpackAdapter(start.weightsPath, source, join(draft, START));
      await writeExamples(draft, plan, options);
    });
  }

  const run = runFolder(out);
  const python = await withRequirements(systemPython, packagePath("trainer/requirements.txt"), {
    ...options,
    ...fetching,
  });
  const flags = { base: source, examples: run, out: run, from: start ? join(run, START) : undefined };
  await runTrainer(python, { ...flags, minutes, threads, seed, "learning-rate": settings.learningRate }, options);
  return packageAdapter({ run, out, base, templates, data, parent, strength: settings.strength });
}

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { AdapterManifest } from "../../core/adapter.js";
import type { Engine, EngineOptions } from "../../core/engine.js";
import { GraphtellError } from "../../core/errors.js";
import { barsCommerce } from "../../core/license.js";
import { packagePath } from "../../core/package.js";
import type { LineNote } from "../corpora/pairs.js";
import { progressOnStderr, resolveAdapter } from "../../models/store/index.js";
import { releasedAdapterName } from "../../models/store/released.js";
import { unpackAdapter } from "../../models/convert/unpack-adapter.js";
import { Templates } from "../../facts/bdmg/prompts.js";
import { readPrompts } from "../../core/prompts.js";
import { spelt } from "../../core/spelling.js";
import { cpuQuota, usableCores } from "../../system/cores.js";
import { readTrainingGraphs } from "../corpora/training-graphs.js";
import { ablated, type Ablation } from "./ablations.js";
import { fetchTrainable, type Trainable } from "./base-model.js";
import { adapterCard } from "./card.js";
import { type BuildOptions, writeExamples } from "./example-files.js";
import { type HeldOutScores, measureHeldOut } from "./held-out.js";
import { LOSS_PLOT, lossPlot } from "./loss-plot.js";
import type { Prepare, Usable } from "./own-pairs.js";
import { packageAdapter } from "./package-adapter.js";
import { findPython, withRequirements } from "./python.js";
import { checkSources, type DataSettings, readSources, type RunData, type Sources } from "./run-data.js";
import { createRun, findRun, fixedNumber, resumeRun, runFolder, type RunRecord } from "./run-folder.js";
import { writeWhole } from "../../system/whole-file.js";
import { checkTeam, type Team } from "./team.js";
import { runTrainer, type TrainerOptions } from "./trainer-process.js";
import type { TrainingData } from "./training-data.js";
import { asFlags, type Tuning, tuningOf } from "./tuning.js";

export interface TrainingSettings extends DataSettings, Tuning, Team {
  out: string;
  /** Of training steps in all, earlier sittings included. Default: as before, or 60 without epochs or steps. */
  minutes?: number;
  /** An adapter's name, its folder, or `none`. Default: the one shipped for the model, if any. */
  from?: string;
  /** A Flan-T5, or a decoder of Llama's architecture. */
  model?: string;
  /** As the engine's option, for the held-out texts. */
  verifier?: string;
  threads?: number;
  seed?: number;
  /** How many to build. Default: as before, or enough for the run. */
  examples?: number;
  /** What the finished LoRA's effect is multiplied by. Default 1. */
  strength?: number;
  /** A part of BDMG to leave out. */
  without?: Ablation;
  /** The user's own terms, added to those inherited. */
  license?: string;
}

/** Training lies beside the engine, not above it, so the caller brings these. */
export interface TrainingOptions extends BuildOptions, TrainerOptions {
  prepare: Prepare;
  createEngine(options: EngineOptions): Promise<Engine>;
}

export interface Trained {
  manifest: AdapterManifest;
  plot: string;
  /** Only with pairs. */
  heldOut?: HeldOutScores;
  skipped: LineNote[];
}

const DEFAULT_MINUTES = 60;
/** The folder, within the run's, of the parent's weights as PEFT has them. */
const START = "start";
/** A run on pairs is short, and gains more from many steps than from large ones. */
const PAIRS_BATCH_TOKENS = 500;

/** Enough for whichever limit comes first. A machine that outruns them goes round them again. */
function examplesFor(minutes: number | null, { epochs, steps, batchSize = 12 }: Tuning, data: TrainingData): number {
  // Two recent cores get through up to 300 a minute.
  const needs = [minutes && 300 * minutes, steps && steps * batchSize, epochs && data.graphKeys.length];
  return Math.min(Math.max(Math.ceil(Math.min(...needs.map((need) => need || Infinity))), 200), 100_000);
}

/** A decoder names no relations, and its text goes on from the source, so a line break parts the two. */
function promptsFor({ architecture }: Trainable): Record<string, string> {
  const prompts = readPrompts("bdmg");
  return architecture === "t5" ? prompts : { ...ablated(prompts, "relations"), source: `${prompts.source}\n` };
}

/** Refuses now what would fail only after the training. */
async function requireSuited({ drafts, verifier }: TrainingSettings, { name, architecture }: Trainable): Promise<void> {
  const refusal = (message: string) => new GraphtellError("invalid_request", message);
  if (architecture !== "t5" && drafts)
    throw refusal(`${spelt("drafts")} is for Flan-T5, and ${name} is a decoder. Leave it out.`);
  if (verifier !== undefined) await resolveAdapter(verifier, null);
}

/** The base, the adapter to go on from, and the data as checked against them. */
async function begin(
  settings: TrainingSettings,
  sources: Sources,
  earlier: RunRecord | null,
  options: TrainingOptions,
) {
  const fetching = { signal: options.signal, onProgress: progressOnStderr() };
  const base = await fetchTrainable(settings.model ?? "base", fetching);
  await requireSuited(settings, base);
  const start = await resolveAdapter(settings.from, base);
  const tuning = tuningOf(settings, earlier?.tuning, start?.manifest.name);
  const templates = earlier?.templates ?? ablated(start?.manifest.templates ?? promptsFor(base), settings.without);
  const learner = { base, templates: new Templates(templates), style: start?.manifest.verifier?.style };
  const wanted = settings.heldOut ?? (sources.own && fixedNumber(earlier, "held-out"));
  const checked = await checkSources(sources, learner, wanted, options.onNotice);
  return { fetching, base, start, tuning, templates, learner, ...checked };
}

/** Checks the data and the settings as a run would. It needs no Python, and writes nothing. */
export async function checkTraining(settings: TrainingSettings, options: TrainingOptions): Promise<RunData> {
  checkTeam(settings);
  return begin(settings, await readSources(settings, options.prepare), null, options);
}

/**
 * Trains an adapter in `out`, or resumes the run there. On an abort the run is saved, and the reason is thrown.
 * Null on any machine but the main one.
 */
export async function trainAdapter(settings: TrainingSettings, options: TrainingOptions): Promise<Trained | null> {
  const { out, model, verifier, seed = 0, drafts = 0, threads, without, processes = 1 } = settings;
  checkTeam(settings);
  const earlier = await findRun(out);
  const { strength = earlier?.strength, license = earlier?.license } = settings;
  const sources = await readSources(settings, options.prepare);
  const systemPython = await findPython();
  // A run keeps its parent's weights, so it goes on though the default, or the weights under that name, have changed.
  const released = releasedAdapterName(earlier?.fixed.from);
  const begun = await begin({ ...settings, from: settings.from ?? released }, sources, earlier, options);
  const { fetching, base, start, tuning, templates, data, style, own } = begun;
  const parent = start ? { manifest: start.manifest, graphKeys: await readTrainingGraphs(start.folder) } : undefined;
  const isReleased = start?.shipped && start.manifest.name === released;
  const from = (isReleased ? earlier?.fixed.from : start?.manifest.weights.sha256) ?? null;
  options.onNotice(`Training ${start ? `on from ${start.manifest.name}` : "a new adapter"} for ${base.name}.`);
  if (start && barsCommerce(start.manifest.license))
    options.onNotice(
      `It inherits ${start.manifest.license}, which bars commercial use. ${spelt({ from: "open" })} does not.`,
    );

  const minutes = settings.minutes ?? earlier?.minutes ?? (tuning.epochs || tuning.steps ? null : DEFAULT_MINUTES);
  const examples = settings.examples ?? fixedNumber(earlier, "examples") ?? examplesFor(minutes, tuning, data);
  const fixed = {
    ...data.hashes,
    ...{ model: base.fingerprint, from, seed, examples, drafts, without: without ?? null },
    ...(own && { "held-out": own.heldOut.length }),
  };
  // An older run's settings are known only to its checkpoint.
  const record: RunRecord = {
    format: 1,
    fixed,
    minutes,
    templates,
    license,
    strength,
    ...((!earlier || earlier.tuning) && { tuning }),
  };
  if (earlier) {
    await resumeRun(out, earlier, record);
  } else {
    // With the parent's hash in the seed, a continued adapter does not meet its old examples again.
    const exampleSeed = ["train", seed, from].filter(Boolean).join(" ");
    const plan = { ...begun.learner, data, count: examples, seed: exampleSeed, drafts, threads };
    await createRun(out, record, async (draft) => {
      // From the weights as they were trained, before `strength`.
      const gain = start?.manifest.verifier?.gain;
      if (start) await unpackAdapter(start.weightsPath, base.source, join(draft, START), base.architecture, gain);
      await writeExamples(draft, plan, options);
    });
  }

  const run = runFolder(out);
  const python = await withRequirements(systemPython, packagePath("trainer/requirements.txt"), {
    ...options,
    ...fetching,
  });
  const flags = {
    ...{ base: base.source, examples: run, out: run, from: start ? join(run, START) : undefined },
    ...{ minutes: minutes ?? undefined, seed },
    // PyTorch chooses well by itself, unless it must share the cores or keep within a quota.
    threads:
      processes > 1 || cpuQuota() < Infinity
        ? Math.max(1, Math.floor((threads ?? usableCores()) / processes))
        : threads,
    ...(own && { "batch-tokens": PAIRS_BATCH_TOKENS, "dev-minutes": Math.min(Math.max((minutes ?? 15) / 3, 1), 15) }),
    ...asFlags(tuning),
  };
  await runTrainer(python, flags, options, settings);
  if (settings.machineRank) return null;

  // Flan-T5's own terms ask nothing of an adapter. A decoder's may.
  const licenses = [base.architecture === "t5" ? null : base.license, license];
  const manifest = await packageAdapter({ run, out, base, templates, data, parent, strength, licenses, style });
  const plot = join(out, LOSS_PLOT);
  await writeWhole(plot, lossPlot(await readFile(join(run, "log.jsonl"), "utf8")));
  const adapters = { before: start?.folder ?? "none", after: resolve(out) };
  const heldOut = own && (await compare(own.heldOut, adapters, { model, verifier, threads }, options));
  const card = adapterCard(manifest, { parent: parent?.manifest, strength, heldOut, hasPlot: true });
  await writeWhole(join(out, "README.md"), card);
  return { manifest, plot, heldOut, skipped: own?.skipped ?? [] };
}

async function compare(
  graphs: readonly Usable[][],
  adapters: Record<"before" | "after", string>,
  model: EngineOptions,
  options: TrainingOptions,
): Promise<HeldOutScores> {
  const measure = async (when: keyof typeof adapters) => {
    const engine = await options.createEngine({ ...model, adapter: adapters[when] });
    return measureHeldOut(engine, graphs, `Scoring held-out pairs, ${when}`, options).finally(() => engine.close());
  };
  const lines = graphs.flatMap((pairs) => pairs.map(({ line }) => line)).sort((a, b) => a - b);
  return { graphs: graphs.length, lines, before: await measure("before"), after: await measure("after") };
}

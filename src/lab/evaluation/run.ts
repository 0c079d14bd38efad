import { hash } from "node:crypto";
import { join } from "node:path";
import type { Engine } from "../../core/engine.js";
import { packageInfo } from "../../system/package-info.js";
import { graphKey } from "../corpora/graph-key.js";
import { cacheFolder } from "../../models/store/cache.js";
import { readTrainingGraphs } from "../corpora/training-graphs.js";
import type { Benchmark } from "./benchmark.js";
import { type Failure, generate, type Settings } from "./generate.js";
import { JOURNAL_NAME, openJournal, type Output } from "./journal.js";
import type { RunIdentity } from "./saved-lines.js";

export interface RunOptions {
  settings: Settings;
  /** The folder to save outputs in. Without one, they go to a file in the cache, named after the run. */
  out?: string;
  /** `kept` is how many outputs an earlier attempt saved. */
  startProgress: (total: number, kept: number) => { update(done: number): void; stop(): void };
  /** Told, before any text is generated, of what may be a reason to stop. */
  onNotice: (message: string) => void;
}

/** What graphtell wrote for a benchmark, and how. */
export interface Run {
  version: string;
  model: Omit<Engine["model"], "adapterFolder" | "canPlan">;
  /** As it ran, whatever the settings ask. */
  mode: NonNullable<Settings["mode"]>;
  settings: Settings;
  /** How many entries' graphs the adapter was trained on. Null without an adapter, or its list of graphs. */
  overlap: number | null;
  /** By entry; undefined where it failed. */
  outputs: (Output | undefined)[];
  failures: Failure[];
  journalPath: string;
}

const digest = (value: unknown): string => hash("sha256", JSON.stringify(value)).slice(0, 16);

export const overlapWarning = (overlap: number, entries: number): string =>
  `The adapter was trained on the graphs of at least ${overlap} of these ${entries} entries, which inflates the scores. ` +
  "Evaluate on the test split of the release that it was trained on.";

/** Generates a text for every entry, resuming from what an earlier attempt saved. */
export async function runEngine(engine: Engine, benchmark: Benchmark, options: RunOptions): Promise<Run> {
  const { entries } = benchmark;
  const { adapterFolder, canPlan, ...model } = engine.model;
  const { version } = packageInfo();
  // As the journal will hold them: without the settings that are undefined.
  const settings: Settings = JSON.parse(
    JSON.stringify({ ...options.settings, names: options.settings.names ?? benchmark.names }),
  );

  const mode = canPlan ? (settings.mode ?? "bdmg") : "direct";

  const graphKeys = adapterFolder === null ? null : await readTrainingGraphs(adapterFolder);
  const trainedOn = new Set(graphKeys);
  const overlap = graphKeys && entries.filter(({ triples }) => trainedOn.has(graphKey(triples))).length;
  if (overlap) options.onNotice(`Warning: ${overlapWarning(overlap, entries.length)}`);

  const identity: RunIdentity = {
    version,
    "model or adapter": model.digest.slice(0, 16),
    settings,
    data: { entries: entries.length, hash: digest(entries.map(({ triples }) => triples)) },
  };
  const journalPath = options.out
    ? join(options.out, JOURNAL_NAME)
    : join(cacheFolder(), "evaluations", `${digest(identity)}.jsonl`);
  const journal = await openJournal(journalPath, identity);
  const kept = journal.outputs.size;
  if (kept > 0) options.onNotice(`Resuming: ${journalPath} has ${kept} of the ${entries.length} outputs.`);
  const progress = options.startProgress(entries.length, kept);
  try {
    const failures = await generate(entries, {
      engine,
      settings,
      journal,
      onProgress: (done) => progress.update(done),
    });
    const outputs = entries.map((_, index) => journal.outputs.get(index));
    return { version, model, mode, settings, overlap, outputs, failures, journalPath };
  } finally {
    progress.stop();
    await journal.close();
  }
}

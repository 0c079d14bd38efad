import PQueue from "p-queue";
import type { Engine } from "../../core/engine.js";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { KgToTextRequest } from "../../core/schemas.js";
import type { Entry } from "../corpora/webnlg.js";
import type { Journal } from "./journal.js";

/** Enough to fill the engine's batches, and few enough that a killed run loses little. */
const IN_FLIGHT = 32;

/** What every request of a run has in common. */
export type Settings = Omit<KgToTextRequest, "triples" | "stream">;

export interface Failure {
  index: number;
  key: string;
  code: string;
  message: string;
}

interface Job {
  engine: Engine;
  settings: Settings;
  journal: Journal;
  /** Told how many entries are done, failed ones and those of earlier attempts included. */
  onProgress: (done: number) => void;
}

/** Adds to the journal the outputs that it lacks. A failure is not saved, so the next run tries that entry again. */
export async function generate(entries: readonly Entry[], job: Job): Promise<Failure[]> {
  const { engine, settings, journal, onProgress } = job;
  const failures: Failure[] = [];
  const queue = new PQueue({ concurrency: IN_FLIGHT });
  let lastSaved = performance.now();

  async function describe({ key, triples }: Entry, index: number): Promise<void> {
    const result = await engine.kgToText({ ...settings, triples }).catch((error: unknown) => {
      const code = error instanceof GraphtellError ? error.code : "internal";
      // Without a model every later entry would fail too, and the scores would mean nothing.
      if (code === "model_unavailable") throw error;
      failures.push({ index, key, code, message: messageOf(error) });
    });
    if (result) {
      const now = performance.now();
      const milliseconds = now - lastSaved;
      lastSaved = now;
      await journal.add({ index, milliseconds, result });
    }
    onProgress(journal.outputs.size + failures.length);
  }

  const missing = [...entries.entries()].filter(([index]) => !journal.outputs.has(index));
  try {
    await Promise.all(missing.map(([index, entry]) => queue.add(() => describe(entry, index))));
  } finally {
    queue.clear();
    await queue.onIdle();
  }
  return failures.sort((a, b) => a.index - b.index);
}

import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { GraphtellError } from "../../../core/errors.js";
import { Random } from "../../../core/random.js";
import type { BuildOptions } from "../example-files.js";
import type { Corpus, Lesson } from "./corpus.js";

const DEV_LESSONS = 60;

export interface ExamplePlan {
  /** For the progress line. */
  pupil: string;
  lessons: number;
  /** The share of lessons to walk on ConceptNet. */
  onConceptNet: number;
  /** Picks the train texts by their places. */
  only?: (index: number) => boolean;
  seed: string;
  examplesOf(lesson: Lesson, random: Random): Promise<object[]> | object[];
}

/** Writes the rows of so many steps as JSON Lines. The file appears only when it is whole. */
export async function writeRows(
  file: string,
  task: { label: string; steps: number; ifEmpty?: Error },
  rowsOf: (step: number) => Promise<object[]> | object[],
  { signal, startProgress }: BuildOptions,
): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const progress = startProgress(task.label, task.steps);
  async function* lines() {
    let made = 0;
    for (let step = 0; step < task.steps; step++) {
      const rows = await rowsOf(step);
      made += rows.length;
      yield rows.map((row) => `${JSON.stringify(row)}\n`).join("");
      progress.update(step + 1);
      await setImmediate(undefined, { signal });
    }
    if (made === 0 && task.ifEmpty) throw task.ifEmpty;
  }
  await writeFile(`${file}.part`, lines())
    .catch((error: unknown) => Promise.reject(signal.aborted ? signal.reason : error))
    .finally(() => progress.stop());
  await rename(`${file}.part`, file);
}

/** Writes `dev.jsonl` and `train.jsonl`, unless an earlier sitting has. */
export async function writeExamples(
  folder: string,
  corpus: () => Promise<Corpus>,
  plan: ExamplePlan,
  options: BuildOptions,
): Promise<void> {
  for (const split of ["dev", "train"] as const) {
    const file = join(folder, `${split}.jsonl`);
    if (existsSync(file)) continue;
    const isDev = split === "dev";
    const random = new Random(isDev ? split : plan.seed);
    const lessons = (await corpus()).lessons(split, plan.onConceptNet, random, isDev ? undefined : plan.only);
    const message = `No path leads on from the ${split} texts: they share too few words with the rest. Add texts.`;
    const task = {
      label: `Building the ${plan.pupil}'s ${split} examples`,
      steps: isDev ? Math.min(DEV_LESSONS, plan.lessons) : plan.lessons,
      ifEmpty: new GraphtellError("invalid_file", message),
    };
    await writeRows(file, task, () => plan.examplesOf(lessons.next().value, random), options);
  }
}

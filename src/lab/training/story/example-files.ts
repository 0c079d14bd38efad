import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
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
  seed: string;
  examplesOf(lesson: Lesson, random: Random): Promise<object[]> | object[];
}

/** Writes `dev.jsonl` and `train.jsonl`, unless an earlier sitting has. */
export async function writeExamples(
  folder: string,
  corpus: () => Promise<Corpus>,
  plan: ExamplePlan,
  { signal, startProgress }: BuildOptions,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const split of ["dev", "train"] as const) {
    const file = join(folder, `${split}.jsonl`);
    if (existsSync(file)) continue;
    const count = split === "dev" ? Math.min(DEV_LESSONS, plan.lessons) : plan.lessons;
    const random = new Random(split === "dev" ? split : plan.seed);
    const lessons = (await corpus()).lessons(split, plan.onConceptNet, random);
    const progress = startProgress(`Building the ${plan.pupil}'s ${split} examples`, count);
    async function* lines() {
      let made = 0;
      for (let done = 1; done <= count; done++) {
        for (const example of await plan.examplesOf(lessons.next().value, random)) {
          made++;
          yield `${JSON.stringify(example)}\n`;
        }
        progress.update(done);
        await setImmediate(undefined, { signal });
      }
      if (made > 0) return;
      const message = `No path leads on from the ${split} texts: they share too few words with the rest. Add texts.`;
      throw new GraphtellError("invalid_file", message);
    }
    await writeFile(`${file}.part`, lines())
      .catch((error: unknown) => Promise.reject(signal.aborted ? signal.reason : error))
      .finally(() => progress.stop());
    await rename(`${file}.part`, file);
  }
}

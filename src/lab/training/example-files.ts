import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openT5 } from "../../models/t5/index.js";
import { spread } from "../corpora/spread.js";
import type { Templates } from "../../facts/bdmg/prompts.js";
import { consult, type ModelFile } from "./base-model.js";
import { withDrafts } from "./drafts.js";
import { ExampleStream } from "./examples.js";
import { requireUsable, type TrainingData } from "./training-data.js";

export interface ExamplePlan {
  data: TrainingData;
  templates: Templates;
  /** Its vocabulary says what needs a stand-in. */
  base: ModelFile;
  count: number;
  /** Of the train examples. The dev examples' never changes, so that runs can be compared. */
  seed: string;
  /** For how many train graphs the base writes a draft. */
  drafts: number;
  threads?: number;
}

export interface BuildOptions {
  startProgress(label: string, total: number): { update(done: number): void; stop(): void };
  signal: AbortSignal;
}

/** Readings bring these, though the triples lack them. */
const UNIT_SIGNS = "²³µ°Å%€£¥₹";
const DEV_EXAMPLES = 120;
const AT_A_TIME = 100;

/** Writes `train.jsonl` and `dev.jsonl`. */
export async function writeExamples(folder: string, plan: ExamplePlan, options: BuildOptions): Promise<void> {
  const { data, templates, count, seed } = plan;
  const unspellable = await findUnspellable(plan);
  requireUsable(data, unspellable);
  const drafted = plan.drafts > 0 ? await draftGraphs(plan, options) : undefined;
  if (drafted) requireUsable({ ...data, train: { ...data.train, graphs: drafted } }, unspellable);

  const devCount = Math.min(data.dev.pairs ? DEV_EXAMPLES / 2 : DEV_EXAMPLES, count);
  const progress = options.startProgress("Building examples", count + devCount);
  let done = 0;
  function* lines(stream: ExampleStream, total: number): Generator<string> {
    for (let left = total; left > 0; left -= AT_A_TIME) {
      options.signal.throwIfAborted();
      const examples = stream.take(Math.min(left, AT_A_TIME));
      progress.update((done += examples.length));
      yield examples.map((example) => `${JSON.stringify(example)}\n`).join("");
    }
  }
  try {
    const dev = new ExampleStream(data.dev, templates, unspellable, "dev");
    await writeFile(join(folder, "dev.jsonl"), lines(dev, devCount));
    const train = new ExampleStream({ ...data.train, drafted }, templates, unspellable, seed);
    await writeFile(join(folder, "train.jsonl"), lines(train, count));
  } finally {
    progress.stop();
  }
}

async function draftGraphs({ data, drafts, base, threads }: ExamplePlan, options: BuildOptions) {
  const graphs = spread(data.train.graphs, drafts);
  const t5 = await openT5({ path: base.path, threads });
  const progress = options.startProgress("Writing drafts", graphs.length);
  let done = 0;
  try {
    return await withDrafts(graphs, await t5.withAdapter(null), options.signal, () => progress.update(++done));
  } finally {
    progress.stop();
    await t5.close();
  }
}

async function findUnspellable({ data, base }: ExamplePlan): Promise<string[]> {
  const characters = [...new Set(JSON.stringify([data.train, data.dev, UNIT_SIGNS]))].join("");
  // A sentence's first letter is raised to a capital, which the vocabulary may lack.
  return (await consult(base, (model) => model.inspect(characters + characters.toUpperCase()))).unspellable;
}

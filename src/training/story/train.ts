import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { openLabeller } from "../../backends/onnx/index.js";
import { Layout } from "../../backends/onnx/layout.js";
import type { DomainManifest } from "../../core/domain.js";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { readStories } from "../../corpora/stories.js";
import { packEntries } from "../../graph/pmi.js";
import { fetchEncoder } from "../../store/encoders.js";
import { hashFile } from "../../store/files.js";
import { progressOnStderr } from "../../store/index.js";
import { TOKENIZER } from "../../store/layout.js";
import { unpackAdapter } from "../../store/unpack-adapter.js";
import { readPrompts } from "../../templates/index.js";
import { StoryTemplates } from "../../templates/story.js";
import type { BuildOptions } from "../example-files.js";
import { findPython, withRequirements } from "../python.js";
import {
  asJson,
  createRun,
  findRun,
  fixedNumber,
  requireSameRun,
  runFolder,
  type RunRecord,
  updateRun,
  writeWhole,
} from "../run-folder.js";
import { runTrainer, type TrainerOptions } from "../trainer-process.js";
import { Corpus, sentenceTokensFor, splitTexts } from "./corpus.js";
import { type ExamplePlan, writeExamples } from "./example-files.js";
import { labellerExample } from "./labeller-examples.js";
import { measureLabeller } from "./measure-labeller.js";
import { LABELLER_WEIGHTS, packageDomain, RUN } from "./package-domain.js";
import { fetchRealiser } from "./realiser-base.js";
import { realiserExamples } from "./realiser-examples.js";

export interface DomainSettings {
  data: string;
  dev?: string;
  conceptnet?: string;
  out: string;
  /** Of training steps in all, earlier sittings included. Default: as before, or 60. */
  minutes?: number;
  labellerMinutes?: number;
  /** A domain's name, its folder, or `none`. */
  from?: string;
  model?: string;
  labeller?: string;
  /** How many texts the realiser's examples are built from. */
  examples?: number;
  threads?: number;
  seed?: number;
  credit?: string[];
  license?: string;
}

const DEFAULT_MINUTES = 60;
/** What two recent cores get through in a minute. A faster machine goes round the examples again. */
const A_MINUTE = { labeller: 1200, realiser: 130 };
/** A small corpus is soon learnt by heart. */
const MOST_PASSES = { labeller: 12, realiser: 2 };
const LABELLER_FLAGS = { "learning-rate": 7e-5, "batch-tokens": 2000 };
const REALISER_FLAGS = { "learning-rate": 6e-4, "batch-tokens": 800 };

/** Builds a domain in `out`, or resumes the run there: the graph, the labeller, and a realiser for its paths. */
export async function trainDomain(
  settings: DomainSettings,
  options: BuildOptions & TrainerOptions,
): Promise<DomainManifest> {
  const { out, data, dev, conceptnet, seed = 0, threads = availableParallelism() } = settings;
  const earlier = await findRun(out);
  const minutes = settings.minutes ?? earlier?.minutes ?? DEFAULT_MINUTES;
  const labellerMinutes = settings.labellerMinutes ?? fixedNumber(earlier, "labeller-minutes") ?? minutes / 3;
  if (labellerMinutes >= minutes) {
    const message = `The labeller's ${labellerMinutes} minutes leave none for the realiser. Raise --minutes.`;
    throw new GraphtellError("invalid_request", message);
  }
  const systemPython = await findPython();
  const [stories, devStories] = [await readStories(data), dev === undefined ? undefined : await readStories(dev)];

  const fetching = { signal: options.signal, onProgress: progressOnStderr() };
  const fetched = await fetchEncoder(settings.labeller ?? "minilm", fetching);
  const encoder = { ...fetched, tokenizer: join(fetched.folder, TOKENIZER) };
  const layout = await Layout.read(encoder.tokenizer);
  const texts = splitTexts(stories, devStories, layout);
  const setAside = texts.setAside > 0 ? `, and set ${texts.setAside} aside for an overlong sentence` : "";
  options.onNotice(`Read ${texts.train.length.toLocaleString("en")} texts to train on${setAside}.`);
  let built: Promise<Corpus> | undefined;
  const corpus = () => (built ??= Corpus.build(texts, conceptnet, options.signal));
  // Before the long downloads, since ConceptNet's file may be at fault.
  if (!earlier) await corpus();
  const { base, source, parent } = await fetchRealiser(settings, fetching);

  const lessonsIn = (time: number, pupil: "labeller" | "realiser") =>
    Math.min(Math.ceil(A_MINUTE[pupil] * time), MOST_PASSES[pupil] * texts.train.length);
  const examples =
    settings.examples ?? fixedNumber(earlier, "examples") ?? lessonsIn(minutes - labellerMinutes, "realiser");
  const hashOf = (file: string | undefined) => (file === undefined ? null : hashFile(file));
  const from = parent?.manifest.files.realiser.sha256 ?? null;
  const files = { data: await hashOf(data), dev: await hashOf(dev), conceptnet: await hashOf(conceptnet) };
  const models = { model: base.fingerprint, from, labeller: encoder.name };
  const fixed = { ...files, ...models, seed, examples, "labeller-minutes": labellerMinutes };
  const templates = earlier?.templates ?? parent?.manifest.templates ?? readPrompts("story");
  const record: RunRecord = { format: 1, fixed, minutes, templates };
  if (earlier) {
    requireSameRun(out, earlier, record);
    await updateRun(out, record);
  } else {
    await createRun(out, record, async (draft) => {
      await writeFile(join(draft, RUN.graph), JSON.stringify(packEntries((await corpus()).entries)));
      if (parent) await unpackAdapter(parent.paths.realiser, source, join(draft, RUN.start), "llama");
    });
  }

  const run = runFolder(out);
  const requirements = packagePath("trainer/requirements.txt");
  const python = await withRequirements(systemPython, requirements, { ...options, ...fetching });
  const build = (plan: Omit<ExamplePlan, "seed">) =>
    writeExamples(join(run, plan.pupil), corpus, { ...plan, seed: `${plan.pupil} ${seed} ${from}` }, options);
  const train = (pupil: string, flags: Parameters<typeof runTrainer>[1]) => {
    options.onNotice(`Training the ${pupil}.`);
    return runTrainer(python, { examples: join(run, pupil), out: join(run, pupil), threads, seed, ...flags }, options);
  };

  const weights = join(run, RUN.labeller, LABELLER_WEIGHTS);
  if (!existsSync(weights)) {
    await build({
      pupil: RUN.labeller,
      lessons: lessonsIn(labellerMinutes, "labeller"),
      onConceptNet: 0.25,
      examplesOf: (lesson, random) => [labellerExample(lesson, texts.train, layout, random) ?? []].flat(),
    });
    await train(RUN.labeller, { base: encoder.folder, minutes: labellerMinutes, epochs: 2, ...LABELLER_FLAGS });
  }

  const labeller = await openLabeller({ weights, tokenizer: encoder.tokenizer }, threads);
  try {
    if (!existsSync(join(run, RUN.scores))) {
      options.onNotice("Measuring the labeller.");
      await writeWhole(join(run, RUN.scores), asJson(await measureLabeller(await corpus(), labeller, options.signal)));
    }
    const teaching = { labeller, templates: new StoryTemplates(templates), signal: options.signal };
    await build({
      pupil: RUN.realiser,
      lessons: examples,
      onConceptNet: 0.12,
      examplesOf: (lesson, random) => realiserExamples(lesson, { ...teaching, random }),
    });
  } finally {
    await labeller.close();
  }
  const start = parent ? join(run, RUN.start) : undefined;
  await train(RUN.realiser, {
    base: source,
    from: start,
    minutes: minutes - labellerMinutes,
    epochs: 2,
    ...REALISER_FLAGS,
  });

  return packageDomain({
    ...{ run, out, source, encoder, base, templates, parent: parent?.manifest },
    sentenceTokens: sentenceTokensFor(texts),
    license: settings.license ?? null,
    data: settings.credit ?? [data, conceptnet].flatMap((file) => (file ? basename(file) : [])),
    texts: texts.train.length,
  });
}

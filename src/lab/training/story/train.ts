import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { openLabeller } from "../../../models/onnx/index.js";
import { Layout } from "../../../models/onnx/layout.js";
import { type DomainManifest, SMALL_REALISER } from "../../../core/domain.js";
import { GraphtellError } from "../../../core/errors.js";
import { joinLicenses } from "../../../core/license.js";
import { packagePath } from "../../../core/package.js";
import { writeJson } from "../../../system/json.js";
import { readStories } from "../../corpora/stories.js";
import { packEntries } from "../../../story/concepts/pmi.js";
import { fetchEncoder } from "../../../models/store/encoders.js";
import { hashFile } from "../../../models/store/files.js";
import { progressOnStderr } from "../../../models/store/index.js";
import { TOKENIZER } from "../../../models/convert/layout.js";
import { readPrompts } from "../../../core/prompts.js";
import { isChinese } from "../../../core/script.js";
import { spelt } from "../../../core/spelling.js";
import { usableCores } from "../../../system/cores.js";
import type { BuildOptions } from "../example-files.js";
import { findPython, withRequirements } from "../python.js";
import { createRun, findRun, fixedNumber, resumeRun, runFolder, type RunRecord } from "../run-folder.js";
import { runTrainer, type TrainerOptions } from "../trainer-process.js";
import { Corpus, splitTexts } from "./corpus.js";
import { type ExamplePlan, writeExamples } from "./example-files.js";
import { FORESIGHT_TEXTS, isUnforeseen, writeSentences } from "./foresight.js";
import { labellerExample } from "./labeller-examples.js";
import { measureLabeller } from "./measure-labeller.js";
import { LABELLER_WEIGHTS, packageDomain, RUN } from "./package-domain.js";
import { fetchRealiser } from "./realiser-base.js";
import { loraCourse, smallCourse } from "./realiser-course.js";

export interface DomainSettings {
  data: string;
  dev?: string;
  conceptnet?: string;
  out: string;
  /** Of training steps in all, earlier sittings included. Default: as before, or 60. */
  minutes?: number;
  labellerMinutes?: number;
  /** Passes over every sentence, within the labeller's minutes. It takes a GPU. */
  labellerEpochs?: number;
  /** A domain's name, its folder, or `none`. */
  from?: string;
  /** A Llama, or `transformer` for the paper's own, which is the default for Chinese texts. */
  model?: string;
  /** Trains that Transformer as a baseline. */
  without?: "paths";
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
const LABELLER_TEXTS_A_MINUTE = 1200;
/** A small corpus is soon learnt by heart. */
const LABELLER_PASSES = 12;
const LABELLER_FLAGS = { epochs: 2, "learning-rate": 7e-5, "batch-tokens": 1000 };
/** With time for the whole corpus, every layer learns, in large steps. */
const THOROUGH_FLAGS = { "learning-rate": 2e-4, "batch-size": 192, "frozen-layers": 0 };

/** Builds a domain in `out`, or resumes the run there: the graph, the labeller, and a realiser for its paths. */
export async function trainDomain(
  settings: DomainSettings,
  options: BuildOptions & TrainerOptions,
): Promise<DomainManifest> {
  const { out, data, dev, conceptnet, seed = 0, threads = usableCores() } = settings;
  const earlier = await findRun(out);
  const { license = earlier?.license, credit = earlier?.credit } = settings;
  const minutes = settings.minutes ?? earlier?.minutes ?? DEFAULT_MINUTES;
  const labellerMinutes = settings.labellerMinutes ?? fixedNumber(earlier, "labeller-minutes") ?? minutes / 3;
  // Never in place of one that this run has trained.
  const keepsRealiser =
    [minutes, earlier?.minutes ?? minutes].every((all) => all === labellerMinutes) &&
    (settings.from ?? "none") !== "none";
  if (labellerMinutes >= minutes && !keepsRealiser) {
    const message =
      `The labeller's ${labellerMinutes} minutes leave none for the realiser. Raise ${spelt("minutes")}. ` +
      `Or, to keep a domain's realiser as it is, start a run with the two equal, and name the domain with ${spelt("from")}.`;
    throw new GraphtellError("invalid_request", message);
  }
  const systemPython = await findPython();
  const stories = await readStories(data, options.onNotice);
  const devStories = dev === undefined ? undefined : await readStories(dev, options.onNotice);

  const inChinese = 2 * stories.filter(({ target }) => isChinese(target.join(" "))).length > stories.length;
  const isSmall = wantsSmallRealiser(settings, inChinese);

  const fetching = { signal: options.signal, onProgress: progressOnStderr() };
  const fetched = await fetchEncoder(settings.labeller ?? (inChinese ? "multilingual" : "minilm"), fetching);
  const encoder = { ...fetched, tokenizer: join(fetched.folder, TOKENIZER) };
  const layout = await Layout.read(encoder.tokenizer);
  const texts = splitTexts(stories, devStories, layout);
  const setAside = texts.setAside > 0 ? `, and set ${texts.setAside} aside for an overlong sentence` : "";
  options.onNotice(`Read ${texts.train.length.toLocaleString("en")} texts to train on${setAside}.`);
  let built: Promise<Corpus> | undefined;
  const corpus = () => (built ??= Corpus.build(texts, conceptnet, options.signal));
  // Before the long downloads, since ConceptNet's file may be at fault.
  if (!earlier) await corpus();
  const course = isSmall
    ? smallCourse(texts, settings.without)
    : loraCourse(await fetchRealiser(settings, fetching), texts);
  if (course.parent?.license) {
    const { name, license: terms } = course.parent;
    options.onNotice(`The realiser goes on from ${name}, and inherits ${terms}. ${spelt({ from: "none" })} does not.`);
  }

  // A kept realiser may yet be trained, by more minutes.
  const lessons = course.lessons(keepsRealiser ? minutes : minutes - labellerMinutes);
  const examples = settings.examples ?? fixedNumber(earlier, "examples") ?? lessons;
  const hashOf = (file: string | undefined) => (file === undefined ? null : hashFile(file));
  const files = { data: await hashOf(data), dev: await hashOf(dev), conceptnet: await hashOf(conceptnet) };
  const models = { ...course.fixed, labeller: encoder.name };
  const epochs = settings.labellerEpochs ?? fixedNumber(earlier, "labeller-epochs") ?? null;
  const fixed = { ...files, ...models, seed, examples, "labeller-minutes": labellerMinutes, "labeller-epochs": epochs };
  const templates = earlier?.templates ?? course.parent?.templates ?? readPrompts("story");
  const record: RunRecord = { format: 1, fixed, minutes, templates, license, credit };
  if (earlier) {
    await resumeRun(out, earlier, record);
  } else {
    await createRun(out, record, async (draft) => {
      await writeFile(join(draft, RUN.graph), JSON.stringify(packEntries((await corpus()).entries)));
      await course.prepare(draft);
    });
  }

  const run = runFolder(out);
  const requirements = packagePath("trainer/requirements.txt");
  const python = await withRequirements(systemPython, requirements, { ...options, ...fetching });
  const build = (plan: Omit<ExamplePlan, "seed">) =>
    writeExamples(join(run, plan.pupil), corpus, { ...plan, seed: `${plan.pupil} ${seed} ${models.from}` }, options);
  const train = (pupil: string, flags: Parameters<typeof runTrainer>[1]) => {
    options.onNotice(`Training the ${pupil}.`);
    return runTrainer(python, { examples: join(run, pupil), out: join(run, pupil), threads, seed, ...flags }, options);
  };

  const weights = join(run, RUN.labeller, LABELLER_WEIGHTS);
  if (!existsSync(weights)) {
    // A BERT that gets through the whole corpus needs none, and a run that began without one goes on without one.
    const foresees =
      texts.train.length >= FORESIGHT_TEXTS && !epochs && !existsSync(join(run, RUN.labeller, "train.jsonl"));
    if (foresees) await writeSentences(join(run, RUN.labeller), texts.train, layout, options);
    const inTime = Math.min(Math.ceil(LABELLER_TEXTS_A_MINUTE * labellerMinutes), LABELLER_PASSES * texts.train.length);
    await build({
      pupil: RUN.labeller,
      lessons: epochs ? texts.train.flatMap(({ target }) => target).length : inTime,
      onConceptNet: 0.25,
      only: foresees ? isUnforeseen : undefined,
      examplesOf: (lesson, random) => [labellerExample(lesson, layout, random) ?? []].flat(),
    });
    const flags = epochs ? { epochs, ...THOROUGH_FLAGS } : LABELLER_FLAGS;
    await train(RUN.labeller, { base: encoder.folder, minutes: labellerMinutes, ...flags });
  }

  const labeller = await openLabeller({ weights, tokenizer: encoder.tokenizer }, threads);
  try {
    if (!existsSync(join(run, RUN.scores))) {
      options.onNotice("Measuring the labeller.");
      await writeJson(join(run, RUN.scores), await measureLabeller(await corpus(), labeller, options.signal));
    }
    if (!keepsRealiser) {
      const examplesOf = await course.teacher(run, templates, labeller, options.signal);
      await build({ pupil: RUN.realiser, lessons: examples, onConceptNet: 0.12, examplesOf });
    }
  } finally {
    await labeller.close();
  }
  if (!keepsRealiser) await train(RUN.realiser, { ...course.trainerFlags(run), minutes: minutes - labellerMinutes });

  return packageDomain({
    ...{ run, out, encoder, parent: course.parent, keepsRealiser },
    packRealiser: (place) => course.pack(run, templates, place, keepsRealiser),
    license: joinLicenses([course.baseLicense, license]),
    data: credit ?? [data, conceptnet].flatMap((file) => (file ? basename(file) : [])),
    texts: texts.train.length,
  });
}

/** The pretrained realisers know only English. */
function wantsSmallRealiser({ model, from = "none", without }: DomainSettings, inChinese: boolean): boolean {
  const isSmall = model === undefined ? inChinese && from === "none" : model === SMALL_REALISER;
  if (isSmall && from !== "none") {
    const message = `${spelt({ model: SMALL_REALISER })} is trained from nothing. Leave out ${spelt("from")}.`;
    throw new GraphtellError("invalid_request", message);
  }
  if (without && !isSmall) {
    const message =
      `${spelt({ without })} is for ${spelt({ model: SMALL_REALISER })}. A LoRA also learns to write without paths: ` +
      "leave the flag out here, and give it to `graphtell eval story`.";
    throw new GraphtellError("invalid_request", message);
  }
  return isSmall;
}

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { StoredVocabulary, Vocabulary } from "../../../models/onnx/vocabulary.js";
import { type DomainManifest, SMALL_REALISER } from "../../../core/domain.js";
import type { Labeller } from "../../../core/labeller.js";
import { convertAdapter } from "../../../models/store/index.js";
import { unpackAdapter } from "../../../models/convert/unpack-adapter.js";
import { StoryTemplates } from "../../../story/realise/prompts.js";
import { asJson } from "../../../system/json.js";
import { longestSentence, MAX_SENTENCE_TOKENS, type Texts } from "./corpus.js";
import type { ExamplePlan } from "./example-files.js";
import { type Place, type RealiserParts, RUN } from "./package-domain.js";
import { planExamples } from "./plan-examples.js";
import type { RealiserBase } from "./realiser-base.js";
import { realiserExamples } from "./realiser-examples.js";

type Templates = Record<string, string>;

/** What differs between the two kinds of realiser, in a run. */
export interface RealiserCourse {
  /** What a resumed run must share. */
  fixed: { model: string; from: string | null; without?: string | null };
  /** The domain whose realiser is trained on. */
  parent?: DomainManifest & { templates: Templates };
  baseLicense?: string | null;
  /** How many texts to build examples from. */
  lessons(minutes: number): number;
  /** Writes what the trainer starts from into a new run's folder. */
  prepare(draft: string): Promise<void>;
  teacher(
    run: string,
    templates: Templates,
    labeller: Labeller,
    signal: AbortSignal,
  ): Promise<ExamplePlan["examplesOf"]>;
  trainerFlags(run: string): Record<string, string | number | undefined>;
  /** A kept realiser is the parent's, as it is. */
  pack(run: string, templates: Templates, place: Place, isKept: boolean): Promise<RealiserParts>;
}

/** What two recent cores get through in a minute. A faster machine goes round the examples again. */
const LORA_TEXTS_A_MINUTE = 130;
/** A small corpus is soon learnt by heart. */
const LORA_PASSES = 2;

export const loraCourse = ({ base, source, license, parent }: RealiserBase, texts: Texts): RealiserCourse => ({
  fixed: { model: base.fingerprint, from: parent?.manifest.files.realiser.sha256 ?? null },
  parent: parent?.manifest,
  baseLicense: license,
  lessons: (minutes) => Math.min(Math.ceil(LORA_TEXTS_A_MINUTE * minutes), LORA_PASSES * texts.train.length),
  async prepare(draft) {
    if (parent) await unpackAdapter(parent.weights, source, join(draft, RUN.start), "llama");
  },
  async teacher(_run, strings, labeller, signal) {
    const templates = new StoryTemplates(strings);
    return (lesson, random) => realiserExamples(lesson, { labeller, templates, random, signal });
  },
  trainerFlags: (run) => ({
    ...{ base: source, from: parent && join(run, RUN.start) },
    ...{ epochs: 2, "learning-rate": 6e-4, "batch-tokens": 800 },
  }),
  async pack(run, templates, place, isKept) {
    const peft = join(run, RUN.realiser, "peft");
    const realiser = await place("realiser.gguf", (path) =>
      isKept && parent ? copyFile(parent.weights, path) : convertAdapter(peft, path, 1, source),
    );
    // At a cautious three bytes a token.
    const tokens = 8 + Math.ceil(longestSentence(texts, (sentence) => Buffer.byteLength(sentence)) / 3);
    return { format: 1, base, templates, files: { realiser }, sentenceTokens: Math.min(MAX_SENTENCE_TOKENS, tokens) };
  },
});

const VOCABULARY = "vocabulary.json";
const SMALL_WEIGHTS = "realiser.onnx";
const SMALL_TEXTS_A_MINUTE = 5000;

const readVocabulary = async (run: string) =>
  new Vocabulary(StoredVocabulary.parse(JSON.parse(await readFile(join(run, RUN.start, VOCABULARY), "utf8"))));

/** The paper's Transformer, at the paper's rate and for up to its 50 passes. */
export const smallCourse = (texts: Texts, without: "paths" | undefined): RealiserCourse => ({
  fixed: { model: SMALL_REALISER, from: null, without: without ?? null },
  lessons: (minutes) => Math.min(Math.ceil(SMALL_TEXTS_A_MINUTE * minutes), texts.train.length),
  async prepare(draft) {
    const { stored, size } = Vocabulary.learn(
      texts.train.flatMap(({ target }) => target),
      without !== "paths",
    );
    const start = join(draft, RUN.start);
    await mkdir(start);
    await writeFile(join(start, VOCABULARY), JSON.stringify(stored));
    await writeFile(join(start, "config.json"), asJson({ model_type: "mrg-realiser", vocab_size: size }));
  },
  async teacher(run) {
    const vocabulary = await readVocabulary(run);
    return (lesson, random) => planExamples(lesson, vocabulary, random);
  },
  trainerFlags: (run) => ({ base: join(run, RUN.start), epochs: 50, "learning-rate": 1e-3, "batch-tokens": 1200 }),
  async pack(run, _templates, place) {
    const vocabulary = await readVocabulary(run);
    const files = {
      realiser: await place(SMALL_WEIGHTS, (path) => copyFile(join(run, RUN.realiser, SMALL_WEIGHTS), path)),
      vocabulary: await place(VOCABULARY, (path) => copyFile(join(run, RUN.start, VOCABULARY), path)),
    };
    const tokens = 4 + longestSentence(texts, (sentence) => vocabulary.encode(sentence).length);
    return { format: 2, base: null, files, sentenceTokens: Math.min(MAX_SENTENCE_TOKENS, tokens) };
  },
});

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Storyteller } from "../../core/engine.js";
import { GraphtellError } from "../../core/errors.js";
import type { ModelInfo } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import type { Story } from "../../core/story.js";
import { spread } from "../corpora/spread.js";
import { readStories } from "../corpora/stories.js";
import { readHypotheses } from "../../input/formats/score-files.js";
import { nameOf } from "../../input/formats/text.js";
import { cutSentences } from "../scoring/diversity-tokens.js";
import { meanPercent, measureStories, type StoryMeasures } from "./story-measures.js";
import { runStories, type StoryRun, type StoryRunOptions, type StorySettings } from "./story-run.js";

export interface StoryEvaluation extends StoryRunOptions {
  data: string;
  limit?: number;
  /** The texts that novelty is measured against. Default: a train.jsonl, or train.jsonl.gz, beside the data. */
  train?: string;
  /** A file of another system's continuations, to score instead of generating. */
  hypotheses?: string;
  /** Called only if there is something to generate, and once every file has been read. */
  openStoryteller(): Promise<Storyteller>;
}

export interface StoryReport {
  data: string;
  /** How many were evaluated, of `total`. */
  stories: number;
  total: number;
  train: { file: string; sentences: number } | null;
  system: StoryMeasures;
  human: StoryMeasures;
  /** Null for another system's texts. */
  generation: {
    model: ModelInfo | null;
    settings: StorySettings;
    /** The share of sentences that hold one of their targets, 0-100. */
    withTarget: number;
    /** The median, since a run's first story also loads the models. */
    secondsPerStory: number | null;
    failures: StoryRun["failures"];
  } | null;
}

/** Generates or reads a continuation for every opening, and measures them beside people's. */
export async function evaluateStories(options: StoryEvaluation): Promise<StoryReport> {
  const { data, hypotheses, train = trainingFileBeside(data) } = options;
  const all = await readStories(data);
  const stories = spread(all, options.limit);
  const training = train === undefined ? undefined : await readStories(train);
  if (!training)
    options.onNotice(`Novelty is left out, as there is no train.jsonl beside the data. Give ${spelt("train")}.`);

  const run = hypotheses === undefined ? await runOnce(stories, options) : undefined;
  const continuations = run
    ? run.results.map((result) => result?.sentences.map(({ text }) => text) ?? [])
    : await readContinuations(hypotheses!, stories.length);
  const sentences = training?.reduce((sum, { target }) => sum + 1 + target.length, 0) ?? 0;
  return {
    data,
    stories: stories.length,
    total: all.length,
    train: train === undefined ? null : { file: train, sentences },
    ...measureStories(continuations, stories, training),
    generation: run ? summarise(run, options.settings) : null,
  };
}

const trainingFileBeside = (data: string): string | undefined =>
  ["train.jsonl", "train.jsonl.gz"]
    .map((name) => join(dirname(data), name))
    .find((path) => existsSync(path) && resolve(path) !== resolve(data));

async function runOnce(stories: Story[], options: StoryEvaluation): Promise<StoryRun> {
  const teller = await options.openStoryteller();
  return runStories(teller, stories, options).finally(() => teller.close());
}

async function readContinuations(file: string, count: number): Promise<string[][]> {
  const lines = await readHypotheses(file);
  if (lines.length === count) return lines.map(cutSentences);
  throw new GraphtellError(
    "invalid_file",
    `${nameOf(file)} has ${lines.length} lines, but ${count} stories are evaluated. ` +
      "Give each one's continuation on a line, without its opening, in the data's order.",
  );
}

function summarise({ results, failures }: StoryRun, settings: StorySettings): StoryReport["generation"] {
  const written = results.filter((result) => result !== undefined);
  const sentences = written.flatMap((result) => result.sentences);
  const seconds = written.map(({ usage }) => usage.milliseconds / 1000).sort((a, b) => a - b);
  return {
    model: written[0]?.model ?? null,
    settings,
    withTarget: meanPercent(sentences.map(({ paths }) => paths.some(({ used }) => used))),
    secondsPerStory: seconds[(seconds.length - 1) >> 1] ?? null,
    failures,
  };
}

import { digestOf } from "../../core/digest.js";
import type { Storyteller } from "../../core/engine.js";
import { GraphtellError } from "../../core/errors.js";
import type { Story, StoryAblation, StoryRequest, StoredStoryResult } from "../../core/story.js";
import { packageInfo } from "../../system/package-info.js";
import type { RunOptions } from "./run.js";
import { openStoryJournal, type StoryJournal } from "./story-journal.js";

export interface StorySettings extends Pick<StoryRequest, "domain" | "conceptGraph" | "temperature"> {
  /** Of the first story. Each later one has the next, so that no two share their random numbers. */
  seed: number;
  without?: StoryAblation;
}

export interface StoryRunOptions extends Pick<RunOptions, "startProgress" | "onNotice"> {
  settings: StorySettings;
  /** The folder to keep stories in. */
  out?: string;
}

export interface StoryRun {
  /** By story; undefined where it failed. */
  results: (StoredStoryResult | undefined)[];
  failures: { index: number; code: string; message: string }[];
}

/** Writes one story at a time, so that each one's time is its own. A failure is not kept, and so is tried again. */
export async function runStories(teller: Storyteller, stories: Story[], options: StoryRunOptions): Promise<StoryRun> {
  const { domain, conceptGraph, temperature, seed } = options.settings;
  const journal = await journalFor(await teller.storyDigest({ domain, conceptGraph }), stories, options);
  const results = stories.map((_, index) => journal?.kept.get(index));
  const failures: StoryRun["failures"] = [];
  let done = results.filter(Boolean).length;
  if (done > 0) options.onNotice(`Resuming: ${options.out} has ${done} of the ${stories.length} stories.`);

  const progress = options.startProgress(stories.length, done);
  try {
    for (const [index, { source, target }] of stories.entries()) {
      if (results[index]) continue;
      const request = { topic: source, sentences: target.length, seed: seed + index };
      const result = await teller.story({ ...request, domain, conceptGraph, temperature }).catch((error: unknown) => {
        // Any other fault is not this story's, and would fail the rest too.
        if (!(error instanceof GraphtellError && ["input_too_long", "invalid_request"].includes(error.code)))
          throw error;
        failures.push({ index, code: error.code, message: error.message });
      });
      if (result) {
        results[index] = result;
        await journal?.add({ index, source, target, result });
      }
      progress.update(++done);
    }
  } finally {
    progress.stop();
    await journal?.close();
  }
  return { results, failures };
}

async function journalFor(digest: string, stories: Story[], options: StoryRunOptions): Promise<StoryJournal | null> {
  if (options.out === undefined) return null;
  const { seed, temperature = null, conceptGraph = "pmi", without = null } = options.settings;
  const { version } = packageInfo();
  const texts = stories.map(({ source, target }) => [source, target]);
  return openStoryJournal(options.out, {
    version,
    domain: digest.slice(0, 16),
    settings: { seed, temperature, conceptGraph, without },
    data: { stories: stories.length, hash: digestOf(texts).slice(0, 16) },
  });
}

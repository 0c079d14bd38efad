// The schemas that OpenAPI names.
import { z } from "zod";
import { JobRequest, JobResultLine, JobState } from "../core/jobs.js";
import * as core from "../core/schemas.js";
import { Score, ScoreRequest, Scores } from "../core/scores.js";
import { StoryRequest, StoryResult, StorySentence } from "../core/story.js";
import { Failure } from "./errors.js";

const { KgToTextRequest, KgToTextResult, ModelInfo, Sentence, Skipped, Triple, TripleInput, Verdict } = core;

const Graph = z.object({
  triples: z.array(Triple),
  skipped: z.array(Skipped),
  fields: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("If the file is a request, its other fields, such as `glossary`."),
});
const Alive = z.object({ status: z.literal("alive") });
const Health = z.object({
  status: z.literal("ready"),
  model: ModelInfo,
  adapters: z.array(z.string()).describe("The names that a request may give as `adapter`, the default first."),
});

export const COMPONENTS = {
  ...{ KgToTextRequest, KgToTextResult, Sentence, VerifyRequest: core.VerifyRequest, Verdict },
  ...{ Facts: core.Facts, Frames: core.Frames, Frame: core.Frame },
  ...{ Triple, TripleInput, Skipped, Graph, StoryRequest, StoryResult, StorySentence },
  ...{ ScoreRequest, Scores, Score, JobRequest, JobState, JobResultLine, Alive, Health, ModelInfo, Failure },
};
export type Component = keyof typeof COMPONENTS;

import { z } from "zod";
import type { Candidate, Usage, WriteOptions } from "./model.js";
import { KgToTextResult, Span } from "./schemas.js";

export const STORY_LIMITS = {
  topicLength: 500,
  sentences: 50,
  concepts: 50,
  stepConcepts: 5,
  conceptLength: 50,
} as const;
export const CONCEPT_GRAPHS = ["pmi", "conceptnet"] as const;
export const REALISERS = ["large", "small"] as const;
/** The one relation of a domain's own graph. */
export const PMI_RELATION = "OccursWith";

const Concept = z.string().min(1).max(STORY_LIMITS.conceptLength);
const Concepts = z.array(Concept).max(STORY_LIMITS.concepts);

export const StoryRequest = z.strictObject({
  topic: z.string().min(1).max(STORY_LIMITS.topicLength).describe("An opening sentence, or a few words."),
  sentences: z
    .int()
    .min(1)
    .max(STORY_LIMITS.sentences)
    .optional()
    .describe("How many to write after the topic. Default: as many as `plan` has steps, or 4."),
  domain: z
    .string()
    .optional()
    .describe("A shipped domain (`story`, the default, or `product`), or one that the engine was started with."),
  conceptGraph: z.enum(CONCEPT_GRAPHS).optional().describe('Default "pmi", the domain\'s own.'),
  plan: z
    .array(z.array(Concept).max(STORY_LIMITS.stepConcepts))
    .max(STORY_LIMITS.sentences)
    .optional()
    .describe("The concepts for each sentence. An empty list leaves that sentence to the planner."),
  include: Concepts.optional().describe("Concepts to walk towards."),
  avoid: Concepts.optional().describe("Concepts never to reach."),
  temperature: z.number().min(0).max(2).optional().describe("Higher is more varied and less coherent."),
  seed: z.int().min(0).optional().describe("Default: a random one, which the result gives."),
  stream: z.boolean().optional().describe("Over HTTP, answer with server-sent events."),
});
export type StoryRequest = z.infer<typeof StoryRequest>;

export const ConceptPath = z.object({
  concepts: z.array(z.string()).describe("From a concept of the text so far to a target."),
  relations: z.array(z.string()).describe("`relations[i]` joins `concepts[i]` and `concepts[i + 1]`."),
});
export type ConceptPath = z.infer<typeof ConceptPath>;

export const StorySentence = Span.extend({
  paths: z.array(ConceptPath.extend({ used: z.boolean().describe("Whether the sentence holds the path's target.") })),
});
export type StorySentence = z.infer<typeof StorySentence>;

export const StoryResult = z.object({
  text: z.string().describe("The new sentences only. A long text has a blank line between paragraphs."),
  sentences: z.array(StorySentence),
  plan: z.array(z.array(z.string())).describe("Each sentence's targets. A request takes it back."),
  seed: z.int(),
  ...KgToTextResult.pick({ warnings: true, model: true, usage: true }).shape,
});
export type StoryResult = z.infer<typeof StoryResult>;

/** Results that were stored before there were plans have none. */
export const StoredStoryResult = StoryResult.partial({ plan: true });
export type StoredStoryResult = z.infer<typeof StoredStoryResult>;

/** What a stream yields: each final sentence, then the whole result. */
export type StoryEvent = { event: "sentence"; data: StorySentence } | { event: "done"; data: StoryResult };

/** A text of a corpus: its opening or title, and the sentences that follow. */
export interface Story {
  source: string;
  target: string[];
}

/** All that the small realiser knows of a sentence. `topic` and `previous` are concepts. */
export interface SentencePlan {
  topic: readonly string[];
  previous: readonly string[];
  paths: readonly ConceptPath[];
  /** Sentences still to write, this one included. */
  left: number;
}

/** A model that writes from a plan, and not from a prompt. */
export interface PlanWriter {
  countTokens(text: string): number;
  write(
    plan: SentencePlan,
    options: Required<Pick<WriteOptions, "maxTokens" | "candidates" | "sampling">>,
    signal: AbortSignal,
  ): Promise<{ candidates: Candidate[]; usage: Usage }>;
}

/** What an evaluation may take away: the labeller's labels, the paths' intermediates, or the paths altogether. */
export const STORY_ABLATIONS = ["labels", "intermediates", "paths"] as const;
export type StoryAblation = (typeof STORY_ABLATIONS)[number];

/** One of ConceptNet's assertions, between two lemmas. */
export interface ConceptEdge {
  head: string;
  relation: string;
  tail: string;
  weight: number;
}

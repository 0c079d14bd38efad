import { z } from "zod";
import { Effort } from "./adapter.js";

const File = z.object({ file: z.string(), sha256: z.string() });

/** Percentages, on held-out texts. */
export const LabellerScores = z.object({
  /** By concept graph: the F1 of a sentence's targets against its new concepts. */
  f1: z.record(z.string(), z.object({ labeller: z.number(), random: z.number(), commonest: z.number() })),
  /** By kind of false sentence: how often the true one is ranked above it. */
  ranking: z.record(z.string(), z.number()),
});
export type LabellerScores = z.infer<typeof LabellerScores>;

/** A domain folder's `manifest.json`. */
export const DomainManifest = z.object({
  format: z.literal(1),
  name: z.string(),
  task: z.literal("story"),
  license: z.string().nullable(),
  /** The realiser's. `model` is its name as `--model` takes it. */
  base: z.object({ model: z.string(), name: z.string(), fingerprint: z.string() }),
  files: z.object({ graph: File, labeller: File, tokenizer: File, realiser: File }),
  /** The contents of `prompts/story.json` when the examples were built. */
  templates: z.record(z.string(), z.string()),
  /** The most that the realiser may write for a sentence. */
  sentenceTokens: z.int(),
  training: z.object({
    data: z.array(z.string()),
    texts: z.int(),
    labeller: Effort.extend({ base: z.string(), scores: LabellerScores }),
    realiser: Effort,
  }),
});
export type DomainManifest = z.infer<typeof DomainManifest>;

import { z } from "zod";
import { Effort } from "./adapter.js";

const File = z.object({ file: z.string(), sha256: z.string() });

/** Percentages, on held-out texts. */
export const LabellerScores = z.object({
  /** By concept graph: the F1 of a sentence's targets against its new concepts. */
  f1: z.record(z.string(), z.object({ labeller: z.number(), random: z.number(), commonest: z.number() })),
});
export type LabellerScores = z.infer<typeof LabellerScores>;

const HEADING = { name: z.string(), task: z.literal("story"), license: z.string().nullable() };
const ENDING = {
  /** The most that the realiser may write for a sentence. */
  sentenceTokens: z.int(),
  training: z.object({
    data: z.array(z.string()),
    texts: z.int(),
    labeller: Effort.extend({ base: z.string(), scores: LabellerScores }),
    realiser: Effort,
  }),
};
const Files = z.object({ graph: File, labeller: File, tokenizer: File, realiser: File });

/** The realiser is a LoRA. */
const LoraManifest = z.object({
  format: z.literal(1),
  ...HEADING,
  /** `model` is its name as `model` takes it. */
  base: z.object({ model: z.string(), name: z.string(), fingerprint: z.string() }),
  files: Files,
  /** The contents of `prompts/story.json` when the examples were built. */
  templates: z.record(z.string(), z.string()),
  ...ENDING,
});
export type LoraManifest = z.infer<typeof LoraManifest>;

/** The realiser is the paper's small Transformer, whole. */
const SmallManifest = z.object({
  format: z.literal(2),
  ...HEADING,
  base: z.null(),
  files: Files.extend({ vocabulary: File }),
  ...ENDING,
});

export const LATEST_DOMAIN_FORMAT = 2;
/** What `model` and a result call the small Transformer. */
export const SMALL_REALISER = "transformer";

/** A domain folder's `manifest.json`. It has the lowest format that can describe the domain. */
export const DomainManifest = z.discriminatedUnion("format", [LoraManifest, SmallManifest]);
export type DomainManifest = z.infer<typeof DomainManifest>;

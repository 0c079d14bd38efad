import { z } from "zod";

export const SCORE_LIMITS = {
  entries: 100_000,
  /** Of one hypothesis or reference, in UTF-16 code units. */
  textLength: 20_000,
} as const;

const Text = z.string().max(SCORE_LIMITS.textLength);
const Outputs = z.array(Text).max(SCORE_LIMITS.entries);

export const ScoreRequest = z.strictObject({
  hypotheses: Outputs.describe("One for each entry. An empty one counts."),
  references: z
    .array(z.array(Text.nullable()))
    .max(SCORE_LIMITS.entries)
    .describe("For each entry, any number of references. A blank or null one is absent."),
  against: Outputs.optional().describe("Another system's hypotheses, for a paired test."),
});
export type ScoreRequest = z.infer<typeof ScoreRequest>;

export const Score = z.object({
  score: z.number().describe("On a 0-100 scale."),
  signature: z.string().describe("The settings. Scores compare only where these agree."),
  interval: z.tuple([z.number(), z.number()]).describe("The 95% bootstrap interval."),
  pValue: z
    .number()
    .optional()
    .describe("With `against`: how likely so large a difference is between two equally good systems."),
  against: z.number().optional().describe("With `against`: the other system's score."),
});
export type Score = z.infer<typeof Score>;

/** `bleu`, `meteor` and `rougeL` follow the COCO protocol that the papers use. */
export const Scores = z.object({ bleu: Score, meteor: Score, rougeL: Score, sacrebleu: Score, chrfpp: Score });
export type Scores = z.infer<typeof Scores>;

import { z } from "zod";

/** The training that went into some weights. */
export const Effort = z.object({
  steps: z.int(),
  examples: z.int(),
  minutes: z.number(),
  devLoss: z.number().nullable(),
});
export type Effort = z.infer<typeof Effort>;

const words = z.array(z.string());
const HouseStyle = z.record(
  z.string(),
  z.object({
    units: words,
    words: z.record(z.string(), words),
    sentences: words,
    cues: words,
    affirms: z.boolean().optional(),
  }),
);

/** An adapter folder's `manifest.json`. The weights only work with these templates, on this base. */
export const AdapterManifest = z.object({
  format: z.literal(1),
  name: z.string(),
  task: z.literal("kg-to-text"),
  license: z.string().nullable(),
  base: z.object({ name: z.string(), revision: z.string().nullable(), fingerprint: z.string() }),
  weights: z.object({ file: z.string(), sha256: z.string() }),
  /** The contents of `prompts/bdmg.json` when the examples were built. */
  templates: z.record(z.string(), z.string()),
  /** In mode `bdmg` it chooses among drafts, unless a request is `free`. A user's adapter, which is trained for its wording, never does. */
  drafts: z.boolean().optional(),
  /** The house style that the checks let pass, and what the LoRA's effect is multiplied by to train it further. `stated`, `added` and a style's `affirms` decide nothing, but stored batches' fingerprints cover them. */
  verifier: z
    .object({
      stated: z.number().optional(),
      added: z.number().optional(),
      gain: z.number().positive().optional(),
      style: HouseStyle.optional(),
    })
    .nullable(),
  training: z.object({
    data: z.array(z.string()),
    /** A file of the training graphs' keys, one a line, by which an evaluation notices overlap. */
    graphKeys: z.string().nullable(),
    ...Effort.shape,
  }),
});
export type AdapterManifest = z.infer<typeof AdapterManifest>;

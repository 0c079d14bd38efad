import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { hyphenated, spelt } from "../../core/spelling.js";

/** The settings that go to the trainer as they are. Where one is absent, the trainer's default holds. */
export const Tuning = z
  .object({
    rank: z.int(),
    alpha: z.int(),
    frozenLayers: z.int(),
    learningRate: z.number(),
    batchTokens: z.int(),
    batchSize: z.int(),
    seqWeight: z.number(),
    reWeight: z.number(),
    epochs: z.number(),
    steps: z.int(),
    precision: z.string(),
  })
  .partial();
export type Tuning = z.infer<typeof Tuning>;

/** A run that is resumed may change these. */
const FREE = ["steps", "precision"];
const SHAPE = ["rank", "alpha", "frozenLayers"] as const;

export const asFlags = (tuning: Tuning): Record<string, string | number> =>
  Object.fromEntries(Object.entries(tuning).map(([name, value]) => [hyphenated(name), value]));

/** The given settings over those that the run began with. A change that the checkpoint would not fit is refused. */
export function tuningOf(settings: Tuning & { out: string }, earlier: Tuning | undefined, parent?: string): Tuning {
  const given = Object.entries(Tuning.parse(settings)).filter(([, value]) => value !== undefined);
  const shaping = SHAPE.find((name) => settings[name] !== undefined);
  if (parent !== undefined && shaping) {
    const message = `${spelt(shaping)} shapes a new adapter, and this run continues ${parent}. Add ${spelt({ from: "none" })}, or leave it out.`;
    throw new GraphtellError("invalid_request", message);
  }
  const changed = given
    .map(([name, value]) => ({ name, value, was: earlier?.[name as keyof Tuning] }))
    .filter(({ name, value, was }) => earlier && !FREE.includes(name) && was !== value)
    .map(({ name, was }) => `${spelt(name)} (it was ${was ?? "not given"})`);
  if (changed.length > 0) {
    const message = `${settings.out} holds a run with a different ${changed.join(", ")}. Resume it as it was begun, or give ${spelt("out")} a new folder.`;
    throw new GraphtellError("invalid_request", message);
  }
  return { ...earlier, ...Object.fromEntries(given) };
}

import { z } from "zod";
import type { GgufTensor } from "../ggml/gguf.js";
import type { Metadata } from "./layout.js";

const Positive = z.number().positive();

/** Older configs say `type` for `rope_type`. */
export const RopeScaling = z.preprocess(
  (given) => (given instanceof Object && "type" in given ? { rope_type: given.type, ...given } : given),
  z.discriminatedUnion(
    "rope_type",
    [
      z.object({ rope_type: z.literal("default") }),
      z.object({ rope_type: z.literal("linear"), factor: Positive }),
      z.object({
        ...{ rope_type: z.literal("llama3"), factor: Positive, original_max_position_embeddings: Positive },
        ...{ low_freq_factor: Positive, high_freq_factor: Positive },
      }),
    ],
    "expected default, linear or llama3",
  ),
);
type RopeScaling = z.infer<typeof RopeScaling>;

export const scalingMetadata = (scaling: RopeScaling): Metadata =>
  scaling.rope_type === "linear"
    ? { "llama.rope.scaling.type": "linear", "llama.rope.scaling.factor": { float32: scaling.factor } }
    : {};

/** Llama 3 slows the long waves and leaves the short ones. llama.cpp reads a divisor for each from a tensor. */
export function scalingTensors(scaling: RopeScaling, theta: number, head: number): GgufTensor[] {
  if (scaling.rope_type !== "llama3") return [];
  const { factor, low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings: context } = scaling;
  const divisors = Float32Array.from({ length: head / 2 }, (_, i) => {
    const turns = context / (2 * Math.PI * theta ** ((2 * i) / head));
    const kept = turns >= high ? 1 : turns <= low ? 0 : (turns - low) / (high - low);
    return 1 / ((1 - kept) / factor + kept);
  });
  async function* read() {
    yield divisors;
  }
  return [{ name: "rope_freqs.weight", shape: [divisors.length], type: "F32", read }];
}

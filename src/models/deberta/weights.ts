import type { Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { GgufReader, StoredTensor } from "../ggml/gguf-reader.js";
import { TensorGroup } from "../ggml/memory.js";

/** A matrix or a norm's scale, with its bias. */
export interface Affine {
  weight: Tensor;
  bias: Tensor;
}

export type Layer = Record<"query" | "key" | "value" | "mixed" | "mixedNorm" | "up" | "down" | "feedNorm", Affine>;

export interface Weights {
  width: number;
  heads: number;
  /** The most tokens in a pair. */
  limit: number;
  buckets: number;
  epsilon: number;
  words: Tensor;
  wordNorm: Affine;
  distances: Tensor;
  distanceNorm: Affine;
  layers: Layer[];
  pooler: Affine;
  /** Every Q8_0 matrix that multiplies. */
  matrices: Tensor[];
  classifier: { weight: Float32Array; bias: Float32Array; entailment: number; contradiction: number };
}

/** Copies a file that `convert/deberta-layout.ts` laid out to the device. */
export function loadWeights(device: Device, file: GgufReader): Weights {
  const setting = (key: string): number => {
    const value = file.value(`deberta.${key}`);
    if (typeof value !== "number") throw new Error(`it lacks deberta.${key}`);
    return value;
  };
  const group = new TensorGroup(device, file.tensors.size);
  const contents = new Map<Tensor, StoredTensor>();
  const matrices: Tensor[] = [];
  const tensor = (name: string): Tensor => {
    const stored = file.tensor(name);
    const declared = group.declare(stored.type, stored.shape[0]!, stored.shape[1]);
    contents.set(declared, stored);
    return declared;
  };
  const affine = (name: string): Affine => ({ weight: tensor(`${name}.weight`), bias: tensor(`${name}.bias`) });
  const linear = (name: string): Affine => {
    const both = affine(name);
    matrices.push(both.weight);
    return both;
  };
  const [width = 0, distances = 0] = file.tensor("distance_embd.weight").shape;

  const weights: Weights = {
    width,
    heads: setting("head_count"),
    limit: setting("context_length"),
    buckets: distances / 2,
    epsilon: setting("layer_norm_epsilon"),
    words: tensor("token_embd.weight"),
    wordNorm: affine("token_norm"),
    distances: tensor("distance_embd.weight"),
    distanceNorm: affine("distance_norm"),
    layers: Array.from({ length: setting("block_count") }, (_, layer) => ({
      query: linear(`blk.${layer}.attn_q`),
      key: linear(`blk.${layer}.attn_k`),
      value: linear(`blk.${layer}.attn_v`),
      mixed: linear(`blk.${layer}.attn_output`),
      mixedNorm: affine(`blk.${layer}.attn_norm`),
      up: linear(`blk.${layer}.ffn_up`),
      down: linear(`blk.${layer}.ffn_down`),
      feedNorm: affine(`blk.${layer}.ffn_norm`),
    })),
    pooler: linear("pooler"),
    matrices,
    classifier: {
      weight: file.floats(file.tensor("classifier.weight", [width, 3])),
      bias: file.floats(file.tensor("classifier.bias", [3])),
      entailment: setting("entailment_label"),
      contradiction: setting("contradiction_label"),
    },
  };
  group.allocate();
  group.preferHugePages();
  for (const [declared, stored] of contents)
    file.stream(stored, (chunk, at) => device.ggml.backend_tensor_set(declared, chunk, at, chunk.length));
  return weights;
}

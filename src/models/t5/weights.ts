import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { GgufReader, StoredTensor } from "../ggml/gguf-reader.js";
import { TensorGroup } from "../ggml/memory.js";
import { PositionBias } from "./position-bias.js";

export interface Sizes {
  width: number;
  heads: number;
  headWidth: number;
  /** `heads * headWidth`, which is not always `width`. */
  inner: number;
  vocabulary: number;
  epsilon: number;
}

/** Projections of one input, stacked so that they are one product. */
export interface Linear {
  /** The stored matrices, in the order of their outputs. */
  names: string[];
  inputs: number;
  outputsEach: number;
  /** One, unless the file stores them in different types. */
  matrices: Tensor[];
}

export interface EncoderLayer {
  attentionNorm: Tensor;
  queryKeyValue: Linear;
  attentionOut: Linear;
  feedNorm: Tensor;
  gateUp: Linear;
  down: Linear;
}

export interface DecoderLayer extends EncoderLayer {
  crossNorm: Tensor;
  crossQuery: Linear;
  crossKeyValue: Linear;
  crossOut: Linear;
}

interface Stack<Layer> {
  layers: Layer[];
  norm: Tensor;
  bias: PositionBias;
}

export interface Weights {
  sizes: Sizes;
  startToken: number;
  embedding: Tensor;
  encoder: Stack<EncoderLayer>;
  decoder: Stack<DecoderLayer>;
  output: Tensor;
  /** Every projection that an adapter may change. */
  linears: Linear[];
  /** How their matrices and the output layer are stored. */
  types: number[];
}

/** Checks every tensor's shape, as ggml aborts on a mismatch, and copies it to the device. */
export function loadWeights(device: Device, file: GgufReader): Weights {
  const architecture = file.value("general.architecture");
  if (architecture !== "t5") throw new Error(`its architecture is ${architecture ?? "not stated"}, not t5`);
  const setting = (key: string, fallback?: number): number => {
    const value = file.value(`t5.${key}`) ?? fallback;
    if (typeof value !== "number" || !(value > 0)) throw new Error(`it lacks a valid t5.${key}`);
    return value;
  };
  const [width, feed] = [setting("embedding_length"), setting("feed_forward_length")];
  const [heads, headWidth] = [setting("attention.head_count"), setting("attention.key_length")];
  const inner = heads * headWidth;
  const vocabulary = file.tensor("token_embd.weight").shape[1] ?? 1;
  const startToken = Number(file.value("t5.decoder_start_token_id") ?? 0);
  if (!(startToken >= 0 && startToken < vocabulary)) throw new Error("its start token is not in its vocabulary");

  const group = new TensorGroup(device, file.tensors.size);
  const contents = new Map<Tensor, StoredTensor[]>();
  const linears: Linear[] = [];
  const types = [file.tensor("output.weight").type];
  const stacked = (parts: StoredTensor[]): Tensor => {
    const [columns, rows = 1] = parts[0]!.shape;
    const tensor = group.declare(parts[0]!.type, columns!, rows * parts.length);
    contents.set(tensor, parts);
    return tensor;
  };
  const table = (name: string) => stacked([file.tensor(`${name}.weight`, [width, vocabulary])]);
  const norm = (name: string) => {
    const stored = file.tensor(`${name}_norm.weight`, [width]);
    if (stored.type !== TYPE.f32) throw new Error(`its tensor ${stored.name} is not F32`);
    return stacked([stored]);
  };
  const linear = (prefix: string, suffixes: string[], inputs: number, outputsEach: number): Linear => {
    const names = suffixes.map((suffix) => `${prefix}_${suffix}.weight`);
    const parts = names.map((name) => file.tensor(name, [inputs, outputsEach]));
    types.push(...parts.map(({ type }) => type));
    const alike = parts.every(({ type }) => type === parts[0]!.type);
    const matrices = alike ? [stacked(parts)] : parts.map((part) => stacked([part]));
    linears.push({ names, inputs, outputsEach, matrices });
    return linears.at(-1)!;
  };
  const encoderLayer = (block: string): EncoderLayer => ({
    attentionNorm: norm(`${block}.attn`),
    queryKeyValue: linear(`${block}.attn`, ["q", "k", "v"], width, inner),
    attentionOut: linear(`${block}.attn`, ["o"], inner, width),
    feedNorm: norm(`${block}.ffn`),
    gateUp: linear(`${block}.ffn`, ["gate", "up"], width, feed),
    down: linear(`${block}.ffn`, ["down"], feed, width),
  });
  const decoderLayer = (block: string): DecoderLayer => ({
    ...encoderLayer(block),
    crossNorm: norm(`${block}.cross_attn`),
    crossQuery: linear(`${block}.cross_attn`, ["q"], width, inner),
    crossKeyValue: linear(`${block}.cross_attn`, ["k", "v"], width, inner),
    crossOut: linear(`${block}.cross_attn`, ["o"], inner, width),
  });
  const stack = <Layer>(side: "enc" | "dec", length: number, layer: (block: string) => Layer): Stack<Layer> => {
    const buckets = setting("attention.relative_buckets_count");
    const biases = file.floats(file.tensor(`${side}.blk.0.attn_rel_b.weight`, [heads, buckets]));
    return {
      layers: Array.from({ length }, (_, i) => layer(`${side}.blk.${i}`)),
      norm: norm(`${side}.output`),
      bias: new PositionBias(biases, heads, side === "enc"),
    };
  };

  const depth = setting("block_count");
  const weights: Weights = {
    sizes: { width, heads, headWidth, inner, vocabulary, epsilon: setting("attention.layer_norm_rms_epsilon") },
    startToken,
    embedding: table("token_embd"),
    encoder: stack("enc", depth, encoderLayer),
    decoder: stack("dec", setting("decoder_block_count", depth), decoderLayer),
    output: table("output"),
    linears,
    types,
  };
  group.allocate();
  group.preferHugePages();
  for (const [tensor, parts] of contents) {
    parts.forEach((part, i) =>
      file.stream(part, (chunk, at) =>
        device.ggml.backend_tensor_set(tensor, chunk, i * part.bytes + at, chunk.length),
      ),
    );
  }
  return weights;
}

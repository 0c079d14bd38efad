import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { GgufReader } from "../ggml/gguf-reader.js";
import { TensorGroup } from "../ggml/memory.js";
import type { Linear } from "./weights.js";

/** A projection `W x` that is in the map becomes `W x + B A x`. */
export type Lora = ReadonlyMap<Linear, { a: Tensor; b: Tensor }>;

interface Matrix {
  values: Float32Array;
  columns: number;
}

const Q8_BLOCK = 32;

/**
 * Holds the factors as Q8_0, with the rank padded to a block. ggml has no fast product over 8 floats, and its
 * float products round differently for one row and for several, which would let a batch change a text.
 */
export function loadLora(device: Device, file: GgufReader, linears: readonly Linear[], scale: number): Lora {
  if (file.value("general.architecture") !== "t5" || file.value("adapter.type") !== "lora") {
    throw new Error("it is not a LoRA for T5");
  }
  const known = new Set(linears.flatMap(({ names }) => names.flatMap((name) => [`${name}.lora_a`, `${name}.lora_b`])));
  const stranger = [...file.tensors.keys()].find((name) => !known.has(name));
  if (stranger) throw new Error(`its tensor ${stranger} fits no attention or feed-forward layer of this model`);
  if (file.tensors.size === 0) throw new Error("it holds no tensors");

  const { ggml } = device;
  const quantise = ({ values, columns }: Matrix) => {
    const rows = values.length / columns;
    const bytes = new Uint8Array(rows * ggml.row_size(TYPE.q8_0, columns));
    ggml.quantize_chunk(TYPE.q8_0, values, bytes, 0, rows, columns, null);
    return { bytes, columns, rows };
  };
  const factors = linears.flatMap((linear) => {
    const stacked = stackFactors(file, linear, scale);
    return stacked ? [{ linear, a: quantise(stacked.a), b: quantise(stacked.b) }] : [];
  });

  const group = new TensorGroup(device, 2 * factors.length);
  const contents = new Map<Tensor, Uint8Array>();
  const declare = ({ bytes, columns, rows }: ReturnType<typeof quantise>) => {
    const tensor = group.declare(TYPE.q8_0, columns, rows);
    contents.set(tensor, bytes);
    return tensor;
  };
  const lora = new Map(factors.map(({ linear, a, b }) => [linear, { a: declare(a), b: declare(b) }]));
  group.allocate();
  for (const [tensor, bytes] of contents) ggml.backend_tensor_set(tensor, bytes, 0, bytes.length);
  return lora;
}

/** Stacks the A factors of stacked projections, and sets their B factors, scaled, along a diagonal. */
function stackFactors(
  file: GgufReader,
  { names, inputs, outputsEach }: Linear,
  scale: number,
): { a: Matrix; b: Matrix } | undefined {
  const parts = names.flatMap((name, place) => {
    if (!file.tensors.has(`${name}.lora_a`) && !file.tensors.has(`${name}.lora_b`)) return [];
    const rank = file.tensor(`${name}.lora_a`).shape[1] ?? 1;
    const a = file.floats(file.tensor(`${name}.lora_a`, [inputs, rank]));
    return [{ place, rank, a, b: file.floats(file.tensor(`${name}.lora_b`, [rank, outputsEach])) }];
  });
  if (parts.length === 0) return undefined;
  if (inputs % Q8_BLOCK !== 0) throw new Error(`the width of ${names[0]} is not a multiple of ${Q8_BLOCK}`);

  const alpha = Number(file.value("adapter.lora.alpha") ?? 0);
  const ranks = Q8_BLOCK * Math.ceil(parts.reduce((sum, { rank }) => sum + rank, 0) / Q8_BLOCK);
  const allA = new Float32Array(ranks * inputs);
  const allB = new Float32Array(names.length * outputsEach * ranks);
  let first = 0;
  for (const { place, rank, a, b } of parts) {
    const factor = scale * (alpha ? alpha / rank : 1);
    allA.set(a, first * inputs);
    for (let row = 0; row < outputsEach; row++) {
      const start = (place * outputsEach + row) * ranks + first;
      for (let i = 0; i < rank; i++) allB[start + i] = factor * b[row * rank + i]!;
    }
    first += rank;
  }
  return { a: { values: allA, columns: inputs }, b: { values: allB, columns: ranks } };
}

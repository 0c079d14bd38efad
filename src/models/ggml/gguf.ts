export type GgufValue =
  | string
  | boolean
  | { uint32: number }
  | { float32: number }
  | readonly string[]
  | Uint8Array
  | Int32Array
  | Float32Array;

export interface GgufTensor {
  name: string;
  /** A length, or rows and columns. */
  shape: readonly number[];
  type: "F32" | "F16" | "Q8_0";
  /** The values, some whole rows at a time. */
  read(): AsyncIterable<Float32Array>;
}

export interface GgufContents {
  metadata: Record<string, GgufValue>;
  tensors: readonly GgufTensor[];
}

/** Quantises each tensor to its type and writes the file. */
export type WriteGguf = (path: string, contents: GgufContents) => Promise<void>;

/** Writes a copy of a Q8_0 model with a LoRA added into its weights. `report` is told the share that is done. */
export type MergeLora = (base: string, lora: string, out: string, report: (share: number) => void) => Promise<void>;

import type { GgufTensor, GgufValue } from "../ggml/gguf.js";

export type Metadata = Record<string, GgufValue>;

export interface LayoutTensor {
  /** Its name in Hugging Face's files. */
  source: string;
  /** Its name in GGUF. */
  name: string;
  shape: number[];
  /** Where it must not be quantised. */
  type?: GgufTensor["type"];
  /** The size of a head, if its rows feed rotary positions, which llama.cpp wants in another order. */
  rotaryHead?: number;
}

/** What a model's config says that its GGUF must hold. */
export interface Layout {
  tensors: LayoutTensor[];
  /** Worked out from the config, and not among the weights. */
  derived?: GgufTensor[];
  metadata: Metadata;
  /** The tokenizer among `files`, which are paths by file name. */
  readVocabulary(files: ReadonlyMap<string, string>): Promise<Metadata>;
}

/** The models of one architecture that can be converted. */
export interface Family {
  /** What to give in place of a model that is refused. */
  advice: string;
  /** The transformers class that saves a whole model. */
  checkpoint: string;
  /** Conversion reads these where the model has them. */
  optionalFiles: readonly string[];
  /** Refuses a config of any other kind. */
  readLayout(configPath: string): Promise<Layout>;
}

export const CONFIG = "config.json";
export const TOKENIZER = "tokenizer.json";
export const WEIGHTS = "model.safetensors";
export const SHARD_INDEX = "model.safetensors.index.json";

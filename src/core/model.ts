/** One base model with at most one adapter. Tokens, logits, caches and batching stay behind this interface. */
export interface LanguageModel {
  /** Reads a source once. Throws `input_too_long` instead of cutting it. Readings opened together share a batch. */
  read(source: string, signal: AbortSignal): Promise<Reading>;
  /** What sizing parts and choosing stand-ins need to know. */
  inspect(text: string): Promise<Inspection>;
}

/**
 * One worked example. A model that is given some reads a source and `written` as the user's next turn, and writes or
 * chooses the reply.
 */
export interface Exchange {
  user: string;
  assistant: string;
}

export interface Inspection {
  tokens: number;
  /** The most tokens that `read` takes. */
  limit: number;
  /** The text's distinct code points, the space aside, that the model cannot write back as they are. */
  unspellable: string[];
}

export interface Reading {
  /** Continues `written`, which never ends with a space. Best candidate first. */
  write(written: string, options: WriteOptions): Promise<Candidate[]>;
  /** Continues each question with exactly one of its choices, all in one round trip. */
  choose(questions: readonly Question[]): Promise<Choice[]>;
  close(): Promise<Usage>;
}

export interface WriteOptions {
  maxTokens: number;
  /** Writing ends before the first of these, or at the model's own end token. */
  stop: readonly string[];
  /** Absent means the likeliest text. Only decoder models sample. */
  sampling?: { temperature: number; seed: number };
  /** Beams, or samples when sampling. A decoder's beams are the likeliest text and then fixed samples. Default 1. */
  candidates?: number;
  /** A beam is dropped once it is this far behind the best, in log-probability. Default: never. */
  margin?: number;
  /** A guess at the output; changes only the speed. */
  draft?: string;
}

export interface Candidate {
  /** The continuation alone, trimmed, without the stop string. */
  text: string;
  finish: "stop" | "length";
  /** The mean of its tokens', where it was sampled. */
  logProbability?: number;
}

export interface Question {
  written: string;
  /** Each is appended to `written` as it stands, so it brings its own leading space. None is a prefix of another. */
  choices: readonly string[];
}

export interface Choice {
  index: number;
  /** Of the chosen one, among the choices alone. */
  probability?: number;
  /** Of every choice, among all that could follow. Only a local model gives them. */
  logProbabilities?: number[];
}

export interface Usage {
  promptTokens: number;
  generatedTokens: number;
}

/** Whether one text follows from another. Pairs that are asked together share a batch. */
export interface EntailmentModel {
  /** Null for a pair that is too long to read, which is never cut. */
  judge(premise: string, hypothesis: string, signal: AbortSignal): Promise<Judgement | null>;
}

/** Probabilities. What is left of 1 is that the premise leaves the matter open. */
export interface Judgement {
  entailment: number;
  contradiction: number;
  tokens: number;
}

export const GPU_SETTINGS = ["auto", "cuda", "vulkan", "metal", "off"] as const;
export type GpuSetting = (typeof GPU_SETTINGS)[number];

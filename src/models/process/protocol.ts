import type {
  Candidate,
  Choice,
  Exchange,
  GpuSetting,
  Inspection,
  Judgement,
  Question,
  WriteOptions,
} from "../../core/model.js";
import type { Generated } from "../decoding.js";
import type { DeviceReport } from "../ggml/device.js";
import type { TrialScores } from "../trial.js";

/** Sent with every call, so that a restarted process needs nothing from the one before. */
export interface ReadingKey {
  id: number;
  source: string;
  adapter: string | null;
  /** Multiplies the effect of Flan-T5's adapter. Default 1. */
  scale?: number;
  examples?: readonly Exchange[];
}

/** What the model's process does for its parent. */
export interface Methods {
  describe(): DeviceReport;
  /** Loads the model, and the adapter if there is one. */
  load(adapter: string | null, scale?: number): void;
  /** Loads the model, and does the same work on every device. */
  trial(): TrialScores;
  inspect(text: string, examples?: readonly Exchange[] | null): Inspection;
  /** Returns the number of tokens. */
  read(reading: ReadingKey): number;
  write(reading: ReadingKey, written: string, options: WriteOptions): Promise<Generated<Candidate[]>>;
  choose(reading: ReadingKey, questions: readonly Question[]): Promise<Generated<Choice[]>>;
  close(id: number): void;
}

/** What the checker's process does instead. `close` withdraws a pair. */
export interface CheckerMethods extends Pick<Methods, "describe" | "load" | "trial" | "close"> {
  judge(id: number, premise: string, hypothesis: string): Promise<Judgement | null>;
}

export type Calls = Methods & CheckerMethods & Controls & { driver(): string };

/** Stops and starts the steps of `write`, `choose` and `judge`. A process reads its messages only between two steps. */
export interface Controls {
  pause(): void;
  resume(): void;
}

/** Runs a step once waiting messages have been read, and the process is not paused. */
export type Defer = (step: () => void) => void;

/** The process's one argument, as JSON. */
export interface Settings {
  path: string;
  threads: number;
  gpu: GpuSetting;
  /** For a restart: the GPU that agreed with the CPU. If "auto" now finds another, the CPU runs instead. */
  compared?: string;
}

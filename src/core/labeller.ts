/** The text so far, as the labeller reads it. A sentence that is only planned stands there as its concepts. */
export interface StoryContext {
  text: string;
  /** Whether the next sentence is the last. */
  ending: boolean;
}

/** A concept that a walk has come to, with what the graph says of it. */
export interface Neighbour {
  concept: string;
  /** From 1 to 3. */
  hop: number;
  /** The summed strength of the links that lead to it, and of those that begin in the latest sentence. */
  pull: number;
  latestPull: number;
  /** The share of the domain's texts that hold it. */
  share: number;
}

export const LABELS = ["target", "intermediate", "other"] as const;
export type Label = (typeof LABELS)[number];
/** Probabilities. */
export type LabelScores = Record<Label, number>;

export interface Labeller {
  /** Any number of concepts: those that overflow the window are labelled in further passes. */
  label(context: StoryContext, neighbours: readonly Neighbour[], signal: AbortSignal): Promise<LabelScores[]>;
}

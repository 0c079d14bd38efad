export interface Segment {
  hypothesis: string;
  /** At least one. */
  references: readonly string[];
}

/** A metric reduces each segment to counts that add up, so any subset or resample is scored without the texts. */
export interface Metric {
  /** The settings, as `key:value` fields joined by `|`. */
  signature: string;
  statistics(segment: Segment): number[];
  /** From the sum of some segments' statistics, on a 0-100 scale. */
  score(totals: readonly number[]): number;
}

/** Splits where Python's `str.split` does, since the reference scorers use it. */
// eslint-disable-next-line no-control-regex
export const splitWords = (text: string): string[] => text.match(/[^\p{White_Space}\x1c-\x1f]+/gu) ?? [];

// The fixed work on which a GPU is compared with the CPU.

/** Log-probabilities, in groups that are compared one by one. A device has other code for many rows and for few. */
export type TrialScores = number[][];

/** As long as a usual request, with the punctuation, digits and rare names that make a model's largest activations. */
export const TRIAL_FACTS = [
  "Ada Lovelace | birth date | 1815-12-10",
  "Ada Lovelace | birth place | London, England",
  "Ada Lovelace | known for | Notes on the Analytical Engine",
  "Analytical Engine | designer | Charles Babbage",
  "Charles Babbage | alma mater | Peterhouse, Cambridge",
  "Charles Babbage | award | Gold Medal of the Royal Astronomical Society (1824)",
  "London | area (km2) | 1,572.0",
];

export const TRIAL_SENTENCES = [
  "Ada Lovelace, who was born in London on 10 December 1815, is known for her notes on the Analytical Engine.",
  "Its designer, Charles Babbage, studied at Peterhouse, Cambridge.",
  "London covers 1,572 km2.",
];

/**
 * The root mean square of the differences, as a share of the CPU's standard deviation, in the worst group. Unrelated
 * scores are about 1.4 apart. It is NaN or infinite if a score is.
 */
export function trialDistance(found: TrialScores, onCpu: TrialScores): number {
  const distances = onCpu.map((expected, group) => {
    const mean = expected.reduce((sum, score) => sum + score, 0) / expected.length;
    const error = Math.hypot(...expected.map((score, i) => score - (found[group]?.[i] ?? NaN)));
    return error === 0 ? 0 : error / Math.hypot(...expected.map((score) => score - mean));
  });
  return Math.max(...distances);
}

export const RESAMPLES = 1000;
export const SEED = 12345;

/** One system under one metric. */
interface Sample {
  /** Each segment's statistics. */
  rows: readonly (readonly number[])[];
  score(totals: readonly number[]): number;
}

interface Estimate {
  segments: number;
  score: number;
  /** The score of each resample. */
  resampled: number[];
}

/** Koehn (2004). The seed is fixed, so samples of one size draw the same segments, which pairs them. */
export function bootstrap({ rows, score }: Sample): Estimate {
  const width = rows[0]!.length;
  const table = Float64Array.from(rows.flat());
  const draws = new Uint32Array(rows.length).fill(1);

  function scoreDraws(): number {
    const totals = new Float64Array(width);
    for (let row = 0; row < draws.length; row++) {
      const times = draws[row]!;
      if (times > 0) for (let i = 0; i < width; i++) totals[i]! += times * table[row * width + i]!;
    }
    // Rounding can leave a perfect score just above 100.
    return Math.min(100, score([...totals]));
  }

  const whole = scoreDraws();
  const random = seededRandom(SEED);
  const resampled = Array.from({ length: RESAMPLES }, () => {
    draws.fill(0);
    for (let i = 0; i < draws.length; i++) draws[Math.floor(random() * draws.length)]!++;
    return scoreDraws();
  });
  return { segments: rows.length, score: whole, resampled };
}

/** The middle 95% of the resamples, widened if need be to hold the score. */
export function interval({ score, resampled }: Estimate): [number, number] {
  const sorted = resampled.toSorted((a, b) => a - b);
  const tail = RESAMPLES / 40;
  return [Math.min(score, sorted[tail]!), Math.max(score, sorted.at(-1 - tail)!)];
}

/** Two-sided: how often the resampled difference, centred on zero, is at least as large as the observed one. */
export function pValue(a: Estimate, b: Estimate): number {
  const observed = Math.abs(a.score - b.score);
  const differences = a.resampled.map((score, i) => score - b.resampled[i]!);
  const mean = differences.reduce((sum, difference) => sum + difference) / RESAMPLES;
  const asLarge = differences.filter((difference) => Math.abs(difference - mean) >= observed).length;
  // A few segments hardly vary when resampled. Yet by chance alone, one system wins all n of them once in 2^(n-1).
  return Math.max((asLarge + 1) / (RESAMPLES + 1), 2 ** (1 - a.segments));
}

/** A 32-bit linear congruential generator. Draws use only its high bits, which are the good ones. */
function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 0) / 2 ** 32;
  };
}

import type { TokenTree } from "./token-tree.js";

/** The same in every T5, and not stored in a GGUF. */
const MAX_DISTANCE = 128;
const OFFSETS = 2 * MAX_DISTANCE + 1;

/** T5's relative position bias (Raffel et al. 2020, §2.1), as the masks that attention adds to its scores. */
export class PositionBias {
  /** For each head, by the key's position less the query's. */
  private readonly byOffset: Float32Array[];

  constructor(table: Float32Array, heads: number, bidirectional: boolean) {
    const buckets = table.length / heads / (bidirectional ? 2 : 1);
    const bucketOf = (offset: number) =>
      bucket(Math.abs(offset), buckets) + (bidirectional && offset > 0 ? buckets : 0);
    this.byOffset = Array.from({ length: heads }, (_, head) =>
      Float32Array.from({ length: OFFSETS }, (_, i) => table[bucketOf(i - MAX_DISTANCE) * heads + head]!),
    );
  }

  /** `[heads][length][keys]`: every token of a source sees every other. */
  forSource(length: number, keys: number): Float32Array {
    const mask = new Float32Array(this.byOffset.length * length * keys).fill(-Infinity);
    this.byOffset.forEach((biases, head) => {
      const line = Float32Array.from({ length: 2 * length }, (_, i) => biases[offsetIndex(i - length)]!);
      for (let query = 0; query < length; query++) {
        mask.set(line.subarray(length - query, 2 * length - query), (head * length + query) * keys);
      }
    });
    return mask;
  }

  /** `[heads][pending cells][keys]`: a cell sees itself and its ancestors. */
  forTree({ parents, evaluated, pending }: TokenTree, keys: number): Float32Array {
    const mask = new Float32Array(this.byOffset.length * pending * keys).fill(-Infinity);
    this.byOffset.forEach((biases, head) => {
      for (let row = 0; row < pending; row++) {
        const start = (head * pending + row) * keys;
        for (let cell = evaluated + row, offset = 0; cell >= 0; cell = parents[cell]!, offset--) {
          mask[start + cell] = biases[offsetIndex(offset)]!;
        }
      }
    });
    return mask;
  }
}

const offsetIndex = (offset: number) => MAX_DISTANCE + Math.max(-MAX_DISTANCE, Math.min(MAX_DISTANCE, offset));

/** Half the buckets hold one distance each; the rest widen logarithmically. */
function bucket(distance: number, buckets: number): number {
  const exact = buckets / 2;
  if (distance < exact) return distance;
  const share = Math.log2(distance / exact) / Math.log2(MAX_DISTANCE / exact);
  return Math.min(buckets - 1, exact + Math.floor(share * exact));
}

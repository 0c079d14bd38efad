import { TYPE, type Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";
import { BLOCK, KernelOperations } from "../ggml/kernel-operations.js";
import type { Arithmetic, Attention, Ranking, Span } from "./arithmetic.js";
import type { Kernels } from "../ggml/kernels.js";
import { paddedCells } from "./key-value-cache.js";
import { readFloats } from "./prediction.js";
import type { Sizes, Weights } from "./weights.js";

/** As `native/` assumes. */
const HEAD_WIDTH = 64;

/** Every Flan-T5 in Q8_0 does. */
export const suitsKernels = ({ sizes, types }: Weights): boolean =>
  sizes.headWidth === HEAD_WIDTH && sizes.vocabulary % BLOCK === 0 && types.every((type) => type === TYPE.q8_0);

/** Our own operations for the CPU, on packed matrices. A pass takes as many of them for one sequence as for many. */
export class KernelArithmetic extends KernelOperations implements Arithmetic {
  private readonly epsilon: Tensor;

  constructor(
    graph: Graph,
    private readonly sizes: Sizes,
    kernels: Kernels,
  ) {
    super(graph, kernels);
    this.epsilon = graph.input(Float32Array.of(sizes.epsilon));
  }

  pick(table: Tensor, rows: number[]): Tensor {
    const { ggml, context, input } = this.graph;
    return ggml.get_rows(context, table, input(Int32Array.from(rows)));
  }

  norm(x: Tensor, scale: Tensor): Tensor {
    return this.apply("normalise", this.sizes.width, x, [x, scale, this.epsilon]);
  }

  gate(x: Tensor): Tensor {
    return this.apply("gate", this.widthOf(x) / 2, x, [x]);
  }

  attention(spans: readonly Span[]): Attention {
    const { ggml, input, run } = this.graph;
    const allMasks = new Float32Array(spans.reduce((sum, { mask }) => sum + mask.length, 0));
    let filled = 0;
    // `Span` in attention.c. The kernels cache keys by feature, and values by cell.
    const fields = spans.flatMap(({ cache, firstRow, rows, firstCell, cells, mask }) => {
      const line = mask.length === paddedCells(cells) ? 0 : paddedCells(cells);
      const numbers = [cache.capacity, firstRow, rows, firstCell, cells, filled, line, line * rows];
      allMasks.set(mask, filled);
      filled += mask.length;
      return [ggml.get_data(cache.byFeature), ggml.get_data(cache.byCell), ...numbers.map(BigInt)];
    });
    const words = new Int32Array(BigUint64Array.from(fields).buffer);
    const table = input(words, words.length / spans.length, spans.length);
    const masks = input(allMasks);
    const { inner } = this.sizes;
    return {
      store: (projected, _parts, slot) => run(this.apply("store", inner, this.epsilon, [table, projected], slot)),
      attend: (projected, _parts, slot) => this.apply("attend", inner, projected, [table, projected, masks], slot),
    };
  }

  rank(logits: Tensor, bans: Tensor, most: number): Ranking {
    const ranked = this.graph.output(this.apply("rank", most + 1, logits, [logits, bans]));
    const read = (row: number) => readFloats(this.graph, ranked, row * (most + 1), most + 1);
    return { best: (row) => [...read(row).subarray(0, most)], normaliser: (row) => read(row)[most]! };
  }
}

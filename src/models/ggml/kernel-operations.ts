import { remember } from "../../core/remember.js";
import { TYPE, type Tensor } from "./api.js";
import type { Graph } from "./graph.js";
import type { Kernels } from "./kernels.js";

/** The sizes that `native/` assumes. A quantised block of inputs takes the room of ten floats. */
export const BLOCK = 32;
const BLOCK_FLOATS = 10;
const ALL_THREADS = -1;

/** Our own operations for the CPU, as nodes of one graph. */
export class KernelOperations {
  /** Several matrices may multiply the same rows. */
  private readonly quantised = new Map<Tensor, Tensor>();

  constructor(
    protected readonly graph: Graph,
    private readonly kernels: Kernels,
  ) {}

  /** The matrix must have been packed. */
  product(matrix: Tensor, x: Tensor, added?: Tensor): Tensor {
    const quantise = () => this.apply("quantise", (this.widthOf(x) / BLOCK) * BLOCK_FLOATS, x, [x]);
    const sources = [matrix, remember(this.quantised, x, quantise), ...(added ? [added] : [])];
    return this.apply("multiply", this.graph.ggml.nrows(matrix), x, sources);
  }

  protected widthOf(x: Tensor): number {
    return this.graph.ggml.nelements(x) / this.graph.ggml.nrows(x);
  }

  /** The result has as many rows as `like`. */
  protected apply(
    name: keyof Kernels["operations"],
    width: number,
    like: Tensor,
    sources: Tensor[],
    layer = 0,
  ): Tensor {
    const { ggml, context } = this.graph;
    const shape = [width, ggml.nrows(like), 1, 1] as const;
    const operation = [this.kernels.operations[name], ALL_THREADS, layer] as const;
    return ggml.custom_4d(context, TYPE.f32, ...shape, BigUint64Array.from(sources), sources.length, ...operation);
  }
}

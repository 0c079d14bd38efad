import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import type { Graph } from "../ggml/graph.js";
import { TensorGroup } from "../ggml/memory.js";

const HALF = 2;
/** A whole number of ggml's widest vector steps, so that masked cells change no sum by even a rounding. */
const CELL_BLOCK = 64;

export const paddedCells = (cells: number): number => CELL_BLOCK * Math.ceil(cells / CELL_BLOCK);

/** Attention keys and values for one sequence, in half precision, on the device. */
export class KeyValueCache {
  readonly capacity: number;
  /** `[layers][capacity][inner]`. The arithmetic decides which of the two holds the keys. */
  readonly byCell: Tensor;
  /** `[layers][inner][capacity]`. */
  readonly byFeature: Tensor;
  private readonly group: TensorGroup;

  static bytesPerCell(layers: number, inner: number): number {
    return 2 * layers * inner * HALF;
  }

  constructor(
    device: Device,
    readonly layers: number,
    private readonly inner: number,
    cells: number,
    private readonly onFree: (cache: KeyValueCache) => void,
  ) {
    this.capacity = paddedCells(cells);
    this.group = new TensorGroup(device, 2);
    this.byCell = this.group.declare(TYPE.f16, inner, this.capacity * layers);
    this.byFeature = this.group.declare(TYPE.f16, this.capacity, inner * layers);
    this.group.allocate();
  }

  /** A masked cell is still multiplied by zero, so it must not hold NaN. */
  clear(): void {
    this.group.zero();
  }

  /** Where a layer begins, in bytes, in both tensors. */
  offset(layer: number): number {
    return layer * this.capacity * this.inner * HALF;
  }

  copyTo({ ggml, context, run }: Graph, larger: KeyValueCache): void {
    const { inner, capacity, layers } = this;
    const cells = ggml.view_2d(context, larger.byCell, inner * capacity, layers, larger.offset(1), 0);
    const features = ggml.view_2d(context, larger.byFeature, capacity, inner * layers, larger.capacity * HALF, 0);
    run(ggml.cpy(context, ggml.view_2d(context, this.byCell, inner * capacity, layers, this.offset(1), 0), cells));
    run(ggml.cpy(context, this.byFeature, features));
  }

  free(): void {
    this.onFree(this);
  }

  destroy(): void {
    this.group.free();
  }
}

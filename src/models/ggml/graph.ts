import koffi from "koffi";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { TYPE, type Native, type Pointer, type Tensor } from "./api.js";
import type { Device } from "./device.js";
import { outOfMemory } from "./memory.js";

export interface Graph {
  ggml: Native["ggml"];
  /** The first argument of every ggml operation. */
  context: Pointer;
  /** A tensor that holds `data` when the graph runs; a vector unless given a shape. */
  input(data: Float32Array | Int32Array, ...shape: number[]): Tensor;
  /** Shapes `[rows][columns]` for the fastest product with weights. The order in memory stays. */
  arrange(tensor: Tensor, columns: number, rows: number): Tensor;
  /** `ggml_mul_mat`, added up in single precision. Left to itself, a GPU uses half, which ends at 65,504. */
  multiply(matrix: Tensor, x: Tensor): Tensor;
  /** Computes this before anything added later, which is what orders the writes to a cache and its reads. */
  run(tensor: Tensor): void;
  /** Keeps this readable until the next graph. */
  output(tensor: Tensor): Tensor;
}

/**
 * The CPU's tiled product reads four rows of weights at once, which defeats prefetching. Up to this many rows go
 * along the batch axis instead, where the weights stream in order and the results are the same to the bit.
 */
const FEW_ROWS = 4;
/** `GGML_PREC_F32`. */
const SINGLE_PRECISION = 10;

/** Builds and computes one graph at a time, always in the same memory. */
export class GraphRunner {
  private readonly allocator: Pointer;
  private arena: { memory: Pointer | null; bytes: number } = { memory: null, bytes: 0 };

  constructor(private readonly device: Device) {
    this.allocator = device.ggml.gallocr_new(device.ggml.backend_get_default_buffer_type(device.backend));
  }

  compute<T>(mostTensors: number, build: (graph: Graph) => T): T {
    const { ggml, backend, isCpu } = this.device;
    const context = this.newContext(mostTensors);
    try {
      const nodes = ggml.new_graph_custom(context, mostTensors, false);
      const inputs = new Map<Tensor, ArrayBufferView>();
      const run = (tensor: Tensor) => ggml.build_forward_expand(nodes, tensor);
      const built = build({
        ggml,
        context,
        run,
        arrange: (tensor, columns, rows) =>
          isCpu && rows <= FEW_ROWS
            ? ggml.reshape_3d(context, tensor, columns, 1, rows)
            : ggml.reshape_3d(context, tensor, columns, rows, 1),
        multiply(matrix, x) {
          const product = ggml.mul_mat(context, matrix, x);
          ggml.mul_mat_set_prec(product, SINGLE_PRECISION);
          return product;
        },
        input(data, ...[a = data.length, b = 1, c = 1, d = 1]) {
          const tensor = ggml.new_tensor_4d(context, data instanceof Int32Array ? TYPE.i32 : TYPE.f32, a, b, c, d);
          ggml.set_input(tensor);
          inputs.set(tensor, data);
          return tensor;
        },
        output(tensor) {
          ggml.set_output(tensor);
          run(tensor);
          return tensor;
        },
      });
      // Unless told to plan again, the allocator reuses its last plan for any graph with as many nodes.
      const placed = ggml.gallocr_reserve(this.allocator, nodes) && ggml.gallocr_alloc_graph(this.allocator, nodes);
      if (!placed) throw outOfMemory(this.device);
      for (const [tensor, data] of inputs) ggml.backend_tensor_set(tensor, data, 0, data.byteLength);
      const status = ggml.backend_graph_compute(backend, nodes);
      if (status === 0) return built;
      const message = `The device ${this.device.report.device} failed with status ${status}. Try another ${spelt("gpu")}.`;
      throw new GraphtellError("model_unavailable", message);
    } finally {
      ggml.free(context); // The tensors' descriptions stay in the arena.
    }
  }

  private newContext(mostTensors: number): Pointer {
    const { ggml } = this.device;
    const bytes = mostTensors * ggml.tensor_overhead() + ggml.graph_overhead_custom(mostTensors, false);
    if (bytes > this.arena.bytes) {
      if (this.arena.memory) koffi.free(this.arena.memory);
      this.arena = { memory: koffi.alloc("uint8_t", bytes) as Pointer, bytes };
    }
    return ggml.init({ mem_size: this.arena.bytes, mem_buffer: this.arena.memory, no_alloc: true });
  }
}

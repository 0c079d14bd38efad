import koffi from "koffi";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import type { Pointer, Tensor } from "./api.js";
import type { Device } from "./device.js";

const HUGE_PAGE = 2n << 20n;
const MADV_HUGEPAGE = 14;

export const outOfMemory = ({ report }: Device): GraphtellError =>
  new GraphtellError(
    "model_unavailable",
    `The device ${report.device} is out of memory. Free some, or choose a smaller model or another ${spelt("gpu")}.`,
  );

/** Tensors that outlive a graph, in one buffer on the device. Declare them all, `allocate`, then fill them. */
export class TensorGroup {
  private readonly context: Pointer;
  private buffer?: Pointer;

  constructor(
    private readonly device: Device,
    mostTensors: number,
  ) {
    const { ggml } = device;
    this.context = ggml.init({ mem_size: mostTensors * ggml.tensor_overhead(), mem_buffer: null, no_alloc: true });
  }

  declare(type: number, columns: number, rows = 1): Tensor {
    return this.device.ggml.new_tensor_4d(this.context, type, columns, rows, 1, 1);
  }

  allocate(): void {
    this.buffer = this.device.ggml.backend_alloc_ctx_tensors(this.context, this.device.backend);
    if (this.buffer) return;
    this.device.ggml.free(this.context);
    throw outOfMemory(this.device);
  }

  /** Call before filling. Every step reads all the weights, which in small pages is slow, above all in a VM. */
  preferHugePages(): void {
    const { ggml } = this.device;
    if (process.platform !== "linux" || !ggml.backend_buffer_is_host(this.buffer!)) return;
    const base = ggml.backend_buffer_get_base(this.buffer!);
    const skipped = HUGE_PAGE - (base % HUGE_PAGE);
    const bytes = ggml.backend_buffer_get_size(this.buffer!) - Number(skipped);
    if (bytes > 0) koffi.load(null).func("int madvise(void*, size_t, int)")(base + skipped, bytes, MADV_HUGEPAGE);
  }

  zero(): void {
    this.device.ggml.backend_buffer_clear(this.buffer!, 0);
  }

  free(): void {
    this.device.ggml.backend_buffer_free(this.buffer!);
    this.device.ggml.free(this.context);
  }
}

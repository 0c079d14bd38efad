import { remember } from "../../core/remember.js";
import { TYPE, type Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";
import type { Arithmetic, Attention, Ranking, Span } from "./arithmetic.js";
import { paddedCells } from "./key-value-cache.js";
import { readFloats } from "./prediction.js";
import type { Sizes } from "./weights.js";

const [FLOAT, HALF] = [4, 2];

/** ggml's own operations, which run on every device. */
export class GgmlArithmetic implements Arithmetic {
  /** Metal, NVIDIA's Vulkan and, with F16 weights, the CPU cut a product's input to half precision, whatever is asked. */
  readonly headroom = 128;

  constructor(
    private readonly graph: Graph,
    private readonly sizes: Sizes,
  ) {}

  pick(table: Tensor, rows: number[]): Tensor {
    const { ggml, context, input, arrange } = this.graph;
    const lines = ggml.reshape_3d(context, table, this.sizes.width, ggml.nrows(table), 1);
    return arrange(ggml.get_rows(context, lines, input(Int32Array.from(rows))), this.sizes.width, rows.length);
  }

  norm(x: Tensor, scale: Tensor): Tensor {
    const { ggml, context } = this.graph;
    return ggml.mul(context, ggml.rms_norm(context, x, this.sizes.epsilon), scale);
  }

  product(matrix: Tensor, x: Tensor, added?: Tensor): Tensor {
    const { ggml, context } = this.graph;
    const product = this.graph.multiply(matrix, x);
    return added ? ggml.add(context, added, product) : product;
  }

  gate(x: Tensor): Tensor {
    return this.graph.ggml.geglu(this.graph.context, x);
  }

  attention(spans: readonly Span[], side: "encoder" | "decoder"): Attention {
    return new GgmlAttention(this.graph, this.sizes, spans, side);
  }

  rank(logits: Tensor, bans: Tensor, most: number): Ranking {
    const { ggml, context, output } = this.graph;
    const probabilities = output(ggml.soft_max(context, logits));
    const best = output(ggml.top_k(context, ggml.add(context, logits, bans), most));
    return {
      best(row) {
        const tokens = new Int32Array(most);
        ggml.backend_tensor_get(best, tokens, row * tokens.byteLength, tokens.byteLength);
        return [...tokens];
      },
      normaliser: (row, token, logit) =>
        logit - Math.log(readFloats(this.graph, probabilities, row * this.sizes.vocabulary + token)[0]!),
    };
  }
}

/** A few operations for each sequence. Keys are cached by cell, and values by feature, as the products need. */
class GgmlAttention implements Attention {
  /** Where it gathers all the sequences' results, in every layer. */
  private readonly mixed: Tensor;
  private readonly masks = new Map<Span, Tensor>();

  constructor(
    private readonly graph: Graph,
    private readonly sizes: Sizes,
    private readonly spans: readonly Span[],
    private readonly side: "encoder" | "decoder",
  ) {
    const rows = spans.reduce((sum, { rows }) => sum + rows, 0);
    const mixed = graph.ggml.new_tensor_4d(graph.context, TYPE.f32, sizes.inner, rows, 1, 1);
    this.mixed = graph.arrange(mixed, sizes.inner, rows);
  }

  store(projected: Tensor, parts: number, slot: number): void {
    const { ggml, context, run } = this.graph;
    const { inner } = this.sizes;
    for (const { cache, firstRow, rows, firstCell } of this.spans) {
      const rowBytes = parts * inner * FLOAT;
      const part = (index: number) =>
        ggml.view_2d(context, projected, inner, rows, rowBytes, firstRow * rowBytes + index * inner * FLOAT);
      const start = cache.offset(slot);
      const keys = ggml.view_2d(context, cache.byCell, inner, rows, inner * HALF, start + firstCell * inner * HALF);
      const featureBytes = cache.capacity * HALF;
      const values = ggml.view_2d(context, cache.byFeature, rows, inner, featureBytes, start + firstCell * HALF);
      run(ggml.cpy(context, part(parts - 2), keys));
      run(ggml.cpy(context, ggml.transpose(context, part(parts - 1)), values));
    }
  }

  attend(projected: Tensor, parts: number, slot: number): Tensor {
    const { ggml, context, run, input } = this.graph;
    const { inner, heads, headWidth } = this.sizes;
    for (const span of this.spans) {
      const { cache, firstRow, rows, mask } = span;
      const cells = paddedCells(span.cells);
      // A decoder's rows lie along the batch axis, so each is rounded the same however many share its step.
      const [tall, deep] = this.side === "encoder" ? [rows, 1] : [1, rows];
      const bias = remember(this.masks, span, () =>
        mask.length === cells ? input(mask) : input(mask, cells, tall, deep, heads),
      );
      const byHead = (tensor: Tensor, stride: number) => {
        const strides = [stride, stride * tall, headWidth * FLOAT] as const;
        return ggml.view_4d(context, tensor, headWidth, tall, deep, heads, ...strides, firstRow * stride);
      };
      const cached = (tensor: Tensor, columns: number, lines: number, stride: number, headStride: number) =>
        ggml.view_4d(context, tensor, columns, lines, 1, heads, stride, stride * lines, headStride, cache.offset(slot));

      const key = cached(cache.byCell, headWidth, cells, inner * HALF, headWidth * HALF);
      const value = cached(cache.byFeature, cells, headWidth, cache.capacity * HALF, headWidth * cache.capacity * HALF);
      const scores = this.graph.multiply(key, byHead(projected, parts * inner * FLOAT));
      const found = this.graph.multiply(value, ggml.soft_max_ext(context, scores, bias, 1, 0));
      run(ggml.cpy(context, found, byHead(this.mixed, inner * FLOAT)));
    }
    return this.mixed;
  }
}

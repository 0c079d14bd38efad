import type { Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";
import type { Arithmetic, Attention } from "./arithmetic.js";
import type { Lora } from "./lora.js";
import type { DecoderLayer, EncoderLayer, Linear } from "./weights.js";

/**
 * The blocks of T5 over the rows of many sequences, end to end and unpadded. They share every product with the
 * weights; in attention each sequence has its own cache.
 */
export class Pass {
  constructor(
    private readonly graph: Graph,
    private readonly arithmetic: Arithmetic,
    private readonly lora: Lora | null,
  ) {}

  project(x: Tensor, linear: Linear, added?: Tensor): Tensor {
    const { arithmetic } = this;
    const { ggml, context } = this.graph;
    const factors = this.lora?.get(linear);
    const rest = factors ? arithmetic.product(factors.b, arithmetic.product(factors.a, x), added) : added;
    if (linear.matrices.length === 1) return arithmetic.product(linear.matrices[0]!, x, rest);
    const joined = linear.matrices
      .map((matrix) => arithmetic.product(matrix, x))
      .reduce((left, right) => ggml.concat(context, left, right, 0));
    return rest ? ggml.add(context, rest, joined) : joined;
  }

  selfAttention(x: Tensor, layer: EncoderLayer, slot: number, attention: Attention): Tensor {
    const projected = this.project(this.arithmetic.norm(x, layer.attentionNorm), layer.queryKeyValue);
    attention.store(projected, 3, slot);
    return this.addFound(x, attention.attend(projected, 3, slot), layer.attentionOut);
  }

  crossAttention(x: Tensor, layer: DecoderLayer, slot: number, attention: Attention): Tensor {
    const queries = this.project(this.arithmetic.norm(x, layer.crossNorm), layer.crossQuery);
    return this.addFound(x, attention.attend(queries, 1, slot), layer.crossOut);
  }

  feedForward(x: Tensor, layer: EncoderLayer): Tensor {
    const gated = this.arithmetic.gate(this.project(this.arithmetic.norm(x, layer.feedNorm), layer.gateUp));
    const { headroom } = this.arithmetic;
    if (!headroom) return this.project(gated, layer.down, x);
    // These are the only large activations that meet a product without a norm before it.
    const { ggml, context } = this.graph;
    const fed = this.project(ggml.scale(context, gated, 1 / headroom), layer.down);
    return ggml.add(context, x, ggml.scale(context, fed, headroom));
  }

  private addFound(x: Tensor, found: Tensor, out: Linear): Tensor {
    const sum = this.project(found, out, x);
    this.graph.run(sum); // before the next layer overwrites what was found, or the cache
    return sum;
  }
}

import type { Judgement } from "../../core/model.js";
import { spelt } from "../../core/spelling.js";
import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import { useGguf } from "../ggml/gguf-reader.js";
import { type Graph, GraphRunner } from "../ggml/graph.js";
import { KernelOperations } from "../ggml/kernel-operations.js";
import { type Kernels, loadKernels } from "../ggml/kernels.js";
import { TensorGroup } from "../ggml/memory.js";
import { loadWithLlamaCpp, Vocabulary } from "../ggml/vocabulary.js";
import { attend, distanceRow, type Positions } from "./attention.js";
import { type Affine, loadWeights, type Weights } from "./weights.js";

const [START, SEPARATOR] = [1, 2];
/** Upper bounds on the tensors that a layer adds to a graph. */
const TENSORS = { perLayer: 60, perLayerAndSequence: 32 };

interface Layers {
  linear(x: Tensor, layer: Affine): Tensor;
  norm(x: Tensor, layer: Affine): Tensor;
  pick(table: Tensor, rows: number[]): Tensor;
}

/** DeBERTa-v3 with its entailment head, on one device. */
export class Network {
  private readonly weights: Weights;
  private readonly vocabulary: Vocabulary;
  private readonly kernels?: Kernels;
  private readonly runner: GraphRunner;
  private readonly positions: Positions[];

  constructor(
    private readonly device: Device,
    path: string,
    kernels = loadKernels(),
  ) {
    const advice = "Delete this file, so that it is converted again.";
    [this.weights, this.vocabulary] = useGguf(device, path, "model_unavailable", advice, (file) => [
      loadWeights(device, file),
      new Vocabulary(device.libraries, loadWithLlamaCpp(device.libraries, path, { vocabularyOnly: true })),
    ]);
    if (device.isCpu && typeof kernels !== "string") {
      this.kernels = kernels;
      for (const matrix of this.weights.matrices) kernels.pack(matrix);
    }
    this.runner = new GraphRunner(device);
    this.positions = this.projectDistances();
  }

  get limit(): number {
    return this.weights.limit;
  }

  encode(premise: string, hypothesis: string): number[] {
    return [START, ...this.vocabulary.encode(premise), SEPARATOR, ...this.vocabulary.encode(hypothesis), SEPARATOR];
  }

  judge(pairs: readonly (readonly number[])[]): Judgement[] {
    const { weights } = this;
    const lengths = pairs.map(({ length }) => length);
    let end = 0;
    const starts = lengths.map((length) => (end += length) - length);

    const pooled = this.compute(pairs.length, (graph, { linear, norm, pick }) => {
      const { ggml, context } = graph;
      let x = norm(pick(weights.words, pairs.flat()), weights.wordNorm);
      for (const [index, layer] of weights.layers.entries()) {
        const projected = [linear(x, layer.query), linear(x, layer.key), linear(x, layer.value)] as const;
        let mixed = attend(graph, weights, projected, this.positions[index]!, lengths);
        // The head reads only each pair's first token.
        if (index === weights.layers.length - 1) [x, mixed] = [pick(x, starts), pick(mixed, starts)];
        x = norm(ggml.add(context, linear(mixed, layer.mixed), x), layer.mixedNorm);
        const fed = linear(ggml.gelu(context, linear(x, layer.up)), layer.down);
        x = norm(ggml.add(context, fed, x), layer.feedNorm);
      }
      return graph.output(ggml.gelu_erf(context, linear(x, weights.pooler)));
    });
    const row = new Float32Array(weights.width);
    return lengths.map((tokens, pair) => {
      this.device.ggml.backend_tensor_get(pooled, row, pair * row.byteLength, row.byteLength);
      return { ...classify(row, weights.classifier), tokens };
    });
  }

  /** The position halves of attention's scores do not depend on the text, so they are computed once. */
  private projectDistances(): Positions[] {
    const { weights } = this;
    const { layers, limit, width } = weights;
    const rows = Array.from({ length: 2 * limit - 1 }, (_, row) => distanceRow(row - (limit - 1), weights));
    const group = new TensorGroup(this.device, 2 * layers.length);
    const table = (): Tensor => group.declare(TYPE.f32, width, rows.length);
    const positions = layers.map(() => ({ queries: table(), keys: table() }));
    group.allocate();
    this.compute(0, ({ ggml, context, run }, { linear, norm, pick }) => {
      const distances = norm(weights.distances, weights.distanceNorm);
      layers.forEach(({ query, key }, layer) => {
        run(ggml.cpy(context, pick(linear(distances, query), rows), positions[layer]!.queries));
        run(ggml.cpy(context, pick(linear(distances, key), rows.toReversed()), positions[layer]!.keys));
      });
    });
    return positions;
  }

  private compute<T>(sequences: number, build: (graph: Graph, layers: Layers) => T): T {
    const { layers, epsilon } = this.weights;
    return this.runner.compute(
      (layers.length + 1) * (TENSORS.perLayer + sequences * TENSORS.perLayerAndSequence),
      (graph) => {
        const { ggml, context, input } = graph;
        const ours = this.kernels && new KernelOperations(graph, this.kernels);
        return build(graph, {
          linear: (x, { weight, bias }) =>
            ggml.add(context, ours?.product(weight, x) ?? graph.multiply(weight, x), bias),
          norm: (x, { weight, bias }) =>
            ggml.add(context, ggml.mul(context, ggml.norm(context, x, epsilon), weight), bias),
          pick: (table, rows) => ggml.get_rows(context, table, input(Int32Array.from(rows))),
        });
      },
    );
  }
}

function classify(pooled: Float32Array, head: Weights["classifier"]): Omit<Judgement, "tokens"> {
  const odds = Array.from(head.bias, (bias, label) =>
    Math.exp(pooled.reduce((sum, value, at) => sum + value * head.weight[label * pooled.length + at]!, bias)),
  );
  const total = odds.reduce((sum, each) => sum + each);
  if (!Number.isFinite(total)) throw new Error(`the checker's numbers overflowed. Try ${spelt({ gpu: "off" })}`);
  return { entailment: odds[head.entailment]! / total, contradiction: odds[head.contradiction]! / total };
}

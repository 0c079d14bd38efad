import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import { useGguf } from "../ggml/gguf-reader.js";
import { GraphRunner, type Graph } from "../ggml/graph.js";
import { TensorGroup } from "../ggml/memory.js";
import type { Arithmetic, Span } from "./arithmetic.js";
import { CachePool } from "./cache-pool.js";
import { GgmlArithmetic } from "./ggml-arithmetic.js";
import { KernelArithmetic, suitsKernels } from "./kernel-arithmetic.js";
import { loadKernels, type Kernels } from "../ggml/kernels.js";
import { paddedCells, type KeyValueCache } from "./key-value-cache.js";
import { loadLora, type Lora } from "./lora.js";
import { Pass } from "./pass.js";
import { predictions, type Prediction } from "./prediction.js";
import type { TokenTree } from "./token-tree.js";
import { Tokenizer } from "./tokenizer.js";
import { loadWeights, type Weights } from "./weights.js";

export interface Source {
  tokens: readonly number[];
  /** Receives the keys and values of cross-attention. */
  cross: KeyValueCache;
}

/** What to predict: the `top` tokens after each of the last `cells`. */
export interface Wanted {
  cells: number;
  top: number;
}

export interface Continuation {
  source: Source;
  tree: TokenTree;
  cache: KeyValueCache;
  wanted: Wanted;
}

/** Upper bounds on the tensors that a layer adds to a graph. */
const TENSORS = { perLayer: 100, perLayerAndSequence: 32 };

/** Flan-T5 on one device: its tokeniser, its weights and its two passes. */
export class Network {
  readonly tokenizer: Tokenizer;
  readonly startToken: number;
  readonly bytesPerCell: number;
  readonly kernels?: Kernels;
  private readonly weights: Weights;
  private readonly caches: CachePool;
  private readonly runner: GraphRunner;
  /** Added to the logits before ranking them. */
  private readonly bans: Tensor;

  constructor(
    private readonly device: Device,
    path: string,
    kernels = loadKernels(),
  ) {
    const advice = "Give a Flan-T5 GGUF, or delete this file so that it is converted again.";
    [this.weights, this.tokenizer] = useGguf(device, path, "model_unavailable", advice, (file) => {
      const weights = loadWeights(device, file);
      const tokenizer = new Tokenizer(device.libraries, path);
      if (tokenizer.size !== weights.sizes.vocabulary) throw new Error("its vocabulary does not match its embeddings");
      return [weights, tokenizer] as const;
    });
    const { sizes, decoder, startToken, output, linears } = this.weights;
    this.startToken = startToken;
    this.caches = new CachePool(device, decoder.layers.length, sizes.inner);
    this.bytesPerCell = this.caches.bytesPerCell;
    this.runner = new GraphRunner(device);
    if (device.isCpu && typeof kernels !== "string" && suitsKernels(this.weights)) {
      this.kernels = kernels;
      for (const matrix of [output, ...linears.flatMap(({ matrices }) => matrices)]) kernels.pack(matrix);
    }

    const bans = new Float32Array(sizes.vocabulary);
    for (const token of this.tokenizer.banned) bans[token] = -Infinity;
    const group = new TensorGroup(device, 1);
    this.bans = group.declare(TYPE.f32, bans.length);
    group.allocate();
    device.ggml.backend_tensor_set(this.bans, bans, 0, bans.byteLength);
  }

  loadLora(path: string, scale = 1): Lora {
    const advice = "Give an adapter that was trained on this base model.";
    const lora = useGguf(this.device, path, "invalid_adapter", advice, (file) =>
      loadLora(this.device, file, this.weights.linears, scale),
    );
    for (const matrix of [...lora.values()].flatMap(({ a, b }) => [a, b])) this.kernels?.pack(matrix);
    return lora;
  }

  /** A cache of at least `cells`, which takes over the contents of a `smaller` one and frees it. */
  newCache(cells: number, smaller?: KeyValueCache): KeyValueCache {
    const cache = this.caches.take(cells);
    if (smaller) this.runner.compute(TENSORS.perLayer, (graph) => smaller.copyTo(graph, cache));
    smaller?.free();
    return cache;
  }

  /** Runs the encoder over the sources, and fills their cross-attention caches. */
  encode(sources: readonly Source[], lora: Lora | null): void {
    const { embedding, encoder, decoder } = this.weights;
    const tokens: number[] = [];
    const spans = sources.map(({ tokens: own, cross }): Span => {
      const rows = own.length;
      const mask = encoder.bias.forSource(rows, paddedCells(rows));
      return { firstRow: tokens.push(...own) - rows, rows, cache: cross, firstCell: 0, cells: rows, mask };
    });
    this.compute(sources.length, (graph, arithmetic) => {
      const pass = new Pass(graph, arithmetic, lora);
      const attention = arithmetic.attention(spans, "encoder");
      let x = arithmetic.pick(embedding, tokens);
      // The cache's first layer is scratch space until the encoder is done.
      for (const layer of encoder.layers) x = pass.feedForward(pass.selfAttention(x, layer, 0, attention), layer);
      x = arithmetic.norm(x, encoder.norm);
      decoder.layers.forEach((layer, slot) => attention.store(pass.project(x, layer.crossKeyValue), 2, slot));
    });
  }

  /** Evaluates every tree's pending cells in one step. */
  decode(batch: readonly Continuation[], lora: Lora | null): Prediction[][] {
    const { sizes, embedding, decoder, output } = this.weights;
    const tokens: number[] = [];
    const own = batch.map(({ tree, cache }): Span => {
      const mask = decoder.bias.forTree(tree, paddedCells(tree.size));
      const firstRow = tokens.push(...tree.tokens.slice(tree.evaluated)) - tree.pending;
      return { firstRow, rows: tree.pending, cache, firstCell: tree.evaluated, cells: tree.size, mask };
    });
    const across = batch.map(({ source: { cross, tokens } }, i): Span => {
      const mask = new Float32Array(paddedCells(tokens.length)).fill(-Infinity, tokens.length);
      return { ...own[i]!, cache: cross, cells: tokens.length, mask };
    });
    const wantedRows = batch.flatMap(({ wanted: { cells } }, i) =>
      Array.from({ length: cells }, (_, cell) => own[i]!.firstRow + own[i]!.rows - cells + cell),
    );
    const predictionAt = this.compute(batch.length, (graph, arithmetic) => {
      const pass = new Pass(graph, arithmetic, lora);
      const [self, cross] = [arithmetic.attention(own, "decoder"), arithmetic.attention(across, "decoder")];
      let x = arithmetic.pick(embedding, tokens);
      decoder.layers.forEach((layer, slot) => {
        x = pass.feedForward(pass.crossAttention(pass.selfAttention(x, layer, slot, self), layer, slot, cross), layer);
      });
      const logits = graph.output(
        arithmetic.product(output, arithmetic.norm(arithmetic.pick(x, wantedRows), decoder.norm)),
      );
      const most = Math.max(...batch.map(({ wanted }) => wanted.top));
      return predictions(graph, logits, sizes.vocabulary, arithmetic.rank(logits, this.bans, most));
    });
    for (const { tree } of batch) tree.evaluated = tree.size;
    let next = 0;
    return batch.map(({ wanted }) => Array.from({ length: wanted.cells }, () => predictionAt(next++, wanted.top)));
  }

  private compute<T>(sequences: number, build: (graph: Graph, arithmetic: Arithmetic) => T): T {
    const { kernels } = this;
    const { sizes, encoder, decoder } = this.weights;
    const layers = 1 + Math.max(encoder.layers.length, decoder.layers.length);
    const tensors = TENSORS.perLayer + (kernels ? 0 : sequences * TENSORS.perLayerAndSequence);
    return this.runner.compute(layers * tensors, (graph) =>
      build(graph, kernels ? new KernelArithmetic(graph, sizes, kernels) : new GgmlArithmetic(graph, sizes)),
    );
  }
}

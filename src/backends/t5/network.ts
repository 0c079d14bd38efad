import { TYPE, type Tensor } from "../ggml/api.js";
import type { Device } from "../ggml/device.js";
import { useGguf } from "../ggml/gguf-reader.js";
import { GraphRunner, type Graph } from "../ggml/graph.js";
import { TensorGroup } from "../ggml/memory.js";
import { KeyValueCache, paddedCells } from "./key-value-cache.js";
import { loadLora, type Lora } from "./lora.js";
import { Pass, type Span } from "./pass.js";
import { predictAll, predictAmong, type Prediction } from "./prediction.js";
import type { TokenTree } from "./token-tree.js";
import { Tokenizer } from "./tokenizer.js";
import { loadWeights, type Weights } from "./weights.js";

export interface Source {
  tokens: readonly number[];
  /** Receives the keys and values of cross-attention. */
  cross: KeyValueCache;
}

/** What to predict: the `top` tokens after each of the last `cells`, or the odds `among` some after the last. */
export type Wanted = { cells: number; top: number } | { among: readonly number[] };

export interface Continuation {
  source: Source;
  tree: TokenTree;
  cache: KeyValueCache;
  wanted: Wanted;
}

/** Upper bounds on the tensors that a layer adds to a graph. */
const TENSORS = { perLayer: 80, perLayerAndSequence: 32 };

/** Flan-T5 on one device: its tokeniser, its weights and its two passes. */
export class Network {
  readonly tokenizer: Tokenizer;
  readonly startToken: number;
  readonly bytesPerCell: number;
  private readonly weights: Weights;
  private readonly runner: GraphRunner;
  /** Added to the logits before ranking them. */
  private readonly bans: Tensor;

  constructor(
    private readonly device: Device,
    path: string,
  ) {
    const advice = "Give a Flan-T5 GGUF, or delete this file so that it is converted again.";
    [this.weights, this.tokenizer] = useGguf(device, path, "model_unavailable", advice, (file) => {
      const weights = loadWeights(device, file);
      const tokenizer = new Tokenizer(device.libraries, path);
      if (tokenizer.size !== weights.sizes.vocabulary) throw new Error("its vocabulary does not match its embeddings");
      return [weights, tokenizer] as const;
    });
    const { sizes, decoder, startToken } = this.weights;
    this.startToken = startToken;
    this.bytesPerCell = KeyValueCache.bytesPerCell(decoder.layers.length, sizes.inner);
    this.runner = new GraphRunner(device);

    const bans = new Float32Array(sizes.vocabulary);
    for (const token of this.tokenizer.banned) bans[token] = -Infinity;
    const group = new TensorGroup(device, 1);
    this.bans = group.declare(TYPE.f32, bans.length);
    group.allocate();
    device.ggml.backend_tensor_set(this.bans, bans, 0, bans.byteLength);
  }

  loadLora(path: string): Lora {
    const advice = "Give an adapter that was trained on this base model.";
    return useGguf(this.device, path, "invalid_adapter", advice, (file) =>
      loadLora(this.device, file, this.weights.linears),
    );
  }

  /** A cache of at least `cells`, which takes over the contents of a `smaller` one and frees it. */
  newCache(cells: number, smaller?: KeyValueCache): KeyValueCache {
    const cache = new KeyValueCache(this.device, this.weights.decoder.layers.length, this.weights.sizes.inner, cells);
    if (smaller) this.runner.compute(TENSORS.perLayer, (graph) => smaller.copyTo(graph, cache));
    smaller?.free();
    return cache;
  }

  /** Runs the encoder over the sources, and fills their cross-attention caches. */
  encode(sources: readonly Source[], lora: Lora | null): void {
    const { sizes, embedding, encoder, decoder } = this.weights;
    this.compute(sources.length, (graph) => {
      const tokens: number[] = [];
      const spans = sources.map(({ tokens: own, cross }): Span => {
        const [rows, keys] = [own.length, cross.capacity];
        const mask = graph.input(encoder.bias.forSource(rows, keys), keys, rows, 1, sizes.heads);
        return { firstRow: tokens.push(...own) - rows, rows, cache: cross, firstCell: 0, keys, mask };
      });
      const pass = new Pass(graph, sizes, lora, "encoder", tokens.length);
      let x = this.pick(graph, embedding, tokens);
      // The cache's first layer is scratch space until the encoder is done.
      for (const layer of encoder.layers) x = pass.feedForward(pass.selfAttention(x, layer, 0, spans), layer);
      x = pass.norm(x, encoder.norm);
      decoder.layers.forEach((layer, slot) => {
        const projected = pass.project(x, layer.crossKeyValue);
        for (const span of spans) pass.store(projected, 2, slot, span);
      });
    });
  }

  /** Evaluates every tree's pending cells in one step. */
  decode(batch: readonly Continuation[], lora: Lora | null): Prediction[][] {
    const { sizes, embedding, decoder } = this.weights;
    const predictions = this.compute(batch.length, (graph) => {
      const tokens: number[] = [];
      const own = batch.map(({ tree, cache }): Span => {
        const [rows, keys] = [tree.pending, paddedCells(tree.size)];
        const mask = graph.input(decoder.bias.forTree(tree, keys), keys, 1, rows, sizes.heads);
        const firstRow = tokens.push(...tree.tokens.slice(tree.evaluated)) - rows;
        return { firstRow, rows, cache, firstCell: tree.evaluated, keys, mask };
      });
      const across = batch.map(({ source: { cross, tokens } }, i): Span => {
        const mask = graph.input(new Float32Array(cross.capacity).fill(-Infinity, tokens.length));
        return { ...own[i]!, cache: cross, keys: cross.capacity, mask };
      });
      const pass = new Pass(graph, sizes, lora, "decoder", tokens.length);
      let x = this.pick(graph, embedding, tokens);
      decoder.layers.forEach((layer, slot) => {
        x = pass.selfAttention(x, layer, slot, own);
        const queries = pass.project(pass.norm(x, layer.crossNorm), layer.crossQuery);
        x = pass.feedForward(pass.attend(x, queries, 1, layer.crossOut, slot, across), layer);
      });
      const requests = batch.map(({ wanted }, i) => ({ wanted, end: own[i]!.firstRow + own[i]!.rows }));
      const states = graph.ggml.reshape_3d(graph.context, pass.norm(x, decoder.norm), sizes.width, tokens.length, 1);
      return this.predict(graph, states, requests);
    });
    for (const { tree } of batch) tree.evaluated = tree.size;
    return predictions;
  }

  /** Runs the output layer on the wanted rows only. A sequence's rows stop before its `end`. */
  private predict(graph: Graph, states: Tensor, requests: { wanted: Wanted; end: number }[]): Prediction[][] {
    const { ggml, context } = graph;
    const { output, sizes } = this.weights;
    const pick = (rows: number[]) => this.pick(graph, states, rows);
    const lastRows = (end: number, length: number) => Array.from({ length }, (_, i) => end - length + i);
    const rows = requests.flatMap(({ wanted, end }) => ("cells" in wanted ? lastRows(end, wanted.cells) : []));
    const most = Math.max(...requests.map(({ wanted }) => ("top" in wanted ? wanted.top : 0)));
    const logits = rows.length > 0 ? ggml.mul_mat(context, output, pick(rows)) : undefined;
    const predictionAt = logits ? predictAll(graph, logits, sizes.vocabulary, this.bans, most) : undefined;
    let next = 0;
    return requests.map(({ wanted, end }) =>
      "among" in wanted
        ? [predictAmong(graph, output, pick([end - 1]), wanted.among)]
        : Array.from({ length: wanted.cells }, () => predictionAt!(next++, wanted.top)),
    );
  }

  private pick({ ggml, context, input, arrange }: Graph, table: Tensor, rows: number[]): Tensor {
    return arrange(ggml.get_rows(context, table, input(Int32Array.from(rows))), this.weights.sizes.width, rows.length);
  }

  private compute<T>(sequences: number, build: (graph: Graph) => T): T {
    const layers = 1 + Math.max(this.weights.encoder.layers.length, this.weights.decoder.layers.length);
    return this.runner.compute(layers * (TENSORS.perLayer + sequences * TENSORS.perLayerAndSequence), build);
  }
}

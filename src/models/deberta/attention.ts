import type { Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";
import type { Weights } from "./weights.js";

const FLOAT = 4;

/** A layer's query and key of every distance between two tokens. Row `limit - 1` is that of no distance. */
export interface Positions {
  /** By the query's place less the key's. */
  queries: Tensor;
  /** By the key's place less the query's. */
  keys: Tensor;
}

/** The row of the embedding of a query's place less a key's. Far distances share rows, on a logarithmic scale. */
export function distanceRow(distance: number, { buckets, limit }: Pick<Weights, "buckets" | "limit">): number {
  const [near, size] = [buckets / 2, Math.abs(distance)];
  const far = Math.ceil((Math.log(size / near) / Math.log((limit - 1) / near)) * (near - 1)) + near;
  return buckets + Math.sign(distance) * (size <= near ? size : far);
}

/**
 * DeBERTa's disentangled attention, for sequences laid end to end. A score is the sum of three products: the query
 * with the key, the query with the distance's key, and the key with the distance's query.
 */
export function attend(
  { ggml, context, multiply }: Graph,
  { width, heads, limit }: Weights,
  [queries, keys, values]: readonly [Tensor, Tensor, Tensor],
  positions: Positions,
  lengths: readonly number[],
): Tensor {
  const headWidth = width / heads;
  const row = width * FLOAT;
  const byHead = (rows: Tensor, first: number, count: number): Tensor =>
    ggml.view_4d(context, rows, headWidth, count, heads, 1, row, headWidth * FLOAT, row * count, first * row);

  let first = 0;
  const mixed = lengths.map((n) => {
    const [query, key] = [queries, keys].map((rows) => ggml.cont(context, byHead(rows, first, n))) as [Tensor, Tensor];
    const value = ggml.cont(context, ggml.transpose(context, byHead(values, first, n)));
    first += n;
    // Each token meets all 2n - 1 distances. Reading each row one place further left picks out those that it has.
    const span = 2 * n - 1;
    const withDistances = (table: Tensor, tokens: Tensor): Tensor => {
      const all = multiply(byHead(table, limit - n, span), tokens);
      const strides = [(span - 1) * FLOAT, span * n * FLOAT, span * n * heads * FLOAT] as const;
      return ggml.view_4d(context, all, n, n, heads, 1, ...strides, (n - 1) * FLOAT);
    };
    const fromKeys = ggml.cont(context, ggml.transpose(context, withDistances(positions.queries, key)));
    const fromQueries = ggml.add(context, multiply(key, query), withDistances(positions.keys, query));
    const scores = ggml.add(context, fromQueries, fromKeys);
    const found = multiply(value, ggml.soft_max_ext(context, scores, null, 1 / Math.sqrt(3 * headWidth), 0));
    return ggml.reshape_3d(context, ggml.cont(context, ggml.permute(context, found, 0, 2, 1, 3)), width, n, 1);
  });
  return mixed.reduce((all, next) => ggml.concat(context, all, next, 1));
}

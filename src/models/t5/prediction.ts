import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import type { Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";
import type { Ranking } from "./arithmetic.js";

/** What may follow one cell. It reads from the device, so it is valid only until the next step. */
export interface Prediction {
  /** The likeliest tokens that may be written, best first. */
  top(): number[];
  logit(token: number): number;
  logProbability(token: number): number;
}

/** The device ranks the vocabulary, and only the numbers asked for are fetched. */
export function predictions(
  graph: Graph,
  logits: Tensor,
  vocabulary: number,
  ranking: Ranking,
): (row: number, wanted: number) => Prediction {
  return (row, wanted) => {
    const logit = (token: number) => readFloats(graph, logits, row * vocabulary + token)[0]!;
    let ranked: number[] | undefined;
    let normaliser: number | undefined;
    const top = () => {
      if (ranked) return ranked;
      const scored = ranking.best(row).map((token) => ({ token, score: logit(token) }));
      scored.sort((a, b) => b.score - a.score || a.token - b.token);
      return (ranked = scored.slice(0, wanted).map(({ token }) => token));
    };
    const logProbability = (token: number) =>
      logit(token) - (normaliser ??= ranking.normaliser(row, top()[0]!, logit(top()[0]!)));
    return { top, logit, logProbability };
  };
}

export function readFloats({ ggml }: Graph, tensor: Tensor, index: number, count = 1): Float32Array {
  const values = new Float32Array(count);
  ggml.backend_tensor_get(tensor, values, index * values.BYTES_PER_ELEMENT, values.byteLength);
  if (values.every(Number.isFinite)) return values;
  const message = `The model's arithmetic overflowed. Try ${spelt({ gpu: "off" })}, and check that the model and adapter are intact.`;
  throw new GraphtellError("model_unavailable", message);
}

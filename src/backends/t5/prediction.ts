import { logSumExp } from "../decoding.js";
import { GraphtellError } from "../../core/errors.js";
import type { Tensor } from "../ggml/api.js";
import type { Graph } from "../ggml/graph.js";

/** What may follow one cell. It reads from the device, so it is valid only until the next step. */
export interface Prediction {
  /** The likeliest tokens that may be written, best first. */
  top(): number[];
  logit(token: number): number;
  logProbability(token: number): number;
}

/** Predictions over the whole vocabulary. The device ranks them, and only the numbers asked for are fetched. */
export function predictAll(
  graph: Graph,
  rawLogits: Tensor,
  vocabulary: number,
  bans: Tensor,
  most: number,
): (row: number, wanted: number) => Prediction {
  const { ggml, context, output } = graph;
  const logits = output(rawLogits);
  const probabilities = output(ggml.soft_max(context, logits));
  const best = output(ggml.top_k(context, ggml.add(context, logits, bans), most));
  return (row, wanted) => {
    const logit = (token: number) => readFloat(graph, logits, row * vocabulary + token);
    let ranked: number[] | undefined;
    const top = () => {
      if (ranked) return ranked;
      const tokens = new Int32Array(most);
      ggml.backend_tensor_get(best, tokens, row * tokens.byteLength, tokens.byteLength);
      const scored = Array.from(tokens, (token) => ({ token, score: logit(token) }));
      scored.sort((a, b) => b.score - a.score || a.token - b.token);
      return (ranked = scored.slice(0, wanted).map(({ token }) => token));
    };
    // By way of the best token, since a rare one's probability underflows.
    const logProbability = (token: number) => {
      const anchor = top()[0]!;
      return logit(token) - logit(anchor) + Math.log(readFloat(graph, probabilities, row * vocabulary + anchor));
    };
    return { top, logit, logProbability };
  };
}

/** A prediction among a few tokens, from their rows of the output layer alone. */
export function predictAmong(graph: Graph, outputLayer: Tensor, state: Tensor, tokens: readonly number[]): Prediction {
  const { ggml, context, input, output } = graph;
  const rows = ggml.get_rows(context, outputLayer, input(Int32Array.from(tokens)));
  const logits = output(ggml.mul_mat(context, rows, state));
  const logit = (token: number) => readFloat(graph, logits, tokens.indexOf(token));
  let normaliser: number | undefined;
  return {
    top: () => tokens.toSorted((a, b) => logit(b) - logit(a)),
    logit,
    logProbability: (token) => logit(token) - (normaliser ??= logSumExp(tokens.map(logit))),
  };
}

const fetched = new Float32Array(1);

function readFloat({ ggml }: Graph, tensor: Tensor, index: number): number {
  ggml.backend_tensor_get(tensor, fetched, index * fetched.byteLength, fetched.byteLength);
  if (Number.isFinite(fetched[0])) return fetched[0]!;
  const message = "The model's arithmetic overflowed. Try --gpu off, and check that the model and adapter are intact.";
  throw new GraphtellError("model_unavailable", message);
}

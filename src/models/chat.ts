// What the back ends that take a few-shot chat have in common.
import { GraphtellError } from "../core/errors.js";
import type { Exchange, WriteOptions } from "../core/model.js";
import { checkCounts } from "./decoding.js";

export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** A part's question and its answer must fit after the examples, or every sentence would be a template. */
const LEAST_ROOM = 320;
/** For the candidates that stand in for beams. */
const VARIED = { temperature: 0.8, seed: 0 };

/** No system message, since some templates refuse one. */
export const messagesOf = (examples: readonly Exchange[], question: string): Message[] => [
  ...examples.flatMap(({ user, assistant }): Message[] => [
    { role: "user", content: user },
    { role: "assistant", content: assistant },
  ]),
  { role: "user", content: question },
];

export function checkRoom(examples: number, window: number): void {
  if (examples + LEAST_ROOM <= window) return;
  const message = `The model reads ${window} tokens at most, and the prompts need ${examples + LEAST_ROOM}. Use a model, or a server setting, with a longer context.`;
  throw new GraphtellError("model_unavailable", message);
}

/** How each candidate is drawn. A decoder has no beams: in their place come the greedy text and then fixed samples. */
export function samplingsOf(options: WriteOptions): NonNullable<WriteOptions["sampling"]>[] {
  checkCounts(options);
  const { candidates = 1, sampling } = options;
  if (!sampling)
    return Array.from({ length: candidates }, (_, i) => (i === 0 ? { ...VARIED, temperature: 0 } : VARIED));
  if (!Number.isFinite(sampling.temperature) || sampling.temperature < 0 || !Number.isFinite(sampling.seed)) {
    throw new GraphtellError("invalid_request", "Cannot sample. Give a temperature from 0, and a number as the seed.");
  }
  return Array.from({ length: sampling.temperature === 0 ? 1 : candidates }, () => sampling);
}

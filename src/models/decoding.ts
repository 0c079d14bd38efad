// What the back ends' ways of writing and choosing have in common.
import { GraphtellError } from "../core/errors.js";
import type { Candidate, Choice, Question, WriteOptions } from "../core/model.js";
import { LIMITS } from "../core/schemas.js";

export interface Generated<T> {
  value: T;
  generatedTokens: number;
}

/** A continuation so far. It is over once it has a `finish`. */
export interface Progress {
  text: string;
  length: number;
  finish?: Candidate["finish"];
}

export function checkLength(what: string, tokens: number, limit: number): void {
  if (tokens <= limit) return;
  const message = `${what} takes ${tokens} tokens, and the model's limit is ${limit}. Shorten it or split it.`;
  throw new GraphtellError("input_too_long", message, { details: { tokens, limit } });
}

export function checkCounts({ maxTokens, candidates = 1 }: WriteOptions): void {
  if (!Number.isInteger(maxTokens) || maxTokens < 1) {
    throw new GraphtellError("invalid_request", `maxTokens is ${maxTokens}. Give a whole number from 1.`);
  }
  if (!Number.isInteger(candidates) || candidates < 1 || candidates > LIMITS.beams) {
    throw new GraphtellError("invalid_request", `Cannot write ${candidates} candidates. Give 1 to ${LIMITS.beams}.`);
  }
}

/** Adds one token's text, which is null for an end token. */
export function extend({ text, length }: Progress, piece: string | null, { stop, maxTokens }: WriteOptions): Progress {
  length++;
  if (piece === null) return { text, length, finish: "stop" };
  text += piece;
  const stops = stop.map((mark) => text.indexOf(mark)).filter((index) => index >= 0);
  if (stops.length > 0) return { text: text.slice(0, Math.min(...stops)), length, finish: "stop" };
  return { text, length, finish: length >= maxTokens ? "length" : undefined };
}

/** The tokens that all of a question's answers begin with, and the rest of each, which is at least one. */
export function splitChoices(
  { written, choices }: Question,
  encode: (text: string) => number[],
): { prefix: number[]; endings: number[][] } {
  // As a whole, because a token may span the join and the trainer saw whole texts.
  const texts = choices.map((choice) => encode(written + choice));
  if (texts.length === 0 || texts.some((tokens) => tokens.length === 0)) {
    throw new GraphtellError("invalid_request", "A question has no choices, or a blank one. Give each some text.");
  }
  let shared = 0;
  while (texts.every((tokens) => shared + 1 < tokens.length && tokens[shared] === texts[0]![shared])) shared++;
  return { prefix: texts[0]!.slice(0, shared), endings: texts.map((tokens) => tokens.slice(shared)) };
}

/** `scores` are log-probabilities, up to a common constant. */
export function likeliestChoice(scores: readonly number[]): Choice {
  const index = scores.indexOf(Math.max(...scores));
  return { index, probability: Math.exp(scores[index]! - logSumExp(scores)) };
}

export function logSumExp(values: readonly number[] | Float32Array): number {
  let [largest, sum] = [-Infinity, 0];
  for (const value of values) largest = Math.max(largest, value);
  for (const value of values) sum += Math.exp(value - largest);
  return largest + Math.log(sum);
}

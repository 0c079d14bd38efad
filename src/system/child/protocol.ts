import { type ErrorCode, GraphtellError } from "../../core/errors.js";

/** Both travel in arrays, so that calls made together arrive together and share a model's batch. */
export type Request = { id: number; method: string; args: unknown[] } | { id: number; cancel: true };
/** A call gets any number of events, then a result or an error. */
export type Reply = { id: number } & ({ event: unknown } | { result: unknown } | { error: SentError });

/** Cloning an error would lose its code. */
type SentError = { name: string; message: string; stack?: string; code?: unknown; details?: unknown };

export function packError(error: unknown): SentError {
  const { name, message, stack, code, details }: SentError = error instanceof Error ? error : new Error(String(error));
  return { name, message, stack, code, details: error instanceof GraphtellError ? details : undefined };
}

export function unpackError({ name, message, stack, code, details }: SentError): Error {
  if (name === "GraphtellError") return new GraphtellError(code as ErrorCode, message, { details });
  return Object.assign(new Error(message), { name, stack, code });
}

/** Holds the parent's spellings of settings as JSON, since a child's messages reach the same reader. */
export const SPELLINGS_VARIABLE = "GRAPHTELL_PARENT_SPELLINGS";

/** The pipe on which a thread of the child writes a `Pulse` on each line, whatever its main thread is doing. */
export const LIFELINE_FD = 4;
export const PULSE_MS = 250;
export const NO_CALL = -1;

export type Pulse = [
  /** It grows for as long as the event loop turns. */
  beats: number,
  /** The call whose code ran last, if the child traces that. */
  running: number,
  /** 1 while one of the child's own children is in trouble. */
  troubled: number,
];

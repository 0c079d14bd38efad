import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { type ErrorCode, GraphtellError } from "../core/errors.js";
import { type Env, logFault, REQUEST_ID } from "./log.js";

export type RefusalCode =
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "method_not_allowed"
  | "body_too_large"
  | "unsupported_media_type"
  | "key_reused"
  | "overloaded"
  | "internal"
  | "not_ready";

const STATUSES: Record<ErrorCode | RefusalCode, ContentfulStatusCode> = {
  invalid_request: 400,
  invalid_file: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  body_too_large: 413,
  unsupported_media_type: 415,
  invalid_graph: 422,
  input_too_long: 422,
  not_verified: 422,
  invalid_adapter: 422,
  key_reused: 422,
  overloaded: 429,
  output_failed: 500,
  training_failed: 500,
  internal: 500,
  not_ready: 503,
  model_unavailable: 503,
  jobs_unavailable: 503,
  database_unavailable: 503,
  timed_out: 504,
};

/** A request that the service itself turns away. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export const Failure = z.object({
  error: z.object({
    code: z.string().describe("For programs."),
    message: z.string().describe("What is wrong, where, and what to do."),
    details: z.unknown().optional().describe("Such as the `path` of a bad field, or the `line` of a bad file."),
  }),
});
export type Failure = z.infer<typeof Failure>;

/** A fault of ours is logged, and the client learns only that there was one. */
export function shownError(c: Context<Env>, error: unknown): GraphtellError | Refusal {
  if (error instanceof GraphtellError || error instanceof Refusal) return error;
  // A client that leaves aborts its work, which is no fault.
  if (!c.req.raw.signal.aborted) logFault(c.var.logger, error);
  return new Refusal("internal", `The service failed. Its log says where, under this reply's ${REQUEST_ID}.`);
}

export function failureOf(c: Context<Env>, thrown: unknown): { status: ContentfulStatusCode; body: Failure } {
  const error = shownError(c, thrown);
  const { code, message } = error;
  const status = STATUSES[code];
  c.set("code", code);
  return { status, body: { error: { code, message, details: "details" in error ? error.details : undefined } } };
}

import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, GraphtellError } from "../core/errors.js";

export type RefusalCode =
  | "forbidden"
  | "not_found"
  | "method_not_allowed"
  | "body_too_large"
  | "unsupported_media_type"
  | "overloaded"
  | "not_ready";

const STATUSES: Record<ErrorCode | RefusalCode | "internal", ContentfulStatusCode> = {
  invalid_request: 400,
  invalid_file: 400,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  body_too_large: 413,
  unsupported_media_type: 415,
  invalid_graph: 422,
  input_too_long: 422,
  not_verified: 422,
  invalid_adapter: 422,
  overloaded: 429,
  output_failed: 500,
  training_failed: 500,
  internal: 500,
  not_ready: 503,
  model_unavailable: 503,
};

/** A request that the service itself turns away. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Failure {
  status: ContentfulStatusCode;
  body: { error: { code: string; message: string; details?: unknown } };
}

/** A fault of ours is logged, and the client learns only that there was one. */
export function failureOf(error: unknown, log: (message: string) => void): Failure {
  if (error instanceof GraphtellError || error instanceof Refusal) {
    const details = error instanceof GraphtellError ? error.details : undefined;
    return { status: STATUSES[error.code], body: { error: { code: error.code, message: error.message, details } } };
  }
  log(error instanceof Error ? (error.stack ?? error.message) : String(error));
  const message = "The service failed. Its log has the cause.";
  return { status: STATUSES.internal, body: { error: { code: "internal", message } } };
}

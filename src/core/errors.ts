export type ErrorCode =
  /** The request or a setting is malformed. */
  | "invalid_request"
  /** A file cannot be read, decoded or parsed. */
  | "invalid_file"
  /** The graph is well formed but holds nothing to describe. */
  | "invalid_graph"
  | "input_too_long"
  | "not_verified"
  /** The adapter is damaged, or was made for another base model. */
  | "invalid_adapter"
  /** The model cannot be fetched, converted or loaded, or its process has stopped. */
  | "model_unavailable"
  /** The work overran its limit, and was ended. */
  | "timed_out"
  /** A results file is locked, or its disk is full. */
  | "output_failed"
  /** The jobs' folder or Redis cannot be used. */
  | "jobs_unavailable"
  /** A SPARQL endpoint or a Neo4j server cannot be read. */
  | "database_unavailable"
  | "training_failed";

/** Programs read `code`; people read the message, which says what is wrong, where, and what to do. */
export class GraphtellError extends Error {
  override readonly name = "GraphtellError";
  readonly details?: unknown;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { details?: unknown },
  ) {
    super(message, options);
    this.details = options?.details;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The first cause, where `fetch` hides the one that helps, such as a refused connection or an unknown certificate. */
export const rootMessageOf = (error: unknown): string =>
  error instanceof Error && error.cause ? rootMessageOf(error.cause) : messageOf(error) || "no connection";

import type { CallOptions } from "./engine.js";
import { GraphtellError } from "./errors.js";

const closedError = (): GraphtellError =>
  new GraphtellError("model_unavailable", "The engine is closed. Create another with createEngine().");

/** The requests under way, so that closing can stop them. */
export class Calls {
  private readonly running = new Set<AbortController>();
  private isClosed = false;

  get count(): number {
    return this.running.size;
  }

  /** However a request ends, `end` stops whatever it still has under way. */
  begin({ signal }: CallOptions = {}): { signal: AbortSignal; end: () => void } {
    if (this.isClosed) throw closedError();
    signal?.throwIfAborted();
    const request = new AbortController();
    const end = (): void => {
      request.abort(signal?.reason);
      signal?.removeEventListener("abort", end);
      this.running.delete(request);
    };
    signal?.addEventListener("abort", end);
    this.running.add(request);
    return { signal: request.signal, end };
  }

  close(): void {
    this.isClosed = true;
    for (const request of this.running) request.abort(closedError());
  }
}

/** The whole result at the end of a stream. */
export async function resultOf<Result>(
  events: AsyncIterable<{ event: "sentence"; data: unknown } | { event: "done"; data: Result }>,
): Promise<Result> {
  for await (const each of events) if (each.event === "done") return each.data;
  throw new Error("The stream ended without a result.");
}

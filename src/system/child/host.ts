import { useSpellings } from "../../core/spelling.js";
import { Lifeline } from "./lifeline.js";
import { NO_CALL, packError, type Reply, type Request, SPELLINGS_VARIABLE } from "./protocol.js";

export interface Call {
  method: string;
  args: unknown[];
  signal: AbortSignal;
  emit(event: unknown): void;
}

const replies: Reply[] = [];

function send(reply: Reply): void {
  // The tick follows all the replies of a model's step, and comes before its next step.
  if (replies.push(reply) === 1) process.nextTick(() => process.send!(replies.splice(0), () => {}));
}

/** Tells the parent of something that belongs to no call. */
export const announce = (event: unknown): void => send({ id: NO_CALL, event });

/**
 * Makes this process answer the calls of its parent's `Child`, until the parent leaves. With `tracesCalls`, a stall is
 * blamed on the call that caused it, which suits work that calls do not share.
 */
export function host(answer: (call: Call) => Promise<unknown>, { tracesCalls = false } = {}): void {
  // A service manager signals every process, and the parent needs its work finished.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  process.on("disconnect", () => process.exit());
  useSpellings(JSON.parse(process.env[SPELLINGS_VARIABLE]!));
  const lifeline = new Lifeline();
  if (tracesCalls) lifeline.traceCalls();

  const underWay = new Map<number, AbortController>();

  async function run(id: number, method: string, args: unknown[]): Promise<void> {
    const controller = new AbortController();
    underWay.set(id, controller);
    try {
      const emit = (event: unknown) => send({ id, event });
      send({ id, result: await answer({ method, args, signal: controller.signal, emit }) });
    } catch (error) {
      send({ id, error: packError(error) });
    } finally {
      underWay.delete(id);
    }
  }

  process.on("message", (requests: Request[]) => {
    for (const request of requests) {
      if ("cancel" in request) underWay.get(request.id)?.abort();
      else lifeline.runAs(request.id, () => void run(request.id, request.method, request.args));
    }
  });
}

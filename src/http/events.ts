import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { failureOf } from "./errors.js";
import type { Env } from "./log.js";

/** Keeps proxies from closing a quiet stream. */
const PING_MS = 30_000;

/**
 * Answers with server-sent events. The first is awaited before the 200, so that an unusable request still gets its
 * status; a later failure is an `error` event.
 */
export async function sendEvents(
  c: Context<Env>,
  events: AsyncGenerator<{ event: string; data: unknown }, void>,
): Promise<Response> {
  const first = await events.next();
  const { signal } = c.req.raw;
  // nginx would hold the events back until its buffer is full.
  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    const send = (event: string, data: unknown) => stream.writeSSE({ event, data: JSON.stringify(data) });
    const ping = setInterval(() => void stream.write(": ping\n\n"), PING_MS).unref();
    // Nobody reads the stream of a client that has left, so a write to it would wait for ever.
    if (signal.aborted) stream.abort();
    try {
      if (!first.done) await send(first.value.event, first.value.data);
      for await (const { event, data } of events) await send(event, data);
    } catch (error) {
      if (!signal.aborted) await send("error", failureOf(c, error).body);
    } finally {
      clearInterval(ping);
    }
  });
}

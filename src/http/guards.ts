import { setImmediate as nextTurn } from "node:timers/promises";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { MEBIBYTE } from "../input/formats/limits.js";
import { Refusal } from "./errors.js";

const MAX_BODY_BYTES = 8 * MEBIBYTE;

export const withinLimit: MiddlewareHandler = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: () => {
    const message = `The body is larger than the limit of ${MAX_BODY_BYTES / MEBIBYTE} MiB. Split it into several requests.`;
    throw new Refusal("body_too_large", message);
  },
});

export const jsonOnly: MiddlewareHandler = (c, next) => {
  if (/^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "")) return withinLimit(c, next);
  throw new Refusal("unsupported_media_type", "Send JSON, with the header Content-Type: application/json.");
};

/** Starts one request in each turn of the event loop, so that a probe need not wait for a whole burst to be parsed. */
export function oneEachTurn(): MiddlewareHandler {
  let last = Promise.resolve();
  return (_c, next) => (last = last.then(() => nextTurn())).then(next);
}

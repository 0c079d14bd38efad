import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { MEBIBYTE } from "../formats/limits.js";
import { Refusal } from "./errors.js";

const MAX_BODY_BYTES = 8 * MEBIBYTE;

export const isLoopback = (host: string): boolean => /^(localhost|(::ffff:)?127(\.\d+){3}|::1|\[::1\])$/i.test(host);

/**
 * Keeps web pages from using the service through their visitor's browser. A page elsewhere shows in `Origin`, and one
 * whose name has been pointed at this machine shows in `Host`.
 */
export const sameSiteOnly =
  (loopback: boolean): MiddlewareHandler =>
  async (c, next) => {
    const { host, hostname } = new URL(c.req.url);
    if (loopback && !isLoopback(hostname)) {
      throw new Refusal(
        "forbidden",
        "The Host header is not this machine's. Call the service as localhost or 127.0.0.1.",
      );
    }
    const origin = c.req.header("origin");
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      throw new Refusal("forbidden", "Pages of another origin may not call this service. Call it from their server.");
    }
    await next();
  };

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

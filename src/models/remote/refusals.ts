import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";

/** The server answered with an error. */
export class Refusal extends GraphtellError {
  constructor(
    readonly status: number,
    message: string,
    retryAfterSeconds: number,
  ) {
    super("model_unavailable", message, { details: retryAfterSeconds ? { retryAfterSeconds } : undefined });
  }
}

const TOO_LONG = /context (size|length|window)|exceed_context|maximum model length|too many tokens/i;

export const isTooLong = (status: number, body: string): boolean => status !== 429 && TOO_LONG.test(body);

/** `Retry-After` is a number of seconds or a date. Without one, 0. */
export function secondsToWait(headers: Headers): number {
  const header = headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Math.max(0, Math.ceil(seconds || 0));
}

/** The fields under which servers nest their reason, the most telling first. */
const REASON_FIELDS = ["metadata", "raw", "error", "message", "detail", "msg", "choices"];

/** The words in an error's body, however it is nested. */
export function reasonIn(body: unknown): string {
  if (typeof body === "string") return body;
  if (Array.isArray(body)) return reasonIn(body[0]);
  const fields = z.record(z.string(), z.unknown()).safeParse(body).data ?? {};
  for (const name of REASON_FIELDS) {
    const reason = name in fields && reasonIn(fields[name]);
    if (reason) return reason;
  }
  return "";
}

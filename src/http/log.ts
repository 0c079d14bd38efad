import { randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { type Logger, pino } from "pino";
import { traceOf } from "../system/faults.js";
import type { Metrics } from "./metrics.js";

export type Env = {
  Bindings: HttpBindings;
  /** `code` is that of the error that the client was sent. */
  Variables: { logger: Logger; code?: string };
};

export const REQUEST_ID = "X-Request-Id";
/** nginx's status for a client that left. */
const CLIENT_LEFT = 499;
/** These are polled, and would drown the rest. */
const POLLED = ["/health", "/livez", "/metrics"];

export const createLogger = (write: (line: string) => void): Logger =>
  pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    { write },
  );

export const logFault = (logger: Logger, fault: unknown): void => logger.error({ fault: traceOf(fault) }, "fault");

/** Gives a request its id, and logs and counts it when its last byte is sent. Its route stands for its path. */
export const observed =
  (root: Logger, metrics: Metrics): MiddlewareHandler<Env> =>
  async (c, next) => {
    const arrived = performance.now();
    // A proxy's id is kept only if it cannot be words.
    const requestId = /^[\da-f-]{16,64}$/i.exec(c.req.header(REQUEST_ID) ?? "")?.[0] ?? randomUUID();
    const logger = root.child({ requestId });
    const route = matchedRoutes(c).findLast(({ path }) => !path.includes("*"))?.path ?? "unknown";
    const { outgoing } = c.env;
    c.set("logger", logger);
    outgoing.setHeader(REQUEST_ID, requestId).once("close", () => {
      const status = outgoing.writableFinished ? outgoing.statusCode : CLIENT_LEFT;
      const milliseconds = Math.round(performance.now() - arrived);
      const { code } = c.var;
      metrics.ended(route, status, milliseconds / 1000, code);
      if (status === 200 && POLLED.includes(route)) return;
      logger.info({ method: c.req.method, route, status, code, milliseconds }, "request");
    });
    await next();
  };

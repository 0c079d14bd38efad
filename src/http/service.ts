import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Engine } from "../core/engine.js";
import { GraphtellError, messageOf } from "../core/errors.js";
import { spellings, spelt, useSpellings } from "../core/spelling.js";
import { isLoopback } from "./access.js";
import { type AppOptions, createApp, NOT_READY, type ServiceState } from "./app.js";
import { Refusal } from "./errors.js";
import { createLogger } from "./log.js";
import { AS_QUERY } from "./query.js";
import { SERVICE_DEFAULTS } from "./settings.js";

/** For the errors of requests that ran out of time to reach their clients. */
const FAREWELL_MS = 1000;
/** Longer than proxies keep an idle connection, or one would send on a connection that was just closed. */
const KEEP_ALIVE_MS = 75_000;

export interface ServiceOptions extends Partial<Omit<AppOptions, "state" | "stopping" | "loopback" | "logger">> {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** Seconds that requests have to finish in, once draining begins. */
  drainTime?: number;
  loadEngine(): Promise<Engine>;
  /** Takes each line of JSON. */
  log(line: string): void;
}

export interface Service {
  url: string;
  /** Settles when the model has loaded, or failed to. */
  ready: Promise<Engine>;
  /** Turns new requests away, lets those under way finish, then closes the port, its other users and the engine. */
  drain(closeOthers?: () => Promise<void>): Promise<void>;
}

/** Listens first and loads afterwards, so that a supervisor can tell a slow start from a dead one. */
export async function startService(given: ServiceOptions): Promise<Service> {
  const { host, port, drainTime, loadEngine, log, hosts = [], ...options } = { ...SERVICE_DEFAULTS, ...given };
  useSpellings([...new Set([AS_QUERY, ...spellings()])]);
  const logger = createLogger(log);
  let state: ServiceState = { status: "loading" };
  const stop = new AbortController();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const bound = await listen(server, host, port);
  const loopback = isLoopback(bound.address);
  const own = { hosts: [host, ...hosts], loopback, logger, stopping: stop.signal, state: () => state };
  let app: ReturnType<typeof createApp>;
  try {
    app = createApp({ ...options, ...own });
  } catch (error) {
    // Or the open port would keep the process alive, answering nothing.
    server.close();
    throw error;
  }
  if (!loopback && options.apiKey === undefined) {
    logger.warn(`Anyone who can reach ${host} can use this service. Set GRAPHTELL_API_KEY to ask for a key.`);
  }

  const underWay = new Set<ServerResponse>();
  server.on("request", (_request, response) => {
    underWay.add(response.once("close", () => underWay.delete(response)));
  });
  server.on("request", getRequestListener(app.fetch));
  const finished = (milliseconds: number) =>
    Promise.race([
      Promise.allSettled([...underWay].map((response) => once(response, "close"))),
      delay(milliseconds, undefined, { ref: false }),
    ]);

  const ready = loadEngine().then(async (engine) => {
    if (state.status === "loading") state = { status: "ready", engine };
    else await engine.close();
    return engine;
  });

  async function drain(closeOthers?: () => Promise<void>) {
    const before = state;
    state = { status: "draining" };
    await finished(drainTime * 1000);
    stop.abort(new Refusal("not_ready", NOT_READY.draining));
    await finished(FAREWELL_MS);
    server.close();
    server.closeAllConnections();
    await closeOthers?.();
    if (before.status === "ready") await before.engine.close();
  }

  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    ready,
    drain,
  };
}

async function listen(server: Server, host: string, port: number): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), "listening");
    return server.address() as AddressInfo;
  } catch (cause) {
    const message =
      (cause as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} on ${host} is in use. Stop the program that has it, or choose another with ${spelt("port")}.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(cause)}. Check ${spelt("host")} and ${spelt("port")}.`;
    throw new GraphtellError("invalid_request", message, { cause });
  }
}

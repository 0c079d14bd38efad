import { hash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname as machineName } from "node:os";
import type { Context, MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { spelt } from "../core/spelling.js";
import { Refusal } from "./errors.js";
import { REQUEST_ID } from "./log.js";

export interface Access {
  apiKey?: string;
  /** Origins whose pages may call the service. */
  origins?: string[];
  /** Names that a service with no key answers to, besides this machine's. */
  hosts?: string[];
}

/** The probes, and pages that are the same for everyone. */
const PUBLIC = /^\/(health|livez|openapi\.json|docs\/?|(docs|playground)\/[^/]+)?$/;

export const isPublic = (path: string): boolean => PUBLIC.test(path);

export const isLoopback = (host: string): boolean => /^(localhost|(::ffff:)?127(\.\d+){3}|::1|\[::1\])$/i.test(host);

/** CORS comes first, so that a listed page can read a refusal, and because a preflight carries no key. */
export function accessGuards({ apiKey, origins = [], hosts = [] }: Access, loopback: boolean): MiddlewareHandler[] {
  const allowed = cors({ origin: origins, exposeHeaders: [REQUEST_ID, "Retry-After", "Location", "Mcp-Session-Id"] });
  return [
    (c, next) => (origins.includes(c.req.header("origin") ?? "") ? allowed(c, next) : next()),
    apiKey === undefined ? sameSiteOnly(origins, hosts, loopback) : keyOnly(apiKey),
  ];
}

/** Digests have one length, so the comparison takes the same time whatever was sent. */
const digest = (text: string) => hash("sha256", text, "buffer");

function keyOnly(apiKey: string): MiddlewareHandler {
  const expected = digest(apiKey);
  const hasKey = (c: Context) => {
    const given = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    return timingSafeEqual(digest(given), expected);
  };
  return (c, next) => {
    if (isPublic(c.req.path) || hasKey(c)) return next();
    c.header("WWW-Authenticate", "Bearer");
    throw new Refusal("unauthorized", "The key is missing or wrong. Send the header Authorization: Bearer KEY.");
  };
}

/**
 * Keeps web pages from using the service through their visitor's browser. A page elsewhere shows in `Origin`, and one
 * whose name has been pointed at this machine shows in `Host`. An address cannot be pointed anywhere.
 */
function sameSiteOnly(origins: string[], hosts: string[], loopback: boolean): MiddlewareHandler {
  const names = (loopback ? hosts : [...hosts, machineName()]).map((name) => name.toLowerCase());
  const isAddress = (name: string) => name.startsWith("[") || isIP(name) !== 0;
  const isOurs = (name: string) => isLoopback(name) || names.includes(name) || (!loopback && isAddress(name));
  return (c, next) => {
    const { host, hostname } = new URL(c.req.url);
    if (!isOurs(hostname)) {
      const advice = `Call the service by its address, or start it with ${spelt("allowHost")} NAME or a key.`;
      throw new Refusal("forbidden", `The Host header is not this machine's. ${advice}`);
    }
    const origin = c.req.header("origin");
    if (origin !== undefined && ![`http://${host}`, `https://${host}`, ...origins].includes(origin)) {
      const advice = `Call it from their server, or start it with ${spelt("cors")} ORIGIN.`;
      throw new Refusal("forbidden", `Pages of another origin may not call this service. ${advice}`);
    }
    return next();
  };
}

import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import { GraphtellError, messageOf } from "../core/errors.js";
import { spelt } from "../core/spelling.js";

const RECONNECT_MS = 500;
const COMMAND_MS = 15_000;
const RESEND = 2;

export interface Connection {
  redis: Redis;
  /** The server, without credentials. */
  place: string;
  /** An error that is safe to show. The client's own carry their command, which may hold the password or users' text. */
  failure(error: unknown): GraphtellError;
}

/**
 * Fails if Redis is not there now, and reconnects whenever it is lost later. While it is, a `patient` connection's
 * commands wait, and another's fail at once.
 */
export async function connect(url: string, patient: boolean, onFault: (error: unknown) => void): Promise<Connection> {
  const place = placeOf(url);
  const waiting: RedisOptions = patient
    ? { maxRetriesPerRequest: null }
    : { maxRetriesPerRequest: 0, enableOfflineQueue: false, commandTimeout: COMMAND_MS };
  const redis = new Redis(url, {
    ...{ ...waiting, ...tlsOf(url), lazyConnect: true, protocol: 2, retryStrategy: () => RECONNECT_MS },
    // After a failover the old connection leads to a replica, and a new one to the new primary.
    reconnectOnError(error) {
      if (!/\bREADONLY\b/.test(error.message)) return false;
      onFault(failure("it is a read-only replica"));
      return RESEND;
    },
  });
  const failure = (error: unknown): GraphtellError => {
    const { password } = redis.options;
    const said = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    const why = said.includes("enableOfflineQueue") ? "the connection is lost" : said.replace(/\.$/, "");
    const message = `Cannot use Redis at ${place}: ${password ? why.replaceAll(password, "***") : why}. Check that it is running, and check ${spelt("redis")}.`;
    return new GraphtellError("jobs_unavailable", message);
  };

  // The client reports a wrong database number only as an event, and then uses database 0.
  const complaints: unknown[] = [];
  const complain = (error: unknown) => void complaints.push(error);
  redis.on("error", complain);
  const timeout = setTimeout(() => {
    complain("it does not answer");
    redis.disconnect();
  }, COMMAND_MS);
  await redis.connect().catch(complain);
  clearTimeout(timeout);
  if (complaints.length > 0) {
    redis.disconnect();
    throw failure(complaints[0]);
  }
  redis.off("error", complain).on("error", (error) => onFault(failure(error)));
  return { redis, place, failure };
}

/** Hosted services share an address, and tell their databases apart by the name that the handshake gives. */
function tlsOf(url: string): Pick<RedisOptions, "tls"> {
  if (!url.startsWith("rediss:")) return {};
  const { hostname } = new URL(url);
  return { tls: isIP(hostname.replace(/[[\]]/g, "")) ? {} : { servername: hostname } };
}

function placeOf(url: string): string {
  if (/^\/[^/]/.test(url)) return url.split("?")[0]!;
  const parsed = /^rediss?:\/\//.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped password would otherwise be read as the host, and shown.
  const isWhole = parsed?.host && /^\/?\d*$/.test(parsed.pathname) && !/[#@]/.test(parsed.search + parsed.hash);
  if (isWhole && !/%(?![0-9a-f]{2})/i.test(url)) return parsed.host;
  throw new GraphtellError(
    "invalid_request",
    `${spelt("redis")} is not a Redis URL. Give redis://HOST:PORT, rediss://USER:PASSWORD@HOST:PORT/DB with the password percent-encoded, or a socket's path.`,
  );
}

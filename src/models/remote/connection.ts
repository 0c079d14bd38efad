import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";

export interface ServerOptions {
  /** With the served model's name after `#`, if it has several. */
  url: string;
  /** For one try, in seconds. Default 120. */
  timeout?: number;
  /** The most calls under way at once. Default 4. */
  concurrency?: number;
}

const KEY = "GRAPHTELL_MODEL_KEY";
/** Before each retry, unless the server names a wait. */
const DELAYS_MS = [500, 1000, 2000];
const LONGEST_WAIT_SECONDS = 60;
const PASSING = [408, 429, 500, 502, 503, 504];
const TOO_LONG = /context (size|length|window)|exceed_context|maximum model length|too many tokens/i;
const QUOTED_LENGTH = 300;

/** The server answered, and would answer the same again. */
export class Refusal extends GraphtellError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super("model_unavailable", message);
  }
}

/** Why a try may be worth repeating. */
interface Setback {
  why: string;
  waitSeconds?: number;
}

/** JSON to and from an OpenAI-compatible server, with a time limit and bounded retries. */
export class Connection {
  /** Such as `http://127.0.0.1:8080/v1`. */
  readonly base: string;
  /** As the URL names it. */
  readonly model: string | null;
  private readonly key = readKey();
  private readonly timeout: number;
  private readonly queue: PQueue;

  constructor({ url, timeout = 120, concurrency = 4 }: ServerOptions) {
    const parsed = URL.parse(url);
    // Either could hold a secret, which would then end up in messages.
    if (!parsed || parsed.username || parsed.password || parsed.search) {
      const message = `The model's URL is malformed, or has a user name or a query. Give one such as http://127.0.0.1:8080/v1#name, and put a key in ${KEY}.`;
      throw new GraphtellError("invalid_request", message);
    }
    this.base = parsed.origin + (parsed.pathname.replace(/(\/chat\/completions)?\/*$/, "") || "/v1");
    this.model = /#(.+)/.exec(url)?.[1] ?? null;
    this.timeout = timeout;
    this.queue = new PQueue({ concurrency });
  }

  /** A GET, or with a body a POST. The time limit starts when the call's turn comes. */
  call<Reply>(path: string, body: object | null, schema: z.ZodType<Reply>, signal: AbortSignal): Promise<Reply> {
    const url = `${this.base}/${path}`;
    const retrying = async (): Promise<Reply> => {
      for (let tries = 1; ; tries++) {
        const outcome = await this.attempt(url, body, signal);
        if (typeof outcome === "string") return parseReply(url, outcome, schema);
        const { why, waitSeconds } = outcome;
        const delay = DELAYS_MS[tries - 1];
        if (delay === undefined || (waitSeconds ?? 0) > LONGEST_WAIT_SECONDS) {
          const advice = waitSeconds ? `It asks for a wait of ${waitSeconds} s.` : "Check that it runs, and its log.";
          const message = `The model's server at ${url} ${why}, on try ${tries}. ${advice}`;
          throw new GraphtellError("model_unavailable", message, {
            details: waitSeconds ? { retryAfterSeconds: waitSeconds } : undefined,
          });
        }
        await sleep(waitSeconds === undefined ? delay : waitSeconds * 1000, undefined, { signal });
      }
    };
    return this.queue.add(retrying, { signal }).catch((error: unknown) => {
      throw signal.aborted ? signal.reason : error;
    });
  }

  private async attempt(url: string, body: object | null, signal: AbortSignal): Promise<string | Setback> {
    const deadline = AbortSignal.timeout(Math.ceil(this.timeout * 1000));
    let response: Response, text: string;
    try {
      response = await fetch(url, {
        ...(body && { method: "POST", body: JSON.stringify(body) }),
        headers: { "content-type": "application/json", ...(this.key && { authorization: `Bearer ${this.key}` }) },
        // The facts go only where the user sent them.
        redirect: "manual",
        signal: AbortSignal.any([signal, deadline]),
      });
      text = await response.text();
    } catch (error) {
      signal.throwIfAborted();
      if (!deadline.aborted)
        return { why: `did not answer (${messageOf((error as Error).cause ?? error) || "no connection"})` };
      // Asking again would only add to a slow server's load.
      const message = `The model's server at ${url} gave no whole answer in ${this.timeout} s. Raise --model-timeout, or lower --model-concurrency.`;
      throw new GraphtellError("model_unavailable", message);
    }
    const { ok, status, headers } = response;
    if (ok) return text;

    const said = this.reasonIn(text);
    const why = `answered HTTP ${status}${said && ` (${said})`}`;
    if (status !== 429 && TOO_LONG.test(text))
      throw new GraphtellError("input_too_long", `The model's server at ${url} ${why}. Give it a longer context.`);
    if (PASSING.includes(status)) return { why, waitSeconds: secondsOf(headers.get("retry-after")) };
    throw new Refusal(status, `The model's server at ${url} ${why}. ${this.adviceFor(status)}`);
  }

  /** Some servers quote the key that they refuse. */
  private reasonIn(text: string): string {
    const Said = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
    const Reason = z.union([
      z.object({ error: Said }).transform(({ error }) => error),
      z.object({ detail: Said }).transform(({ detail }) => detail),
      Said,
    ]);
    const reason = Reason.safeParse(tryJson(text)).data ?? "";
    return (this.key ? reason.replaceAll(this.key, "[key]") : reason).replace(/\s+/g, " ").slice(0, QUOTED_LENGTH);
  }

  private adviceFor(status: number): string {
    if (status === 401 || status === 403) return this.key ? `Check ${KEY}.` : `Put its key in ${KEY}.`;
    if (status < 400) return "Redirects are not followed, so give the final URL.";
    return "Check the URL, which usually ends with /v1, and the model's name after #.";
  }
}

/** It has no flag, since anyone on the machine can read a command line. */
function readKey(): string | undefined {
  const key = process.env[KEY]?.trim();
  // Left to `fetch`, this mistake gets a message that quotes the key.
  if (key && /[^ -~]/.test(key))
    throw new GraphtellError("invalid_request", `${KEY} holds a character that no key has. Copy it again.`);
  return key;
}

/** `Retry-After` is a number of seconds or a date. */
function secondsOf(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

function parseReply<Reply>(url: string, text: string, schema: z.ZodType<Reply>): Reply {
  const reply = schema.safeParse(tryJson(text));
  if (reply.success) return reply.data;
  const message = `The answer from ${url} is cut short, or is not the OpenAI API's. Check the URL, which usually ends with /v1.`;
  throw new GraphtellError("model_unavailable", message);
}

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

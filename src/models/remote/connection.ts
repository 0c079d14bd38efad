import type { APIError } from "openai";
import PQueue from "p-queue";
import type { z } from "zod";
import { GraphtellError, rootMessageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { tryJson } from "../../system/json.js";
import { checkedKey, quotable } from "../../system/secrets.js";
import type { Client } from "./client.js";
import { isTooLong, reasonIn, Refusal, secondsToWait } from "./refusals.js";

export interface ServerOptions {
  /** With the served model's name after `#`, if it has several. */
  url: string;
  /** For one call with its retries, in seconds. Default 120. */
  timeout?: number;
  /** The most calls under way at once. Default 4. */
  concurrency?: number;
}

/** It has no flag, since anyone on the machine can read a command line. */
const KEY = "GRAPHTELL_MODEL_KEY";

/** JSON to and from an OpenAI-compatible server, a few calls at a time, with failures put in the user's terms. */
export class Connection {
  /** Such as `http://127.0.0.1:8080/v1`. */
  readonly base: string;
  /** As the URL names it. */
  readonly model: string | null;
  private readonly key = checkedKey(process.env[KEY], KEY);
  private readonly timeout: number;
  private readonly queue: PQueue;
  private client?: Client;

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
  async call<Reply>(path: string, body: object | null, schema: z.ZodType<Reply>, signal: AbortSignal): Promise<Reply> {
    const url = `${this.base}/${path}`;
    const text = await this.queue
      .add(() => this.send(url, body, signal), { signal })
      .catch((error: unknown) => Promise.reject(signal.aborted ? signal.reason : error));
    const reply = schema.safeParse(tryJson(text));
    if (reply.success) return reply.data;
    const message = `The answer from ${url} is cut short, or is not the OpenAI API's. Check the URL, which usually ends with /v1.`;
    throw new GraphtellError("model_unavailable", message);
  }

  private async send(url: string, body: object | null, signal: AbortSignal): Promise<string> {
    const milliseconds = Math.ceil(this.timeout * 1000);
    // Only a served model pays for loading the client.
    const { Client } = await import("./client.js");
    const client = (this.client ??= new Client(this.base, this.key, milliseconds));
    // The client's own limit is for one try, and asking again would only add to a slow server's load.
    const deadline = AbortSignal.timeout(milliseconds);
    const options = { signal: AbortSignal.any([signal, deadline]) };
    try {
      const response = await (body ? client.post(url, { ...options, body }) : client.get(url, options)).asResponse();
      return await response.text();
    } catch (error) {
      if (error instanceof Client.APIError && error.status) throw this.refusalOf(url, error);
      const problem = deadline.aborted
        ? `gave no whole answer in ${this.timeout} s. Raise ${spelt("modelTimeout")}, or lower ${spelt("modelConcurrency")}.`
        : `did not answer (${rootMessageOf(error)}). Check that it runs, and its log.`;
      throw new GraphtellError("model_unavailable", `The model's server at ${url} ${problem}`);
    }
  }

  private refusalOf(url: string, { status, headers, error: body, message }: APIError<number, Headers>): GraphtellError {
    const said = quotable(reasonIn(body), this.key);
    const what = `The model's server at ${url} answered HTTP ${status}${said && ` (${said})`}.`;
    if (isTooLong(status, body ? JSON.stringify(body) : message))
      return new GraphtellError("input_too_long", `${what} Give it a longer context.`);
    const wait = secondsToWait(headers);
    return new Refusal(status, `${what} ${wait ? `It asks for a wait of ${wait} s.` : this.adviceFor(status)}`, wait);
  }

  private adviceFor(status: number): string {
    if (status < 400) return "Redirects are not followed, so give the final URL.";
    if (status === 401 || status === 403) return this.key ? `Check ${KEY}.` : `Put its key in ${KEY}.`;
    if (status === 402 || status === 429)
      return `Check the account's credit and limits, or lower ${spelt("modelConcurrency")}.`;
    if (status === 408 || status >= 500) return "Check its log, or try again later.";
    return "Check the URL, which usually ends with /v1, and the model's name after #.";
  }
}

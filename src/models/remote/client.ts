import OpenAI, { APIError } from "openai";
import { fetch, type RequestInit as Init } from "undici";
import { z } from "zod";
import { tryJson } from "../../system/json.js";
import { proxyAgent } from "../../system/proxy.js";
import { isTooLong, secondsToWait } from "./refusals.js";

const RETRIES = 3;
const LONGEST_WAIT_SECONDS = 60;
const NOT_IMPLEMENTED = 501;

/** OpenRouter sends its status before the model starts, so a later failure comes inside a 200. */
const Failure = z.object({
  error: z.union([
    z.object({ code: z.int().min(400).max(599).catch(502) }),
    z.string().transform(() => ({ code: 502 })),
  ]),
});
const Failed = z.union([
  Failure,
  z.object({ choices: z.tuple([Failure], z.unknown()) }).transform(({ choices }) => choices[0]),
]);

/** OpenAI's client, for any server with its API. It retries, and throws an `APIError` that holds the whole body. */
export class Client extends OpenAI {
  constructor(baseURL: string, key: string | undefined, timeout: number) {
    // The client will not start without a key. Its log would go to stdout, which may be MCP's.
    super({ baseURL, apiKey: "unused", timeout, maxRetries: RETRIES, logLevel: "off", fetch: fetchWhole(key) });
  }

  /** Other servers do not put their reason under `error`, where the client looks for it. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, text, headers);
  }
}

/** Reads the body before the client sees the status, so that a broken or failed body is retried too. */
function fetchWhole(key: string | undefined): typeof globalThis.fetch {
  const dispatcher = proxyAgent({ headersTimeout: 0, bodyTimeout: 0 });
  // Not the client's, which take what OPENAI_* variables hold for OpenAI to any server.
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return async (url, init) => {
    // The facts go only where the user sent them.
    const answer = await fetch(url as string, { ...(init as Init), headers, redirect: "manual", dispatcher });
    const text = await answer.text();
    const status = (answer.ok && Failed.safeParse(tryJson(text)).data?.error.code) || answer.status;
    const response = new Response(text || null, { status, headers: [...answer.headers] });
    const isFinal =
      status === NOT_IMPLEMENTED || isTooLong(status, text) || secondsToWait(response.headers) > LONGEST_WAIT_SECONDS;
    if (isFinal) response.headers.set("x-should-retry", "false");
    return response;
  };
}

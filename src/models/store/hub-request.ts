import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Response, RetryHandler } from "undici";
import { GraphtellError, rootMessageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { checkedKey } from "../../system/secrets.js";
import type { FetchOptions } from "./files.js";

/** No answer, or one that says to come back later: worth another run, or a copy from elsewhere. */
export class HubUnreachable extends GraphtellError {
  constructor(url: string, cause: unknown) {
    super(
      "model_unavailable",
      `Cannot fetch ${url} (${rootMessageOf(cause)}). Check the connection and HTTPS_PROXY, and run again; the download will resume. ` +
        `Without a connection, set HF_ENDPOINT to a mirror or give a local model with ${spelt("model")}.`,
      { cause },
    );
  }
}

const PASSING_FAULTS = /^(ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|\w+_TIMEOUT))$/;
const RETRIES = { fault: 3, rateLimit: 8 };
/** The length of the hub's window for counting requests. */
const LONGEST_WAIT_SECONDS = 300;

const isSet = (variable: string) => /^(1|true|yes|on)$/i.test(process.env[variable] ?? "");
export const withHome = (path: string): string => path.replace(/^~(?=[\\/])/, homedir);

/** Where Hugging Face's own tools keep their cache and token. */
export const huggingFaceHome = (): string =>
  withHome(process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface"));

/** The token that `hf auth login` saved. */
async function savedToken(): Promise<string | undefined> {
  if (isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const path = withHome(process.env.HF_TOKEN_PATH || join(huggingFaceHome(), "token"));
  return checkedKey(await readFile(path, "utf8").catch(() => ""), path);
}

/** undici retries, and resumes a broken body. It drops the token when a redirect leaves the hub's origin. */
export async function request(url: string, options: FetchOptions, headers: object = {}): Promise<Response> {
  if (isSet("HF_HUB_OFFLINE")) throw new HubUnreachable(url, "HF_HUB_OFFLINE is set");
  const given = checkedKey(process.env.HF_TOKEN, "HF_TOKEN");
  const token = given ?? (await savedToken());
  // A warm start makes no request, and should not pay for loading these.
  const [{ fetch, interceptors }, { proxyAgent }] = await Promise.all([
    import("undici"),
    import("../../system/proxy.js"),
  ]);
  const dispatcher = proxyAgent().compose(interceptors.retry({ retry: waiting(url, options) }));
  const get = (bearer?: string) =>
    fetch(url, {
      ...{ dispatcher, signal: options.signal },
      headers: { ...headers, ...(bearer && { authorization: `Bearer ${bearer}` }) },
    }).catch(({ cause, message }: Error & { cause?: Failure }) => {
      options.signal?.throwIfAborted();
      throw new HubUnreachable(url, cause?.statusCode ? `HTTP ${cause.statusCode}` : (cause ?? message));
    });

  let response = await get(token);
  // A login that has lapsed must not stand in the way of a public model.
  if (response.status === 401 && token && !given) {
    await response.body?.cancel();
    response = await get();
  }
  if (response.ok) return response;

  await response.body?.cancel();
  const { status } = response;
  if (status >= 500) throw new HubUnreachable(url, `HTTP ${status}`);
  const whose = given ? "HF_TOKEN" : "the token that `hf auth login` saved";
  const access = token ? `check that ${whose} is valid and may read it` : "set HF_TOKEN if it is private or gated";
  const advice = `Check the model's name and revision${status === 401 || status === 403 ? `, and ${access}` : ""}.`;
  throw new GraphtellError("model_unavailable", `The hub answered HTTP ${status} for ${url}. ${advice}`);
}

type Failure = Error & { code?: string; statusCode?: number; headers?: Record<string, string | undefined> };

/** A fault gets a few quick tries. A rate limit is waited out, for as long as the hub says. */
function waiting(url: string, { signal, onProgress }: FetchOptions): RetryHandler.RetryCallback {
  return (failure: Failure, { state: { counter } }, done) => {
    const { statusCode = 0, code = "", headers = {} } = failure;
    let seconds = 2 ** counter / 4;
    if (statusCode === 429 && counter <= RETRIES.rateLimit) {
      const asked = Number(headers["retry-after"] ?? /\bt=(\d+)/.exec(headers.ratelimit ?? "")?.[1]);
      seconds = Math.min(asked >= 0 ? asked : 2 ** counter, LONGEST_WAIT_SECONDS);
      onProgress?.({
        stage: "pause",
        what: `${seconds} s, as ${new URL(url).host} limits requests`,
        done: 0,
        total: 0,
      });
    } else if (counter > RETRIES.fault || !(statusCode >= 500 || PASSING_FAULTS.test(code))) {
      return done(failure);
    }
    sleep(seconds * 1000, undefined, { signal }).then(() => done(null), done);
  };
}

import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { Snapshot } from "./presets.js";

/** No answer, or one that says to come back later: worth another try, or a copy from elsewhere. */
export class HubUnreachable extends GraphtellError {
  constructor(url: string, cause: unknown) {
    const reason = messageOf((cause instanceof TypeError && cause.cause) || cause) || "no connection";
    super(
      "model_unavailable",
      `Cannot fetch ${url} (${reason}). Check the connection and run again; the download will resume. ` +
        "Without a connection, set HF_ENDPOINT to a mirror or give a local model with --model.",
      { cause },
    );
  }
}

function hubUrl(path: string): string {
  const url = `${(process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/${path}`;
  // Credentials in a URL would end up in messages.
  if (/^https?:\/\/[^/@]+\//.test(url) && URL.canParse(url)) return url;
  throw new GraphtellError(
    "invalid_request",
    "HF_ENDPOINT must be an http or https URL with no user name. Put a token in HF_TOKEN.",
  );
}

export const fileUrl = ({ repo, revision }: Snapshot, file: string): string =>
  hubUrl(`${repo}/resolve/${revision}/${file}`);

/** `fetch` drops the Authorization header when a redirect leaves the origin, so the token stays with the hub. */
export async function request(
  url: string,
  signal?: AbortSignal,
  headers: Record<string, string> = {},
): Promise<Response> {
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? ""))
    throw new HubUnreachable(url, "HF_HUB_OFFLINE is set");
  const token = process.env.HF_TOKEN?.trim();
  // Left to `fetch`, this mistake gets a message that quotes the token.
  if (token && /[^!-~]/.test(token))
    throw new GraphtellError("invalid_request", "HF_TOKEN holds a character that no token has. Copy it again.");
  const response = await fetch(url, {
    signal,
    headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
  }).catch((cause) => Promise.reject(new HubUnreachable(url, cause)));
  if (response.ok) return response;

  await response.body?.cancel();
  const { status } = response;
  if (status === 429 || status >= 500) throw new HubUnreachable(url, `HTTP ${status}`);
  const access = token ? "check that HF_TOKEN is valid and may read it" : "set HF_TOKEN if it is private or gated";
  const advice = `Check the model's name and revision${status === 401 || status === 403 ? `, and ${access}` : ""}.`;
  throw new GraphtellError("model_unavailable", `The hub answered HTTP ${status} for ${url}. ${advice}`);
}

const Commit = z.string().regex(/^[0-9a-f]{40}$/);
const Revision = z.object({ sha: Commit, cardData: z.object({ license: z.string() }).nullable().catch(null) });
const Tree = z.array(
  z.object({ path: z.string(), size: z.int(), oid: z.string(), lfs: z.object({ oid: z.string() }).nullish() }),
);

/** Asks which commit a revision is, and for the size and hash of each file in its top folder, or in all. */
export async function fetchSnapshot(
  repo: string,
  revision: string,
  signal?: AbortSignal,
  everywhere = false,
): Promise<Snapshot> {
  const { sha, cardData } = await ask(`api/models/${repo}/revision/${encodeURIComponent(revision)}`, Revision, signal);
  const tree = await ask(`api/models/${repo}/tree/${sha}${everywhere ? "?recursive=true" : ""}`, Tree, signal);
  const files = tree.map(({ path, size, oid, lfs }) => ({ name: path, size, hash: lfs?.oid ?? oid }));
  return { repo, revision: sha, license: cardData?.license ?? null, files };
}

async function ask<T>(path: string, schema: z.ZodType<T>, signal?: AbortSignal): Promise<T> {
  const url = hubUrl(path);
  const response = await request(url, signal);
  const answer = schema.safeParse(await response.json().catch(() => null));
  if (!answer.success) throw new HubUnreachable(url, "the answer is not a Hugging Face hub's");
  return answer.data;
}

import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import type { FetchOptions } from "./files.js";
import { HubUnreachable, request } from "./hub-request.js";
import type { HubFile, Snapshot } from "./presets.js";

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

const Commit = z.string().regex(/^[0-9a-f]{40}$/);
const Revision = z.object({ sha: Commit, cardData: z.object({ license: z.string() }).nullable().catch(null) });
const Tree = z.array(
  z.object({ path: z.string(), size: z.int(), oid: z.string(), lfs: z.object({ oid: z.string() }).nullish() }),
);

/** Asks which commit a revision is, and for the size and hash of each file in its top folder, or in all. */
export async function fetchSnapshot(
  repo: string,
  revision: string,
  options: FetchOptions,
  everywhere = false,
): Promise<Snapshot> {
  const about = hubUrl(`api/models/${repo}/revision/${encodeURIComponent(revision)}`);
  const { sha, cardData } = (await ask(about, Revision, options)).answer;
  const files: HubFile[] = [];
  const tree = hubUrl(`api/models/${repo}/tree/${sha}`);
  // A Set's loop takes in what is added to it, and a page that links back to an earlier one ends it.
  const pages = new Set([everywhere ? "?recursive=true" : ""]);
  for (const page of pages) {
    const { answer, next } = await ask(tree + page, Tree, options);
    files.push(...answer.map(({ path, size, oid, lfs }) => ({ name: path, size, hash: lfs?.oid ?? oid })));
    // Only the link's query, since a mirror's links may name the hub itself.
    if (next) pages.add(next.search);
  }
  return { repo, revision: sha, license: cardData?.license ?? null, files };
}

async function ask<T>(url: string, schema: z.ZodType<T>, options: FetchOptions) {
  const response = await request(url, options);
  const answer = schema.safeParse(await response.json().catch(() => null));
  if (!answer.success) throw new HubUnreachable(url, "the answer is not a Hugging Face hub's");
  const [, link] = /<([^>]+)>;\s*rel="?next/.exec(response.headers.get("link") ?? "") ?? [];
  return { answer: answer.data, next: link ? URL.parse(link, url) : null };
}

// undici retries and resumes within a run. Only resuming across runs and checking the hub's two kinds of hash are ours.
import { createHash } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import type { Response } from "undici";
import { GraphtellError } from "../../core/errors.js";
import { checkSystem } from "../ggml/check-system.js";
import { type FetchOptions, hashFile, sizeOf } from "./files.js";
import { HubUnreachable, request } from "./hub-request.js";
import { fileUrl } from "./hub.js";
import type { HubFile, Snapshot } from "./presets.js";

const GIT_ID_LENGTH = 40;

/** Whether `path` exists and is exactly the hub's file. */
export async function isIntact(path: string, file: HubFile, { onProgress, signal }: FetchOptions): Promise<boolean> {
  if ((await sizeOf(path)) !== file.size) return false;
  const hash =
    file.hash.length === GIT_ID_LENGTH ? createHash("sha1").update(`blob ${file.size}\0`) : createHash("sha256");
  const found = await hashFile(path, hash, (done) => {
    signal?.throwIfAborted();
    onProgress?.({ stage: "check", what: file.name, done, total: file.size });
  });
  return found === file.hash;
}

/** Continues whatever an earlier run left in `<path>.part`. `path` appears only once its hash is right. */
export async function download(snapshot: Snapshot, file: HubFile, path: string, options: FetchOptions): Promise<void> {
  await checkSystem();
  const url = fileUrl(snapshot, file.name);
  const part = `${path}.part`;
  const resumed = Boolean(await sizeOf(part));
  await complete(url, file, part, options);
  if (await isIntact(part, file, options)) return rename(part, path);

  await rm(part, { force: true });
  // The bytes from the earlier run may be the bad ones.
  if (resumed) return download(snapshot, file, path, options);
  throw new GraphtellError(
    "model_unavailable",
    `${url} does not have the expected hash ${file.hash}, so it was discarded. Run again; if it recurs, check HF_ENDPOINT and any proxy.`,
  );
}

/** A request's retries are few, so a long download over a poor line takes several, for as long as each gets further. */
async function complete(url: string, file: HubFile, part: string, options: FetchOptions): Promise<void> {
  const size = (await sizeOf(part)) ?? 0;
  if (size >= file.size) return;
  await transfer(url, file, part, size, options).catch(async (error: unknown) => {
    if (!(error instanceof HubUnreachable) || ((await sizeOf(part)) ?? 0) <= size) throw error;
    return complete(url, file, part, options);
  });
}

async function transfer(url: string, file: HubFile, part: string, from: number, options: FetchOptions) {
  const response = await request(url, options, {
    "accept-encoding": "identity",
    ...(from > 0 && { range: `bytes=${from}-` }),
  });
  // A server may ignore the range and send everything.
  let done = response.status === 206 ? from : 0;
  const output = await open(part, done > 0 ? "a" : "w");
  try {
    for await (const chunk of bodyOf(url, response)) {
      await output.appendFile(chunk);
      done += chunk.length;
      if (done > file.size) return;
      options.onProgress?.({ stage: "download", what: file.name, done, total: file.size });
    }
  } finally {
    await output.close();
  }
}

/** Tells the network's failures from the disk's. */
async function* bodyOf(url: string, response: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* response.body ?? [];
  } catch (cause) {
    throw new HubUnreachable(url, cause);
  }
}

import { createHash } from "node:crypto";
import { open, rename, rm, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { GraphtellError } from "../../core/errors.js";
import { type FetchOptions, hashFile } from "./files.js";
import { fileUrl, HubUnreachable, request } from "./hub.js";
import type { HubFile, Snapshot } from "./presets.js";

const GIT_ID_LENGTH = 40;
/** Tries in a row that get no further. */
const MAX_FRUITLESS_TRIES = 3;
const RETRY_MILLISECONDS = 500;

const sizeOf = async (path: string) => (await stat(path).catch(() => null))?.size;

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

async function complete(url: string, file: HubFile, part: string, options: FetchOptions): Promise<void> {
  let size = (await sizeOf(part)) ?? 0;
  let furthest = size;
  let fruitless = 0;
  for (;;) {
    try {
      return size < file.size ? await transfer(url, file, part, size, options) : undefined;
    } catch (error) {
      size = (await sizeOf(part)) ?? 0;
      fruitless = size > furthest ? 0 : fruitless + 1;
      furthest = Math.max(furthest, size);
      if (!(error instanceof HubUnreachable) || fruitless === MAX_FRUITLESS_TRIES) throw error;
      await sleep(fruitless * RETRY_MILLISECONDS, undefined, { signal: options.signal });
    }
  }
}

async function transfer(url: string, file: HubFile, part: string, from: number, { onProgress, signal }: FetchOptions) {
  const response = await request(url, signal, {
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
      onProgress?.({ stage: "download", what: file.name, done, total: file.size });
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

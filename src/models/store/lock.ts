import { mkdir, rmdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { cacheFolder, workFolder } from "./cache.js";
import { type FetchOptions, systemCodeOf } from "./files.js";

/** A holder renews its lock every second, so all work under it must yield often. A killed one's lapses. */
const LOCK = { stale: 10_000, update: 1000, realpath: false };
const POLL_MILLISECONDS = 200;

/** Loaded on demand, because it hooks the process's signals. */
const lockfile = async () => (await import("proper-lockfile")).default;

export const isBusy = async (key: string): Promise<boolean> => (await lockfile()).check(workFolder(key), LOCK);

/**
 * Runs `work` while no other process or call works on this model, with its work folder ready.
 * If the lock is lost, as when a process is suspended, `work` is stopped and later run again.
 */
export async function withLock<T>(
  key: string,
  options: FetchOptions,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  for (;;) {
    const lost = new AbortController();
    try {
      const release = await acquire(key, options, () => lost.abort());
      try {
        await mkdir(workFolder(key), { recursive: true });
        return await work(AbortSignal.any([lost.signal, ...(options.signal ? [options.signal] : [])]));
      } finally {
        if (!lost.signal.aborted) {
          // This removes only an empty folder: a partial download stays for the next run.
          await rmdir(workFolder(key)).catch(() => {});
          await release();
        }
      }
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!lost.signal.aborted) throw explained(error);
    }
  }
}

async function acquire(key: string, { onProgress, signal }: FetchOptions, onCompromised: () => void) {
  await mkdir(workFolder(), { recursive: true });
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await (await lockfile()).lock(workFolder(key), { ...LOCK, onCompromised });
    } catch (error) {
      if (systemCodeOf(error) !== "ELOCKED") throw error;
    }
    onProgress?.({ stage: "wait", what: key, done: 0, total: 0 });
    await sleep(POLL_MILLISECONDS);
  }
}

function explained(cause: unknown): unknown {
  if (!(cause instanceof Error && "syscall" in cause)) return cause;
  const message = ["ENOSPC", "EDQUOT"].includes(systemCodeOf(cause)!)
    ? `The disk that holds ${cacheFolder()} is full. Free some space and run again, or set GRAPHTELL_CACHE to a folder on another disk.`
    : `Cannot prepare the model in ${cacheFolder()} (${messageOf(cause)}). Set GRAPHTELL_CACHE to a folder that you can write to.`;
  return new GraphtellError("model_unavailable", message, { cause });
}

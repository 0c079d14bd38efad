import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { asJson } from "../../system/json.js";
import type { MergeLora } from "../ggml/gguf.js";
import type { ResolvedAdapter } from "./adapters.js";
import { mergedFolder, modelsFolder, workFolder } from "./cache.js";
import { type FetchOptions, hashFile, readJsonIfValid, sizeOf } from "./files.js";
import { withLock } from "./lock.js";
import type { ResolvedModel } from "./resolved.js";

/** Stored beside a merged copy. It is written last, since it is what says that the copy is ready. */
const MergedRecord = z.object({ format: z.literal(1), sha256: z.string() });

export const readMergedRecord = (path: string): Promise<z.infer<typeof MergedRecord> | null> =>
  readJsonIfValid(`${path}.json`, MergedRecord);

type Mergeable = Pick<ResolvedAdapter, "shipped" | "weightsPath"> & {
  manifest: Pick<ResolvedAdapter["manifest"], "name" | "weights">;
};

/** Native code reaches this process only on a first run. */
const mergeNatively: MergeLora = async (...args) => (await import("../ggml/merge.js")).mergeLora(...args);

/**
 * A cached copy of the model with the adapter in its weights, which saves the adapter's products at every step.
 * Any model that we converted gets one: a preset, a folder or an `hf:` model. Null for a user's own GGUF file or
 * adapter, since each copy is as large as the model, and where none can be written.
 */
export async function resolveMerged(
  model: ResolvedModel,
  adapter: Mergeable,
  { mergeLora = mergeNatively, ...options }: FetchOptions & { mergeLora?: MergeLora },
): Promise<string | null> {
  if (!adapter.shipped || dirname(model.path) !== modelsFolder()) return null;
  const key = `${adapter.manifest.name}+${basename(model.path, ".gguf")}`;
  const contents = [model.sha256, adapter.manifest.weights.sha256].map((hash) => hash.slice(0, 16)).join("+");
  const path = join(mergedFolder(), `${key}.${contents}.gguf`);
  const { size: total } = await stat(model.path);
  const isWhole = async (): Promise<boolean> =>
    (await sizeOf(path)) === total && (await readMergedRecord(path)) !== null;
  if (await isWhole()) return path;

  const build = async (): Promise<string> => {
    if (await isWhole()) return path;
    await mkdir(mergedFolder(), { recursive: true });
    await removeFrom(workFolder(key), "");
    await removeFrom(mergedFolder(), `${key}.`);
    const draft = join(workFolder(key), `${randomUUID()}.draft`);
    const what = `${model.name} with the adapter ${adapter.manifest.name}`;
    try {
      await mergeLora(model.path, adapter.weightsPath, draft, (share) =>
        options.onProgress?.({ stage: "convert", what, done: Math.round(share * total), total }),
      );
      const record: z.infer<typeof MergedRecord> = { format: 1, sha256: await hashFile(draft) };
      await rename(draft, path);
      await writeFile(`${path}.json`, asJson(record));
      return path;
    } finally {
      await rm(draft, { force: true });
    }
  };
  // A read-only or full cache costs only the speed.
  return withLock(key, options, build).catch(() => null);
}

async function removeFrom(folder: string, prefix: string): Promise<void> {
  for (const name of await readdir(folder)) if (name.startsWith(prefix)) await rm(join(folder, name), { force: true });
}

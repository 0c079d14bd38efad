import { hash } from "node:crypto";
import { constants } from "node:fs";
import { copyFile, link, mkdir, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import { writeJson } from "../../system/json.js";
import { fetchedFolder, workFolder } from "./cache.js";
import { isIntact } from "./download.js";
import { type FetchOptions, readJsonIfValid, sizeOf } from "./files.js";
import { obtain } from "./gather.js";
import { describeGguf, shardsOf } from "./gguf-file.js";
import { HubUnreachable } from "./hub-request.js";
import { fetchSnapshot } from "./hub.js";
import { withLock } from "./lock.js";
import type { CachedModel, ResolvedModel } from "./resolved.js";
import type { HubModel } from "./names.js";
import type { HubFile, Snapshot } from "./presets.js";

/** Where the name picks none, the first of these that the repository has. */
const QUANTISATIONS = ["Q4_K_M", "Q8_0"];
const SHARD_SUFFIX = /(-\d{5}-of-\d{5})?\.gguf$/i;
/** It also keeps a file inside its folder. */
const SAFE_PATH = /^\w[\w.+-]*(\/\w[\w.+-]*)*\.gguf$/i;

/** Stored beside the files. It is written last, since it is what says that they are ready. */
const Fetched = z.object({
  format: z.literal(1),
  ...{ name: z.string(), architecture: z.string(), revision: z.string() },
  ...{ license: z.string().nullable(), fingerprint: z.string() },
  files: z.array(z.object({ name: z.string(), size: z.int(), hash: z.string() })).min(1),
});

const recordPath = (key: string) => join(fetchedFolder(key), "record.json");
const pathOf = (key: string, { name }: HubFile) => join(fetchedFolder(key), basename(name));
const readFetched = (key: string) => readJsonIfValid(recordPath(key), Fetched);

/** A model that was fetched, and has not been cut short since. */
export async function findFetched(key: string): Promise<ResolvedModel | null> {
  const record = await readFetched(key);
  if (!record) return null;
  const { name, architecture, revision, license, fingerprint, files } = record;
  for (const file of files) if ((await sizeOf(pathOf(key, file))) !== file.size) return null;
  const hashes = files.map((file) => file.hash).join();
  const sha256 = hashes.length === 64 ? hashes : hash("sha256", hashes);
  return { path: pathOf(key, files[0]!), name, architecture, revision, license, fingerprint, sha256 };
}

/** Hashes the files. Null if one is damaged. */
export async function inspectFetched(key: string): Promise<CachedModel | null> {
  const record = await readFetched(key);
  if (!record) return null;
  const { name, revision, architecture, files } = record;
  for (const file of files) if (!(await isIntact(pathOf(key, file), file, {}).catch(() => false))) return null;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return { name, revision, architecture, path: pathOf(key, files[0]!), bytes };
}

/** The repository's GGUF, downloaded on first use. Null if the name picks no file and there are weights to convert. */
export async function fetchGguf(model: HubModel, options: FetchOptions): Promise<ResolvedModel | null> {
  const { key, repo, revision, selector } = model;
  const cached = await findFetched(key);
  if (cached) return cached;
  const snapshot = await fetchSnapshot(repo, revision, options, true).catch((error: unknown) => {
    // Hugging Face's cache may still have weights to convert.
    if (error instanceof HubUnreachable && !selector) return null;
    throw error;
  });
  const has = (pattern: RegExp) => snapshot?.files.some(({ name }) => pattern.test(name));
  if (!snapshot || (!selector && (has(/^model[^/]*\.safetensors$/) || !has(SAFE_PATH)))) return null;
  const files = pick(snapshot, selector);

  return withLock(key, options, async (signal) => {
    const meanwhile = await findFetched(key);
    if (meanwhile) return meanwhile;
    const paths: string[] = [];
    for (const file of files) paths.push(await obtain(model, snapshot, file, { ...options, signal }));
    await rm(fetchedFolder(key), { recursive: true, force: true });
    await mkdir(fetchedFolder(key), { recursive: true });
    for (const [index, file] of files.entries()) await place(paths[index]!, pathOf(key, file));
    await rm(workFolder(key), { recursive: true, force: true });

    const described = await describeGguf(pathOf(key, files[0]!), "any").catch(async (error: unknown) => {
      await rm(fetchedFolder(key), { recursive: true, force: true });
      throw error;
    });
    const record: z.infer<typeof Fetched> = {
      ...{ format: 1, ...described, revision: snapshot.revision, files },
      name: `${repo}:${files[0]!.name}`,
      license: snapshot.license ?? described.license,
    };
    await writeJson(recordPath(key), record);
    return findFetched(key);
  });
}

/** A hard link takes no room, and outlives the file in Hugging Face's cache that it may come from. */
const place = async (from: string, to: string): Promise<void> =>
  link(await realpath(from), to).catch(() => copyFile(from, to, constants.COPYFILE_FICLONE));

/** The files of the one model that `selector` means: by its path, or by the quantisation that its name ends with. */
function pick({ repo, files }: Snapshot, selector?: string): HubFile[] {
  // A projector belongs to a vision model, and is none itself.
  const isModel = (name: string) => SAFE_PATH.test(name) && shardsOf(name)[0] === name && !/mmproj/i.test(name);
  const models = files.map(({ name }) => name).filter(isModel);
  const matching = (wanted: string): string[] => {
    if (models.includes(wanted)) return [wanted];
    const stemOf = (name: string) => `-${name.replace(SHARD_SUFFIX, "").replace(/[./]/g, "-")}`.toLowerCase();
    return models.filter((name) => stemOf(name).endsWith(stemOf(wanted)));
  };
  const tiers = selector ? [matching(selector)] : [...QUANTISATIONS.map(matching), models];
  const found = tiers.find(({ length }) => length > 0) ?? [];
  if (found.length !== 1) {
    const problem = `has ${found.length === 0 ? "no GGUF" : "several GGUFs"}${selector ? ` for ${quote(selector)}` : ""}`;
    const names = found.length > 0 ? found : models;
    const advice =
      names.length > 0
        ? `Name one, as in hf:${repo}:${names[0]}. It has: ${names.join(", ")}.`
        : "Drop the colon's part.";
    throw new GraphtellError("invalid_request", `hf:${repo} ${problem}. ${advice}`);
  }
  return shardsOf(found[0]!).map((name) => {
    const file = files.find((other) => other.name === name);
    if (file) return file;
    throw new GraphtellError("model_unavailable", `hf:${repo} lacks ${name}. Name another of its GGUFs.`);
  });
}

import { constants, existsSync } from "node:fs";
import { access, readdir, stat, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  cacheFolder,
  fetchedFolder,
  mergedFolder,
  MODEL_SUFFIX,
  modelPath,
  modelsFolder,
  readRecord,
  sourceFolder,
  workFolder,
} from "./cache.js";
import { hashFile, megabytes, sizeOf } from "./files.js";
import { inspectFetched } from "./hub-gguf.js";
import { isBusy } from "./lock.js";
import { readMergedRecord } from "./merged.js";
import type { CachedModel } from "./resolved.js";

export interface CacheReport {
  folder: string;
  writable: boolean;
  freeBytes: number | null;
  models: CachedModel[];
  /** Original weights kept for training. */
  sources: { path: string; bytes: number }[];
  /** Each says what to do. */
  problems: string[];
}

const list = async (folder: string) => (await readdir(folder).catch(() => [])).sort();

/** Describes the cache and changes nothing. It hashes every model, merged ones included. */
export async function inspectCache(): Promise<CacheReport> {
  const folder = cacheFolder();
  const report: CacheReport = { folder, ...(await inspectDisk(folder)), models: [], sources: [], problems: [] };

  for (const file of await list(modelsFolder())) {
    if (file.endsWith(MODEL_SUFFIX)) await inspectModel(file.slice(0, -MODEL_SUFFIX.length), report);
    else if (file.endsWith(".gguf"))
      report.problems.push(`This version does not use ${join(modelsFolder(), file)}. Delete it if no other does.`);
  }
  for (const key of await list(fetchedFolder())) {
    const model = await inspectFetched(key);
    if (model) report.models.push(model);
    else report.problems.push(`${fetchedFolder(key)} is damaged. Delete it, and the next run will fetch it again.`);
  }
  for (const file of await list(mergedFolder())) {
    if (file.endsWith(".gguf")) await inspectMerged(join(mergedFolder(), file), report);
  }
  for (const key of await list(sourceFolder())) {
    report.sources.push({ path: sourceFolder(key), bytes: await bytesIn(sourceFolder(key)) });
  }
  for (const key of await list(workFolder())) {
    const bytes = await bytesIn(workFolder(key));
    if (bytes === 0 || (await isBusy(key))) continue;
    report.problems.push(
      `An unfinished download or conversion left ${megabytes(bytes)} in ${workFolder(key)}. Finish it with \`graphtell pull\`, or delete the folder.`,
    );
  }
  if (!report.writable && report.models.length === 0) {
    report.problems.push(`${folder} holds no model and cannot be written. Set GRAPHTELL_CACHE to another folder.`);
  }
  return report;
}

async function inspectDisk(folder: string): Promise<Pick<CacheReport, "writable" | "freeBytes">> {
  if (!existsSync(folder) && dirname(folder) !== folder) return inspectDisk(dirname(folder));
  const writable = await access(folder, constants.W_OK).then(
    async () => (await stat(folder)).isDirectory(),
    () => false,
  );
  const freeBytes = await statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize,
    () => null,
  );
  return { writable, freeBytes };
}

async function inspectModel(key: string, { models, problems }: CacheReport): Promise<void> {
  const path = modelPath(key);
  const record = await readRecord(key);
  if (record && record.sha256 === (await hashFile(path).catch(() => null))) {
    const { name, revision, architecture, bytes } = record;
    models.push({ name, revision, architecture, path, bytes });
  } else {
    problems.push(`${path} is damaged or unreadable. Delete it, and the next run will convert it again.`);
  }
}

async function inspectMerged(path: string, { problems }: CacheReport): Promise<void> {
  const record = await readMergedRecord(path);
  if (record && record.sha256 === (await hashFile(path).catch(() => null))) return;
  problems.push(`${path} is damaged or unreadable. Delete it, and the next run will merge it again.`);
}

async function bytesIn(folder: string): Promise<number> {
  const sizes = await Promise.all((await list(folder)).map((name) => sizeOf(join(folder, name))));
  return sizes.reduce<number>((sum, size = 0) => sum + size, 0);
}

import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GraphtellError } from "../../core/errors.js";
import { sourceFolder, workFolder } from "./cache.js";
import { download, isIntact } from "./download.js";
import { architectureOf, FAMILIES, type Wanted } from "../convert/families.js";
import type { FetchOptions } from "./files.js";
import { HubUnreachable, huggingFaceHome, withHome } from "./hub-request.js";
import { fetchSnapshot } from "./hub.js";
import { CONFIG, SHARD_INDEX, TOKENIZER, WEIGHTS } from "../convert/layout.js";
import type { HubModel } from "./names.js";
import type { HubFile, Snapshot } from "./presets.js";
import { filesOfFolder, type Source } from "./source.js";

const SHARD = /^model-\d+-of-\d+\.safetensors$/;

/**
 * Finds or downloads each file that conversion reads, and any of `extras` that the model has.
 * The caller holds the model's lock.
 */
export async function gather(
  model: HubModel,
  wanted: Wanted,
  extras: readonly string[],
  options: FetchOptions,
): Promise<Source> {
  let snapshot: Snapshot;
  try {
    snapshot = model.pinned ?? (await fetchSnapshot(model.repo, model.revision, options));
  } catch (error) {
    const copy = error instanceof HubUnreachable && (await offlineCopy(model, wanted));
    if (copy) return copy;
    throw error;
  }

  const files = new Map<string, string>();
  const fetchAll = async (some: readonly HubFile[]) => {
    for (const file of some) files.set(file.name, await obtain(model, snapshot, file, options));
  };
  // Another kind of model, or of tokenizer, is refused before its weights are fetched.
  const refuse = (error: Error) => discard(model, files, error);
  const ifMissing = wanted === "any" ? "Name a repository of safetensors or of GGUF files." : FAMILIES[wanted].advice;
  await fetchAll(wantedFiles(snapshot, [], ifMissing).small.slice(0, 1));
  const architecture = await architectureOf(files.get(CONFIG)!, wanted).catch(refuse);
  const { optionalFiles, readLayout } = FAMILIES[architecture];
  const { small, weights } = wantedFiles(snapshot, [...optionalFiles, ...extras], ifMissing);
  const layout = await readLayout(files.get(CONFIG)!).catch(refuse);
  await fetchAll(small.slice(1));
  await layout.readVocabulary(files).catch(refuse);
  await fetchAll(weights);
  return { name: snapshot.repo, architecture, revision: snapshot.revision, license: snapshot.license, files };
}

/** Deletes what was downloaded of a refused model, and names its files as the hub does. */
async function discard({ key, repo }: HubModel, files: Source["files"], { message }: Error): Promise<never> {
  for (const [name, path] of files) {
    await rm(join(workFolder(key), name), { force: true });
    message = message.replace(path, `the ${name} of hf:${repo}`);
  }
  throw new GraphtellError("model_unavailable", message);
}

/** The config is the first of the small files. */
function wantedFiles({ repo, files }: Snapshot, extras: readonly string[], advice: string) {
  const byName = new Map(files.map((file) => [file.name, file]));
  const shards = [...byName.keys()].filter((name) => SHARD.test(name));
  const find = (name: string) => {
    const file = byName.get(name);
    if (!file) throw new GraphtellError("model_unavailable", `hf:${repo} has no ${name}. ${advice}`);
    return file;
  };
  return {
    small: [CONFIG, TOKENIZER, ...new Set(extras.filter((name) => byName.has(name)))].map(find),
    weights: (byName.has(WEIGHTS) || shards.length === 0 ? [WEIGHTS] : [SHARD_INDEX, ...shards]).map(find),
  };
}

export async function obtain(
  { key }: HubModel,
  snapshot: Snapshot,
  file: HubFile,
  options: FetchOptions,
): Promise<string> {
  const ours = join(workFolder(key), file.name);
  const theirs = join(huggingFaceFolder(snapshot.repo), "snapshots", snapshot.revision, file.name);
  for (const path of [theirs, join(sourceFolder(key), file.name), ours]) {
    if (await isIntact(path, file, options)) return path;
  }
  await mkdir(dirname(ours), { recursive: true });
  await download(snapshot, file, ours, options);
  return ours;
}

/** With no hub to give hashes, a whole copy in Hugging Face's cache is taken as a local folder would be. */
async function offlineCopy({ repo, revision: asked }: HubModel, wanted: Wanted): Promise<Source | null> {
  const revision = (await readFile(join(huggingFaceFolder(repo), "refs", asked), "utf8").catch(() => asked)).trim();
  const folder = join(huggingFaceFolder(repo), "snapshots", revision);
  if (![WEIGHTS, SHARD_INDEX].some((name) => existsSync(join(folder, name)))) return null;
  const architecture = await architectureOf(join(folder, CONFIG), wanted);
  return { name: repo, architecture, revision, license: null, files: await filesOfFolder(folder, architecture) };
}

/** Where Hugging Face's own libraries keep a repository. We only read there. */
function huggingFaceFolder(repo: string): string {
  const cache = withHome(process.env.HF_HUB_CACHE || join(huggingFaceHome(), "hub"));
  return join(cache, `models--${repo.replace("/", "--")}`);
}

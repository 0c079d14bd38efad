import { hash, randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { copyFile, mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { GraphtellError } from "../../core/errors.js";
import {
  findConverted,
  MODEL_SUFFIX,
  modelPath,
  type ModelRecord,
  modelsFolder,
  publish,
  readRecord,
  sourceFolder,
  workFolder,
} from "./cache.js";
import { convertModel, type ConvertOptions } from "../convert/model.js";
import { architectureOf, type ArchitectureOption, otherArchitecture, type Wanted } from "../convert/families.js";
import type { FetchOptions } from "./files.js";
import { gather } from "./gather.js";
import { describeGguf, shardsOf } from "./gguf-file.js";
import { fetchGguf, findFetched } from "./hub-gguf.js";
import { CONFIG } from "../convert/layout.js";
import { withLock } from "./lock.js";
import { parseModelName } from "./names.js";
import { isAltered } from "./originals.js";
import { PINNED } from "./presets.js";
import type { ResolvedModel } from "./resolved.js";
import { filesOfFolder, type Source } from "./source.js";

/** What transformers may read to build the tokenizer, beyond what conversion needs. */
const TRAINER_FILES = ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "spiece.model"];

/** Turns a model's name into a GGUF file, downloading and converting on first use. Later calls only read. */
export const resolveModel = async (
  name: string,
  options: ConvertOptions & ArchitectureOption = {},
): Promise<ResolvedModel> => compared(await obtain(name, options));

/** The same without downloading or converting: null if either would be needed. */
export async function findModel(name: string, options: ArchitectureOption = {}): Promise<ResolvedModel | null> {
  const model = await lookUp(name, options);
  return model && compared(model);
}

/** A pinned commit's files were checked by their hashes. */
async function compared(model: ResolvedModel): Promise<ResolvedModel> {
  const isPinned = PINNED.some(({ repo, revision }) => repo === model.name && revision === model.revision);
  return !isPinned && (await isAltered(model)) ? { ...model, isAltered: true } : model;
}

async function obtain(
  name: string,
  { architecture = "t5", ...options }: ConvertOptions & ArchitectureOption,
): Promise<ResolvedModel> {
  const model = await parseModelName(name);
  if (model.kind === "gguf") return ggufModel(model.path, architecture);
  if (model.kind === "hub") {
    const mayBeGguf = model.selector || (architecture === "any" && !model.pinned && !(await readRecord(model.key)));
    const fetched = mayBeGguf && (await fetchGguf(model, options));
    if (fetched) return fitting(fetched, architecture);
    const record = await converted(model.key, null, options, (signal) =>
      gather(model, architecture, [], { ...options, signal }),
    );
    return cachedModel(model.key, record, architecture);
  }
  const files = await filesOfFolder(model.path, architecture);
  const found = await architectureOf(join(model.path, CONFIG), architecture);
  const source = { name: basename(model.path), architecture: found, revision: null, license: null, files };
  const record = await converted(model.key, await stampOf(files.values()), options, async () => source);
  return cachedModel(model.key, record, architecture);
}

async function lookUp(name: string, { architecture = "t5" }: ArchitectureOption): Promise<ResolvedModel | null> {
  const model = await parseModelName(name);
  if (model.kind === "gguf") return ggufModel(model.path, architecture);
  const fetched = model.kind === "hub" && (await findFetched(model.key));
  if (fetched) return fitting(fetched, architecture);
  const stamp =
    model.kind === "folder" ? await stampOf((await filesOfFolder(model.path, architecture)).values()) : null;
  const record = await findConverted(model.key, stamp);
  return record && cachedModel(model.key, record, architecture);
}

async function ggufModel(path: string, architecture: Wanted): Promise<ResolvedModel> {
  const described = await describeGguf(path, architecture);
  // One of ours, named by its path, is the same model as by its name.
  const key = basename(path, MODEL_SUFFIX);
  const record = path === modelPath(key) ? await readRecord(key) : null;
  const stamp = await stampOf(shardsOf(path));
  return { path, revision: null, ...described, sha256: record?.sha256 ?? hash("sha256", stamp) };
}

function cachedModel(key: string, record: ModelRecord, wanted: Wanted): ResolvedModel {
  const { name, architecture, revision, fingerprint, sha256, license } = record;
  return fitting({ path: modelPath(key), name, architecture, revision, fingerprint, sha256, license }, wanted);
}

function fitting(model: ResolvedModel, wanted: Wanted): ResolvedModel {
  if (wanted === "any" || model.architecture === wanted) return model;
  throw new GraphtellError(
    "model_unavailable",
    `Cannot use ${model.name}: ${otherArchitecture(model.architecture, wanted)}`,
  );
}

async function stampOf(paths: Iterable<string>): Promise<string> {
  const stats = await Promise.all([...paths].map((path) => stat(path)));
  return stats.map(({ size, mtimeMs }) => `${size}@${mtimeMs}`).join(" ");
}

async function converted(
  key: string,
  stamp: string | null,
  options: ConvertOptions,
  getSource: (signal: AbortSignal) => Promise<Source>,
): Promise<ModelRecord> {
  const build = async (signal: AbortSignal) =>
    (await findConverted(key, stamp)) ?? convertIntoCache(key, stamp, await getSource(signal), { ...options, signal });
  return (await findConverted(key, stamp)) ?? withLock(key, options, build);
}

async function convertIntoCache(
  key: string,
  stamp: string | null,
  source: Source,
  options: ConvertOptions,
): Promise<ModelRecord> {
  await removeDrafts(key);
  await mkdir(modelsFolder(), { recursive: true });
  // A name of its own, since a process that has lost the lock may not know it yet.
  const draft = join(workFolder(key), `${randomUUID()}.draft`);
  try {
    await convertModel(source, draft, options);
    const { name, architecture, revision, license } = source;
    const { fingerprint } = await describeGguf(draft, architecture);
    const record = await publish(key, draft, { name, architecture, revision, license, fingerprint, stamp });
    await rm(workFolder(key), { recursive: true, force: true });
    return record;
  } finally {
    await rm(draft, { force: true });
  }
}

async function removeDrafts(key: string): Promise<void> {
  for (const name of await readdir(workFolder(key))) {
    if (name.includes(".draft")) await rm(join(workFolder(key), name), { force: true });
  }
}

/** A folder that transformers can load, for training. Call it before `resolveModel`, which then reuses the download. */
export async function fetchSource(
  name: string,
  { architecture = "t5", ...options }: FetchOptions & ArchitectureOption = {},
): Promise<string> {
  const model = await parseModelName(name);
  if (model.kind === "gguf" || (model.kind === "hub" && model.selector)) {
    throw new GraphtellError(
      "invalid_request",
      `Training needs the original weights, and ${name} is not a model folder. Give a preset, a model folder or hf:owner/name.`,
    );
  }
  if (model.kind === "folder") return filesOfFolder(model.path, architecture).then(() => model.path);

  const kept = sourceFolder(model.key);
  const isKept = () => filesOfFolder(kept, architecture).then(Boolean, () => false);
  if (await isKept()) return kept;
  return withLock(model.key, options, async (signal) => {
    if (await isKept()) return kept;
    // A branch may have moved since it was converted, and an adapter must be trained on the weights that will run it.
    const revision = (await readRecord(model.key))?.revision ?? model.revision;
    const { files } = await gather({ ...model, revision }, architecture, TRAINER_FILES, { ...options, signal });
    const work = workFolder(model.key);
    const [folder, ...others] = new Set([...files.values()].map((path) => dirname(path)));
    if (folder && folder !== work && others.length === 0) return folder;

    for (const [file, path] of files) {
      if (dirname(path) !== work) await copyFile(path, join(work, file), constants.COPYFILE_FICLONE);
    }
    await removeDrafts(model.key);
    await mkdir(sourceFolder(), { recursive: true });
    await rm(kept, { recursive: true, force: true });
    await rename(work, kept);
    return kept;
  });
}

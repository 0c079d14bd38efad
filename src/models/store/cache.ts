import { open, rename, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { asJson } from "../../system/json.js";
import { Architecture } from "../convert/families.js";
import { hashFile, readJsonIfValid, sizeOf } from "./files.js";

/** Part of every converted model's name. Raise it when the converter's output changes. */
const FORMAT = 1;
export const MODEL_SUFFIX = `.q8_0.v${FORMAT}.gguf`;

export const cacheFolder = (): string =>
  resolve(process.env.GRAPHTELL_CACHE || envPaths("graphtell", { suffix: "" }).cache);
export const modelsFolder = (): string => join(cacheFolder(), "models");
export const modelPath = (key: string): string => join(modelsFolder(), key + MODEL_SUFFIX);
/** Models with a shipped adapter merged in. */
export const mergedFolder = (): string => join(cacheFolder(), "merged");
/** Whether one model on one GPU gave the CPU's results. */
export const agreementPath = (key: string): string => join(cacheFolder(), "devices", `${key}.json`);
/** GGUF files as the hub gave them. Without a key, the folder of them all. */
export const fetchedFolder = (key = ""): string => join(cacheFolder(), "gguf", key);
/** Unfinished downloads and conversions. Without a key, the folder of them all. */
export const workFolder = (key = ""): string => join(cacheFolder(), "partial", key);
/** Hugging Face folders kept for training. Without a key, the folder of them all. */
export const sourceFolder = (key = ""): string => join(cacheFolder(), "sources", key);

/** Stored beside a converted model, so that a warm start need not open it. */
const ModelRecord = z.object({
  format: z.literal(FORMAT),
  name: z.string(),
  architecture: Architecture.default("t5"),
  revision: z.string().nullable(),
  license: z.string().nullable(),
  fingerprint: z.string(),
  /** The sizes and times of a local folder's files when it was converted. */
  stamp: z.string().nullable(),
  bytes: z.int(),
  sha256: z.string(),
});
export type ModelRecord = z.infer<typeof ModelRecord>;

const recordPath = (key: string) => `${modelPath(key)}.json`;

export const readRecord = (key: string): Promise<ModelRecord | null> => readJsonIfValid(recordPath(key), ModelRecord);

/** The record of a model that is ready to use: converted from these very files, and not cut short since. */
export async function findConverted(key: string, stamp: string | null): Promise<ModelRecord | null> {
  const [record, size] = await Promise.all([readRecord(key), sizeOf(modelPath(key))]);
  return record && record.stamp === stamp && record.bytes === size ? record : null;
}

/** Moves a finished conversion into place. The record goes last, since it is what says that the model is ready. */
export async function publish(
  key: string,
  draft: string,
  about: Omit<ModelRecord, "format" | "bytes" | "sha256">,
): Promise<ModelRecord> {
  const record: ModelRecord = {
    format: FORMAT,
    ...about,
    bytes: (await stat(draft)).size,
    sha256: await hashFile(draft),
  };
  const file = await open(draft, "r+");
  await file.sync().finally(() => file.close());
  await writeFile(`${draft}.json`, asJson(record));
  await rm(recordPath(key), { force: true });
  await rename(draft, modelPath(key));
  await rename(`${draft}.json`, recordPath(key));
  return record;
}

import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { AdapterManifest } from "../../core/adapter.js";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { spelt } from "../../core/spelling.js";
import { hashFile, readJson } from "./files.js";
import { describeLora } from "./gguf-file.js";
import type { ResolvedModel } from "./resolved.js";

export interface ResolvedAdapter {
  folder: string;
  weightsPath: string;
  manifest: AdapterManifest;
  /** Part of the package, as against a user's own. */
  shipped: boolean;
}
type Base = Pick<ResolvedModel, "name" | "fingerprint" | "isAltered">;

/** A LoRA GGUF with no manifest, and so with no prompts of its own. */
export interface PlainLora {
  name: string;
  weightsPath: string;
  sha256: string;
  license: string | null;
}

/** The default, where several shipped adapters fit a model. */
const PREFERRED = "open";
const MANIFEST = "manifest.json";
const ADVICE = "Give the whole folder that `graphtell train` wrote, unchanged.";

/**
 * `name` is a shipped adapter, a folder or `none`. Without one, the shipped adapter made for `model`, if there is any.
 * Without a model, a named adapter is checked for all but its fit.
 */
export async function resolveAdapter(name: string | undefined, model: Base | null): Promise<ResolvedAdapter | null> {
  if (name === "none" || (name === undefined && model?.isAltered)) return null;
  const shipped = await shippedAdapters();
  if (name === undefined) {
    for (const folder of shipped.values()) {
      if ((await readManifest(folder)).base.fingerprint === model?.fingerprint) return checked(folder, model);
    }
    return null;
  }
  const folder = shipped.get(name) ?? resolve(name);
  if (await isFile(folder)) {
    const message = `${folder} is a file, and only a decoder model takes a LoRA with no manifest. ${ADVICE}`;
    throw new GraphtellError("invalid_adapter", message);
  }
  if (existsSync(folder)) return checked(folder, model);
  const names = [...shipped.keys(), "none"].join(", ");
  throw new GraphtellError(
    "invalid_adapter",
    `There is no adapter ${JSON.stringify(name)}. Give an adapter's folder, or one of: ${names}.`,
  );
}

/** What `adapter` defaults to for a repository's model, known without fetching that. */
export async function defaultAdapterName(repo: string): Promise<string> {
  for (const [name, folder] of await shippedAdapters())
    if ((await readManifest(folder)).base.name === repo) return name;
  return "none";
}

/** As `resolveAdapter`, but for a decoder `name` may also be a LoRA GGUF. */
export async function resolveAdapterOrLora(
  name: string | undefined,
  model: ResolvedModel | null,
): Promise<ResolvedAdapter | PlainLora | null> {
  if (name === undefined || model?.architecture === "t5") return resolveAdapter(name, model);
  if (name === "none" || (await shippedAdapters()).has(name) || !(await isFile(name)))
    return resolveAdapter(name, model);
  const weightsPath = resolve(name);
  const { license } = await describeLora(weightsPath, model?.architecture);
  return { name: basename(name, ".gguf"), weightsPath, sha256: await hashFile(weightsPath), license };
}

/** How `adapter` must name a folder, since a bare name means a shipped adapter first. */
export const asAdapterName = async (folder: string): Promise<string> =>
  folder === "none" || (await shippedAdapters()).has(folder) ? `./${folder}` : folder;

const isFile = async (path: string) => (await stat(path).catch(() => null))?.isFile() ?? false;

async function shippedAdapters(): Promise<Map<string, string>> {
  const root = packagePath("adapters");
  const names = (await readdir(root).catch(() => [])).filter((name) => existsSync(join(root, name, MANIFEST)));
  const rank = (name: string) => (name === PREFERRED ? "" : name);
  return new Map(names.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)).map((name) => [name, join(root, name)]));
}

export async function readManifest(folder: string): Promise<AdapterManifest> {
  const path = join(folder, MANIFEST);
  const { format } = await readJson(path, z.object({ format: z.int() }), "invalid_adapter", ADVICE);
  const supported = AdapterManifest.shape.format.value;
  if (format > supported) {
    throw new GraphtellError(
      "invalid_adapter",
      `The adapter in ${folder} has format ${format}, and this graphtell reads format ${supported}. Upgrade graphtell.`,
    );
  }
  return readJson(path, AdapterManifest, "invalid_adapter", ADVICE);
}

async function checked(folder: string, model: Base | null): Promise<ResolvedAdapter> {
  const manifest = await readManifest(folder);
  const { base, weights } = manifest;
  if (model && base.fingerprint !== model.fingerprint) {
    const label = ({ name, fingerprint }: Base) => `${name} (fingerprint ${fingerprint.slice(0, 12)})`;
    throw new GraphtellError(
      "invalid_adapter",
      `The adapter in ${folder} was made for ${label(base)}, not for ${label(model)}. ` +
        `Use its own model, train an adapter for this one, or pass ${spelt({ adapter: "none" })}.`,
    );
  }
  const weightsPath = join(folder, weights.file);
  const sha256 = await hashFile(weightsPath).catch((cause) => {
    throw new GraphtellError("invalid_adapter", `Cannot read the adapter's weights (${messageOf(cause)}). ${ADVICE}`, {
      cause,
    });
  });
  if (sha256 !== weights.sha256) {
    throw new GraphtellError(
      "invalid_adapter",
      `${weightsPath} is damaged: its SHA-256 is not the one in ${MANIFEST}. Copy or install the adapter again.`,
    );
  }
  return { folder, weightsPath, manifest, shipped: dirname(folder) === packagePath("adapters") };
}

import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../core/digest.js";
import type { EngineOptions } from "../core/engine.js";
import { packagePath } from "../core/package.js";
import { defaultAdapterName } from "../models/store/adapters.js";
import { parseModelName } from "../models/store/names.js";

const [SAMPLES, SAMPLE_BYTES] = [64, 65_536];

/**
 * Names the models that these settings load, so that a job goes only to processes that have the same. It needs no model
 * loaded, ignores where files lie, and stays the same when an upgrade changes what is shipped.
 */
export async function modelKeyOf(options: EngineOptions): Promise<string> {
  const { model = "base", adapters = [], verifier, domains = [] } = options;
  // A server's URL is no model's name, and a wrong name is reported when the engine loads.
  const named = await parseModelName(model).catch(() => undefined);
  const base = named?.kind === "hub" ? named.key : named ? await sampleOf(named.path) : model;
  const { adapter = named?.kind === "hub" ? await defaultAdapterName(named.repo) : undefined } = options;
  const isShipped = (folder: string, name: string) =>
    /^[\w-]+$/.test(name) && existsSync(packagePath(join(folder, name)));
  const contentOf = (name?: string) =>
    name && existsSync(name) && !isShipped("adapters", name) ? sampleOf(name) : name;
  const ownDomains = await Promise.all(domains.filter((name) => !isShipped("domains", name)).map(contentOf));
  const parts = [base, await Promise.all([verifier, adapter, ...adapters].map(contentOf)), ownDomains.sort()];
  const changes = [options.shapes === false && "no shapes", options.realiser === "small" && "small realiser"];
  return digestOf([...parts, ...changes.filter(Boolean)]).slice(0, 16);
}

/** A manifest holds its folder's hashes. Weights take too long to hash whole, and any training changes them all over. */
async function sampleOf(path: string): Promise<string> {
  const inFolder = statSync(path).isDirectory() ? readdirSync(path).sort() : undefined;
  const telling = inFolder?.includes("manifest.json") ? /^manifest\.json$/ : /\.safetensors$/;
  const hash = createHash("sha256");
  for (const file of inFolder?.filter((name) => telling.test(name)).map((name) => join(path, name)) ?? [path]) {
    const { size } = statSync(file);
    for (let start = 0; start < size; start += Math.max(SAMPLE_BYTES, Math.ceil(size / SAMPLES)))
      for await (const bytes of createReadStream(file, { start, end: start + SAMPLE_BYTES - 1 })) hash.update(bytes);
  }
  return hash.digest("hex");
}

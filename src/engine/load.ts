import { createHash } from "node:crypto";
import { writeGguf } from "../backends/ggml/gguf-writer.js";
import { openT5 } from "../backends/t5/index.js";
import type { EngineOptions } from "../core/engine.js";
import type { MergeLora } from "../core/gguf.js";
import {
  progressOnStderr,
  resolveAdapter,
  resolveMerged,
  resolveModel,
  type ResolvedAdapter,
  type ResolvedModel,
} from "../store/index.js";
import { readPrompts, Templates } from "../templates/index.js";
import { isEnglishWord } from "../text/nlp.js";
import type { Loaded } from "./model-engine.js";

/** Native code reaches this process only on a first run. */
const mergeLora: MergeLora = async (...args) => (await import("../backends/t5/merge.js")).mergeLora(...args);

interface Resolved {
  base: ResolvedModel;
  adapter: ResolvedAdapter | null;
  /** The two as one file, if there is one. */
  merged: string | null;
}

async function resolve(options: EngineOptions): Promise<Resolved> {
  const onProgress = options.onProgress ?? progressOnStderr();
  const base = await resolveModel(options.model ?? "base", { writeGguf, onProgress });
  const adapter = await resolveAdapter(options.adapter, base);
  return { base, adapter, merged: adapter && (await resolveMerged(base, adapter, { mergeLora, onProgress })) };
}

export async function load(options: EngineOptions): Promise<Loaded> {
  const { base, adapter, merged } = await resolve(options);
  const info = describeModel(base, adapter);
  const opening = openT5({ path: merged ?? base.path, threads: options.threads, gpu: options.gpu });
  // While the other process reads the weights.
  setImmediate(() => isEnglishWord(""));
  const t5 = await opening;
  const model = await t5.withAdapter(adapter && !merged ? adapter.weightsPath : null).catch(async (error: unknown) => {
    await t5.close();
    throw error;
  });
  return { model, manifest: adapter?.manifest ?? null, info, close: () => t5.close() };
}

export function describeModel(base: ResolvedModel, adapter: ResolvedAdapter | null): Loaded["info"] {
  const manifest = adapter?.manifest;
  const templates = manifest?.templates ?? readPrompts("plain");
  const adapterHash = manifest?.weights.sha256 ?? null;
  const deciding = JSON.stringify([base.sha256, adapterHash, templates, manifest?.verifier ?? null]);
  return {
    base: base.name,
    adapter: manifest?.name ?? null,
    verifier: manifest?.verifier ? manifest.name : null,
    license: manifest ? manifest.license : base.license,
    baseHash: base.sha256,
    adapterHash,
    adapterFolder: adapter?.folder ?? null,
    digest: createHash("sha256").update(deciding).digest("hex"),
    canPlan: new Templates(templates).canPlan,
  };
}

/** Fetches and converts the model now, so that later runs need no network. */
export async function pullModel(
  options: EngineOptions,
): Promise<{ model: string; path: string; adapter: string | null }> {
  const { base, adapter } = await resolve(options);
  return { model: base.name, path: base.path, adapter: adapter?.manifest.name ?? null };
}

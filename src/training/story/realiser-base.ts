import { writeGguf } from "../../backends/ggml/gguf-writer.js";
import type { DomainManifest } from "../../core/domain.js";
import { DEFAULT_DOMAIN, requireFit, type ResolvedDomain, resolveDomain } from "../../store/domains.js";
import type { FetchOptions } from "../../store/files.js";
import { fetchSource, resolveModel } from "../../store/index.js";
import { parseModelName } from "../../store/names.js";

const DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-360M-Instruct";

export interface RealiserBase {
  base: DomainManifest["base"];
  /** The folder of its original weights. */
  source: string;
  /** The domain whose realiser is trained on. */
  parent?: ResolvedDomain;
}

/** With neither setting, the shipped realiser is the start: it knows the format, so a short run is enough. */
export async function fetchRealiser(
  { model, from = model ? "none" : DEFAULT_DOMAIN }: { model?: string; from?: string },
  fetching: FetchOptions,
): Promise<RealiserBase> {
  const parent = from === "none" ? undefined : await resolveDomain(from);
  const wanted = model ?? parent?.manifest.base.model ?? DEFAULT_MODEL;
  const source = await fetchSource(wanted, { ...fetching, architecture: "llama" });
  const resolved = await resolveModel(wanted, { ...fetching, writeGguf, architecture: "llama" });
  if (parent) requireFit(parent, resolved);
  const { name, revision, fingerprint } = resolved;
  const named = await parseModelName(wanted);
  return {
    base: { model: named.kind === "hub" ? `hf:${name}@${revision}` : named.path, name, fingerprint },
    source,
    parent,
  };
}

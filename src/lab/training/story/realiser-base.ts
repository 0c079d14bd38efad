import type { LoraManifest } from "../../../core/domain.js";
import { GraphtellError } from "../../../core/errors.js";
import { spelt } from "../../../core/spelling.js";
import { DEFAULT_DOMAIN, requireFit, resolveDomain } from "../../../story/domain/folders.js";
import type { FetchOptions } from "../../../models/store/files.js";
import { fetchSource, resolveModel } from "../../../models/store/index.js";
import { parseModelName } from "../../../models/store/names.js";

const DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-360M-Instruct";

export interface RealiserBase {
  base: LoraManifest["base"];
  /** The folder of its original weights. */
  source: string;
  /** The terms of a base that the user chose. The default's ask nothing of a LoRA. */
  license: string | null;
  /** The domain whose realiser is trained on, and that realiser's file. */
  parent?: { manifest: LoraManifest; weights: string };
}

/** With neither setting, the shipped realiser is the start: it knows the format, so a short run is enough. */
export async function fetchRealiser(
  { model, from = model ? "none" : DEFAULT_DOMAIN }: { model?: string; from?: string },
  fetching: FetchOptions,
): Promise<RealiserBase> {
  const parent = from === "none" ? undefined : await parentIn(from);
  const wanted = model ?? parent?.manifest.base.model ?? DEFAULT_MODEL;
  const source = await fetchSource(wanted, { ...fetching, architecture: "llama" });
  const resolved = await resolveModel(wanted, { ...fetching, architecture: "llama" });
  if (parent) requireFit(parent.folder, parent.manifest.base, resolved);
  const { name, revision, fingerprint } = resolved;
  const named = await parseModelName(wanted);
  return {
    base: { model: named.kind === "hub" ? `hf:${name}@${revision}` : named.path, name, fingerprint },
    source,
    license: model ? resolved.license : null,
    parent,
  };
}

async function parentIn(from: string) {
  const { folder, manifest, paths } = await resolveDomain(from);
  if (manifest.base) return { folder, manifest, weights: paths.realiser };
  const message = `The realiser in ${folder} knows only its own texts' words, so no run can go on from it. Give ${spelt({ from: "none" })}.`;
  throw new GraphtellError("invalid_request", message);
}

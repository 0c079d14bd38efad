import { basename, join, resolve } from "node:path";
import type { AdapterManifest } from "../../core/adapter.js";
import type { HouseStyle } from "../../facts/fact.js";
import { joinLicenses } from "../../core/license.js";
import { hashFile } from "../../models/store/files.js";
import { convertAdapter } from "../../models/store/index.js";
import { writeJson } from "../../system/json.js";
import { adapterCard } from "./card.js";
import { writeWhole } from "../../system/whole-file.js";
import { readEffort } from "./trainer-process.js";
import type { Provenance } from "./training-data.js";

/** The adapter that a run went on from. */
export interface Parent {
  manifest: AdapterManifest;
  /** Null if it does not say which graphs it was trained on. */
  graphKeys: string[] | null;
}

export interface Packaging {
  /** The trainer's folder, with `peft/` and `summary.json`. */
  run: string;
  out: string;
  /** With `source`, the folder that it was trained from. */
  base: AdapterManifest["base"] & { source?: string };
  /** Those that the examples were built with. */
  templates: Record<string, string>;
  data: Provenance;
  parent?: Parent;
  /** What the LoRA's effect on writing is multiplied by. Default 1. */
  strength?: number;
  /** Terms to add to those of the parent and the data. */
  licenses?: (string | null | undefined)[];
  /** The parent's included. */
  style?: HouseStyle;
}

export const WEIGHTS = "adapter.gguf";
const GRAPH_KEYS = "graphs.txt";

/** Turns the trainer's output into an adapter's folder: weights, manifest, graph keys and card. */
export async function packageAdapter(packaging: Packaging): Promise<AdapterManifest> {
  const { run, out, base, templates, data, parent, style, strength = 1 } = packaging;
  const hasStyle = style && Object.keys(style).length > 0;
  const gain = strength !== 1 && { gain: 1 / strength };
  const verifier = gain || hasStyle ? { ...gain, ...(hasStyle && { style }) } : null;
  const before = parent?.manifest.training;
  const effort = await readEffort(run, before);
  await convertAdapter(join(run, "peft"), join(out, WEIGHTS), strength, base.source);

  // Part of the list would make an evaluation report no overlap where there may be some.
  const graphKeys = parent?.graphKeys === null ? null : distinct(parent?.graphKeys, data.graphKeys).sort();
  const manifest: AdapterManifest = {
    format: 1,
    name: basename(resolve(out)),
    task: "kg-to-text",
    license: joinLicenses([parent?.manifest.license, data.license, ...(packaging.licenses ?? [])]),
    base: { name: base.name, revision: base.revision, fingerprint: base.fingerprint },
    weights: { file: WEIGHTS, sha256: await hashFile(join(out, WEIGHTS)) },
    templates,
    verifier,
    training: { data: distinct(before?.data, data.names), graphKeys: graphKeys && GRAPH_KEYS, ...effort },
  };
  if (graphKeys) await writeWhole(join(out, GRAPH_KEYS), graphKeys.map((key) => `${key}\n`).join(""));
  await writeWhole(join(out, "README.md"), adapterCard(manifest, { parent: parent?.manifest, strength }));
  await writeJson(join(out, "manifest.json"), manifest);
  return manifest;
}

const distinct = (inherited: readonly string[] | undefined, own: readonly string[]): string[] => [
  ...new Set([...(inherited ?? []), ...own]),
];

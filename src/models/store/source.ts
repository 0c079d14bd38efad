import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { type Architecture, architectureOf, FAMILIES, type Wanted } from "../convert/families.js";
import { readJson } from "./files.js";
import { CONFIG, SHARD_INDEX, TOKENIZER, WEIGHTS } from "../convert/layout.js";

/** A model in Hugging Face's format. */
export interface Source {
  name: string;
  architecture: Architecture;
  revision: string | null;
  license: string | null;
  /** Paths by file name. They need not share a folder: some may be in Hugging Face's cache, and others in ours. */
  files: Map<string, string>;
}

/** The files of a local model folder that conversion reads. */
export async function filesOfFolder(folder: string, wanted: Wanted): Promise<Source["files"]> {
  const { readLayout, optionalFiles } = FAMILIES[await architectureOf(join(folder, CONFIG), wanted)];
  await readLayout(join(folder, CONFIG));
  const isSharded = !existsSync(join(folder, WEIGHTS)) && existsSync(join(folder, SHARD_INDEX));
  const names = [CONFIG, TOKENIZER, ...(isSharded ? await shardNames(join(folder, SHARD_INDEX)) : [WEIGHTS])];
  const missing = names.filter((name) => !existsSync(join(folder, name)));
  if (missing.length > 0) {
    throw new GraphtellError(
      "model_unavailable",
      `${folder} lacks ${missing.join(" and ")}. Save the model and its tokenizer there with \`save_pretrained\`, as safetensors.`,
    );
  }
  const present = optionalFiles.filter((name) => existsSync(join(folder, name)));
  return new Map([...names, ...present].map((name) => [name, join(folder, name)]));
}

async function shardNames(indexPath: string): Promise<string[]> {
  const Index = z.object({ weight_map: z.record(z.string(), z.string()) });
  const index = await readJson(indexPath, Index, "model_unavailable", "Download or save the model again.");
  return [...new Set(Object.values(index.weight_map))];
}

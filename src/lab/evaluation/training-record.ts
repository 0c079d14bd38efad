import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { AdapterManifest } from "../../core/adapter.js";
import { GraphtellError, messageOf } from "../../core/errors.js";

/** The keys of the graphs that an adapter was trained on, or null if it does not list them. */
export async function readTrainingGraphs(adapterFolder: string): Promise<Set<string> | null> {
  const read = (name: string): Promise<string> => readFile(join(adapterFolder, name), "utf8");
  try {
    const manifest = AdapterManifest.parse(JSON.parse(await read("manifest.json")));
    const keysFile = manifest.training.graphKeys;
    return keysFile === null ? null : new Set((await read(keysFile)).split(/\s+/));
  } catch (cause) {
    const message = `Cannot tell what ${adapterFolder} was trained on: ${messageOf(cause)}. Copy the whole adapter folder.`;
    throw new GraphtellError("invalid_adapter", message, { cause });
  }
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { readManifest } from "../../models/store/adapters.js";

/** The keys of the graphs that an adapter was trained on, or null if it does not list them. */
export async function readTrainingGraphs(adapterFolder: string): Promise<string[] | null> {
  try {
    const { graphKeys: file } = (await readManifest(adapterFolder)).training;
    return file === null ? null : ((await readFile(join(adapterFolder, file), "utf8")).match(/\S+/g) ?? []);
  } catch (cause) {
    const message = `Cannot tell what ${adapterFolder} was trained on: ${messageOf(cause)}. Copy the whole adapter folder.`;
    throw new GraphtellError("invalid_adapter", message, { cause });
  }
}

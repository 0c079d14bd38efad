import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { sourceFolder } from "./cache.js";
import { download, isIntact } from "./download.js";
import { type FetchOptions, readJson } from "./files.js";
import { fetchSnapshot } from "./hub.js";
import { CONFIG, TOKENIZER, WEIGHTS } from "../convert/layout.js";
import { withLock } from "./lock.js";
import { parseModelName } from "./names.js";

const PRESETS = new Map([
  ["minilm", "hf:sentence-transformers/all-MiniLM-L6-v2"],
  ["multilingual", "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"],
  ["bert", "hf:google-bert/bert-base-uncased"],
]);
const FILES = [CONFIG, TOKENIZER, WEIGHTS];
const advice = () =>
  `Give ${spelt("labeller")} ${[...PRESETS.keys()].join(", ")}, or a BERT as hf:owner/name or a folder with ${FILES.join(", ")}.`;

/** A folder with the encoder that a labeller is tuned from. */
export async function fetchEncoder(name: string, options: FetchOptions): Promise<{ name: string; folder: string }> {
  const refusal = (why: string) => new GraphtellError("invalid_request", `The encoder ${name} ${why}. ${advice()}`);
  const model = await parseModelName(PRESETS.get(name) ?? name).catch(() => null);
  if (!model || model.kind === "gguf") throw refusal("was not found");
  const folder = model.kind === "hub" ? sourceFolder(model.key) : model.path;
  const requireBert = () =>
    readJson(join(folder, CONFIG), z.object({ model_type: z.literal("bert") }), "invalid_request", advice());
  const missing = () => FILES.find((file) => !existsSync(join(folder, file)));

  if (model.kind === "hub" && missing()) {
    await withLock(model.key, options, async (signal) => {
      const snapshot = await fetchSnapshot(model.repo, model.revision, { ...options, signal });
      await mkdir(folder, { recursive: true });
      for (const file of FILES.flatMap((wanted) => snapshot.files.filter((each) => each.name === wanted))) {
        const path = join(folder, file.name);
        if (!(await isIntact(path, file, options))) await download(snapshot, file, path, { ...options, signal });
        await requireBert();
      }
    });
  }
  if (missing()) throw refusal(`lacks ${missing()}`);
  await requireBert();
  return { name: model.kind === "hub" ? model.repo : name, folder };
}

import { engineAnswerer } from "../batch/answerer.js";
import { runPerEntity } from "../batch/per-entity.js";
import { checkSettings } from "../engine/index.js";
import type { ReadOptions } from "../input/index.js";
import { fromSources } from "../input/read.js";
import { inWords, tellFailures } from "./batch.js";
import type { CreateEngine } from "./engine.js";
import { readOptions } from "./graph-options.js";
import { graphSources, type SourceFlags } from "./graph-sources.js";
import { bulkOptions, type ModelFlags, type RequestFlags, requestOptions } from "./options.js";
import { print, printJson, tell } from "./print.js";
import { startProgress } from "./progress.js";
import { tellSkipped } from "./verdict.js";

type Flags = ModelFlags &
  RequestFlags &
  ReadOptions &
  SourceFlags & { out: string; chunkSize?: number; json?: boolean };

/** `text --per-entity`. */
export async function describeEach(files: string[], flags: Flags, createEngine: CreateEngine): Promise<void> {
  const { out, chunkSize } = flags;
  const fields = await requestOptions(flags);
  checkSettings(fields);
  // An unchecked text need not wait for the checker, nor download it.
  const loading = bulkOptions(fields.check === false ? { ...flags, verifier: "none" } : flags);
  // A file-size limit then fails the write, as a full disk does, instead of the lock library ending the process.
  process.on("SIGXFSZ", () => {});
  const summary = await runPerEntity(
    // The flag chooses the engine's adapter, and may be a folder, so the requests name none.
    { ...fields, out, chunkSize, read: readOptions(flags) },
    {
      fill: fromSources(await graphSources(files, flags)),
      files,
      openAnswerer: async () => engineAnswerer(await createEngine(loading), "text"),
      startReading: (total, kept) => startProgress("Rows read", total, kept),
      startProgress: (total, kept) => startProgress("Texts", total, kept),
      tell,
    },
  );

  tellSkipped(summary.skipped.filter(({ code }) => code !== "excluded"));
  if (flags.json) printJson(summary);
  else {
    const { added, changed, removed, metadata, file } = summary.changes;
    const cited = metadata > 0 ? `, ${metadata} with the same text and new metadata` : "";
    print(`${out}: ${inWords({ ...summary, reused: 0 })}`);
    print(`${file}: ${added} added, ${changed} changed, ${removed} removed${cited}.`);
  }
  tellFailures(summary);
}

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { readJson, systemCodeOf } from "../../models/store/files.js";
import { asJson, writeJson } from "../../system/json.js";
import { Tuning } from "./tuning.js";

/** A run's `settings.json`. `fixed` is what a resumed run must share, by flag, with files given by their hashes. */
const RunRecord = z.object({
  format: z.literal(1),
  fixed: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
  /** Null if only epochs or steps end the run. */
  minutes: z.number().nullable(),
  /** The trainer's settings, which a later sitting need not repeat. */
  tuning: Tuning.optional(),
  /** What only the finished folder depends on, which a later sitting need not repeat either. */
  license: z.string().optional(),
  strength: z.number().optional(),
  credit: z.array(z.string()).optional(),
  /** Those that the examples were built with. */
  templates: z.record(z.string(), z.string()),
});
export type RunRecord = z.infer<typeof RunRecord>;

/** A number that an earlier sitting fixed. */
export const fixedNumber = (earlier: RunRecord | null, flag: string): number | undefined =>
  z.number().optional().catch(undefined).parse(earlier?.fixed[flag]);

const RECORD = "settings.json";
/** The finished folder's card replaces it. While it is there, the run beside the folder is that folder's. */
const CARD = "README.md";
const UNFINISHED = "graphtell has not finished training this. Run the same command to resume.\n";

/** People share `out`, and a run holds their texts, so it lies beside that. */
export const runFolder = (out: string): string => `${resolve(out)}.run`;

const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });
const readRecord = (run: string) => {
  const advice = `It is not a run that this version of graphtell can resume. Give ${spelt("out")} a new folder.`;
  return readJson(join(run, RECORD), RunRecord, "invalid_request", advice);
};

/** Empty if there is no such folder. */
export const namesIn = (out: string): Promise<string[]> =>
  readdir(out).catch((cause) => {
    if (systemCodeOf(cause) === "ENOENT") return [];
    const message = `Cannot use ${out} (${messageOf(cause)}). Give ${spelt("out")} a new folder.`;
    throw new GraphtellError("invalid_request", message);
  });

/** The record of the run for `out`, or null if one may start there. Refuses a folder that holds anything else. */
export async function findRun(out: string): Promise<RunRecord | null> {
  if (existsSync(join(out, "run", RECORD))) await moveOut(out);
  const earlier = existsSync(runFolder(out)) ? await readRecord(runFolder(out)) : null;
  if (earlier && existsSync(join(out, CARD))) return earlier;
  if ((await namesIn(out)).every((name) => name === ".DS_Store")) return null;
  const message = `${out} holds files, and there is no run to resume in ${runFolder(out)}. Give ${spelt("out")} a new or empty folder.`;
  throw new GraphtellError("invalid_request", message);
}

/** Version 0.1.0 kept the run inside `out`, which may be on another disk than the folder beside it. */
async function moveOut(out: string): Promise<void> {
  const inside = join(out, "run");
  await readRecord(inside);
  await publish(out, (draft) => cp(inside, draft, { recursive: true }));
  // The record goes first, so that what a kill leaves of the rest is not taken for a run.
  await rm(join(inside, RECORD));
  await remove(inside);
}

/** Refuses a change to what the earlier sitting fixed, and stores the rest. */
export async function resumeRun(out: string, earlier: RunRecord, record: RunRecord): Promise<void> {
  const { fixed } = record;
  const changed = Object.keys({ ...earlier.fixed, ...fixed })
    .map((flag) => [flag, earlier.fixed[flag] ?? null] as const)
    .filter(([flag, value]) => (fixed[flag] ?? null) !== value)
    .map(([flag, value]) => (typeof value === "number" ? `${spelt(flag)} (it was ${value})` : spelt(flag)));
  if (changed.length === 0) return writeJson(join(runFolder(out), RECORD), record);
  throw new GraphtellError(
    "invalid_request",
    `${out} holds a run with a different ${changed.join(", ")}. Resume it as it was begun, or give ${spelt("out")} a new folder.`,
  );
}

/** The run's folder appears with its record and all that `fill` writes, or not at all. */
export function createRun(out: string, record: RunRecord, fill: (draft: string) => Promise<void>): Promise<void> {
  return publish(out, async (draft) => {
    await fill(draft);
    await writeFile(join(draft, RECORD), asJson(record));
    if (!existsSync(join(out, CARD))) return;
    throw new GraphtellError(
      "output_failed",
      `Another run is writing to ${out}. Wait for it, or give ${spelt("out")} another folder.`,
    );
  });
}

/** The run of an `out` that was deleted or moved is set aside. */
async function publish(out: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const run = runFolder(out);
  const drafts = `${run}-draft-`;
  const draft = drafts + randomUUID();
  await mkdir(draft, { recursive: true }).catch((cause) => {
    const message = `Cannot keep the run in ${run} (${messageOf(cause)}). Give ${spelt("out")} a folder inside one that you can write to.`;
    throw new GraphtellError("output_failed", message, { cause });
  });
  try {
    // Git and npm then leave it out.
    await writeFile(join(draft, ".gitignore"), "*\n");
    await fill(draft);
    if (existsSync(run)) await remove(`${run}.old`).then(() => rename(run, `${run}.old`));
    await rename(draft, run);
  } finally {
    await remove(draft);
  }
  await mkdir(out, { recursive: true });
  if (!existsSync(join(out, CARD))) await writeFile(join(out, CARD), UNFINISHED);
  for (const name of await readdir(dirname(run)))
    if (name.startsWith(basename(drafts))) await remove(join(dirname(run), name));
}

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { readJson, systemCodeOf } from "../../models/store/files.js";
import { Tuning } from "./tuning.js";

/** `run/settings.json`. `fixed` is what a resumed run must share, by flag, with files given by their hashes. */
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
const DRAFT = ".run-draft-";

export const runFolder = (out: string): string => join(out, "run");

/** The record of the run in `out`, or null if one may start there. Refuses a folder that holds anything else. */
export async function findRun(out: string): Promise<RunRecord | null> {
  const record = join(runFolder(out), RECORD);
  if (existsSync(record)) {
    const advice = "It is not a run that this version of graphtell can resume. Give --out a new folder.";
    return readJson(record, RunRecord, "invalid_request", advice);
  }
  const names = await readdir(out).catch((cause) => {
    if (systemCodeOf(cause) === "ENOENT") return [];
    throw new GraphtellError("invalid_request", `Cannot use ${out} (${messageOf(cause)}). Give --out a new folder.`);
  });
  if (names.every((name) => name.startsWith(DRAFT) || name === ".DS_Store")) return null;
  const message = `${out} holds files, and no training run to resume. Give --out a new or empty folder.`;
  throw new GraphtellError("invalid_request", message);
}

export function requireSameRun(out: string, earlier: RunRecord, { fixed }: RunRecord): void {
  const changed = Object.keys({ ...earlier.fixed, ...fixed })
    .map((flag) => [flag, earlier.fixed[flag] ?? null] as const)
    .filter(([flag, value]) => (fixed[flag] ?? null) !== value)
    .map(([flag, value]) => (typeof value === "number" ? `--${flag} (it was ${value})` : `--${flag}`));
  if (changed.length === 0) return;
  throw new GraphtellError(
    "invalid_request",
    `${out} holds a run with a different ${changed.join(", ")}. Resume it as it was begun, or give --out a new folder.`,
  );
}

/** The run's folder appears with its record and all that `fill` writes, or not at all. */
export async function createRun(out: string, record: RunRecord, fill: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(out, DRAFT + randomUUID());
  const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await mkdir(draft, { recursive: true });
  try {
    await fill(draft);
    await writeFile(join(draft, RECORD), asJson(record));
    await rename(draft, runFolder(out));
  } catch (cause) {
    await remove(draft);
    if (!existsSync(runFolder(out))) throw cause;
    const message = `Another run is writing to ${out}. Wait for it, or give --out another folder.`;
    throw new GraphtellError("output_failed", message, { cause });
  }
  for (const name of await readdir(out)) if (name.startsWith(DRAFT)) await remove(join(out, name));
}

export const updateRun = (out: string, record: RunRecord): Promise<void> =>
  writeWhole(join(runFolder(out), RECORD), asJson(record));

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A kill leaves the old contents or the new. */
export async function writeWhole(path: string, contents: string): Promise<void> {
  await writeFile(`${path}.part`, contents);
  await rename(`${path}.part`, path);
}

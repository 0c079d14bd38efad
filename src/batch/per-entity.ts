import { z } from "zod";
import type { CallOptions, Engine } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { parseRequest } from "../core/parse.js";
import { KgToTextRequest, LIMITS, type Skipped } from "../core/schemas.js";
import { spelt } from "../core/spelling.js";
import { Glossary } from "../facts/wording/glossary.js";
import { type Entities, readEntities } from "../input/entities/index.js";
import { fillFrom, type GraphSource } from "../input/index.js";
import { ReadOptions } from "../input/options.js";
import type { Fill } from "../input/read.js";
import { type Answerer, engineAnswerer } from "./answerer.js";
import { type ChangeCounts, changesFileOf } from "./changes.js";
import { entityRecords } from "./entity-records.js";
import type { BatchSummary, StartProgress } from "./fill.js";
import { isPlainFile } from "./input.js";
import { answerAll, isSameFile } from "./run.js";
import { isSheet } from "./sheet.js";
import { tableLayout } from "./table-sheet.js";

const Settings = KgToTextRequest.omit({ triples: true, skipped: true, about: true, stream: true });
const Request = Settings.extend({
  out: z.string().regex(/\.(jsonl|csv)$/i, "give a file whose name ends in .jsonl or .csv."),
  chunkSize: z.int().min(1).max(LIMITS.triples).optional(),
  read: ReadOptions.optional(),
});
/** The fields of a request for one text, and `out`, the most facts in one text, and how to read the source. */
export type PerEntityRequest = z.infer<typeof Request>;

export interface PerEntitySummary extends Omit<BatchSummary, "reused" | "changes"> {
  /** Since the last run that finished. `file` lists the ids. */
  changes: ChangeCounts & { file: string };
  /** What reading set aside. Past the first few of a kind, entries are counts. */
  skipped: Skipped[];
}

export interface PerEntityOptions extends CallOptions {
  /** `total` is unknown for a table that is cut into chunks. */
  onProgress?(done: number, total: number | undefined): void;
}

/** Writes a text for each entity or row to `out`. Called again, it resumes, and writes only what has changed. */
export function writePerEntity(
  engine: Engine,
  source: GraphSource,
  request: PerEntityRequest,
  { signal, onProgress }: PerEntityOptions = {},
): Promise<PerEntitySummary> {
  return runPerEntity(request, {
    fill: (draft, options) => fillFrom(source)(draft, options),
    files: typeof source === "string" || Array.isArray(source) ? [source].flat().filter(isPath) : [],
    openAnswerer: async () => ({ ...engineAnswerer(engine, "text"), close: async () => {} }),
    startProgress: (total) => ({ update: (done) => onProgress?.(done, total), stop() {} }),
    signal,
  });
}

const isPath = (item: unknown): item is string => typeof item === "string";

interface PerEntityRun extends CallOptions {
  fill: Fill;
  /** Those that `fill` reads. */
  files: string[];
  /** Called once the input and the output are known to be good. */
  openAnswerer(): Promise<Answerer>;
  /** Counts a table's rows while they are read. */
  startReading?: StartProgress;
  startProgress?: StartProgress;
  tell?(note: string): void;
}

export async function runPerEntity(request: PerEntityRequest, run: PerEntityRun): Promise<PerEntitySummary> {
  const { out, chunkSize, read = {}, ...fields } = parseRequest(Request, request);
  const { files, openAnswerer, startProgress, tell, signal } = run;
  for (const file of files) {
    if (!(await isSameFile(file, out).catch(() => false))) continue;
    throw new GraphtellError(
      "invalid_request",
      `${out} is the input, and was left as it is. Choose another ${spelt("out")}.`,
    );
  }
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const entities = await readAll(run, read, given, chunkSize);
  const { table, total, skips } = entities;
  try {
    const defaults = Settings.strip().parse({ ...entities.fields, ...given });
    new Glossary(defaults.glossary ?? {});
    if (table && chunkSize !== undefined && isSheet(out)) {
      const message = `${out} has one text for each row. For chunks, give ${spelt("out")} a name that ends in .jsonl.`;
      throw new GraphtellError("invalid_request", message);
    }
    const isWhole = entities.isWhole && (await Promise.all(files.map(isPlainFile))).every(Boolean);
    const { reused, changes, ...summary } = await answerAll(
      { total, isWhole, records: (settings) => entityRecords(entities.all(), settings), close: async () => {} },
      openAnswerer,
      {
        ...{ output: out, task: "text", defaults, updates: true, startProgress, tell, signal },
        layout: table && tableLayout(table),
      },
    );
    return {
      ...summary,
      kept: summary.kept + reused,
      changes: { ...changes!, file: changesFileOf(out) },
      skipped: skips.list(),
    };
  } finally {
    table?.close();
  }
}

/** A small table is read before anyone could wonder. */
const QUIET_ROWS = 20_000;

async function readAll(run: PerEntityRun, read: ReadOptions, given: object, chunkSize?: number): Promise<Entities> {
  let progress: ReturnType<StartProgress> | undefined;
  function onRead(rows: number) {
    run.signal?.throwIfAborted();
    if (rows > QUIET_ROWS) (progress ??= run.startReading?.(undefined, rows))?.update(rows);
  }
  return readEntities(run.fill, read, { given, chunkSize, onRead }).finally(() => progress?.stop());
}

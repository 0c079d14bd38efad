import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { GraphtellError } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { type Journal, serialise } from "../system/journal.js";
import { resultLine } from "./answer.js";
import { type Answerer, IN_FLIGHT } from "./answerer.js";
import type { ChangeCounts } from "./changes.js";
import { isOutdated } from "./fingerprint.js";
import type { BatchRecord } from "./records.js";
import { isPassingFailure, resume } from "./resume.js";
import type { OldResults, Result } from "./reuse.js";

/** More failures in a row than one crash of the model explains. */
const MAX_FAILURES_IN_A_ROW = IN_FLIGHT + 16;
/** How much of the input one stretch may hold. */
const STRETCH_CHARACTERS = 2 ** 14;
/** Stretches that may be done and wait for an earlier one, so that quick records go on while the model writes a slow one. */
const AHEAD = 1024;

/** Counts all of the input's records, those of earlier runs included. */
export interface BatchSummary {
  records: number;
  /** Left as an earlier run wrote them. */
  kept: number;
  /** Copied by this run from an old output. */
  reused: number;
  /** Results of an earlier version that were checked again. Those that passed count as kept or reused too. */
  rechecked: number;
  /** Old results that stay after the input's, since it may have been cut short. */
  retained: number;
  failed: number;
  verified: number;
  unverified: number;
  /** Results with a warning or a skipped triple. */
  warned: number;
  firstFailure?: { id: BatchRecord["id"]; message: string };
  changes?: ChangeCounts;
}

/** `total` is unknown for a pipe. */
export type StartProgress = (total: number | undefined, kept: number) => { update(done: number): void; stop(): void };

interface Settings {
  answerer: Answerer;
  olds: OldResults[];
  total?: number;
  startProgress?: StartProgress;
  onStale?(why: string): void;
  /** Called before such lines are dropped. */
  salvage?(): Promise<void>;
  signal?: AbortSignal;
}

type Records = AsyncIterable<BatchRecord> | BatchRecord[];

/** Keeps what the output holds of these records, and writes the rest. */
export async function fillOutput(
  output: Journal,
  records: AsyncGenerator<BatchRecord, void>,
  { answerer, olds, total, startProgress, onStale, salvage, signal }: Settings,
): Promise<BatchSummary> {
  const summary: BatchSummary = {
    records: 0,
    kept: 0,
    reused: 0,
    rechecked: 0,
    retained: 0,
    failed: 0,
    verified: 0,
    unverified: 0,
    warned: 0,
  };
  const { gaps, tail, end, isStale } = await resume(output, records, (line) => count(summary, line), onStale);
  if (isStale) await salvage?.();
  summary.kept = summary.records;

  const progress = startProgress?.(total, summary.kept);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);
  const counted = (line: JobResultLine) => {
    signal?.throwIfAborted();
    count(summary, line);
    progress?.update(summary.records);
    return line;
  };
  async function lineFor(record: BatchRecord): Promise<JobResultLine> {
    const old = oldResultFor(record, olds);
    if (!old) {
      record.failedBefore ||= olds.some((it) => it.failedOn(record));
      return answerer.answer(record, stop.signal);
    }
    if (!isOutdated(old)) {
      summary.reused++;
      return resultLine(record, old);
    }
    const earlier = "verified" in old && "text" in old ? old : undefined;
    const line = await answerer.answer({ ...record, earlier }, stop.signal);
    if ("error" in line && isPassingFailure(line)) {
      const message = `Stopped, so as not to lose the text of ${JSON.stringify(old.id)}; run the same command to resume. ${line.error.message}`;
      throw new GraphtellError("model_unavailable", message);
    }
    summary.rechecked++;
    if ("text" in line && line.text === earlier?.text) summary.reused++;
    return line;
  }
  async function* answers(source: Records): AsyncGenerator<JobResultLine> {
    const work = async ({ copied, fresh }: Stretch) => ({ copied, line: fresh && (await lineFor(fresh)) });
    const window = { concurrency: answerer.inFlight, highWaterMark: AHEAD };
    const stretches = Readable.from(stretchesOf(source, olds)).map(work, window);
    for await (const { copied, line } of stretches) {
      for (const record of copied) yield counted(await lineFor(record));
      if (line) yield counted(line);
    }
  }
  async function* withGapsFilled() {
    const lines = answers([...gaps.values()]);
    for await (const { text, number } of output.lines())
      yield gaps.has(number - 1) ? serialise((await lines.next()).value) : text;
  }
  async function* remaining() {
    yield* tail;
    yield* records;
  }

  try {
    signal?.throwIfAborted();
    await output.truncate(end);
    if (gaps.size > 0) await output.rewrite(withGapsFilled());
    await output.appendAll(untilModelIsDown(answers(remaining())));
  } finally {
    signal?.removeEventListener("abort", abort);
    abort();
    progress?.stop();
  }
  return summary;
}

function oldResultFor(record: BatchRecord, olds: OldResults[]): Result | undefined {
  for (const old of olds) {
    const result = old.resultFor(record);
    if (result) return result;
  }
}

/** Records to copy, then one to do. Taking these at once keeps the model busy when the changed records lie far apart. */
interface Stretch {
  copied: BatchRecord[];
  fresh?: BatchRecord;
}

async function* stretchesOf(records: Records, olds: OldResults[]): AsyncGenerator<Stretch, void> {
  let copied: BatchRecord[] = [];
  let characters = 0;
  for await (const record of records) {
    const fresh = olds.some((old) => old.mayHaveCurrent(record)) ? undefined : record;
    if (!fresh) copied.push(record);
    characters += record.text.length;
    if (!fresh && characters < STRETCH_CHARACTERS) continue;
    yield { copied, fresh };
    [copied, characters] = [[], 0];
  }
  yield { copied };
}

async function* untilModelIsDown(lines: AsyncIterable<JobResultLine>): AsyncGenerator<JobResultLine, void> {
  let failuresInARow = 0;
  for await (const line of lines) {
    yield line;
    failuresInARow = isPassingFailure(line) ? failuresInARow + 1 : 0;
    if (failuresInARow >= MAX_FAILURES_IN_A_ROW && "error" in line) {
      const message = `Stopped after ${failuresInARow} failures in a row; run the same command to resume. The last: ${line.error.message}`;
      throw new GraphtellError("model_unavailable", message);
    }
  }
}

function count(summary: BatchSummary, line: JobResultLine): void {
  summary.records++;
  if ("error" in line) {
    summary.failed++;
    summary.firstFailure ??= { id: line.id, message: line.error.message };
    return;
  }
  if ("verified" in line && line.verified !== null) summary[line.verified ? "verified" : "unverified"]++;
  if (line.warnings.length > 0 || ("skipped" in line && line.skipped.length > 0)) summary.warned++;
}

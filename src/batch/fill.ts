import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { GraphtellError } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { type Answerer, IN_FLIGHT } from "./answerer.js";
import type { BatchOutput } from "./output.js";
import type { BatchRecord } from "./records.js";
import { isPassingFailure, resume } from "./resume.js";
import type { OldResults } from "./reuse.js";

/** More failures in a row than one crash of the model explains. */
const MAX_FAILURES_IN_A_ROW = IN_FLIGHT + 16;
/** How much of the input one stretch may hold. */
const STRETCH_CHARACTERS = 2 ** 17;

/** Counts the whole output, earlier runs included. */
export interface BatchSummary {
  records: number;
  /** Left as an earlier run wrote them. */
  kept: number;
  /** Copied by this run from an old output. */
  reused: number;
  failed: number;
  verified: number;
  unverified: number;
  /** Results with a warning or a skipped triple. */
  warned: number;
  firstFailure?: { id: BatchRecord["id"]; message: string };
}

/** `total` is unknown for a pipe. */
export type StartProgress = (total: number | undefined, kept: number) => { update(done: number): void; stop(): void };

interface Settings {
  answerer: Answerer;
  old?: OldResults;
  total?: number;
  startProgress?: StartProgress;
  onStale?(why: string): void;
}

type Records = AsyncIterable<BatchRecord> | BatchRecord[];

/** Keeps what the output holds of these records, and writes the rest. */
export async function fillOutput(
  output: BatchOutput,
  records: AsyncGenerator<BatchRecord, void>,
  { answerer, old, total, startProgress, onStale }: Settings,
): Promise<BatchSummary> {
  const summary: BatchSummary = { records: 0, kept: 0, reused: 0, failed: 0, verified: 0, unverified: 0, warned: 0 };
  const { gaps, tail, end } = await resume(output, records, (line) => count(summary, line), onStale);
  summary.kept = summary.records;

  const progress = startProgress?.(total, summary.kept);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const counted = (line: JobResultLine) => {
    count(summary, line);
    progress?.update(summary.records);
    return line;
  };
  async function* answers(source: Records): AsyncGenerator<JobResultLine> {
    const work = async ({ copied, fresh }: Stretch) => ({
      copied,
      line: fresh && (await answerer.answer(fresh, stop.signal)),
    });
    const stretches = Readable.from(stretchesOf(source, old)).map(work, { concurrency: answerer.inFlight });
    for await (const { copied, line } of stretches) {
      for (const record of copied) {
        const copy = await old?.resultFor(record);
        if (copy) summary.reused++;
        yield counted(copy ?? (await answerer.answer(record, stop.signal)));
      }
      if (line) yield counted(line);
    }
  }
  async function* remaining() {
    yield* tail;
    yield* records;
  }

  try {
    await output.truncate(end);
    if (gaps.size > 0) await output.replace(new Set(gaps.keys()), answers([...gaps.values()]));
    await appendAll(output, answers(remaining()));
  } finally {
    stop.abort();
    progress?.stop();
  }
  return summary;
}

/** Records to copy, then one to do. Taking these at once keeps the model busy when the changed records lie far apart. */
interface Stretch {
  copied: BatchRecord[];
  fresh?: BatchRecord;
}

async function* stretchesOf(records: Records, old?: OldResults): AsyncGenerator<Stretch, void> {
  let copied: BatchRecord[] = [];
  let characters = 0;
  for await (const record of records) {
    const fresh = old?.mayHave(record) ? undefined : record;
    if (!fresh) copied.push(record);
    characters += record.text.length;
    if (!fresh && characters < STRETCH_CHARACTERS) continue;
    yield { copied, fresh };
    [copied, characters] = [[], 0];
  }
  yield { copied };
}

async function appendAll(output: BatchOutput, lines: AsyncIterable<JobResultLine>): Promise<void> {
  let failuresInARow = 0;
  for await (const line of lines) {
    await output.append(line);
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

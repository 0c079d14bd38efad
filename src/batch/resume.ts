import { GraphtellError } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { spelt } from "../core/spelling.js";
import type { Journal } from "../system/journal.js";
import { workOf } from "./fingerprint.js";
import { earlierLines } from "./output.js";
import type { BatchRecord } from "./records.js";

/** What is left to do, once an earlier run's output has been matched with the input. */
export interface Resumption {
  /** The records to do again among those kept, by their index in the output. */
  gaps: Map<number, BatchRecord>;
  /** The records to do again after the last one kept. */
  tail: BatchRecord[];
  /** The offset at which the last line kept ends. */
  end: number;
  /** Whether lines of another input follow. */
  isStale: boolean;
}

/** A failure that says nothing about its record, so that another try may succeed. */
export const isPassingFailure = (line: JobResultLine): boolean =>
  "error" in line && (line.error.code === "model_unavailable" || line.error.code === "internal");

/**
 * Takes one record for each line already written, and changes nothing. A result must be this record's, under these
 * settings. An error is done again if it was a passing one, or if its record has been corrected. With
 * `onStale`, lines of another input end what is kept, instead of being refused.
 */
export async function resume(
  output: Journal,
  records: AsyncIterator<BatchRecord, void>,
  onKept: (line: JobResultLine) => void,
  onStale?: (why: string) => void,
): Promise<Resumption> {
  let isStale = false;
  const stale = (why: string) => (onStale ? ((isStale = true), onStale(why)) : refuse(output, why));
  const gaps = new Map<number, BatchRecord>();
  let tail: BatchRecord[] = [];
  let keptEnd = 0;

  for await (const { line, number, end } of earlierLines(output)) {
    const index = number - 1;
    const { value: record } = await records.next();
    if (!record) {
      stale(tooMany(index));
      break;
    }
    const unchanged = line.id === record.id && line.fingerprint === record.fingerprint;
    if (unchanged && !isPassingFailure(line)) {
      tail.forEach((failed, offset) => gaps.set(index - tail.length + offset, failed));
      tail = [];
      keptEnd = end;
      onKept(line);
    } else if ("error" in line) {
      tail.push({ ...record, failedBefore: unchanged });
    } else {
      stale(differs(record));
      tail.push(record);
      break;
    }
  }
  return { gaps, tail, end: keptEnd, isStale };
}

/** Refuses what `resume` would, for an output whose results are not kept as they are but checked again. */
export async function* matching(
  output: Journal,
  records: AsyncGenerator<BatchRecord, void>,
): AsyncGenerator<BatchRecord, void> {
  for await (const { line, number } of earlierLines(output)) {
    const { value: record } = await records.next();
    if (!record) refuse(output, tooMany(number - 1));
    const isSame = line.id === record.id && record.works.includes(workOf(line.fingerprint));
    if (!isSame && !("error" in line)) refuse(output, differs(record));
    yield record;
  }
  yield* records;
}

const tooMany = (count: number) => `it has more records than the input's ${count}, so it comes from another input`;
const differs = ({ line }: BatchRecord) =>
  `the input's line ${line}, the settings or the model differ from when it was written`;

function refuse({ name }: Journal, why: string): never {
  const message = `Cannot resume ${name}: ${why}. Choose another ${spelt("out")}, or delete it. To bring it up to date, add ${spelt("reuse")} ${name}.`;
  throw new GraphtellError("invalid_request", message);
}

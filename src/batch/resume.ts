import { GraphtellError } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import type { BatchOutput } from "./output.js";
import type { BatchRecord } from "./records.js";

/** What is left to do, once an earlier run's output has been matched with the input. */
export interface Resumption {
  /** The records to do again among those kept, by their index in the output. */
  gaps: Map<number, BatchRecord>;
  /** The records to do again after the last one kept. */
  tail: BatchRecord[];
  /** The offset at which the last line kept ends. */
  end: number;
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
  output: BatchOutput,
  records: AsyncIterator<BatchRecord, void>,
  onKept: (line: JobResultLine) => void,
  onStale?: (why: string) => void,
): Promise<Resumption> {
  const refuse = (why: string) => {
    const message = `Cannot resume ${output.name}: ${why}. Choose another --out, or delete it. To bring it up to date, add --reuse ${output.name}.`;
    throw new GraphtellError("invalid_request", message);
  };
  const stale = onStale ?? refuse;
  const gaps = new Map<number, BatchRecord>();
  let tail: BatchRecord[] = [];
  let keptEnd = 0;
  let index = 0;

  for await (const { line, end } of output.earlierLines()) {
    const { value: record } = await records.next();
    if (!record) {
      stale(`it has more records than the input's ${index}, so it comes from another input`);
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
      stale(`the input's line ${record.line}, the settings or the model differ from when it was written`);
      tail.push(record);
      break;
    }
    index++;
  }
  return { gaps, tail, end: keptEnd };
}

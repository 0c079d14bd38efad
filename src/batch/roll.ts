import type { Journal } from "../system/journal.js";
import { formatOfLine } from "./fingerprint.js";
import { tryJson } from "./output.js";
import type { BatchRecord } from "./records.js";

/**
 * Notes which records an input has. An update drops the others' results only if the input is known to be whole: the reader
 * of a pipe cannot tell that its writer failed, and a line that cannot be read may be any record's.
 */
export class Roll {
  private readonly ids = new Set<string>();

  constructor(private isWhole: boolean) {}

  async *call(records: AsyncIterable<BatchRecord>): AsyncGenerator<BatchRecord, void> {
    for await (const record of records) {
      if (record.isUnreadable) this.isWhole = false;
      else this.ids.add(String(record.id));
      yield record;
    }
  }

  /** Copies the results that must not be dropped, and gives their number. */
  async retainLacking(from: Journal, to: Journal): Promise<number> {
    if (this.isWhole) return 0;
    let count = 0;
    for await (const { text } of from.lines()) {
      const line = tryJson(text);
      if (!line || !formatOfLine(line) || "error" in line || this.ids.has(String(line.id))) continue;
      await to.append(line);
      count++;
    }
    return count;
  }
}

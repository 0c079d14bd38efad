import { GraphtellError } from "../../core/errors.js";
import type { Skips } from "./skips.js";

/** So few faulty records say nothing about the rest of their file. */
const FEW = 5;

/** A file's faulty records. Each is reported and costs only itself, unless they are all or most of the file. */
export class Faults {
  private first: GraphtellError | undefined;
  private count = 0;

  constructor(private readonly skips: Skips) {}

  add(fault: GraphtellError): void {
    this.first ??= fault;
    this.count++;
    this.skips.add("bad_record", "records", () => fault.message.replace(/\.$/, ""));
  }

  /** What `read` makes of one record, or undefined if it complains. */
  try<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof GraphtellError)) throw error;
      return void this.add(error);
    }
  }

  /** Ends a file, of which this much was read. One that is mostly faults is not what it was taken for. */
  settle(read: number): void {
    const { first, count } = this;
    [this.first, this.count] = [undefined, 0];
    if (first && (read === 0 || count > Math.max(read, FEW))) throw first;
  }
}

import { tryJson } from "../system/json.js";
import { remember } from "../core/remember.js";
import type { JobResultLine } from "../core/jobs.js";
import type { Journal } from "../system/journal.js";
import { formatOfLine, workOf } from "./fingerprint.js";
import type { BatchRecord } from "./records.js";

/** Only a record without an id of its own has `works` here. */
type Seen = Pick<BatchRecord, "id" | "works">;
/** By their numbers in the old output. */
type Places = Map<string, number[]>;

/**
 * Notes which records an input has. An update drops the others' results only if the input is known to be whole: the reader
 * of a pipe cannot tell that its writer failed, and a line that cannot be read may be any record's.
 */
export class Roll {
  private readonly seen: Seen[] = [];

  constructor(private isWhole: boolean) {}

  async *call(records: AsyncIterable<BatchRecord>): AsyncGenerator<BatchRecord, void> {
    for await (const record of records) {
      const { id, isNumbered, works, isUnreadable } = record;
      if (isUnreadable) this.isWhole = false;
      else this.seen.push({ id, works: isNumbered ? works : [] });
      yield record;
    }
  }

  /** Copies the results that must not be dropped, and gives their number. */
  async retainLacking(from: Journal, to: Journal): Promise<number> {
    if (this.isWhole) return 0;
    const replaced = await this.replacedIn(from);
    let count = 0;
    for await (const { line, number } of ownLines(from)) {
      if ("error" in line || replaced.has(number)) continue;
      await to.append(line);
      count++;
    }
    return count;
  }

  /** A record replaces one old line. A line's number shifts as others come and go, so there its request counts first. */
  private async replacedIn(old: Journal): Promise<Set<number>> {
    const [byId, byWork]: [Places, Places] = [new Map(), new Map()];
    for await (const { line, number } of ownLines(old)) {
      remember(byId, String(line.id), () => []).push(number);
      if (typeof line.id === "number") remember(byWork, workOf(line.fingerprint), () => []).push(number);
    }
    for (const numbers of [...byId.values(), ...byWork.values()]) numbers.reverse();

    const replaced = new Set<number>();
    function replaceFirst(numbers: number[] = []): boolean {
      while (numbers.length > 0 && replaced.has(numbers.at(-1)!)) numbers.pop();
      return numbers.length > 0 && Boolean(replaced.add(numbers.pop()!));
    }
    const others = this.seen.filter(({ works }) => !works.some((work) => replaceFirst(byWork.get(work))));
    for (const { id } of others) replaceFirst(byId.get(String(id)));
    return replaced;
  }
}

async function* ownLines(output: Journal): AsyncGenerator<{ line: JobResultLine; number: number }, void> {
  for await (const { text, number } of output.lines()) {
    const line = tryJson<JobResultLine>(text);
    if (line && formatOfLine(line)) yield { line, number };
  }
}

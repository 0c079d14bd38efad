import { readSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { tryJson } from "../system/json.js";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { spelt } from "../core/spelling.js";
import { readJournal } from "../system/journal.js";
import { KeyIndex } from "../system/key-index.js";
import { formatOfLine, isOutdated, OUTPUT_FORMAT, workOf } from "./fingerprint.js";
import { startsOurLine } from "./output.js";
import { type BatchRecord, IGNORED_FIELD } from "./records.js";
import { isPassingFailure } from "./resume.js";

export type Result = Exclude<JobResultLine, { error: unknown }>;

/** 52 bits of a fingerprint, which a number holds exactly. A clash only costs a record its reuse. */
const keyOf = (work: string) => parseInt(work.slice(-13), 16);

const isResult = (line: JobResultLine | undefined): line is Result =>
  formatOfLine(line) === OUTPUT_FORMAT && !("error" in line!) && Array.isArray(line!.warnings);

const cannotReuse = (name: string) => (why: string, cause?: unknown) =>
  new GraphtellError("invalid_file", `Cannot reuse ${name}: ${why}. Check ${spelt("reuse")}, or leave it out.`, {
    cause,
  });

/** An earlier output's results, by fingerprint. Only their places are held in memory. */
export class OldResults {
  /** Lines that are cut short or are not JSON. */
  damaged = 0;
  size = 0;
  private lineNumbers = new KeyIndex([]);
  private readonly outdated = new Set<number>();
  /** The keys of the records whose try ended in a passing failure. */
  private readonly failures = new Set<number>();
  /** Line `n` lies between offsets `n` and `n + 1`. */
  private readonly offsets = [0];

  private constructor(private readonly handle: FileHandle) {}

  static async open(name: string, refusal = cannotReuse(name)): Promise<OldResults> {
    const unreadable = (cause: NodeJS.ErrnoException) =>
      Promise.reject(refusal(cause.code === "ENOENT" ? "there is no such file" : messageOf(cause), cause));
    if (name === "-" || !(await stat(name).catch(unreadable)).isFile()) throw refusal("it must be a plain file");
    const old = new OldResults(await open(name).catch(unreadable));
    try {
      if (!(await old.index(name))) throw refusal("it is not the output of graphtell batch");
      return old;
    } catch (error) {
      await old.close();
      throw error;
    }
  }

  failedOn({ fingerprint }: BatchRecord): boolean {
    return this.failures.has(keyOf(workOf(fingerprint)));
  }

  /** Whether it seems to have a result that needs no new check. */
  mayHaveCurrent(record: BatchRecord): boolean {
    const number = this.numberOf(record);
    return number !== undefined && !this.outdated.has(number);
  }

  /** The old result, less the warnings of its record's ignored fields, which are no part of the fingerprint. */
  resultFor(record: BatchRecord): Result | undefined {
    const number = this.numberOf(record);
    if (number === undefined) return undefined;
    const start = this.offsets[number]!;
    const bytes = Buffer.allocUnsafe(this.offsets[number + 1]! - start);
    const line = tryJson<JobResultLine>(
      bytes.toString("utf8", 0, readSync(this.handle.fd, bytes, 0, bytes.length, start)),
    );
    if (!isResult(line) || !record.works.includes(workOf(line.fingerprint))) return undefined;
    return { ...line, warnings: line.warnings.filter(({ code }) => code !== IGNORED_FIELD) };
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  private numberOf({ works }: BatchRecord): number | undefined {
    return works.map((work) => this.lineNumbers.lastPlaceOf(keyOf(work))).find((number) => number !== undefined);
  }

  /** Gives whether the file is a batch's output. */
  private async index(name: string): Promise<boolean> {
    let isOurs = false;
    const keys: number[] = [];
    for await (const { text, number, end } of readJournal(name)) {
      const line = tryJson<JobResultLine>(text);
      const format = formatOfLine(line);
      const key = format ? keyOf(workOf(line!.fingerprint)) : -1;
      if (isResult(line)) {
        this.size++;
        if (isOutdated(line)) this.outdated.add(number - 1);
      } else if (!format) this.damaged++;
      else if (key >= 0 && isPassingFailure(line!)) this.failures.add(key);
      keys.push(isResult(line) && key >= 0 ? key : -1);
      isOurs ||= format !== undefined || startsOurLine(text);
      this.offsets.push(end);
    }
    this.lineNumbers = new KeyIndex(keys);
    return isOurs || this.offsets.length === 1;
  }
}

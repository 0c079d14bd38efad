import { type FileHandle, open, stat } from "node:fs/promises";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { readJournal } from "../system/journal.js";
import { formatOfLine, isOutdated, OUTPUT_FORMAT, workOf } from "./fingerprint.js";
import { startsOurLine, tryJson } from "./output.js";
import { type BatchRecord, IGNORED_FIELD } from "./records.js";

export type Result = Exclude<JobResultLine, { error: unknown }>;

/** 52 bits of a fingerprint, which a number holds exactly. A clash only costs a record its reuse. */
const keyOf = (fingerprint: string) => parseInt(workOf(fingerprint).slice(-13), 16);

const isResult = (line: JobResultLine | null): line is Result =>
  formatOfLine(line) === OUTPUT_FORMAT && !("error" in line!) && Array.isArray(line!.warnings);

/** An earlier output's results, by fingerprint. Only their places are held in memory. */
export class OldResults {
  /** Lines that are cut short or are not JSON. */
  damaged = 0;
  private readonly lineNumbers = new Map<number, number>();
  private readonly outdated = new Set<number>();
  /** Line `n` lies between offsets `n` and `n + 1`. */
  private readonly offsets = [0];

  private constructor(private readonly handle: FileHandle) {}

  static async open(name: string): Promise<OldResults> {
    const refusal = (why: string, cause?: unknown) =>
      new GraphtellError("invalid_file", `Cannot reuse ${name}: ${why}. Check --reuse, or leave it out.`, { cause });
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

  get size(): number {
    return this.lineNumbers.size;
  }

  /** Whether it seems to have a result that needs no new check. */
  mayHaveCurrent(record: BatchRecord): boolean {
    const number = this.numberOf(record);
    return number !== undefined && !this.outdated.has(number);
  }

  /** The old result, less the warnings of its record's ignored fields, which are no part of the fingerprint. */
  async resultFor(record: BatchRecord): Promise<Result | undefined> {
    const number = this.numberOf(record);
    if (number === undefined) return undefined;
    const start = this.offsets[number]!;
    const bytes = Buffer.alloc(this.offsets[number + 1]! - start);
    await this.handle.read(bytes, 0, bytes.length, start);
    const line = tryJson(bytes.toString());
    if (!isResult(line) || !record.works.includes(workOf(line.fingerprint))) return undefined;
    return { ...line, warnings: line.warnings.filter(({ code }) => code !== IGNORED_FIELD) };
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  private numberOf({ works }: BatchRecord): number | undefined {
    return works.map((work) => this.lineNumbers.get(keyOf(work))).find((number) => number !== undefined);
  }

  /** Gives whether the file is a batch's output. */
  private async index(name: string): Promise<boolean> {
    let isOurs = false;
    for await (const { text, number, end } of readJournal(name)) {
      const line = tryJson(text);
      if (isResult(line)) this.lineNumbers.set(keyOf(line.fingerprint), number - 1);
      if (isResult(line) && isOutdated(line)) this.outdated.add(number - 1);
      if (formatOfLine(line) === undefined) this.damaged++;
      isOurs ||= formatOfLine(line) !== undefined || startsOurLine(text);
      this.offsets.push(end);
    }
    return isOurs || this.offsets.length === 1;
  }
}

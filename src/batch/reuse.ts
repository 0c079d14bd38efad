import { type FileHandle, open, stat } from "node:fs/promises";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { readByteLines } from "../input/formats/lines.js";
import { formatOfLine, isTornLine, MAX_LINE_BYTES, tryJson } from "./output.js";
import { type BatchRecord, IGNORED_FIELD, OUTPUT_FORMAT } from "./records.js";

/** 52 bits of a fingerprint, which a number holds exactly. A clash only costs a record its reuse. */
const keyOf = (fingerprint: string) => parseInt(fingerprint.slice(-13), 16);

const isResult = (line: JobResultLine | null): line is Exclude<JobResultLine, { error: unknown }> =>
  formatOfLine(line) === OUTPUT_FORMAT && !("error" in line!) && Array.isArray(line!.warnings);

/** An earlier output's results, by fingerprint. Only their places are held in memory. */
export class OldResults {
  /** Lines that are cut short or are not JSON. */
  damaged = 0;
  private readonly lineNumbers = new Map<number, number>();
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

  mayHave({ fingerprint }: BatchRecord): boolean {
    return this.lineNumbers.has(keyOf(fingerprint));
  }

  /** The old result as this record's: its id and its ignored fields are no part of the fingerprint. */
  async resultFor({ id, fingerprint, warnings }: BatchRecord): Promise<JobResultLine | undefined> {
    const number = this.lineNumbers.get(keyOf(fingerprint));
    if (number === undefined) return undefined;
    const start = this.offsets[number]!;
    const bytes = Buffer.alloc(this.offsets[number + 1]! - start);
    await this.handle.read(bytes, 0, bytes.length, start);
    const line = tryJson(bytes.toString());
    if (!isResult(line) || line.fingerprint !== fingerprint) return undefined;
    const kept = line.warnings.filter(({ code }) => code !== IGNORED_FIELD);
    return { ...Object.assign({ id, fingerprint }, line), id, warnings: [...warnings, ...kept] };
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  /** Gives whether the file is a batch's output. */
  private async index(name: string): Promise<boolean> {
    let isOurs = false;
    for await (const bytes of readByteLines(name, MAX_LINE_BYTES)) {
      const text = bytes.toString();
      const line = tryJson(text);
      if (isResult(line)) this.lineNumbers.set(keyOf(line.fingerprint), this.offsets.length - 1);
      if (formatOfLine(line) === undefined) this.damaged++;
      isOurs ||= formatOfLine(line) !== undefined || isTornLine(text);
      this.offsets.push(this.offsets.at(-1)! + bytes.length);
    }
    return isOurs || this.offsets.length === 1;
  }
}

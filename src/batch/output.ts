import { appendFileSync, fstatSync } from "node:fs";
import { type FileHandle, open, realpath, rename, rm, stat } from "node:fs/promises";
import lockfile from "proper-lockfile";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { JobResultLine } from "../core/jobs.js";
import { MEBIBYTE } from "../input/formats/limits.js";
import { readByteLines } from "../input/formats/lines.js";
import { OUTPUT_FORMAT } from "./records.js";

/** A killed run's lock is taken over once it is this old, so a new run waits a little longer than that. */
const STALE_LOCK_MS = 5000;
const LOCK_RETRIES = { retries: 28, factor: 1, minTimeout: 250 };
/** A result repeats its request several times over. */
export const MAX_LINE_BYTES = 256 * MEBIBYTE;

/** A batch's output file, locked. It only ever grows by whole lines or is replaced whole, so a kill tears one line. */
export class BatchOutput {
  /** The file's size as this run left it. */
  private size = 0;

  private constructor(
    readonly name: string,
    private readonly path: string,
    private handle: FileHandle,
    private readonly unlock: () => Promise<void>,
    /** Aborts if another run takes the lock over, as it may while this one is suspended. */
    private readonly lost: AbortSignal,
    private readonly isNew: boolean,
  ) {}

  static async open(name: string, mode?: number): Promise<BatchOutput> {
    const existing = await stat(name).catch(() => undefined);
    if (name === "-" || (existing && !existing.isFile())) {
      throw new GraphtellError(
        "invalid_request",
        `A batch resumes from its output, so --out must be a file, not ${name}.`,
      );
    }
    const lost = new AbortController();
    try {
      await (await open(name, "a", mode)).close();
      const path = await realpath(name);
      const onCompromised = () => lost.abort(takenOver(name));
      const unlock = await lockfile.lock(path, { stale: STALE_LOCK_MS, retries: LOCK_RETRIES, onCompromised });
      return new BatchOutput(name, path, await open(path, "a", mode), unlock, lost.signal, !existing);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ELOCKED") {
        const message = `Another run is writing ${name}. Wait for it, or choose another --out.`;
        throw new GraphtellError("output_failed", message, { cause });
      }
      throw new GraphtellError("invalid_file", `Cannot write ${name}: ${messageOf(cause)}. Check --out.`, { cause });
    }
  }

  /** The whole lines of earlier runs, each with the offset after it. Refuses a file that is anything else. */
  async *earlierLines(): AsyncGenerator<{ line: JobResultLine; end: number }, void> {
    let end = 0;
    let number = 0;
    for await (const bytes of readByteLines(this.path, MAX_LINE_BYTES)) {
      const text = bytes.toString();
      number++;
      if (!text.endsWith("\n") && (number > 1 || isTornLine(text))) return;
      end += bytes.length;
      yield { line: this.parse(text, number), end };
    }
  }

  /** Refuses someone else's file by its first line, without waiting for a model. */
  async checkOwn(): Promise<void> {
    const lines = this.earlierLines();
    await lines.next();
    await lines.return();
  }

  async truncate(size: number): Promise<void> {
    await this.writing(() => this.handle.truncate(size));
    this.size = size;
  }

  async append(line: JobResultLine): Promise<void> {
    const bytes = Buffer.from(serialise(line));
    // A run that wakes from suspension gets here before it hears that its lock is lost.
    if (fstatSync(this.handle.fd).size !== this.size) throw takenOver(this.name);
    await this.writing(async () => appendFileSync(this.handle.fd, bytes));
    this.size += bytes.length;
  }

  /** Swaps in new lines at the given indexes, which ascend. Until the last has come, the file stays as it was. */
  async replace(indexes: ReadonlySet<number>, lines: AsyncIterator<JobResultLine>): Promise<void> {
    const draftPath = `${this.path}.graphtell-draft`;
    const draft = await this.writing(async () => open(draftPath, "w", (await this.handle.stat()).mode));
    try {
      let index = 0;
      for await (const old of readByteLines(this.path, MAX_LINE_BYTES)) {
        const line = indexes.has(index++) ? serialise((await lines.next()).value) : old;
        await this.writing(() => draft.appendFile(line));
      }
      await this.writing(async () => {
        await draft.sync();
        await this.handle.close();
        await rename(draftPath, this.path);
        this.handle = await open(this.path, "a");
        this.size = (await this.handle.stat()).size;
      });
    } finally {
      await draft.close();
      await rm(draftPath, { force: true });
    }
  }

  /** A resumable output beside this one, for a run that still reads this one. */
  async openSuccessor(): Promise<BatchOutput> {
    return BatchOutput.open(`${this.path}.graphtell-next`, (await this.handle.stat()).mode);
  }

  async takePlaceOf(other: BatchOutput): Promise<void> {
    other.lost.throwIfAborted();
    await this.writing(async () => {
      await this.handle.sync();
      await rename(this.path, other.path);
    });
  }

  /** A file that this run made and never wrote to is removed. */
  async close(): Promise<void> {
    await this.handle.close();
    if (this.lost.aborted) return;
    const size = (await stat(this.path).catch(() => undefined))?.size;
    if (this.isNew && size === 0) await rm(this.path, { force: true });
    // It may have been lost a moment ago, and a lock that stays expires.
    await this.unlock().catch(() => {});
  }

  private async writing<Result>(write: () => Promise<Result>): Promise<Result> {
    this.lost.throwIfAborted();
    try {
      return await write();
    } catch (cause) {
      const message = `Cannot write ${this.name}: ${messageOf(cause)}. Put that right, then run the same command to resume.`;
      throw new GraphtellError("output_failed", message, { cause });
    }
  }

  private parse(text: string, number: number): JobResultLine {
    const refusal = (what: string) =>
      new GraphtellError(
        "invalid_file",
        `${this.name} was left as it is: ${what}. Choose another --out, or delete it.`,
      );
    const line = tryJson(text);
    const version = formatOfLine(line);
    if (!line || !version) throw refusal(`its line ${number} is not the output of graphtell batch`);
    if (version !== OUTPUT_FORMAT)
      throw refusal(`it has the format ${version}, and this graphtell writes ${OUTPUT_FORMAT}`);
    return line;
  }
}

const takenOver = (name: string) =>
  new GraphtellError("output_failed", `Another run took over ${name}. Let it finish, or run this one again to resume.`);

const serialise = (line: JobResultLine) => `${JSON.stringify(line)}\n`;

export const formatOfLine = (line: JobResultLine | null): string | undefined =>
  /^(v\d+)-[0-9a-f]+$/.exec(String(line?.fingerprint))?.[1];

/** Whether a file's only, unfinished line could be the start of one of ours. */
export function isTornLine(text: string): boolean {
  const id = /^\{"id":(?:"(?:[^"\\]|\\.?)*"?|[-+.\de]*)/.exec(text)?.[0];
  if (id === undefined) return '{"id":'.startsWith(text);
  const next = `,"fingerprint":"${OUTPUT_FORMAT}-`;
  return next.startsWith(text.slice(id.length, id.length + next.length));
}

export function tryJson(text: string): JobResultLine | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

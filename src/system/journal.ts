import { appendFileSync, statSync } from "node:fs";
import { open, realpath, rename, rm, stat, truncate } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { GraphtellError, messageOf } from "../core/errors.js";
import { spelt } from "../core/spelling.js";
import { byteLines } from "./byte-lines.js";
import { writeWhole } from "./whole-file.js";

/** A killed run's lock is taken over once it is this old, so a new run waits a little longer than that. */
const STALE_LOCK_MS = 5000;
const LOCK_RETRIES = { retries: 28, factor: 1, minTimeout: 250 };
/** A result repeats its request several times over. */
const MAX_LINE_MEBIBYTES = 256;
const LINES_IN_A_WRITE = 32;

export interface JournalLine {
  /** With its line feed, unless a kill tore it. */
  text: string;
  number: number;
  /** The offset after it. */
  end: number;
  isTorn: boolean;
}

/** Its file is closed by the time that the loop over it has ended. */
export async function* readJournal(path: string): AsyncGenerator<JournalLine, void> {
  let [number, end] = [0, 0];
  for await (const bytes of readLineBytes(path)) {
    const text = bytes.toString();
    yield { text, number: ++number, end: (end += bytes.length), isTorn: !text.endsWith("\n") };
  }
}

export async function* readLineBytes(path: string): AsyncGenerator<Buffer, void> {
  const tooLong = () =>
    new GraphtellError("input_too_long", `${path} has a line of over ${MAX_LINE_MEBIBYTES} MiB. Give another file.`);
  const handle = await open(path);
  try {
    yield* byteLines(handle.createReadStream({ highWaterMark: 2 ** 19 }), MAX_LINE_MEBIBYTES * 2 ** 20, tooLong);
  } finally {
    await handle.close();
  }
}

/**
 * A locked file of JSON lines, from which a run resumes. It only ever grows by whole lines or is replaced whole, so a kill
 * tears one line. It is never held open, since Windows can neither shorten nor replace a file that is.
 */
export class Journal {
  private constructor(
    /** What messages call it. */
    readonly name: string,
    readonly path: string,
    /** The file's size as this run left it. */
    private size: number,
    private readonly unlock: () => Promise<void>,
    /** Aborts if another run takes the lock over, as it may while this one is suspended. */
    private readonly lost: AbortSignal,
    private readonly isNew: boolean,
  ) {}

  static async open(file: string, { name = file, mode }: { name?: string; mode?: number } = {}): Promise<Journal> {
    const existing = await stat(file).catch(() => undefined);
    if (file === "-" || (existing && !existing.isFile())) {
      const message = `A run resumes from its output, so ${spelt("out")} must be a file, not ${file}.`;
      throw new GraphtellError("invalid_request", message);
    }
    const lost = new AbortController();
    try {
      await (await open(file, "a", mode)).close();
      const path = await realpath(file);
      const onCompromised = () => lost.abort(takenOver(name));
      const unlock = await lockfile.lock(path, { stale: STALE_LOCK_MS, retries: LOCK_RETRIES, onCompromised });
      return new Journal(name, path, (await stat(path)).size, unlock, lost.signal, !existing);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ELOCKED") {
        const message = `Another run is writing ${name}. Wait for it, or choose another ${spelt("out")}.`;
        throw new GraphtellError("output_failed", message, { cause });
      }
      throw new GraphtellError("invalid_file", `Cannot write ${name}: ${messageOf(cause)}. Check ${spelt("out")}.`, {
        cause,
      });
    }
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  lines(): AsyncGenerator<JournalLine, void> {
    return readJournal(this.path);
  }

  /** Call it before appending, with the end of the last line to keep. */
  async truncate(size: number): Promise<void> {
    await this.writing(() => truncate(this.path, size));
    this.size = size;
  }

  async append(...values: unknown[]): Promise<void> {
    const bytes = Buffer.concat(values.map((value) => Buffer.from(serialise(value))));
    await this.writing(async () => {
      // A run that wakes from suspension gets here before it hears that its lock is lost.
      if (statSync(this.path).size !== this.size) throw takenOver(this.name);
      appendFileSync(this.path, bytes);
      this.size += bytes.length;
    });
  }

  /** Values that come in one turn of the event loop share a write. Those before an error are kept. */
  async appendAll(values: AsyncIterator<unknown, void>): Promise<void> {
    const waiting: unknown[] = [];
    let turn: Promise<undefined> | undefined;
    try {
      for (;;) {
        const next = values.next();
        const isReady = waiting.length === 0 || (await Promise.race([next, turn]));
        if (!isReady || waiting.length >= LINES_IN_A_WRITE) await this.append(...waiting.splice(0));
        const { done, value } = await next;
        if (done) return;
        if (waiting.push(value) === 1) turn = setImmediate(undefined);
      }
    } finally {
      if (waiting.length > 0) await this.append(...waiting);
    }
  }

  /** Until the last piece has come, the file stays as it was. */
  async rewrite(pieces: AsyncIterable<string | Buffer>): Promise<void> {
    const { lost } = this;
    async function* whileLocked() {
      yield* pieces;
      lost.throwIfAborted();
    }
    await this.writing(() => writeWhole(this.path, whileLocked()));
    this.size = (await stat(this.path)).size;
  }

  /** A resumable journal beside this one, for a run that still reads this one. */
  async openBeside(purpose: "next" | "spare"): Promise<Journal> {
    return Journal.open(`${this.path}.graphtell-${purpose}`, { mode: (await stat(this.path)).mode });
  }

  async takePlaceOf(other: Journal): Promise<void> {
    other.lost.throwIfAborted();
    await this.writing(async () => {
      const handle = await open(this.path, "r+");
      await handle.sync().finally(() => handle.close());
      await rename(this.path, other.path);
    });
  }

  /** A file that this run made and never wrote to is removed. */
  async close(): Promise<void> {
    if (this.lost.aborted) return;
    const size = (await stat(this.path).catch(() => undefined))?.size;
    if (this.isNew && size === 0) await rm(this.path, { force: true });
    // It may have been lost a moment ago, and a lock that stays expires.
    await this.unlock().catch(() => {});
  }

  private async writing(write: () => Promise<void>): Promise<void> {
    this.lost.throwIfAborted();
    await write().catch((cause: unknown) => Promise.reject(writeFailure(this.name, cause)));
  }
}

export const serialise = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** Explains the system's errors, and leaves others as they are. */
export function writeFailure(name: string, cause: unknown): unknown {
  if (!(cause instanceof Error && "syscall" in cause)) return cause;
  const message = `Cannot write ${name}: ${cause.message}. Put that right, then run the same command to resume.`;
  return new GraphtellError("output_failed", message, { cause });
}

const takenOver = (name: string) =>
  new GraphtellError("output_failed", `Another run took over ${name}. Let it finish, or run this one again to resume.`);

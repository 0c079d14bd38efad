import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GraphtellError, messageOf } from "../core/errors.js";

const BUFFER_BYTES = 2 ** 16;

/** A list of JSON values on disk, of which only the offsets are in memory. Its file has no name, so a kill leaves none. */
export class Spool<Value> implements Iterable<Value> {
  private readonly file = writing(() => {
    const path = join(tmpdir(), `graphtell-${randomUUID()}`);
    const file = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return file;
  });
  /** Value `n` lies between offsets `n` and `n + 1`. */
  private readonly offsets = [0];
  private unwritten = "";

  get size(): number {
    return this.offsets.length - 1;
  }

  add(value: Value): void {
    const text = `${JSON.stringify(value)},`;
    this.offsets.push(this.offsets.at(-1)! + Buffer.byteLength(text));
    if ((this.unwritten += text).length >= BUFFER_BYTES) this.flush();
  }

  at(index: number): Value {
    return this.slice(index, index + 1)[0]!;
  }

  *[Symbol.iterator](): Generator<Value, void> {
    for (let [start, end] = [0, 0]; start < this.size; start = end) {
      while (end < this.size && this.offsets[end]! - this.offsets[start]! < BUFFER_BYTES) end++;
      yield* this.slice(start, end);
    }
  }

  close(): void {
    closeSync(this.file);
  }

  private slice(start: number, end: number): Value[] {
    this.flush();
    const bytes = Buffer.allocUnsafe(this.offsets[end]! - this.offsets[start]! - ",".length);
    readSync(this.file, bytes, 0, bytes.length, this.offsets[start]!);
    return JSON.parse(`[${bytes.toString()}]`);
  }

  private flush(): void {
    if (this.unwritten) writing(() => writeFileSync(this.file, this.unwritten));
    this.unwritten = "";
  }
}

function writing<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (cause) {
    const message = `Cannot keep a working copy in ${tmpdir()}: ${messageOf(cause)}. Make room there, or name another folder in TMPDIR.`;
    throw new GraphtellError("output_failed", message, { cause });
  }
}

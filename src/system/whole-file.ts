import { open, rename, rm, stat } from "node:fs/promises";

const WRITE_BYTES = 2 ** 16;

/** Readers, and a kill, find the old contents or the new. The file keeps its permissions. */
export async function writeWhole(
  path: string,
  contents: string | AsyncIterable<string | Buffer>,
  /** For a file that is new. */
  mode?: number,
): Promise<void> {
  const draftPath = `${path}.graphtell-draft`;
  try {
    const draft = await open(draftPath, "w", (await stat(path).catch(() => undefined))?.mode ?? mode);
    try {
      for await (const piece of typeof contents === "string" ? [contents] : gathered(contents))
        await draft.appendFile(piece);
      await draft.sync();
    } finally {
      await draft.close();
    }
    await rename(draftPath, path);
  } finally {
    await rm(draftPath, { force: true });
  }
}

/** A write for each short line would take longer than making the lines. */
async function* gathered(pieces: AsyncIterable<string | Buffer>): AsyncGenerator<Buffer, void> {
  let [waiting, size]: [Buffer[], number] = [[], 0];
  for await (const piece of pieces) {
    waiting.push(Buffer.from(piece));
    if ((size += piece.length) < WRITE_BYTES) continue;
    yield Buffer.concat(waiting);
    [waiting, size] = [[], 0];
  }
  yield Buffer.concat(waiting);
}

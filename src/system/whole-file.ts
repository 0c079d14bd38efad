import { open, rename, rm, stat } from "node:fs/promises";

/** Readers, and a kill, find the old contents or the new. The file keeps its permissions. */
export async function writeWhole(path: string, contents: string | AsyncIterable<string | Buffer>): Promise<void> {
  const draftPath = `${path}.graphtell-draft`;
  try {
    const draft = await open(draftPath, "w", (await stat(path).catch(() => undefined))?.mode);
    try {
      for await (const piece of typeof contents === "string" ? [contents] : contents) await draft.appendFile(piece);
      await draft.sync();
    } finally {
      await draft.close();
    }
    await rename(draftPath, path);
  } finally {
    await rm(draftPath, { force: true });
  }
}

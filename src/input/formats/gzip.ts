import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

/** By its first bytes, since a browser may unzip a download and keep its name. */
export const isGzipped = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** The chunks, unzipped if they are gzipped. */
export async function* unzipped(chunks: AsyncGenerator<Buffer, void>): AsyncGenerator<Buffer, void> {
  const { value: first } = await chunks.next();
  if (!first) return;
  async function* whole() {
    yield first;
    yield* chunks;
  }
  try {
    // The pipeline hands an error on to its last stream, so its callback has nothing to do.
    yield* isGzipped(first) ? pipeline(whole(), createGunzip({ chunkSize: 1 << 16 }), () => {}) : whole();
  } finally {
    await chunks.return();
  }
}

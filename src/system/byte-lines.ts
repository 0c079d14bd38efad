const LINE_FEED = 0x0a;

/** Cuts bytes after each line feed. Only the last piece can lack one. */
export async function* byteLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLong: () => Error,
): AsyncGenerator<Buffer, void> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      start = end;
      if (size > maxBytes) throw tooLong();
      if (chunk[end - 1] !== LINE_FEED) continue;
      yield pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces);
      pieces = [];
      size = 0;
    }
  }
  if (size > 0) yield Buffer.concat(pieces);
}

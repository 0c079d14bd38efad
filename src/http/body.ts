import type { Context } from "hono";
import type { Lane } from "./admission.js";
import { readShared, runApart } from "./apart.js";
import { type Body, isGraph, type Reader, READERS } from "./readers.js";

/** Up to here, parsing JSON holds up other requests for only a moment. */
const SMALL_BODY_BYTES = 32 * 1024;

type Read<Name extends Reader> = Awaited<ReturnType<(typeof READERS)[Name]>>;

export const bodyOf = async (c: Context): Promise<Body> => ({
  bytes: new Uint8Array(await c.req.arrayBuffer()),
  contentType: c.req.header("content-type") ?? "",
  query: c.req.queries(),
});

/** A large body is read in a process of its own, and so is a small graph file that turns out to be slow. */
export async function readBody<Name extends Reader>(c: Context, reader: Name, lane: Lane): Promise<Read<Name>> {
  const body = await bodyOf(c);
  const { signal } = c.req.raw;
  if (body.bytes.length <= SMALL_BODY_BYTES) {
    if (!isGraph(reader, body)) return (await READERS[reader](body)) as Read<Name>;
    const read = await readShared<Read<Name>>({ reader, body }, signal);
    if (read) return read;
  }
  return lane.run(signal, (signal) => runApart<Read<Name>>("read-process", { reader, body }, signal));
}

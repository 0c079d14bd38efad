import { createReadStream } from "node:fs";
import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import type { ConceptEdge } from "../../core/story.js";
import { cacheFolder, workFolder } from "../../models/store/cache.js";
import { type FetchOptions, hashFile, readJson } from "../../models/store/files.js";
import { withLock } from "../../models/store/lock.js";

const KEY = "conceptnet";
const OFFICIAL = "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz";

/** Beside the copy. `stamp` is the path, size and time of the file that it was made from. */
const CopyRecord = z.object({ format: z.literal(1), stamp: z.string(), sha256: z.string() });

export interface ConceptNetCopy {
  stamp: string;
  sha256: string;
  edges(): AsyncIterable<ConceptEdge>;
}

type ReadEdges = (
  file: string,
  options: { signal: AbortSignal; onBytes(done: number): void },
) => AsyncIterable<ConceptEdge>;

const folder = () => join(cacheFolder(), KEY);
const recordPath = () => join(folder(), "current.json");
const pathOf = (sha256: string) => join(folder(), `${sha256.slice(0, 16)}.v1.tsv`);

/** The cache's compact copy of ConceptNet, or null if it has none. It only reads. */
export async function findConceptNet(): Promise<ConceptNetCopy | null> {
  const record = await readJson(recordPath(), CopyRecord, "model_unavailable", "").catch(() => null);
  if (!record) return null;
  if ((await hashFile(pathOf(record.sha256)).catch(() => null)) === record.sha256) return copyOf(record);
  const message = `${pathOf(record.sha256)} is damaged or missing. Give its file to ${spelt("conceptNet")} again.`;
  throw new GraphtellError("model_unavailable", message);
}

/** That copy. A named file is read into it, unless it was made from that very file. */
export async function resolveConceptNet(
  file: string | undefined,
  read: ReadEdges,
  options: FetchOptions,
): Promise<ConceptNetCopy> {
  if (file === undefined) {
    const current = await findConceptNet();
    if (current) return current;
    throw new GraphtellError(
      "invalid_request",
      `ConceptNet is not installed. Download ${OFFICIAL} (CC BY-SA 4.0), and name the file once with ${spelt("conceptNet")}, which graphtell pull takes too.`,
      { details: { path: "conceptGraph" } },
    );
  }

  const { size, mtimeMs } = await stat(file).catch((cause) => {
    throw new GraphtellError("invalid_file", `Cannot read ${file} (${messageOf(cause)}). Check the path.`, { cause });
  });
  const stamp = `${resolve(file)} ${size}@${mtimeMs}`;
  const ready = async () => {
    const current = await findConceptNet().catch(() => null);
    return current?.stamp === stamp ? current : null;
  };
  const onBytes = (done: number) => options.onProgress?.({ stage: "convert", what: basename(file), done, total: size });
  // Another process may have read the file while this one waited for the lock.
  const build = async (signal: AbortSignal) =>
    (await ready()) ?? writeCopy(asLines(read(file, { signal, onBytes }), file), stamp, signal);
  return (await ready()) ?? withLock(KEY, options, build);
}

async function writeCopy(lines: AsyncIterable<string>, stamp: string, signal: AbortSignal): Promise<ConceptNetCopy> {
  const draft = join(workFolder(KEY), "draft");
  try {
    await pipeline(lines, (await open(draft, "w")).createWriteStream(), { signal });
    const record = { format: 1, stamp, sha256: await hashFile(draft) };
    await mkdir(folder(), { recursive: true });
    await rename(draft, pathOf(record.sha256));
    await writeFile(draft, JSON.stringify(record));
    await rename(draft, recordPath());
    return copyOf(record);
  } finally {
    await rm(draft, { force: true });
  }
}

const copyOf = ({ stamp, sha256 }: Omit<ConceptNetCopy, "edges">): ConceptNetCopy => ({
  stamp,
  sha256,
  edges: () => readCopy(pathOf(sha256)),
});

async function* asLines(edges: AsyncIterable<ConceptEdge>, file: string): AsyncGenerator<string, void> {
  let isEmpty = true;
  for await (const { head, relation, tail, weight } of edges) {
    isEmpty = false;
    yield `${head}\t${relation}\t${tail}\t${weight}\n`;
  }
  if (!isEmpty) return;
  throw new GraphtellError(
    "invalid_file",
    `${file} has no assertion between two single English words. Give another file.`,
  );
}

async function* readCopy(path: string): AsyncGenerator<ConceptEdge, void> {
  for await (const line of createInterface(createReadStream(path))) {
    const [head = "", relation = "", tail = "", weight] = line.split("\t");
    yield { head, relation, tail, weight: Number(weight) };
  }
}

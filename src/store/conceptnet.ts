import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, rename, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { ConceptEdge } from "../core/story.js";
import { cacheFolder, workFolder } from "./cache.js";
import { type FetchOptions, hashFile, readJson } from "./files.js";
import { withLock } from "./lock.js";

const KEY = "conceptnet";
const OFFICIAL = "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz";

/** Beside the copy. `stamp` is the path, size and time of the file that it was made from. */
const CopyRecord = z.object({ format: z.literal(1), stamp: z.string(), sha256: z.string() });

export interface ConceptNetCopy {
  sha256: string;
  edges(): AsyncIterable<ConceptEdge>;
}

/** The cache's compact copy of ConceptNet. A named file is read into it, unless it was made from that very file. */
export async function resolveConceptNet(
  file: string | undefined,
  read: (file: string) => AsyncIterable<ConceptEdge>,
  options: FetchOptions,
): Promise<ConceptNetCopy> {
  const folder = join(cacheFolder(), KEY);
  const recordPath = join(folder, "current.json");
  const pathOf = (sha256: string) => join(folder, `${sha256.slice(0, 16)}.v1.tsv`);
  const copyOf = ({ sha256 }: { sha256: string }) => ({ sha256, edges: () => readCopy(pathOf(sha256)) });
  const stored = await readJson(recordPath, CopyRecord, "model_unavailable", "").catch(() => null);
  const current = stored && existsSync(pathOf(stored.sha256)) ? stored : null;
  if (file === undefined) {
    if (current) return copyOf(current);
    throw new GraphtellError(
      "invalid_request",
      `ConceptNet is not installed. Download ${OFFICIAL} (CC BY-SA 4.0), and name it once: graphtell pull --conceptnet FILE.`,
      { details: { path: "conceptGraph" } },
    );
  }

  const { size, mtimeMs } = await stat(file).catch((cause) => {
    throw new GraphtellError("invalid_file", `Cannot read ${file} (${messageOf(cause)}). Check the path.`, { cause });
  });
  const stamp = `${resolve(file)} ${size}@${mtimeMs}`;
  if (current?.stamp === stamp) return copyOf(current);
  return withLock(KEY, options, async (signal) => {
    const draft = join(workFolder(KEY), "draft");
    await pipeline(asLines(read(file), file), (await open(draft, "w")).createWriteStream(), { signal });
    const record = { format: 1, stamp, sha256: await hashFile(draft) };
    await mkdir(folder, { recursive: true });
    await rename(draft, pathOf(record.sha256));
    await writeFile(draft, JSON.stringify(record));
    await rename(draft, recordPath);
    return copyOf(record);
  });
}

async function* asLines(edges: AsyncIterable<ConceptEdge>, file: string): AsyncGenerator<string, void> {
  let isEmpty = true;
  for await (const { head, relation, tail, weight } of edges) {
    isEmpty = false;
    yield `${head}\t${relation}\t${tail}\t${weight}\n`;
  }
  if (!isEmpty) return;
  throw new GraphtellError("invalid_file", `${file} has no assertion between two English words. Give another file.`);
}

async function* readCopy(path: string): AsyncGenerator<ConceptEdge, void> {
  for await (const line of createInterface(createReadStream(path))) {
    const [head = "", relation = "", tail = "", weight] = line.split("\t");
    yield { head, relation, tail, weight: Number(weight) };
  }
}

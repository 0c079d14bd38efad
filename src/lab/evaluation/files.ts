import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { Benchmark } from "./benchmark.js";

/** The line-by-line formats cannot hold a line break inside a text. */
export const oneLine = (text: string): string => text.replace(/[\r\n\u0085\u2028\u2029]+/g, " ");
export const asLines = (lines: readonly string[]): string => lines.map((line) => `${oneLine(line)}\n`).join("");

/** Creates the folder if need be, and returns the files' paths. */
export async function writeFiles(folder: string, files: Record<string, string>): Promise<string[]> {
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
    return Object.keys(files).map((name) => join(folder, name));
  } catch (cause) {
    const message = `Cannot write to ${folder}: ${messageOf(cause)}. Name a folder that can be written to.`;
    throw new GraphtellError("output_failed", message, { cause });
  }
}

/** Writes the inputs as requests, and the references as `graphtell score` reads them. */
export async function exportBenchmark(
  { entries, names }: Benchmark,
  folder: string,
  onNotice: (message: string) => void,
): Promise<string[]> {
  const hasReferences = entries.every(({ references }) => references.length > 0);
  if (!hasReferences) onNotice("Some entries have no reference text, so only the inputs are exported.");
  const files = {
    "inputs.jsonl": entries.map(({ key, triples }) => `${JSON.stringify({ id: key, triples, names })}\n`).join(""),
    ...(hasReferences && { "references.txt": entries.map(({ references }) => asLines(references)).join("\n") }),
  };
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if ((await readFile(path, "utf8").catch(() => content)) === content) continue;
    const message = `${path} is not from this export, and would be replaced. Choose another folder, or remove it.`;
    throw new GraphtellError("invalid_request", message);
  }
  return writeFiles(folder, files);
}

import { readLines } from "./lines.js";

/** One hypothesis a line. A blank line is an empty hypothesis, which counts. */
export async function readHypotheses(file: string, encoding?: string): Promise<string[]> {
  const hypotheses: string[] = [];
  for await (const line of readLines(file, encoding)) hypotheses.push(line);
  return hypotheses;
}

/** One reference a line, with blank lines between entries. */
export async function readReferences(file: string, encoding?: string): Promise<string[][]> {
  const entries: string[][] = [[]];
  for await (const line of readLines(file, encoding)) {
    if (line.trim() === "") entries.push([]);
    else entries.at(-1)!.push(line);
  }
  return entries.filter((references) => references.length > 0);
}

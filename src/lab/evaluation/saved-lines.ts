import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { Journal, type JournalLine } from "../../system/journal.js";
import { tryJson } from "../../system/json.js";

/** Everything that decides the outputs, each part under a name that a message can use. */
export type RunIdentity = Record<string, unknown>;

/** `held` says what the file holds, such as "outputs". */
export function requireSameRun(path: string, held: string, earlier: RunIdentity, run: RunIdentity): void {
  const changes = Object.keys(run)
    .filter((part) => !isDeepStrictEqual(earlier[part], run[part]))
    .map((part) => `${part} ${JSON.stringify(earlier[part])}, now ${JSON.stringify(run[part])}`);
  if (changes.length === 0) return;
  throw new GraphtellError(
    "invalid_request",
    `${path} holds the ${held} of another run (${changes.join("; ")}). Repeat that run, or choose another ${spelt("out")}.`,
  );
}

export const parseLine = <Shape>(schema: z.ZodType<Shape>, line: string): Shape | undefined =>
  schema.safeParse(tryJson(line)).data;

/** Hands the journal and its lines to `resume`, and closes it if that refuses them. */
export async function openSaved<Resumed>(
  path: string,
  resume: (file: Journal, lines: JournalLine[]) => Promise<Resumed>,
): Promise<Resumed> {
  await mkdir(dirname(path), { recursive: true }).catch((cause: unknown) => {
    const message = `Cannot save outputs in ${path}: ${messageOf(cause)}. Give ${spelt("out")} a folder that can be written to.`;
    throw new GraphtellError("output_failed", message, { cause });
  });
  const file = await Journal.open(path);
  try {
    const lines: JournalLine[] = [];
    for await (const line of file.lines()) lines.push(line);
    return await resume(file, lines);
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Reads the whole lines, and ends the file after the last. Without any, it is emptied. */
export async function savedLines<Shape>(
  file: Journal,
  lines: JournalLine[],
  schema: z.ZodType<Shape>,
): Promise<Shape[]> {
  const whole = lines.filter(({ isTorn }) => !isTorn);
  const saved = whole.map(({ text, number }) => {
    const line = parseLine(schema, text);
    if (line) return line;
    const message = `Line ${number} of ${file.name} is damaged. Delete that line, and it is written again.`;
    throw new GraphtellError("invalid_file", message);
  });
  await file.truncate(whole.at(-1)?.end ?? 0);
  return saved;
}

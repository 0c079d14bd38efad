import { existsSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { StoryResult } from "../../core/story.js";
import { writeFiles } from "./files.js";
import { parseLine, requireSameRun, type RunIdentity } from "./saved-lines.js";

export const STORIES_NAME = "stories.jsonl";
/** Apart from the stories, so that their file is itself a corpus. */
const RUN_NAME = "stories-run.json";
const FORMAT = 1;

const RunFile = z.object({ format: z.literal(FORMAT), run: z.record(z.string(), z.unknown()) });
const Line = z.object({ index: z.int(), source: z.string(), target: z.array(z.string()), result: StoryResult });

export interface StoryJournal {
  /** What earlier attempts wrote, by the story's position among those evaluated. */
  kept: Map<number, StoryResult>;
  add(line: z.infer<typeof Line>): Promise<void>;
}

/** Refuses a folder that holds other stories, and leaves it as it is. */
export async function openStoryJournal(folder: string, run: RunIdentity): Promise<StoryJournal> {
  const path = join(folder, STORIES_NAME);
  const bytes = existsSync(path) ? await readFile(path) : Buffer.alloc(0);
  if (bytes.length > 0) await checkSameRun(folder, run);
  else await writeFiles(folder, { [RUN_NAME]: `${JSON.stringify({ format: FORMAT, run })}\n`, [STORIES_NAME]: "" });

  // What follows the last line break is a line that a killed run left unfinished.
  const lines = bytes.toString().split("\n").slice(0, -1);
  const kept = lines.map((text, position) => {
    const line = parseLine(Line, text);
    if (line) return [line.index, line.result] as const;
    const message = `Line ${position + 1} of ${path} is damaged. Delete that line, and its story is written again.`;
    throw new GraphtellError("invalid_file", message);
  });
  await truncate(path, bytes.lastIndexOf("\n") + 1);
  return {
    kept: new Map(kept),
    add: (line) =>
      appendFile(path, `${JSON.stringify(line)}\n`).catch((cause: unknown) => {
        const message = `Cannot write to ${path}: ${messageOf(cause)}. Put that right, and run again to resume.`;
        throw new GraphtellError("output_failed", message, { cause });
      }),
  };
}

async function checkSameRun(folder: string, run: RunIdentity): Promise<void> {
  const path = join(folder, STORIES_NAME);
  const earlier = parseLine(RunFile, await readFile(join(folder, RUN_NAME), "utf8").catch(() => ""))?.run;
  if (!earlier) {
    const message = `${path} has no ${RUN_NAME} in format ${FORMAT} beside it. Move it away, or choose another --out.`;
    throw new GraphtellError("invalid_file", message);
  }
  requireSameRun(path, "stories", earlier, run);
}

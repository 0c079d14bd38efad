import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { StoredStoryResult } from "../../core/story.js";
import { writeFiles } from "./files.js";
import { openSaved, parseLine, requireSameRun, type RunIdentity, savedLines } from "./saved-lines.js";

const STORIES_NAME = "stories.jsonl";
/** Apart from the stories, so that their file is itself a corpus. */
const RUN_NAME = "stories-run.json";
const FORMAT = 1;

const RunFile = z.object({ format: z.literal(FORMAT), run: z.record(z.string(), z.unknown()) });
const Line = z.object({ index: z.int(), source: z.string(), target: z.array(z.string()), result: StoredStoryResult });

export interface StoryJournal {
  /** What earlier attempts wrote, by the story's position among those evaluated. */
  kept: Map<number, StoredStoryResult>;
  add(line: z.infer<typeof Line>): Promise<void>;
  close(): Promise<void>;
}

/** Refuses a folder that holds other stories, and leaves it as it is. */
export function openStoryJournal(folder: string, run: RunIdentity): Promise<StoryJournal> {
  return openSaved(join(folder, STORIES_NAME), async (file, lines) => {
    if (lines.length > 0) await checkSameRun(folder, run);
    else await writeFiles(folder, { [RUN_NAME]: `${JSON.stringify({ format: FORMAT, run })}\n` });
    const kept = new Map((await savedLines(file, lines, Line)).map(({ index, result }) => [index, result]));
    return { kept, add: (line) => file.append(line), close: () => file.close() };
  });
}

async function checkSameRun(folder: string, run: RunIdentity): Promise<void> {
  const path = join(folder, STORIES_NAME);
  const earlier = parseLine(RunFile, await readFile(join(folder, RUN_NAME), "utf8").catch(() => ""))?.run;
  if (!earlier) {
    const message = `${path} has no ${RUN_NAME} in format ${FORMAT} beside it. Move it away, or choose another ${spelt("out")}.`;
    throw new GraphtellError("invalid_file", message);
  }
  requireSameRun(path, "stories", earlier, run);
}

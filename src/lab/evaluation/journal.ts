import { appendFileSync, closeSync, ftruncateSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { KgToTextResult } from "../../core/schemas.js";
import { parseLine, requireSameRun, type RunIdentity } from "./saved-lines.js";

export const JOURNAL_NAME = "outputs.jsonl";
const FORMAT = 1;

const Header = z.object({ format: z.literal(FORMAT), run: z.record(z.string(), z.unknown()) });

const Output = z.object({
  /** The entry's position among those evaluated. */
  index: z.int(),
  /** Since the output before it, or the start. Requests overlap, so these add up to the run's time and theirs do not. */
  milliseconds: z.number(),
  result: KgToTextResult,
});
export type Output = z.infer<typeof Output>;

/** A run's outputs on disk: a header line, then a line for each output, in the order in which they finished. */
export interface Journal {
  readonly outputs: ReadonlyMap<number, Output>;
  add(output: Output): void;
  close(): void;
}

/** Opens or creates the file. Refuses one that holds another run's outputs, and leaves it as it is. */
export function openJournal(path: string, run: RunIdentity): Journal {
  const file = openForAppending(path);
  try {
    const bytes = readFileSync(file);
    const outputs = savedOutputs(bytes.toString(), path, run);
    const append = (line: unknown): void => appendFileSync(file, `${JSON.stringify(line)}\n`);
    ftruncateSync(file, outputs.size > 0 ? bytes.lastIndexOf("\n") + 1 : 0);
    if (outputs.size === 0) append({ format: FORMAT, run });
    return {
      outputs,
      add(output) {
        append(output);
        outputs.set(output.index, output);
      },
      close: () => closeSync(file),
    };
  } catch (error) {
    closeSync(file);
    throw error;
  }
}

function openForAppending(path: string): number {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, "a+");
  } catch (cause) {
    const message = `Cannot save outputs in ${path}: ${messageOf(cause)}. Give --out a folder that can be written to.`;
    throw new GraphtellError("output_failed", message, { cause });
  }
}

function savedOutputs(text: string, path: string, run: RunIdentity): Map<number, Output> {
  if (text === "") return new Map();
  const [first = "", ...rest] = text.split("\n");
  const header = parseLine(Header, first);
  if (!header) {
    const message = `${path} is not a file of outputs in format ${FORMAT}. Move it away, or choose another --out.`;
    throw new GraphtellError("invalid_file", message);
  }

  // What follows the last line break is a line that a killed run left unfinished.
  const lines = rest.slice(0, -1);
  if (lines.length > 0) requireSameRun(path, "outputs", header.run, run);

  return new Map(
    lines.map((line, position) => {
      const output = parseLine(Output, line);
      if (output) return [output.index, output];
      const message = `Line ${position + 2} of ${path} is damaged. Delete that line, and its entry is generated again.`;
      throw new GraphtellError("invalid_file", message);
    }),
  );
}

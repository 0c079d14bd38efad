import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import { KgToTextResult } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { openSaved, parseLine, requireSameRun, type RunIdentity, savedLines } from "./saved-lines.js";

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
  add(output: Output): Promise<void>;
  close(): Promise<void>;
}

/** Opens or creates the file. Refuses one that holds another run's outputs, and leaves it as it is. */
export function openJournal(path: string, run: RunIdentity): Promise<Journal> {
  return openSaved(path, async (file, [first, ...rest]) => {
    const header = first && parseLine(Header, first.text);
    if (first && !header) {
      const message = `${path} is not a file of outputs in format ${FORMAT}. Move it away, or choose another ${spelt("out")}.`;
      throw new GraphtellError("invalid_file", message);
    }
    if (header && rest.some(({ isTorn }) => !isTorn)) requireSameRun(path, "outputs", header.run, run);
    const saved = await savedLines(file, rest, Output);
    if (saved.length === 0) await file.append({ format: FORMAT, run });
    const outputs = new Map(saved.map((output) => [output.index, output]));
    return {
      outputs,
      add: (output) => file.append(output).then(() => void outputs.set(output.index, output)),
      close: () => file.close(),
    };
  });
}

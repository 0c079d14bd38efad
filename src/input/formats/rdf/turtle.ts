import { EventEmitter } from "node:events";
import { Parser, type Quad } from "n3";
import { GraphtellError } from "../../../core/errors.js";
import type { Draft } from "../draft.js";
import { MEBIBYTE, READ_LIMITS } from "../limits.js";
import { badFile, shortened } from "../source.js";
import { QuadReader } from "./quads.js";

/** Turtle, TriG, N-Triples, N-Quads or N3. Without a format, any but the last. */
export async function readTurtle(
  pieces: AsyncIterable<string> | Iterable<string>,
  name: string,
  draft: Draft,
  format?: string,
): Promise<void> {
  const reader = new QuadReader(draft);
  const input = new EventEmitter();
  const parsed: Quad[] = [];
  let failure: (Error & { context?: { line?: number } }) | undefined;
  new Parser({ format }).parse(input, (error, quad) => {
    if (error) failure ??= error;
    else if (quad) parsed.push(quad);
  });

  let unfinished = 0;
  const feed = (event: "data" | "end", text = "") => {
    input.emit(event, text);
    unfinished = parsed.length > 0 ? 0 : unfinished + text.length;
    if (failure) {
      const what = shortened(failure.message.replace(/ on line \d+\.$/, ""), 200);
      const next = `Expected ${format ?? "Turtle"}: correct it there, or name another format with --format.`;
      throw badFile(name, `${what}. ${next}`, failure.context?.line);
    }
    if (unfinished > READ_LIMITS.statementCharacters) {
      const limit = READ_LIMITS.statementCharacters / MEBIBYTE;
      const message = `${name}: triple ${draft.size + 1} does not end within the limit of ${limit} MiB. Close its quote, or shorten it.`;
      throw new GraphtellError("input_too_long", message);
    }
    for (const quad of parsed.splice(0)) {
      // What an N3 formula holds is quoted, not asserted.
      if (format !== "N3" || quad.graph.termType === "DefaultGraph") reader.add(quad);
      else draft.skips.add("unsupported", "formulas", () => `${quad.predicate.value}, in a formula`);
    }
  };
  let isEmpty = true;
  for await (const piece of pieces) {
    isEmpty &&= !/\S/.test(piece);
    feed("data", piece);
  }
  if (isEmpty) throw badFile(name, "it is empty. Give a graph.");
  feed("end");
}

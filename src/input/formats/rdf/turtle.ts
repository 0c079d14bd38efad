import { EventEmitter } from "node:events";
import { Parser, type Quad } from "n3";
import { GraphtellError } from "../../../core/errors.js";
import { spelt } from "../../../core/spelling.js";
import type { Draft } from "../draft.js";
import { checkNamespace, MEBIBYTE, READ_LIMITS } from "../limits.js";
import { badFile, emptyFile, shortened } from "../source.js";
import { QuadReader } from "./quads.js";

/** Turtle, TriG or N3. Without a format, either of the first two, N-Triples or N-Quads. */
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
  const onQuad = (error: Error | null, quad: Quad | null) => {
    if (error) failure ??= error;
    else if (quad) parsed.push(quad);
  };
  const parser = new Parser({ format });
  const onPrefix = (_: string, { value }: { value: string }) => checkNamespace(name, value);
  // The parser has no callback for a base.
  const inner = parser as unknown as { _setBase(iri: string): void };
  const setBase = inner._setBase.bind(parser);
  inner._setBase = (iri) => (checkNamespace(name, iri), setBase(iri));
  parser.parse(input, onQuad, onPrefix);

  let unfinished = 0;
  const feed = (event: "data" | "end", text = "") => {
    input.emit(event, text);
    unfinished = parsed.length > 0 ? 0 : unfinished + text.length;
    if (failure) throw syntaxFault(name, failure.message, format, failure.context?.line);
    checkUnfinished(unfinished, name, draft);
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
  if (isEmpty) throw emptyFile(name);
  feed("end");
}

export function syntaxFault(name: string, message: string, format = "Turtle", line?: number): GraphtellError {
  const what = shortened(message.replace(/ on line \d+\.$/, ""), 200);
  return badFile(
    name,
    `${what}. Expected ${format}: correct it there, or name another format with ${spelt("format")}.`,
    line,
  );
}

/** `length` is how much has been read of a triple that has not ended. */
export function checkUnfinished(length: number, name: string, draft: Draft): void {
  if (length <= READ_LIMITS.statementCharacters) return;
  const limit = READ_LIMITS.statementCharacters / MEBIBYTE;
  const message = `${name}: triple ${draft.size + 1} does not end within the limit of ${limit} MiB. Close its quote, or shorten it.`;
  throw new GraphtellError("input_too_long", message);
}

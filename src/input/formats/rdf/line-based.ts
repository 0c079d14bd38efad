import { Parser, type Quad } from "n3";
import { messageOf } from "../../../core/errors.js";
import type { Draft } from "../draft.js";
import { emptyFile } from "../source.js";
import { QuadReader } from "./quads.js";
import { checkUnfinished, syntaxFault } from "./turtle.js";

/** N-Triples or N-Quads. Each line stands alone, so a faulty one spoils no other. */
export async function readLineBased(
  pieces: AsyncIterable<string>,
  name: string,
  draft: Draft,
  format: string,
): Promise<void> {
  const reader = new QuadReader(draft);
  const parse = (text: string): Quad[] | string => {
    try {
      return new Parser({ format, blankNodePrefix: "b" }).parse(text);
    } catch (error) {
      return messageOf(error);
    }
  };
  let linesRead = 0;
  let isEmpty = true;
  const addLines = (block: string) => {
    isEmpty &&= !/\S/.test(block);
    const lines = block.split(block.includes("\r") ? /\r\n?|\n/ : "\n");
    const whole = parse(block);
    (typeof whole === "string" ? lines.map(parse) : [whole]).forEach((quads, index) => {
      if (typeof quads === "string") draft.faults.add(syntaxFault(name, quads, format, linesRead + index + 1));
      else for (const quad of quads) reader.add(quad);
    });
    linesRead += lines.length - 1;
  };

  let unfinished = "";
  for await (const piece of pieces) {
    // A last carriage return may be half of a line's end.
    const end = Math.max(piece.lastIndexOf("\n"), piece.slice(0, -1).lastIndexOf("\r")) + 1;
    if (end > 0) addLines(unfinished + piece.slice(0, end));
    unfinished = end > 0 ? piece.slice(end) : unfinished + piece;
    checkUnfinished(unfinished.length, name, draft);
  }
  addLines(unfinished);
  if (isEmpty) throw emptyFile(name);
}

import type { RdfQuad } from "./quads.js";

const PIECE_LENGTH = 2 ** 16;

interface QuadParser {
  write(piece: string, done: () => void): unknown;
  end(): unknown;
  on(event: "data", listener: (quad: RdfQuad) => void): unknown;
  on(event: "error" | "end", listener: (error: Error) => void): unknown;
}

/** Runs a streaming parser over a text, a piece at a time, so that its queue of work stays short. */
export function parseQuads(text: string, parser: QuadParser, take: (quad: RdfQuad) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let failed = false;
    const fail = (error: unknown) => ((failed = true), reject(error));
    parser.on("error", fail);
    parser.on("end", () => resolve());
    parser.on("data", (quad) => {
      try {
        take(quad);
      } catch (error) {
        fail(error);
      }
    });
    const writeFrom = (start: number): unknown => {
      if (failed) return;
      if (start >= text.length) return parser.end();
      // Each piece is encoded on its own, so none may end inside a surrogate pair.
      const end = start + PIECE_LENGTH + Number((text.codePointAt(start + PIECE_LENGTH - 1) ?? 0) > 0xffff);
      return parser.write(text.slice(start, end), () => writeFrom(end));
    };
    writeFrom(0);
  });
}

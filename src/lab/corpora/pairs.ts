import { GraphtellError, messageOf } from "../../core/errors.js";
import { isRecord, parseRequest, quote } from "../../core/parse.js";
import { VerifyRequest } from "../../core/schemas.js";
import { filledLines } from "../../input/formats/lines.js";
import { readJsonLines } from "./corpus-text.js";

/** What is wrong with a line, and what to do. */
export interface LineNote {
  line: number;
  why: string;
}

export interface PairFile {
  pairs: { line: number; request: VerifyRequest }[];
  /** Lines that hold no pair. */
  malformed: LineNote[];
  /** Each field that is not read, at its first line. */
  ignored: LineNote[];
}

const FIELDS = Object.keys(VerifyRequest.shape);
const FORM = 'Give one object a line: {"triples": [["Oslo", "country", "Norway"]], "text": "Oslo is in Norway."}';

export const isPairFile = (path: string): boolean => /\.(jsonl?|ndjson)(\.gz)?$/i.test(path);

/** Reads JSON Lines of `{triples, text}`, plain or gzipped. */
export async function readPairs(file: string): Promise<PairFile> {
  const refusal = (why: string, cause?: unknown) => new GraphtellError("invalid_file", `${why}. ${FORM}`, { cause });
  const whole = await readJsonLines(file, refusal);

  const read: PairFile = { pairs: [], malformed: [], ignored: [] };
  const seen = new Set([...FIELDS, "id"]);
  for (const { text, line } of filledLines(whole)) {
    try {
      const row: unknown = JSON.parse(text);
      if (!isRecord(row)) throw new Error(`It is not an object. ${FORM}`);
      for (const key of Object.keys(row).filter((key) => !seen.has(key))) {
        seen.add(key);
        read.ignored.push({ line, why: `The field ${quote(key)} is ignored. A pair's are ${FIELDS.join(", ")}.` });
      }
      const request = parseRequest(VerifyRequest, Object.fromEntries(FIELDS.map((field) => [field, row[field]])));
      if (!request.text.trim()) throw new Error("Its text is blank. Write one, or remove the line.");
      read.pairs.push({ line, request });
    } catch (error) {
      const why = error instanceof SyntaxError ? `It is not JSON (${error.message}). Correct it.` : messageOf(error);
      read.malformed.push({ line, why });
    }
  }
  return read;
}

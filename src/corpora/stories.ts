import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { GraphtellError, messageOf } from "../core/errors.js";
import type { Story } from "../core/story.js";
import { filledLines } from "../formats/lines.js";
import { chineseSentences, isChinese } from "../text/chinese.js";
import { Mentions } from "../text/mentions.js";
import { splitSentences } from "../text/sentences.js";
import { corpusText } from "./corpus-text.js";
import { isGzipped } from "./gzip.js";

const Text = z.string().trim().min(1);
const Target = z.union([
  z
    .array(Text)
    .min(1)
    .transform((given) => recut(given)),
  Text.transform((text) => sentencesOf(text)),
]);
const Row = z.union([z.object({ source: Text, target: Target }), z.object({ text: Text })]);
const FORMS =
  'Give one JSON object a line: {"source": "The opening.", "target": ["The next sentence."]}, or {"text": "..."}.';

/** Reads JSON Lines, plain or gzipped. The first sentence of a `text` is its source. */
export async function readStories(file: string): Promise<Story[]> {
  const fault = (place: string, why: string, cause?: unknown) =>
    new GraphtellError("invalid_file", `${place} ${why}. ${FORMS}`, { cause });
  let whole: string;
  try {
    const bytes = await readFile(file);
    whole = corpusText(isGzipped(bytes) ? gunzipSync(bytes) : bytes);
  } catch (cause) {
    throw fault(`Cannot read ${file}:`, messageOf(cause), cause);
  }

  const stories = Array.from(filledLines(whole), ({ text, line }): Story => {
    const place = `${file}, line ${line},`;
    let row: z.infer<typeof Row>;
    try {
      row = Row.parse(JSON.parse(text));
    } catch (cause) {
      const why = cause instanceof SyntaxError ? `is not JSON (${cause.message})` : "holds no text, or a blank part";
      throw fault(place, why, cause);
    }
    if ("source" in row) return row;
    const [source, ...target] = sentencesOf(row.text);
    if (target.length === 0) throw fault(place, "has one sentence, and a text needs two");
    return { source: source!, target };
  });
  if (stories.length === 0) throw fault(file, "is empty");
  return stories;
}

const recut = (sentences: string[]): string[] =>
  isChinese(sentences.join(" ")) ? sentences.flatMap(chineseSentences) : sentences;

const sentencesOf = (text: string): string[] =>
  isChinese(text)
    ? chineseSentences(text)
    : splitSentences(new Mentions(text), []).map(({ start, end }) => text.slice(start, end));

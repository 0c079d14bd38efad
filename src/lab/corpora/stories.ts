import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Story } from "../../core/story.js";
import { filledLines } from "../../input/formats/lines.js";
import { isChinese } from "../../core/script.js";
import { chineseSentences } from "../../core/language/chinese.js";
import { Mentions } from "../../facts/text/mentions.js";
import { splitSentences } from "../../facts/text/sentences.js";
import { readJsonLines } from "./corpus-text.js";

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
const MOST_NAMED = 20;

/** Reads JSON Lines, plain or gzipped. The first sentence of a `text` is its source. */
export async function readStories(file: string, onNotice?: (message: string) => void): Promise<Story[]> {
  const refusal = (why: string, cause?: unknown) => new GraphtellError("invalid_file", `${why}. ${FORMS}`, { cause });
  const whole = await readJsonLines(file, refusal);

  const [stories, faults, seen]: [Story[], string[], Set<string>] = [[], [], new Set(["id"])];
  for (const { text, line } of filledLines(whole)) {
    const place = `${file}, line ${line},`;
    try {
      const { story, unread } = storyIn(text);
      stories.push(story);
      for (const field of unread.filter((field) => !seen.has(field))) {
        seen.add(field);
        onNotice?.(
          `${place} has the field ${quote(field)}, which is ignored. Only source with target, or text, is read.`,
        );
      }
    } catch (error) {
      faults.push(`${place} ${error instanceof SyntaxError ? `is not JSON (${error.message})` : messageOf(error)}`);
    }
  }
  if (faults.length === 0) return stories;
  const more = faults.length > MOST_NAMED ? [`In all, ${faults.length} lines are at fault`] : [];
  throw refusal([...faults.slice(0, MOST_NAMED), ...more].join(".\n"));
}

function storyIn(line: string): { story: Story; unread: string[] } {
  const given: unknown = JSON.parse(line);
  const row = Row.safeParse(given).data;
  if (!row) throw new Error("holds no text, or a blank part");
  const unread = Object.keys(given as object).filter((field) => !Object.hasOwn(row, field));
  if ("source" in row) return { story: row, unread };
  const [source, ...target] = sentencesOf(row.text);
  if (target.length === 0) throw new Error("has one sentence, and a text needs two");
  return { story: { source: source!, target }, unread };
}

const recut = (sentences: string[]): string[] =>
  isChinese(sentences.join(" ")) ? sentences.flatMap(chineseSentences) : sentences;

const sentencesOf = (text: string): string[] =>
  isChinese(text)
    ? chineseSentences(text)
    : splitSentences(new Mentions(text), []).map(({ start, end }) => text.slice(start, end));

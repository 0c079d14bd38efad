import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { GraphtellError, messageOf } from "../../../core/errors.js";

export interface ParaphraseTable {
  /** The start of the file's SHA-256. */
  id: string;
  /** Phrases are words joined by spaces. */
  pairs: ReadonlyMap<string, readonly string[]>;
  /** In words. */
  longestPhrase: number;
}

const LONGEST_LINE = 10_000;

/** Streams METEOR's table of five million pairs, and keeps those that could occur in the texts. */
export async function readParaphrases(path: string, texts: readonly (readonly string[])[]): Promise<ParaphraseTable> {
  const couldOccur = phraseFilter(texts);
  const pairs = new Map<string, string[]>();
  let longestPhrase = 0;
  // The table is sorted, so that a phrase's pairs come together.
  let current = { phrase: "", occurs: false };

  function add(phrase: string, paraphrase: string): void {
    if (phrase !== current.phrase) current = { phrase, occurs: couldOccur(phrase) };
    if (!current.occurs || !couldOccur(paraphrase)) return;
    if (!pairs.has(phrase)) pairs.set(detach(phrase), []);
    pairs.get(phrase)!.push(detach(paraphrase));
    longestPhrase = Math.max(longestPhrase, phrase.split(" ").length, paraphrase.split(" ").length);
  }

  const hash = createHash("sha256");
  try {
    const file = createReadStream(path).on("data", (bytes) => hash.update(bytes));
    await pipeline(file, createGunzip({ chunkSize: 1 << 16 }).setEncoding("utf8"), (text) => readPairs(text, add));
  } catch (cause) {
    throw new GraphtellError(
      "invalid_file",
      `Cannot read the paraphrase table ${path}: ${messageOf(cause)}. Give METEOR 1.5's paraphrase-en.gz, still packed; docs/scores.md says where to get it.`,
      { cause },
    );
  }
  return { id: hash.digest("hex").slice(0, 8), pairs, longestPhrase };
}

/** Each pair takes three lines: a probability, a phrase and its paraphrase. */
async function readPairs(
  text: AsyncIterable<string>,
  add: (phrase: string, paraphrase: string) => void,
): Promise<void> {
  let rest = "";
  let linesRead = 0;
  for await (const chunk of text) {
    const lines = (rest + chunk).split("\n");
    let i = 0;
    for (; i + 3 < lines.length; i += 3) add(lines[i + 1]!, lines[i + 2]!);
    rest = lines.slice(i).join("\n");
    if ((i > 0 && !/^\d[\d.eE-]*$/.test(lines[0]!)) || rest.length > LONGEST_LINE) {
      throw new Error(`line ${linesRead + 1} does not start a pair`);
    }
    linesRead += i;
  }
  if (rest || linesRead === 0) throw new Error(`it ends without a whole pair after line ${linesRead}`);
}

/** Passes a phrase if the texts hold each of its words and bigrams. */
function phraseFilter(texts: readonly (readonly string[])[]): (phrase: string) => boolean {
  const followers = new Map<string, Set<string | undefined>>();
  for (const words of texts) {
    words.forEach((word, i) => followers.set(word, (followers.get(word) ?? new Set()).add(words[i + 1])));
  }
  return (phrase) =>
    phrase
      .split(" ")
      .every((word, i, words) => (i > 0 ? followers.get(words[i - 1]!)?.has(word) : followers.has(word)));
}

/** A slice of a string keeps the whole alive; a copy does not. */
const detach = (slice: string): string => Buffer.from(slice).toString();

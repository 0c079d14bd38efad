import { z } from "zod";
import type { SentencePlan } from "../../core/story.js";
import { isChinese, segmentsOf } from "../../core/script.js";

/** The first ids. `trainer/small_realiser.py` pads with 0, and starts and ends a sentence with `EDGE`. */
export const SPECIAL = { padding: 0, edge: 1, unknown: 2 } as const;
const FIRST_WORD = 3;
/** Then one role for each count of sentences left. */
const ROLES = { target: 1, intermediate: 2, topic: 3, previous: 4, left: 4 } as const;
const MOST_LEFT = 4;
const MAX_WORDS = 16_000;
/** A rarer word is spelt out. */
const LEAST_COUNT = 5;

/** A domain's `vocabulary.json`. A realiser trained without paths is shown none. */
export const StoredVocabulary = z.object({ readsPaths: z.boolean(), words: z.array(z.string()) });
export type StoredVocabulary = z.infer<typeof StoredVocabulary>;

/** One input of the encoder, which is the sum of these. */
export type Slot = [id: number, role: number][];

/** Turns text into the small realiser's input and back, for training and for use alike. */
export class Vocabulary {
  private readonly ids: Map<string, number>;

  constructor(readonly stored: StoredVocabulary) {
    this.ids = new Map(stored.words.map((word, index) => [word, FIRST_WORD + index]));
  }

  /** The common words, and every character of the others. */
  static learn(sentences: readonly string[], readsPaths: boolean): Vocabulary {
    const counts = new Map<string, number>();
    for (const word of sentences.flatMap(piecesOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
    const ranked = [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1));
    const words = ranked.flatMap(([word, count], rank) =>
      count >= LEAST_COUNT && rank < MAX_WORDS ? word : [...word],
    );
    return new Vocabulary({ readsPaths, words: [...new Set(words)] });
  }

  get size(): number {
    return FIRST_WORD + this.ids.size;
  }

  encode(text: string): number[] {
    return piecesOf(text).flatMap((word) => this.idsOf(word));
  }

  decode(ids: readonly number[]): string {
    return ids
      .map((id) => this.stored.words[id - FIRST_WORD] ?? "")
      .join("")
      .trim();
  }

  /** A set: the encoder has no positions, so the order of paths cannot matter. */
  slots({ topic, previous, paths, left }: SentencePlan): Slot[] {
    const as = (role: number, concept: string): Slot => this.idsOf(spaced(concept)).map((id) => [id, role]);
    return [
      [[SPECIAL.edge, ROLES.left + Math.min(left, MOST_LEFT)]],
      ...topic.map((concept) => as(ROLES.topic, concept)),
      ...previous.map((concept) => as(ROLES.previous, concept)),
      ...(this.stored.readsPaths ? paths : []).map(({ concepts }) => [
        ...as(ROLES.target, concepts.at(-1)!),
        ...concepts.slice(0, -1).flatMap((concept) => as(ROLES.intermediate, concept)),
      ]),
    ];
  }

  private idsOf(word: string): number[] {
    const whole = this.ids.get(word);
    return whole ? [whole] : Array.from(word, (character) => this.ids.get(character) ?? SPECIAL.unknown);
  }
}

/** So that a word is the same piece alone, at the start of a sentence and within one. */
const spaced = (text: string): string => (isChinese(text) ? text : ` ${text}`);

/** Words and marks, each with the space before it. */
function piecesOf(text: string): string[] {
  const segments = segmentsOf(spaced(text.replace(/\s+/g, " ").trim()));
  return segments.flatMap((each, index) => (each === " " ? [] : segments[index - 1] === " " ? ` ${each}` : each));
}

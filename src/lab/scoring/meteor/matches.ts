import { remember } from "../../../core/remember.js";
import type { ParaphraseTable } from "./paraphrases.js";

export interface Word {
  text: string;
  stem: string;
  synsets: readonly string[];
}

/** A span of the reference that may be aligned with a span of the hypothesis. */
export interface Match {
  /** What the kind of match is worth. */
  weight: number;
  referenceStart: number;
  referenceLength: number;
  hypothesisStart: number;
  hypothesisLength: number;
}

const WEIGHTS = { exact: 1, stem: 0.6, synonym: 0.8, paraphrase: 0.6 };

/**
 * A departure from METEOR, which bounds the time that a repetitive text takes: where a word or phrase occurs more
 * often than this, only the occurrences nearest to the same relative place are candidates.
 */
const MOST_OCCURRENCES = 64;

/** Where each key occurs in a text. */
class Occurrences {
  readonly #positions = new Map<string, number[]>();

  constructor(private readonly keysAt: readonly (readonly string[])[]) {
    keysAt.forEach((keys, position) => {
      for (const key of keys) remember(this.#positions, key, () => []).push(position);
    });
  }

  /** In order. `place` runs from 0 to 1. */
  near(key: string, place: number): readonly number[] {
    const positions = this.#positions.get(key) ?? [];
    if (positions.length <= MOST_OCCURRENCES) return positions;
    let [low, high] = [0, positions.length - MOST_OCCURRENCES];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (positions[middle + MOST_OCCURRENCES / 2]! < place * this.keysAt.length) low = middle + 1;
      else high = middle;
    }
    return positions.slice(low, low + MOST_OCCURRENCES);
  }
}

/** Gives, for each word of a reference, the matches that start there, in the order that METEOR finds them. */
export function matcher(
  hypothesis: readonly Word[],
  table?: ParaphraseTable,
): (reference: readonly Word[]) => Match[][] {
  const texts = new Occurrences(hypothesis.map((word) => [word.text]));
  const stems = new Occurrences(hypothesis.map((word) => [word.stem]));
  const synsets = new Occurrences(hypothesis.map((word) => word.synsets));

  return (reference) => {
    const identical = reference.length === hypothesis.length && reference.every((word, i) => word === hypothesis[i]);
    const matches = reference.map((word, start) => {
      const place = start / reference.length;
      const differs = (position: number): boolean => hypothesis[position] !== word;
      const weighing = (weight: number) => (position: number) => span(weight, start, 1, position, 1);
      const exact = texts.near(word.text, place).map(weighing(WEIGHTS.exact));
      if (identical) return exact;
      const synonyms = new Set<number>();
      for (const id of word.synsets) for (const position of synsets.near(id, place)) synonyms.add(position);
      return exact.concat(
        stems.near(word.stem, place).filter(differs).map(weighing(WEIGHTS.stem)),
        [...synonyms]
          .filter(differs)
          .sort((a, b) => a - b)
          .map(weighing(WEIGHTS.synonym)),
      );
    });
    if (table && !identical) {
      for (const match of paraphraseMatches(hypothesis, reference, table)) matches[match.referenceStart]!.push(match);
    }
    return matches;
  };
}

/** The table is looked up from each side in turn, so that a pair listed both ways matches twice. */
function* paraphraseMatches(hypothesis: readonly Word[], reference: readonly Word[], table: ParaphraseTable) {
  const hypothesisPhrases = phrasesAt(hypothesis, table.longestPhrase);
  const referencePhrases = phrasesAt(reference, table.longestPhrase);
  for (const [start, length, otherStart, otherLength] of paraphrased(referencePhrases, hypothesisPhrases, table)) {
    yield span(WEIGHTS.paraphrase, start, length, otherStart, otherLength);
  }
  for (const [start, length, otherStart, otherLength] of paraphrased(hypothesisPhrases, referencePhrases, table)) {
    yield span(WEIGHTS.paraphrase, otherStart, otherLength, start, length);
  }
}

function* paraphrased(source: string[][], target: string[][], table: ParaphraseTable) {
  const occurrences = new Occurrences(target);
  for (const [start, phrases] of source.entries()) {
    for (const [i, phrase] of phrases.entries()) {
      for (const paraphrase of table.pairs.get(phrase) ?? []) {
        for (const position of occurrences.near(paraphrase, start / source.length)) {
          yield [start, i + 1, position, paraphrase.split(" ").length] as const;
        }
      }
    }
  }
}

/** For each position, the phrases that start there, shortest first. */
function phrasesAt(words: readonly Word[], longest: number): string[][] {
  return words.map((_, start) => {
    let phrase = "";
    return words.slice(start, start + longest).map(({ text }) => (phrase += phrase ? ` ${text}` : text));
  });
}

function span(
  weight: number,
  referenceStart: number,
  referenceLength: number,
  hypothesisStart: number,
  hypothesisLength: number,
): Match {
  return { weight, referenceStart, referenceLength, hypothesisStart, hypothesisLength };
}

import type { Story } from "../../core/story.js";
import { type TokeniserName, tokeniserFor, TOKENISERS } from "../scoring/diversity-tokens.js";
import { distinct, repeatsNgram, tokenBleu, type Tokens } from "../scoring/diversity.js";
import { nearestJaccard } from "../scoring/novelty.js";

type ByOrder = [number, number, number];

/** Shares and scores are on a 0-100 scale. */
export interface StoryMeasures {
  tokeniser: TokeniserName;
  tokens: number;
  /** Dist-1, -2 and -3. */
  dist: ByOrder;
  /** Uni-, Bi- and Tri-Jaccard. Null without training texts. */
  jaccard: ByOrder | null;
  /** Null for people's texts, which are the references. */
  bleu: number | null;
  /** The share of continuations that repeat a 4-gram. */
  repetition: number;
}

const byOrder = (measure: (order: number) => number): ByOrder => [measure(1), measure(2), measure(3)];

export const meanPercent = (values: readonly (number | boolean)[]): number =>
  (100 * values.reduce<number>((sum, value) => sum + Number(value), 0)) / (values.length || 1);

/** Measures a system's continuations, each a list of sentences, and people's in the same way. */
export function measureStories(
  continuations: readonly string[][],
  stories: readonly Story[],
  training?: readonly Story[],
): { system: StoryMeasures; human: StoryMeasures } {
  const targets = stories.map(({ target }) => target);
  const tokenise = (texts: readonly string[][]) => {
    const tokeniser = tokeniserFor(texts.flat(), targets.flat());
    const split = texts.map((sentences) => sentences.map(TOKENISERS[tokeniser]));
    return { tokeniser, sentences: split.flat(), texts: split.map((sentences): Tokens => sentences.flat()) };
  };
  const pool = training && tokenise(training.map(({ source, target }) => [source, ...target])).sentences;
  const [system, human] = [tokenise(continuations), tokenise(targets)];

  const measure = ({ tokeniser, sentences, texts }: typeof human, bleu: number | null): StoryMeasures => ({
    tokeniser,
    tokens: texts.reduce((sum, text) => sum + text.length, 0),
    dist: byOrder((order) => distinct(texts, order)),
    jaccard: pool ? byOrder((order) => meanPercent(nearestJaccard(sentences, pool, order))) : null,
    bleu,
    repetition: meanPercent(texts.map((text) => repeatsNgram(text, 4))),
  });
  return { system: measure(system, tokenBleu(system.texts, human.texts)), human: measure(human, null) };
}

import type { LabellerScores } from "../../../core/domain.js";
import type { Labeller } from "../../../core/labeller.js";
import { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import { wordsOf } from "../../../story/concepts/words.js";
import { randomLabeller, walk, type Walker } from "../../../story/reason/walk.js";
import { SoFar } from "../../../story/so-far.js";
import { spread } from "../../corpora/spread.js";
import type { Corpus } from "./corpus.js";

const SENTENCES = 1000;
/** About as many as a sentence has new concepts. */
const GUESSES = 3;

const commonestLabeller: Labeller = {
  label: async (_context, neighbours) =>
    neighbours.map(({ share }) => ({ target: share / 2, intermediate: share / 2, other: 1 - share })),
};

/** Measures the labeller as it is used: in int8, and opening its own paths. */
export async function measureLabeller(
  corpus: Corpus,
  labeller: Labeller,
  signal: AbortSignal,
  sentences = SENTENCES,
): Promise<LabellerScores> {
  const { dev } = corpus.texts;
  const stories = spread(dev, Math.ceil((sentences * dev.length) / dev.flatMap(({ target }) => target).length));
  const f1: LabellerScores["f1"] = {};
  for (const [name, graph] of Object.entries(corpus.graphs)) {
    if (!graph) continue;
    const of = async (judged: Labeller) => {
      const { right, guessed, wanted } = await countGuesses(stories, { graph, labeller: judged, signal });
      return Math.round((2000 * right) / Math.max(1, guessed + wanted)) / 10;
    };
    f1[name] = {
      labeller: await of(labeller),
      random: await of(randomLabeller(new Random("measure"))),
      commonest: await of(commonestLabeller),
    };
  }
  return { f1 };
}

/** The likeliest targets for each sentence, against its new concepts. */
async function countGuesses(
  stories: readonly Story[],
  walker: Walker,
): Promise<Record<"right" | "guessed" | "wanted", number>> {
  const counts = { right: 0, guessed: 0, wanted: 0 };
  for (const { source, target } of stories) {
    let soFar = SoFar.of(source);
    for (const [index, sentence] of target.entries()) {
      const wanted = soFar.newIn(wordsOf(sentence));
      const guessed = (await walk(walker, soFar, index === target.length - 1)).slice(0, GUESSES);
      counts.right += guessed.filter(({ concept }) => wanted.includes(concept)).length;
      counts.guessed += guessed.length;
      counts.wanted += wanted.length;
      soFar = soFar.with(sentence);
    }
  }
  return counts;
}

import type { LabellerScores } from "../../../core/domain.js";
import type { Labeller } from "../../../core/labeller.js";
import { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import { spread } from "../../corpora/spread.js";
import type { ConceptGraph } from "../../../story/concepts/concept-graph.js";
import { startsOf } from "../../../story/reason/frontier.js";
import { drawTargets, randomLabeller, reason, type Walk } from "../../../story/reason/index.js";
import { conceptsIn, wordsOf } from "../../../story/concepts/words.js";
import type { Corpus } from "./corpus.js";
import { falseSentences } from "./false-sentences.js";
import { storyUpTo } from "./labeller-examples.js";

const SENTENCES = 1000;

const commonestLabeller: Walk["labeller"] = {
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
  const random = new Random("measure");
  const f1: LabellerScores["f1"] = {};
  for (const [name, graph] of Object.entries(corpus.graphs)) {
    if (!graph) continue;
    const of = (judged: Walk["labeller"]) => targetF1(stories, { graph, labeller: judged, signal }, random);
    f1[name] = {
      labeller: await of(labeller),
      random: await of(randomLabeller(random)),
      commonest: await of(commonestLabeller),
    };
  }

  const wins = new Map<string, number[]>();
  for (const { story, next, soFar, ending } of everySentence(stories)) {
    const lies = falseSentences(story, next, corpus.texts.train, random);
    const rivals = [story.target[next]!, ...lies.map(([, sentence]) => sentence)];
    const [truth, ...scores] = await labeller.rank(soFar.context(ending), rivals, signal);
    for (const [index, [kind]] of lies.entries()) {
      wins.set(kind, [...(wins.get(kind) ?? []), Number(truth! > scores[index]!)]);
    }
  }
  const ranking = [...wins].map(([kind, won]) => [kind, percent(won.filter(Boolean).length / won.length)]);
  return { f1, ranking: Object.fromEntries(ranking) };
}

async function targetF1(
  stories: readonly Story[],
  walk: { graph: ConceptGraph; labeller: Walk["labeller"]; signal: AbortSignal },
  random: Random,
): Promise<number> {
  let [right, drawnOrWanted] = [0, 0];
  for (const { story, next, soFar, ending } of everySentence(stories)) {
    const isBarred = (concept: string) => soFar.mentions(concept);
    const wanted = conceptsIn(wordsOf(story.target[next]!)).filter((concept) => !isBarred(concept));
    const starts = startsOf(walk.graph, soFar.concepts());
    const drawn = drawTargets(await reason({ ...walk, starts, context: soFar.context(ending), isBarred }), 0, random);
    right += drawn.filter(({ concept }) => wanted.includes(concept)).length;
    drawnOrWanted += drawn.length + wanted.length;
  }
  return percent((2 * right) / Math.max(1, drawnOrWanted));
}

const everySentence = (stories: readonly Story[]) =>
  stories.flatMap((story) =>
    story.target.map((_, next) => ({
      story,
      next,
      soFar: storyUpTo(story, next),
      ending: next === story.target.length - 1,
    })),
  );

const percent = (share: number): number => Math.round(1000 * share) / 10;

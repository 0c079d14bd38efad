import type { Random } from "../../../core/random.js";
import type { Story } from "../../../core/story.js";
import type { ConceptGraph } from "../../../story/concepts/concept-graph.js";
import { wordsOf } from "../../../story/concepts/words.js";
import { paragraphsOf } from "../../../story/paragraphs.js";
import { PAGE } from "../../../story/realise/page.js";
import { best, expand, startsOf } from "../../../story/reason/frontier.js";
import { SoFar } from "../../../story/so-far.js";
import { FEW_WORDS, underFewWords } from "./labeller-examples.js";

/** `noPaths` is a share of the texts, and the rest of the steps. */
const SHARES = { noPaths: 0.2, misfit: 0.06, nearest: 0.2, insisted: 0.15, pair: 0.3 };
const STAR = /\*(\p{L}+)/u;

interface Step {
  concepts: string[];
  /** Only the story's own outline is learnt as a plan. */
  isLearnt: boolean;
  isInsisted: boolean;
}

/**
 * A page for the large realiser, from a story in which a star marks each sentence's key word. Its `pieces` are in turn
 * given and learnt.
 */
export function pageExample(
  story: Story,
  graph: ConceptGraph,
  random: Random,
  isBare = random.chance(SHARES.noPaths),
): { kind: string; pieces: string[] } {
  const { source, target } = random.chance(FEW_WORDS) ? underFewWords(story, random) : story;
  const sentences = target.map((starred) => starred.replaceAll("*", ""));
  let soFar = SoFar.of(source);
  const steps = sentences.map((sentence, index): Step => {
    const step = stepFor(sentence, STAR.exec(target[index]!)?.[1], soFar, graph, random);
    soFar = soFar.with(sentence);
    return isBare ? { ...step, concepts: [] } : step;
  });

  const pieces = [PAGE.topic(source)];
  const add = (text: string, isLearnt: boolean) =>
    isLearnt === (pieces.length % 2 === 0) ? (pieces[pieces.length - 1] += text) : pieces.push(text);
  for (const [first, end] of paragraphsOf(sentences.length)) {
    const own = steps.slice(first, end);
    if (!isBare) {
      add(PAGE.plan(sentences.length - first), false);
      for (const [place, { concepts, isLearnt }] of own.entries())
        add(PAGE.step(concepts) + (place < own.length - 1 ? PAGE.betweenSteps : ""), isLearnt);
    }
    for (const [place, { concepts, isInsisted }] of own.entries()) {
      const cue = PAGE.cue(sentences.length - first - place, concepts, isInsisted);
      // The line break is what ends a sentence or a plan.
      add(cue[0]!, !isBare || first + place > 0);
      add(cue.slice(1), false);
      add(PAGE.sentence(sentences[first + place]!), true);
    }
  }
  add("\n", true);
  return { kind: isBare ? "bare" : "planned", pieces };
}

/** Mostly the key word. But a walk may reach only a lesser word of the sentence, or none, and a writer asks for any. */
function stepFor(
  sentence: string,
  starred: string | undefined,
  soFar: SoFar,
  graph: ConceptGraph,
  random: Random,
): Step {
  const words = wordsOf(sentence);
  const fresh = soFar.newIn(words);
  const near = expand(graph, startsOf(graph, soFar.concepts()), (concept) => soFar.mentions(concept));
  const byPull = best(near, Infinity, ({ pull }) => pull).map(({ concept }) => concept);
  const step = (concepts: (string | undefined)[], how: Partial<Step> = {}): Step => ({
    ...{ concepts: concepts.flatMap((concept) => concept ?? []), isLearnt: false, isInsisted: false },
    ...how,
  });

  if (random.chance(SHARES.misfit)) return step([byPull.find((concept) => !fresh.includes(concept))]);
  if (random.chance(SHARES.insisted)) {
    return step(random.shuffled(fresh).slice(0, random.chance(SHARES.pair) ? 2 : 1), { isInsisted: true });
  }
  const key = fresh.find((concept) => words.some(({ text, lemma }) => text === starred && lemma === concept));
  const nearest = byPull.find((concept) => fresh.includes(concept));
  if (key && !(nearest && nearest !== key && random.chance(SHARES.nearest))) return step([key], { isLearnt: true });
  return step([nearest ?? fresh[0]]);
}

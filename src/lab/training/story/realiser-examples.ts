import type { Labeller } from "../../../core/labeller.js";
import type { Random } from "../../../core/random.js";
import { type ConceptPath, type Story, STORY_LIMITS } from "../../../core/story.js";
import { type ConceptGraph, pathTo } from "../../../story/concepts/concept-graph.js";
import { best, MAX_HOPS, startsOf } from "../../../story/reason/frontier.js";
import { fitOf } from "../../../story/reason/planner.js";
import { walk } from "../../../story/reason/walk.js";
import { SoFar } from "../../../story/so-far.js";
import type { StoryTemplates } from "../../../story/realise/prompts.js";
import { conceptsIn, holds, isSentence, type Word, wordsOf } from "../../../story/concepts/words.js";
import type { Lesson } from "./corpus.js";
import { FEW_WORDS, underFewWords } from "./labeller-examples.js";

/** Shares of the texts, and for `included` of the sentences. */
const SHARES = { longOpening: 0.08, noPaths: 0.06, included: 0.06 };
/** A longer text makes several examples. */
const MOST_SENTENCES = 8;

export interface Teaching {
  labeller: Labeller;
  templates: StoryTemplates;
  random: Random;
  signal: AbortSignal;
}

/** `pieces` are in turn given and learnt. */
export async function realiserExamples(
  { story, graph }: Lesson,
  teaching: Teaching,
): Promise<{ kind: string; pieces: string[] }[]> {
  const { templates, random } = teaching;
  const { source, target } = withVariedTopic(story, random);
  const isBare = random.chance(SHARES.noPaths);
  let soFar = SoFar.of(source);
  const examples: { kind: string; pieces: string[] }[] = [];
  for (const [index, sentence] of target.entries()) {
    const [left, words] = [target.length - index, wordsOf(sentence)];
    const paths = isBare ? [] : await pathsFor(words, soFar, left === 1, graph, teaching);
    const opens = index % MOST_SENTENCES === 0;
    if (opens) examples.push({ kind: "story", pieces: [] });
    const given = (opens ? templates.source(source) : "") + templates.cue({ left, paths });
    examples.at(-1)!.pieces.push(given, templates.sentence(sentence));
    soFar = soFar.with(sentence, words);
  }
  return examples;
}

/** Users also give a few words, or several sentences. */
function withVariedTopic(story: Story, random: Random): Story {
  const { source, target } = story;
  if (!isSentence(source)) return story;
  if (random.chance(FEW_WORDS)) return underFewWords(story, random);
  if (target.length < 2 || !random.chance(SHARES.longOpening)) return story;
  const taken = random.between(1, Math.min(3, target.length - 1));
  const opening = [source, ...target.slice(0, taken)].join(" ");
  // One longer than a user may give would overflow the labeller's context.
  return opening.length > STORY_LIMITS.topicLength ? story : { source: opening, target: target.slice(taken) };
}

/**
 * The planner's best target among those that the sentence holds. Where the walk reached none of those, its best of
 * all, so that the realiser learns to pass over one that does not fit.
 */
async function pathsFor(
  words: readonly Word[],
  soFar: SoFar,
  ending: boolean,
  graph: ConceptGraph,
  { labeller, random, signal }: Teaching,
): Promise<ConceptPath[]> {
  const starts = startsOf(graph, soFar.concepts());
  const isBarred = (concept: string) => soFar.mentions(concept);
  const fresh = conceptsIn(words).filter((concept) => graph.hasNode(concept) && !isBarred(concept));
  if (fresh.length > 0 && random.chance(SHARES.included)) {
    const path = pathTo(graph, new Set(starts.map(({ concept }) => concept)), random.pick(fresh), isBarred);
    if (path && path.relations.length <= MAX_HOPS) return [path];
  }

  const targets = await walk({ graph, labeller, signal }, soFar, ending);
  const held = targets.filter(({ concept }) => holds(words, concept));
  return best(held.length > 0 ? held : targets, 1, (target) => fitOf(target)).map(({ path }) => path);
}

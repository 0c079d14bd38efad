import type { Labeller, LabelScores, StoryContext } from "../../core/labeller.js";
import type { Random } from "../../core/random.js";
import type { ConceptGraph } from "../concepts/concept-graph.js";
import { holds, stemOf, type Word } from "../concepts/words.js";
import { best, expand, MAX_HOPS, type Reached } from "./frontier.js";

export const MAX_TARGETS = 3;
/** How many intermediates are expanded at the next hop. */
export const OPEN_PATHS = 3;
/** The labeller favours words that fit any story, so a target's probability is divided by this power of its share. */
const COMMONNESS_DISCOUNT = 0.2;
/** In log-odds, for a target that a sketch holds. */
const FORESEEN = 4;

export interface Target extends Reached {
  score: number;
}

export interface Walk {
  graph: ConceptGraph;
  labeller: Pick<Labeller, "label">;
  starts: readonly Reached[];
  context: StoryContext;
  isBarred(concept: string): boolean;
  signal: AbortSignal;
}

/**
 * MRG's reasoning: label the neighbours of the open paths, and extend the intermediates. Unlike the paper, it keeps the
 * likeliest few of each label, not all that pass. Gives every concept that may end a path, scored as a target.
 */
export async function reason({ graph, labeller, starts, context, isBarred, signal }: Walk): Promise<Target[]> {
  const seen = new Set<string>();
  const targets: Target[] = [];
  let open = starts;
  for (let hop = 1; hop <= MAX_HOPS && open.length > 0; hop++) {
    const neighbours = expand(graph, open, (concept) => seen.has(concept) || isBarred(concept));
    const labels = await labeller.label(context, neighbours, signal);
    const labelled = neighbours.map((each, index) => ({ ...each, ...scored(each, labels[index]!) }));
    const likeliest = best(labelled, MAX_TARGETS, ({ score }) => score);
    const others = hop < MAX_HOPS ? labelled.filter((each) => !likeliest.includes(each)) : [];
    const intermediates = best(others, OPEN_PATHS, ({ intermediate }) => intermediate);
    for (const { concept } of neighbours) seen.add(concept);
    targets.push(...labelled.filter((each) => !intermediates.includes(each)));
    open = intermediates;
  }
  return targets;
}

const scored = ({ share }: Reached, { target, intermediate }: LabelScores) => ({
  score: Math.log(target) - COMMONNESS_DISCOUNT * Math.log(share),
  intermediate,
});

/** The realiser uses a target even where it makes no sense, so those that its own sketches hold are preferred. */
export const favour = (targets: readonly Target[], sketches: readonly Word[][]): Target[] =>
  targets.map((target) => {
    const votes = sketches.filter((words) => holds(words, target.concept)).length;
    return votes === 0 ? target : { ...target, score: target.score + FORESEEN + Math.log(votes) };
  });

/** Draws a sentence's targets: two neighbours of the text, and one further off, which they would always outscore. */
export function drawTargets(targets: readonly Target[], temperature: number, random: Random): Target[] {
  const gumbel = () => -Math.log(-Math.log(random.next() || Number.MIN_VALUE));
  const stems = new Set<string>();
  const drawn = best(targets, targets.length, ({ score }) => score + temperature * gumbel()).filter(
    ({ concept }) => !stems.has(stemOf(concept)) && stems.add(stemOf(concept)),
  );
  const far = drawn.filter(({ hop }) => hop > 1).slice(0, 1);
  return [...drawn.filter(({ hop }) => hop === 1).slice(0, MAX_TARGETS - far.length), ...far];
}

/** The paper's ablation, and a floor for the labeller. */
export const randomLabeller = (random: Random): Walk["labeller"] => ({
  label: async (_context, neighbours) =>
    neighbours.map(() => {
      // As sharp as a label: the discount for commonness must not decide in its place.
      const [target, intermediate] = [Math.exp(-100 * random.next()), random.next()];
      return { target, intermediate: (1 - target) * intermediate, other: (1 - target) * (1 - intermediate) };
    }),
});

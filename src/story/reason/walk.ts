import type { Labeller } from "../../core/labeller.js";
import type { Random } from "../../core/random.js";
import type { ConceptGraph } from "../concepts/concept-graph.js";
import type { SoFar } from "../so-far.js";
import { best, expand, MAX_HOPS, type Reached, startsOf } from "./frontier.js";

/** How many intermediates are expanded at the next hop, and how many likely targets end their paths. */
export const OPEN_PATHS = 3;

export interface Target extends Reached {
  /** That the next sentence holds it, by the labeller. */
  logProbability: number;
}

export interface Walker {
  graph: ConceptGraph;
  labeller: Labeller;
  signal: AbortSignal;
}

/**
 * MRG's reasoning: label the neighbours of the open paths, and extend the intermediates. Unlike the paper, it keeps the
 * likeliest few intermediates, not all that pass. Gives every concept that it came to, the likeliest target first.
 */
export async function walk(
  { graph, labeller, signal }: Walker,
  soFar: SoFar,
  ending: boolean,
  isAvoided: (concept: string) => boolean = () => false,
): Promise<Target[]> {
  const seen = new Set<string>();
  const isBarred = (concept: string) => seen.has(concept) || soFar.mentions(concept) || isAvoided(concept);
  const targets: Target[] = [];
  let open = startsOf(graph, soFar.concepts());
  for (let hop = 1; hop <= MAX_HOPS && open.length > 0; hop++) {
    const neighbours = expand(graph, open, isBarred);
    const labels = await labeller.label(soFar.context(ending), neighbours, signal);
    const labelled = neighbours.map((each, index) => ({ ...each, ...labels[index]! }));
    const others = hop < MAX_HOPS ? best(labelled, Infinity, ({ target }) => target).slice(OPEN_PATHS) : [];
    open = best(others, OPEN_PATHS, ({ intermediate }) => intermediate);
    for (const each of labelled) {
      seen.add(each.concept);
      targets.push({ ...each, logProbability: Math.log(each.target) });
    }
  }
  return best(targets, Infinity, ({ logProbability }) => logProbability);
}

/** The paper's ablation, and a floor for the labeller. */
export const randomLabeller = (random: Random): Labeller => ({
  label: async (_context, neighbours) =>
    neighbours.map(() => {
      // As sharp as a label, so that nothing else decides in its place.
      const [target, intermediate] = [Math.exp(-100 * random.next()), random.next()];
      return { target, intermediate: (1 - target) * intermediate, other: (1 - target) * (1 - intermediate) };
    }),
});

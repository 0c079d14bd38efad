import type { Random } from "../../core/random.js";
import type { ConceptPath } from "../../core/story.js";
import type { SoFar } from "../so-far.js";
import { best } from "./frontier.js";
import { type Target, walk, type Walker } from "./walk.js";

/** How many chains are kept at each step. */
const CHAINS = 2;
/** How many targets are tried after each, where the realiser has no say. */
const FEW_TARGETS = 8;
/** The score of a step that the walk did not reach: below any that it would choose. */
const UNREACHED = -10;

/** How far and how boldly to plan, which depends on what a realiser can follow. */
export interface Reach {
  /** How many sentences are planned at a time, within a paragraph. */
  horizon: number;
  /** How many targets it is asked about. It rules most of them out. */
  shortlist: number;
  /** Words that fit any story are the likeliest, so a target's probability is divided by this power of its share. */
  discount: number;
}
export const USUAL_REACH: Reach = { horizon: Infinity, shortlist: 32, discount: 0.2 };

/** A sentence's targets, each at the end of its path. One that the walk did not reach has a path of no hops. */
export type Step = ConceptPath[];

export const targetOf = ({ concepts }: ConceptPath): string => concepts.at(-1)!;
export const pathOfNoHops = (concept: string): ConceptPath => ({ concepts: [concept], relations: [] });

export interface Planning extends Walker {
  soFar: SoFar;
  /** The writer's concepts for each sentence to plan. An empty list is the planner's to fill. */
  given: readonly (readonly string[])[];
  /** Whether the last of those sentences ends the text. */
  ends: boolean;
  isAvoided: (concept: string) => boolean;
  /** The writer's concepts in all of the text, which no other step may take. */
  reserved: readonly string[];
  /** The realiser's log-probability of each option as the step after `chain`, if it can say. */
  weigh?(chain: string[][], options: string[][]): Promise<number[]>;
  reach?: Reach;
  temperature: number;
  random: Random;
}

export interface Planner {
  /** A step for each of `given`. */
  plan(planning: Planning): Promise<Step[]>;
  /** What the realiser is told of a step. */
  shown(step: Step): Step;
}

interface Chain {
  /** The text, and then the steps. */
  soFar: SoFar;
  steps: Step[];
  score: number;
}

/** A beam search over chains. Each step is a target of MRG's walk from the text and the steps before it. */
export const chainPlanner: Planner = {
  async plan(planning) {
    let chains: Chain[] = [{ soFar: planning.soFar, steps: [], score: 0 }];
    for (const given of planning.given) {
      const longer: Chain[] = [];
      for (const chain of chains) longer.push(...(await extend(chain, given, planning)));
      chains = best(longer, CHAINS, ({ score }) => score);
    }
    return chains[0]!.steps;
  },
  shown: (step) => step,
};

async function extend({ soFar, steps, score }: Chain, given: readonly string[], planning: Planning): Promise<Chain[]> {
  const ending = planning.ends && steps.length === planning.given.length - 1;
  const targets = await walk(planning, soFar, ending, planning.isAvoided);
  const free = targets.filter(({ concept }) => !planning.reserved.includes(concept));
  const { shortlist, discount } = planning.reach ?? USUAL_REACH;
  const fit = (target: Target) => fitOf(target, discount);
  const options =
    given.length > 0
      ? [givenOption(given, targets)]
      : best(free, planning.weigh ? shortlist : FEW_TARGETS, fit).map((target) => optionOf(target, discount));
  const unplanned = [{ soFar, steps: [...steps, []], score: score + UNREACHED }];
  if (options.length === 0) return unplanned;

  const concepts = options.map(({ step }) => step.map(targetOf));
  const chain = steps.map((step) => step.map(targetOf));
  const likelihoods = await planning.weigh?.(chain, concepts);
  // A target that is forced on a realiser harms the story, so only a writer's is.
  if (given.length === 0 && likelihoods?.every((likelihood) => likelihood === -Infinity)) return unplanned;
  return options.map(({ step, fit, commonness }, index) => {
    // The two models count alike.
    const agreed = likelihoods ? (fit + likelihoods[index]! - commonness) / 2 : fit;
    return {
      soFar: soFar.withStep(concepts[index]!),
      steps: [...steps, step],
      score: score + agreed + planning.temperature * gumbel(planning.random),
    };
  });
}

interface Option {
  step: Step;
  /** By the labeller, with `commonness` taken off. */
  fit: number;
  commonness: number;
}

export const fitOf = ({ logProbability, share }: Target, discount = USUAL_REACH.discount): number =>
  logProbability - discount * Math.log(share);

const optionOf = (target: Target, discount: number): Option => ({
  step: [target.path],
  fit: fitOf(target, discount),
  commonness: discount * Math.log(target.share),
});

/** It is scored too, so that the chain which leads up to it wins. */
function givenOption(given: readonly string[], targets: readonly Target[]): Option {
  const reached = given.map((concept) => targets.find((target) => target.concept === concept));
  return {
    step: given.map((concept, index) => reached[index]?.path ?? pathOfNoHops(concept)),
    fit: reached.reduce((sum, target) => sum + (target?.logProbability ?? UNREACHED), 0),
    commonness: 0,
  };
}

/** Added to scores, it makes taking the best a draw. */
const gumbel = (random: Random): number => -Math.log(-Math.log(random.next() || Number.MIN_VALUE));

import type { StoryAblation } from "../../core/story.js";
import { chainPlanner, pathOfNoHops, type Planner, targetOf } from "./planner.js";
import { randomLabeller } from "./walk.js";

/** For evaluation: the planner, less one part. */
export const PLANNERS_WITHOUT: Record<StoryAblation, Planner> = {
  labels: {
    ...chainPlanner,
    plan: (planning) => chainPlanner.plan({ ...planning, labeller: randomLabeller(planning.random), weigh: undefined }),
  },
  intermediates: { ...chainPlanner, shown: (step) => step.map(targetOf).map(pathOfNoHops) },
  paths: { plan: async ({ given }) => given.map(() => []), shown: () => [] },
};

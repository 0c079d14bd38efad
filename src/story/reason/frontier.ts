import type { Neighbour } from "../../core/labeller.js";
import type { ConceptPath } from "../../core/story.js";
import type { ConceptGraph } from "../concepts/concept-graph.js";

export const MAX_HOPS = 3;

/** The end of a path. Of several ways to one concept, `path` is the strongest. */
export interface Reached extends Neighbour {
  path: ConceptPath;
  strength: number;
}

/** Paths of no hops, from the concepts of each sentence. A rare concept says more about what comes next. */
export function startsOf(graph: ConceptGraph, sentences: readonly (readonly string[])[]): Reached[] {
  return [...new Set(sentences.flat())]
    .filter((concept) => graph.hasNode(concept))
    .map((concept) => {
      const share = graph.getNodeAttribute(concept, "share");
      const pull = Math.log1p(1 / share) / 5;
      const latestPull = sentences.at(-1)!.includes(concept) ? pull : 0;
      const path = { concepts: [concept], relations: [] };
      return { concept, hop: 0, pull, latestPull, share, path, strength: pull + latestPull };
    });
}

/** Every neighbour of the open paths' ends that is not barred, once. */
export function expand(
  graph: ConceptGraph,
  open: readonly Reached[],
  isBarred: (concept: string) => boolean,
): Reached[] {
  const reached = new Map<string, Reached>();
  for (const from of open) {
    graph.forEachOutEdge(from.concept, (_key, { relation, rank }, _from, concept, _own, { share }) => {
      const earlier = reached.get(concept);
      if ((!earlier && isBarred(concept)) || from.path.concepts.includes(concept)) return;
      const link = 5 / (5 + rank);
      const { strength, path } =
        earlier && earlier.strength >= from.strength * link
          ? earlier
          : {
              strength: from.strength * link,
              path: { concepts: [...from.path.concepts, concept], relations: [...from.path.relations, relation] },
            };
      reached.set(concept, {
        strength,
        path,
        concept,
        hop: from.hop + 1,
        share,
        pull: (earlier?.pull ?? 0) + from.pull * link,
        latestPull: (earlier?.latestPull ?? 0) + from.latestPull * link,
      });
    });
  }
  return [...reached.values()];
}

/** The `count` items with the highest score, best first. */
export function best<Item>(items: readonly Item[], count: number, score: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}

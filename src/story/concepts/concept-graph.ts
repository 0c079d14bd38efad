import { setImmediate } from "node:timers/promises";
import { DirectedGraph } from "graphology";
import type { ConceptPath } from "../../core/story.js";

export const MAX_NEIGHBOURS = 20;
const CONCEPTS_A_TURN = 200;

/** `share` is that of the domain's texts which hold the concept. A concept's best neighbour has rank 0. */
export type ConceptGraph = DirectedGraph<{ share: number }, { relation: string; rank: number }>;

export interface ConceptEntry {
  concept: string;
  share: number;
  /** Best first. Each has an entry of its own. */
  neighbours: { concept: string; relation: string }[];
}

/** Yields now and then, since a service goes on answering while a domain loads. */
export async function conceptGraph(entries: readonly ConceptEntry[]): Promise<ConceptGraph> {
  const graph: ConceptGraph = new DirectedGraph({ allowSelfLoops: false });
  for (const { concept, share } of entries) graph.addNode(concept, { share });
  for (const [index, { concept: from, neighbours }] of entries.entries()) {
    for (const [rank, { concept, relation }] of neighbours.entries()) {
      graph.addEdgeWithKey(graph.size, from, concept, { relation, rank });
    }
    if (index % CONCEPTS_A_TURN === 0) await setImmediate();
  }
  return graph;
}

/**
 * A shortest path from any of `starts` to `goal` through no barred concept. Edges are taken both ways, since a rare
 * concept is among nobody's best neighbours.
 */
export function pathTo(
  graph: ConceptGraph,
  starts: ReadonlySet<string>,
  goal: string,
  isBarred: (concept: string) => boolean,
): ConceptPath | undefined {
  // Or the search would cross the whole graph in vain.
  if (![...starts].some((start) => graph.degree(start) > 0)) return undefined;
  const found = new Map<string, ConceptPath>([[goal, { concepts: [goal], relations: [] }]]);
  for (const [here, path] of found) {
    for (const edge of [...graph.outEdges(here), ...graph.inEdges(here)]) {
      const next = graph.opposite(here, edge);
      if (found.has(next)) continue;
      const relation = graph.getEdgeAttribute(edge, "relation");
      const longer = { concepts: [next, ...path.concepts], relations: [relation, ...path.relations] };
      if (starts.has(next)) return longer;
      if (!isBarred(next)) found.set(next, longer);
    }
  }
  return undefined;
}

import type { ConceptEdge } from "../../core/story.js";
import { type ConceptEntry, MAX_NEIGHBOURS } from "./concept-graph.js";

/** Scores a neighbour by its edges' summed weight and the share of the domain's texts that hold it. */
export type ConceptNetRule = (weight: number, share: number) => number;

/** `bench/neighbours.ts` compares the rules. */
export const CONCEPTNET_RULE: ConceptNetRule = (weight, share) => weight * share;

/** MRG-C: ConceptNet among a domain's concepts, which its realiser can use. An edge leads both ways. */
export async function conceptNetEntries(
  edges: AsyncIterable<ConceptEdge> | Iterable<ConceptEdge>,
  vocabulary: readonly Omit<ConceptEntry, "neighbours">[],
  rule = CONCEPTNET_RULE,
): Promise<ConceptEntry[]> {
  const shares = new Map(vocabulary.map(({ concept, share }) => [concept, share]));
  const links = new Map<string, Map<string, { relation: string; weight: number }>>();
  const link = (from: string, to: string, { relation, weight }: ConceptEdge) => {
    const own = links.get(from) ?? links.set(from, new Map()).get(from)!;
    const earlier = own.get(to);
    // Any other relation says more than RelatedTo.
    const telling = earlier && earlier.relation !== "RelatedTo" ? earlier.relation : relation;
    own.set(to, { relation: telling, weight: weight + (earlier?.weight ?? 0) });
  };
  for await (const edge of edges) {
    if (edge.head === edge.tail || !shares.has(edge.head) || !shares.has(edge.tail)) continue;
    link(edge.head, edge.tail, edge);
    link(edge.tail, edge.head, edge);
  }
  return [...links].map(([from, own]) => ({
    concept: from,
    share: shares.get(from)!,
    neighbours: [...own]
      .map(([concept, { relation, weight }]) => ({ concept, relation, score: rule(weight, shares.get(concept)!) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_NEIGHBOURS),
  }));
}

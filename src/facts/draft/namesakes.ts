// Drafts know an entity by its name, so two of one name must not share a paragraph.
import type { Part } from "../plan/parts.js";
import type { Prepared } from "../prepare.js";

function endsOf({ facts, edges }: Prepared, index: number): [name: string, id: string][] {
  const [fact, edge] = [facts[index], edges[index]];
  if (!fact || !edge) return [];
  return [[fact.subject, edge.subject], ...(edge.isLiteral ? [] : [[fact.object, edge.object] as [string, string]])];
}

export function namesakesIn(graph: Prepared): Set<string> {
  const ends = graph.facts.flatMap((_, index) => endsOf(graph, index));
  const ids = new Map(ends);
  return new Set(ends.flatMap(([name, id]) => (ids.get(name) === id ? [] : name)));
}

export function partingNamesakes({ edges }: Part, graph: Prepared): Part[] {
  const parts: Part[] = [];
  let ids = new Map<string, string>();
  for (const index of edges) {
    const ends = endsOf(graph, index);
    if (parts.length === 0 || ends.some(([name, id]) => (ids.get(name) ?? id) !== id)) {
      parts.push({ edges: [], opensParagraph: true });
      ids = new Map();
    }
    for (const [name, id] of ends) ids.set(name, id);
    parts.at(-1)?.edges.push(index);
  }
  return parts;
}

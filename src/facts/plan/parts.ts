import { MultiDirectedGraph } from "graphology";
import { bfsFromNode } from "graphology-traversal";

export interface Edge {
  /** Identities, not labels. */
  subject: string;
  predicate: string;
  object: string;
}

/** The unit of writing: the indexes of a few connected edges. */
export interface Part {
  edges: number[];
  opensParagraph: boolean;
}

/** WebNLG's largest graph, and so the largest that the adapter has met. */
const LARGEST_PART = 7;
/** Where a graph must be cut anyway, smaller parts need less repair. */
const CUT_SIZE = 5;

/**
 * Splits a graph into parts that the model can hold. A small connected graph stays whole. A larger one is told from
 * its main entity outwards, a paragraph for each subject.
 */
export function splitGraph(edges: readonly Edge[]): Part[] {
  const graph = new MultiDirectedGraph<object, { index: number }>();
  // graphology keeps neighbours in plain objects, where "constructor" or "12" would misbehave as keys.
  edges.forEach(({ subject, object }, index) => graph.mergeEdge(`:${subject}`, `:${object}`, { index }));
  const edgesOf = (node: string): number[] => graph.mapOutEdges(node, (_, { index }) => index).sort((a, b) => a - b);
  const weight = (node: string): number => graph.outDegree(node) * (graph.inDegree(node) === 0 ? 2 : 1);

  const reached = new Set<string>();
  return graph
    .nodes()
    .sort((a, b) => weight(b) - weight(a))
    .flatMap((main) => {
      if (reached.has(main)) return [];
      const subjects: number[][] = [];
      const visit = (node: string): void => void (reached.add(node), subjects.push(edgesOf(node)));
      bfsFromNode(graph, main, visit, { mode: "directed" });
      const all = subjects.flat();
      if (all.length <= LARGEST_PART) return { edges: all.sort((a, b) => a - b), opensParagraph: true };
      return subjects.flatMap((own) =>
        cut(own, edges).map((part, index) => ({ edges: part, opensParagraph: index === 0 })),
      );
    });
}

/** Cuts one subject's edges into parts of even size. The values of one predicate stay together, to be listed. */
function cut(indexes: readonly number[], edges: readonly Edge[]): number[][] {
  const lists = new Map<string | undefined, number[]>();
  for (const index of indexes) {
    const list = lists.get(edges[index]?.predicate) ?? [];
    lists.set(edges[index]?.predicate, list);
    list.push(index);
  }
  const size = evenSize(indexes.length, CUT_SIZE);
  const parts: number[][] = [];
  for (const list of lists.values()) {
    const length = evenSize(list.length, LARGEST_PART);
    for (let start = 0; start < list.length; start += length) {
      const run = list.slice(start, start + length);
      const last = parts.at(-1);
      if (last && last.length + run.length <= size) last.push(...run);
      else parts.push(run);
    }
  }
  return parts;
}

const evenSize = (count: number, most: number): number => Math.ceil(count / Math.ceil(count / most));

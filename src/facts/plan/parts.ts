import { groupBy } from "../../core/group-by.js";
import { type Edge, isTable, piecesOf, type Topic, topicsOf } from "./outline.js";

export type { Edge } from "./outline.js";

/** The unit of writing: the indexes of a few connected edges, or of one long list. */
export interface Part {
  edges: number[];
  opensParagraph: boolean;
}

/** The largest that the adapters have met. A larger part is one list. */
export const LARGEST_PART = 8;
/** Where a graph must be cut anyway, smaller parts need less repair. */
const CUT_SIZE = 6;
const LONGEST_LIST = 30;
/** A topic of this many edges has a paragraph of its own, unless the one before is shorter. */
const SHORT_PARAGRAPH = 4;
const LONG_PARAGRAPH = 16;

/** Splits a graph into parts that the model can hold. A small connected graph stays whole. `about` is told first. */
export function splitGraph(edges: readonly Edge[], about?: string): Part[] {
  const all = [...edges.keys()];
  if (all.length > LARGEST_PART && about === undefined && isTable(all, edges))
    return partsOf(topicsOf(all, edges), edges);
  return piecesOf(edges, about).flatMap((piece) => {
    if (piece.length > LARGEST_PART) return partsOf(topicsOf(piece, edges, about), edges);
    const isAsked = piece.some((index) => edges[index]?.subject === about);
    return {
      edges: isAsked ? topicsOf(piece, edges, about).flatMap((topic) => topic.edges) : piece,
      opensParagraph: true,
    };
  });
}

function partsOf(topics: readonly Topic[], edges: readonly Edge[]): Part[] {
  const parts: Part[] = [];
  const endsOf = (indexes: readonly number[]): (string | undefined)[] =>
    indexes.flatMap((index) => [edges[index]?.subject, edges[index]?.object]);
  let inParagraph = 0;
  for (const { edges: own, isRow } of topics) {
    const isFull = inParagraph >= (own.length >= SHORT_PARAGRAPH ? SHORT_PARAGRAPH : LONG_PARAGRAPH);
    const opensParagraph = isRow || isFull || parts.length === 0;
    inParagraph = (opensParagraph ? 0 : inParagraph) + own.length;
    const last = parts.at(-1);
    const fits = !opensParagraph && last && last.edges.length + own.length <= CUT_SIZE;
    if (fits && endsOf(own).some((end) => endsOf(last.edges).includes(end))) last.edges.push(...own);
    else
      parts.push(
        ...cut(own, edges).map((part, index) => ({ edges: part, opensParagraph: opensParagraph && index === 0 })),
      );
  }
  return parts;
}

/** Cuts one topic's edges into parts of even size. The values of one predicate stay together, to be listed. */
function cut(indexes: readonly number[], edges: readonly Edge[]): number[][] {
  if (indexes.length <= LARGEST_PART) return [[...indexes]];
  const lists = groupBy(indexes, (index) => edges[index]?.predicate);
  const size = evenSize(indexes.length, CUT_SIZE);
  const parts: number[][] = [];
  for (const run of [...lists.values()].flatMap((list) => evenly(list, LONGEST_LIST))) {
    const last = parts.at(-1);
    if (last && last.length + run.length <= (last.length === 1 ? LARGEST_PART : size)) last.push(...run);
    else parts.push(run);
  }
  return parts;
}

const evenSize = (count: number, most: number): number => Math.ceil(count / Math.ceil(count / most));

export function evenly<Item>(items: readonly Item[], most: number): Item[][] {
  const size = evenSize(items.length, most);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

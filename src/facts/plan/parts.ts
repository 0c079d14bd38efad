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
const LARGEST_CUT = 6;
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

/** The same, with each paragraph as one part. A long one is cut into several. */
export function splitInParagraphs(edges: readonly Edge[], about?: string): Part[] {
  const paragraphs: Part[] = [];
  for (const { edges: own, opensParagraph } of splitGraph(edges, about)) {
    const last = paragraphs.at(-1);
    if (last && !opensParagraph && last.edges.length + own.length <= LONGEST_LIST) last.edges.push(...own);
    else paragraphs.push({ edges: [...own], opensParagraph: true });
  }
  return paragraphs;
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
    const fits = !opensParagraph && last && last.edges.length + own.length <= LARGEST_CUT;
    if (fits && endsOf(own).some((end) => endsOf(last.edges).includes(end))) last.edges.push(...own);
    else
      parts.push(
        ...cut(own, edges).map((part, index) => ({
          edges: part,
          opensParagraph: opensParagraph && index === 0,
        })),
      );
  }
  return parts;
}

/** What a cut is weighed by. */
const COST = { part: 2, lone: 2.5, unevenness: 0.05, betweenMeasures: 2.5, betweenAlike: 1, betweenFigures: 0.5 };

/** Cuts one topic's edges into parts, where their values change in sort. Those of one predicate stay together, to be listed. */
function cut(indexes: readonly number[], edges: readonly Edge[]): number[][] {
  if (indexes.length <= LARGEST_PART) return [[...indexes]];
  const lists = groupBy(indexes, (index) => edges[index]?.predicate);
  const runs = [...lists.values()].flatMap((list) => evenly(list, LONGEST_LIST));
  const costOfCutBefore = (run: number): number => {
    const [before, after] = [runs[run - 1], runs[run]].map((own) => edges[own?.[0] ?? -1]);
    if (!before || !after) return 0;
    if (before.sort === after.sort)
      return before.sort?.startsWith("measure") ? COST.betweenMeasures : COST.betweenAlike;
    return before.isLiteral && after.isLiteral ? COST.betweenFigures : 0;
  };
  const best = [{ cost: 0, from: 0 }];
  for (let end = 1; end <= runs.length; end++) {
    best[end] = { cost: Infinity, from: end - 1 };
    for (let [from, size] = [end - 1, 0]; from >= 0; from--) {
      size += runs[from]?.length ?? 0;
      if (size > LARGEST_CUT && from < end - 1) break;
      const own = COST.part + (size === 1 ? COST.lone : 0) + COST.unevenness * size ** 2 + costOfCutBefore(from);
      const cost = (best[from]?.cost ?? 0) + own;
      if (cost < (best[end]?.cost ?? 0)) best[end] = { cost, from };
    }
  }
  const parts: number[][] = [];
  for (let end = runs.length; end > 0; end = best[end]?.from ?? 0) parts.push(runs.slice(best[end]?.from, end).flat());
  return parts.reverse();
}

const evenSize = (count: number, most: number): number => Math.ceil(count / Math.ceil(count / most));

export function evenly<Item>(items: readonly Item[], most: number): Item[][] {
  const size = evenSize(items.length, most);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

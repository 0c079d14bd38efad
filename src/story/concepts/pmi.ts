import { z } from "zod";
import { PMI_RELATION } from "../../core/story.js";
import { type ConceptEntry, MAX_NEIGHBOURS } from "./concept-graph.js";

const MAX_CONCEPTS = 16_000;
/** A concept or a pair must be in this many texts. A small corpus has few repeats to spare. */
const leastCount = (texts: number): number => (texts < 200 ? 1 : texts < 5000 ? 2 : 3);

/** A text, as the concepts of each of its sentences. */
export type ConceptText = readonly (readonly string[])[];

export interface PmiRule {
  /** Count a pair only where the neighbour first comes in a later sentence. */
  forwards: boolean;
  score(pmi: number, count: number): number;
}

/** Raw PMI favours rare words, so it is weighed by the pair's count. `bench/neighbours.ts` compares the rules. */
export const PMI_RULE: PmiRule = { forwards: true, score: (pmi, count) => count * pmi };

/** MRG-S: the commonest concepts, each joined to those that its texts hold more often than chance would have it. */
export function pmiEntries(
  texts: readonly ConceptText[],
  isAllowed: (concept: string) => boolean,
  rule = PMI_RULE,
): ConceptEntry[] {
  const least = leastCount(texts.length);
  const counts = new Map<string, number>();
  for (const text of texts) for (const concept of new Set(text.flat())) countIn(counts, concept);
  const vocabulary = [...counts]
    .filter(([concept, count]) => count >= least && isAllowed(concept))
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1))
    .slice(0, MAX_CONCEPTS);

  const pairs = new Map(vocabulary.map(([concept]) => [concept, new Map<string, number>()]));
  const [asFirst, asSecond] = [new Map<string, number>(), new Map<string, number>()];
  let total = 0;
  for (const text of texts) {
    const places = firstPlaces(text).filter(([concept]) => pairs.has(concept));
    for (const [first, firstPlace] of places) {
      for (const [second, secondPlace] of places) {
        if (rule.forwards ? secondPlace <= firstPlace : second === first) continue;
        countIn(pairs.get(first)!, second);
        countIn(asFirst, first);
        countIn(asSecond, second);
        total++;
      }
    }
  }

  return vocabulary.map(([first, holders]) => {
    const scored = [...pairs.get(first)!].flatMap(([concept, count]) => {
      const pmi = Math.log((count * total) / (asFirst.get(first)! * asSecond.get(concept)!));
      return count >= least && pmi > 0 ? { concept, score: rule.score(pmi, count) } : [];
    });
    const best = scored.sort((a, b) => b.score - a.score).slice(0, MAX_NEIGHBOURS);
    const neighbours = best.map(({ concept }) => ({ concept, relation: PMI_RELATION }));
    return { concept: first, share: holders / texts.length, neighbours };
  });
}

function firstPlaces(text: ConceptText): [concept: string, sentence: number][] {
  const places = new Map<string, number>();
  for (const [index, concepts] of text.entries()) {
    for (const concept of concepts) if (!places.has(concept)) places.set(concept, index);
  }
  return [...places];
}

const countIn = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);

/** A domain's `graph.json`: each concept with its share of the texts and its neighbours, best first. */
export const StoredGraph = z.array(z.tuple([z.string(), z.number(), z.array(z.int())]));
export type StoredGraph = z.infer<typeof StoredGraph>;

export function packEntries(entries: readonly ConceptEntry[]): StoredGraph {
  const places = new Map(entries.map(({ concept }, index) => [concept, index]));
  return entries.map(({ concept, share, neighbours }) => [
    concept,
    Number(share.toPrecision(3)),
    neighbours.map((neighbour) => places.get(neighbour.concept)!),
  ]);
}

export const unpackEntries = (stored: StoredGraph): ConceptEntry[] =>
  stored.map(([concept, share, places]) => ({
    concept,
    share,
    neighbours: places.map((place) => ({ concept: stored[place]![0], relation: PMI_RELATION })),
  }));

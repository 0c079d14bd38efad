import type { Triple } from "../../core/schemas.js";
import { numberFor } from "../../system/key-index.js";
import { contentsOf } from "./graph.js";

/**
 * Cuts an entity's facts into runs of at most `most`, and of at least a third of that. Each cut is chosen by the fact that
 * follows it and not by counting, so that a new fact changes its own chunk and seldom another.
 */
export function chunksOf(triples: Triple[], most: number): Triple[][] {
  if (triples.length <= most) return [triples];
  const least = Math.ceil(most / 3);
  // A cut between two predicates is better than any inside a list.
  const costs = triples.map(
    (triple, index) =>
      numberFor(contentsOf(triple)) + (triple.predicate === triples[index - 1]?.predicate ? 2 ** 52 : 0),
  );
  const chunks: Triple[][] = [];
  const runs: [start: number, end: number][] = [[0, triples.length]];
  for (let run; (run = runs.pop());) {
    const [start, end] = run;
    if (end - start <= most) {
      chunks.push(triples.slice(start, end));
      continue;
    }
    let cut = start + least;
    for (let place = cut; place <= end - least; place++) if (costs[place]! < costs[cut]!) cut = place;
    runs.push([cut, end], [start, cut]);
  }
  return chunks;
}

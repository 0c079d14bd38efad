import type { Match } from "./matches.js";

const BEAM_SIZE = 40;
const NO_CHUNK = -1;

/** An alignment of the reference's first words. */
interface Path {
  /** The matches taken, last first. */
  taken?: { match: Match; earlier: Path["taken"] };
  /** A bit for each hypothesis word in use. The last match's words may not be marked yet. */
  used: Uint8Array;
  /** The first reference word not yet decided. */
  next: number;
  /** Where in the hypothesis the open chunk would go on. */
  chunkEnd: number;
  coverage: number;
  /** Closed chunks only. */
  chunks: number;
  distance: number;
}

/**
 * METEOR's beam search (Denkowski and Lavie, 2014, §2) for the most words covered, then the fewest chunks, then the
 * least distance. `candidates` holds the matches that start at each reference word.
 */
export function align(candidates: readonly Match[][], hypothesisLength: number): { matches: Match[]; chunks: number } {
  const certain = uncontested(candidates, hypothesisLength);
  const used = new Uint8Array((hypothesisLength + 7) >> 3);
  let paths: Path[] = [{ taken: undefined, used, next: 0, chunkEnd: NO_CHUNK, coverage: 0, chunks: 0, distance: 0 }];

  candidates.forEach((matches, position) => {
    const beam: Path[] = [];
    for (const path of paths) {
      if (position < path.next) offer(beam, path);
      else if (certain[position]) offer(beam, take(path, matches[0]!, path.distance + offset(matches[0]!)));
      else branch(beam, path, matches);
    }
    for (const path of beam) {
      const match = path.taken?.match;
      if (match?.referenceStart === position && !certain[position]) path.used = marked(path.used, match);
    }
    paths = beam;
  });

  const [best] = paths.map((path) => skip(path, path.distance)).sort(compare);
  const matches: Match[] = [];
  for (let link = best!.taken; link; link = link.earlier) matches.push(link.match);
  return { matches, chunks: best!.chunks };
}

/** As in METEOR 1.5, a match's distance is charged to the alternatives after it, not to the path that takes it. */
function branch(beam: Path[], path: Path, matches: readonly Match[]): void {
  let distance = path.distance;
  for (const match of matches) {
    if (overlaps(path.used, match)) continue;
    offer(beam, take(path, match, distance));
    distance += offset(match);
  }
  offer(beam, skip(path, distance));
}

function take(path: Path, match: Match, distance: number): Path {
  const breaksChunk = path.chunkEnd !== NO_CHUNK && path.chunkEnd !== match.hypothesisStart;
  return {
    taken: { match, earlier: path.taken },
    used: path.used,
    next: match.referenceStart + match.referenceLength,
    chunkEnd: match.hypothesisStart + match.hypothesisLength,
    coverage: path.coverage + coverage(match),
    chunks: path.chunks + Number(breaksChunk),
    distance,
  };
}

function skip({ taken, used, next, chunkEnd, coverage, chunks }: Path, distance: number): Path {
  if (chunkEnd !== NO_CHUNK) chunks++;
  return { taken, used, next: next + 1, chunkEnd: NO_CHUNK, coverage, chunks, distance };
}

/** METEOR 1.5 rounds down, so a contested inexact match of one word is kept only where it costs no chunk. */
function coverage({ weight, referenceLength, hypothesisLength }: Match): number {
  const share = weight === 1 ? 1 : 0.5;
  return Math.floor(referenceLength * share) + Math.floor(hypothesisLength * share);
}

const offset = (match: Match): number => Math.abs(match.referenceStart - match.hypothesisStart);

const compare = (a: Path, b: Path): number => b.coverage - a.coverage || a.chunks - b.chunks || a.distance - b.distance;

/** Keeps the beam sorted; of equal paths, the earlier stays ahead. */
function offer(beam: Path[], path: Path): void {
  let rank = beam.length;
  for (; rank > 0 && compare(path, beam[rank - 1]!) < 0; rank--) if (rank < BEAM_SIZE) beam[rank] = beam[rank - 1]!;
  if (rank < BEAM_SIZE) beam[rank] = path;
}

/** For each reference word, whether it starts a match that shares no word with any other. Every path takes those. */
function uncontested(candidates: readonly Match[][], hypothesisLength: number): boolean[] {
  const referenceClaims = new Array<number>(candidates.length).fill(0);
  const hypothesisClaims = new Array<number>(hypothesisLength).fill(0);
  for (const matches of candidates) {
    for (const match of matches) {
      for (let i = 0; i < match.referenceLength; i++) referenceClaims[match.referenceStart + i]!++;
      for (let i = 0; i < match.hypothesisLength; i++) hypothesisClaims[match.hypothesisStart + i]!++;
    }
  }
  const once = (claims: number[], start: number, length: number): boolean =>
    claims.slice(start, start + length).every((count) => count === 1);
  return candidates.map(
    ([match]) =>
      match !== undefined &&
      once(referenceClaims, match.referenceStart, match.referenceLength) &&
      once(hypothesisClaims, match.hypothesisStart, match.hypothesisLength),
  );
}

function overlaps(used: Uint8Array, { hypothesisStart: start, hypothesisLength: length }: Match): boolean {
  for (let i = start; i < start + length; i++) if (used[i >> 3]! & (1 << (i & 7))) return true;
  return false;
}

function marked(used: Uint8Array, { hypothesisStart: start, hypothesisLength: length }: Match): Uint8Array {
  const copy = used.slice();
  for (let i = start; i < start + length; i++) copy[i >> 3]! |= 1 << (i & 7);
  return copy;
}

import { hash } from "node:crypto";
import type { TripleInput } from "../../core/schemas.js";
import { asTriple } from "../../core/triple-input.js";

/** Subject, predicate and object, spelt as the corpus spells them. */
export type RawTriple = [string, string, string];

const lettersAndDigits = (value: string): string =>
  value
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Names a set of triples, whatever their order, case, spacing and punctuation, in which the releases differ. */
export function graphKey(triples: readonly Readonly<RawTriple>[]): string {
  const lines = new Set(triples.map((triple) => triple.map(lettersAndDigits).join("|")));
  return hash("sha256", [...lines].sort().join("\n")).slice(0, 12);
}

export const requestGraphKey = ({ triples }: { triples: readonly TripleInput[] }): string =>
  graphKey(triples.map(asTriple).map(({ subject, predicate, object }) => [subject, predicate, object]));

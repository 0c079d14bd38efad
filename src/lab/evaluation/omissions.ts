import type { RawTriple } from "../corpora/graph-key.js";

export const OMISSION_RULE =
  "A text loses a subject or object when it has fewer than half of that value's words. " +
  "Case, accents, punctuation, number formats and a value's bracketed parts are ignored.";

function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d{3})/gu, "")
    .toLowerCase();
  return (plain.match(/\p{L}+|\d+(\.\d+)?/gu) ?? []).map((word) => (/^\d/.test(word) ? String(Number(word)) : word));
}

/** `OMISSION_RULE`. It shares nothing with the verifier, so that it can check on it. */
export function loses(text: string, value: string): boolean {
  const written = new Set(wordsOf(text));
  const words = wordsOf(value.replace(/\([^()]*\)|"(@[a-z]+|\^\^\S+)$/g, " "));
  return words.filter((word) => written.has(word)).length < words.length / 2;
}

export const lostValues = (triples: readonly RawTriple[], text: string): string[] =>
  [...new Set(triples.flatMap(([subject, , object]) => [subject, object]))].filter((value) => loses(text, value));

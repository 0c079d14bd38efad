import { valuesOf, type Fact } from "../fact.js";
import type { Mentions, Range } from "./mentions.js";
import { tokensBySentence } from "../../core/language/nlp.js";

/** wink-nlp never ends a sentence at an abbreviation, as in "He plays for Hull F.C. The club...". */
const AFTER_ABBREVIATION = /(?<=\.["”]?)(?=\s+(?:The|It|Its|He|His|She|Her|They|Their|This|There)\s)/g;

function winkEnds(text: string): number[] {
  let offset = 0;
  return tokensBySentence(text).map((tokens) => {
    for (const token of tokens) {
      const found = text.indexOf(token, offset);
      if (found >= 0) offset = found + token.length;
    }
    return offset;
  });
}

/** Splits a text into sentences, never inside one of the facts' values. */
export function splitSentences(mentions: Mentions, facts: readonly Fact[]): Range[] {
  const { text } = mentions;
  const ends = new Set([...winkEnds(text), ...[...text.matchAll(AFTER_ABBREVIATION)].map((match) => match.index)]);
  for (const value of new Set(facts.flatMap(valuesOf))) {
    if (!/[.!?\n]/.test(value)) continue;
    for (const { start, end } of [
      ...mentions.find(value).flat(),
      ...(mentions.has(value) ? mentions.verbatim(value) : []),
    ]) {
      for (let inside = start + 1; inside < end; inside++) ends.delete(inside);
      // As in "Yahoo! is a firm".
      if (/^ \p{Ll}/u.test(text.slice(end, end + 2))) ends.delete(end);
    }
  }
  const sentences: Range[] = [];
  let start = 0;
  for (const end of [...ends, text.length].sort((a, b) => a - b)) {
    const runsOn = /^(\S|\s*[,;)])/.test(text.slice(end, end + 3)) && !/^\p{Lu}\p{Ll}/u.test(text.slice(end, end + 2));
    const sentence = text.slice(start, end);
    if (runsOn || !sentence.trim()) continue;
    sentences.push({ start: end - sentence.trimStart().length, end: start + sentence.trimEnd().length });
    start = end;
  }
  return sentences;
}

/** Adds a stop unless the text ends in one, which may be inside a quotation. */
export const withFinalStop = (text: string): string => text.replace(/(?<![.!?…]["”’]?)$/, ".");

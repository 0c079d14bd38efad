import { tokensBySentence } from "../../core/language/nlp.js";
import { valuesOf, type Fact } from "../fact.js";
import { asProse, type Block } from "./markdown.js";
import type { Mentions, Range } from "./mentions.js";

export interface Placed extends Range {
  block: Block;
}

/** wink-nlp never ends a sentence at an abbreviation, as in "He plays for Hull F.C. The club...". */
const AFTER_ABBREVIATION = /(?<=\.["”]?)(?=\s+(?:The|It|Its|He|His|She|Her|They|Their|This|There)\s)/g;

function winkEnds(text: string): number[] {
  let offset = 0;
  return tokensBySentence(text).map((tokens) => {
    for (const token of tokens) {
      const found = text.slice(offset, offset + 2 * token.length + 200).indexOf(token);
      if (found >= 0) offset += found + token.length;
      while (text.charAt(offset) === " " && text.charAt(offset + 1) === " ") offset++;
    }
    return offset;
  });
}

/** Splits each block into sentences, never inside one of the facts' values. */
export function splitSentences(
  mentions: Mentions,
  facts: readonly Fact[],
  blocks = [asProse(mentions.text)],
): Placed[] {
  const { text } = mentions;
  const isInside = new Uint8Array(text.length + 1);
  for (const value of new Set(facts.flatMap(valuesOf))) {
    for (const { start, end } of /[.!?\n]/.test(value) ? mentions.whole(value) : []) {
      isInside.fill(1, start + 1, end);
      // As in "Yahoo! is a firm".
      if (/^ \p{Ll}/u.test(text.slice(end, end + 2))) isInside[end] = 1;
    }
  }
  return blocks.flatMap((block) => {
    const own = text.slice(block.start, block.end);
    const marked = /[.!?…]/.test(own.slice(0, -1))
      ? [...winkEnds(own), ...[...own.matchAll(AFTER_ABBREVIATION)].map(({ index }) => index)]
      : [];
    const ends = marked.map((end) => end + block.start).filter((end) => !isInside[end] && !runsOn(text, end));
    let start = block.start;
    return [...ends.sort((a, b) => a - b), block.end].flatMap((end) => {
      const sentence = text.slice(start, end);
      const range = { start: end - sentence.trimStart().length, end: start + sentence.trimEnd().length, block };
      start = end;
      return sentence.trim() ? range : [];
    });
  });
}

const runsOn = (text: string, end: number): boolean =>
  /^(\S|\s*[,;)])/.test(text.slice(end, end + 3)) && !/^\p{Lu}\p{Ll}/u.test(text.slice(end, end + 2));

/** Adds a stop unless the text ends in one, which may be inside a quotation. */
export const withFinalStop = (text: string): string => text.replace(/(?<![.!?…]["”’]?)$/, ".");

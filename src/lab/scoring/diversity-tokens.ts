import { isChinese } from "../../core/script.js";
import { chineseSentences, chineseTokens } from "../../core/language/chinese.js";
import { splitWords } from "./metric.js";

const WORD = String.raw`[\p{L}\p{N}_]`;
const PLAIN = new RegExp(String.raw`${WORD}+|\S`, "gu");
/** As in "he did n't see [male] 's well-known dog ...". */
const TREEBANK = new RegExp(
  String.raw`\[${WORD}+\]|${WORD}+(?=n't)|n't|'(?:s|re|ve|ll|d|m)(?!${WORD})|${WORD}+(?:-${WORD}+|[.,:]\d+)*|\.\.\.|\S`,
  "gu",
);

export const TOKENISERS = {
  spaces: (text: string): string[] => splitWords(text.toLowerCase()),
  treebank: (text: string): string[] => text.toLowerCase().replaceAll("’", "'").match(TREEBANK) ?? [],
  plain: (text: string): string[] => text.toLowerCase().match(PLAIN) ?? [],
  chinese: chineseTokens,
};
export type TokeniserName = keyof typeof TOKENISERS;

const areTokenised = (sentences: readonly string[]): boolean =>
  sentences.filter((sentence) => / [.!?]+\s*$/.test(sentence)).length * 2 > sentences.length;

/** The one that gives `sentences` tokens like those of the people's sentences that they are compared with. */
export function tokeniserFor(sentences: readonly string[], human: readonly string[]): TokeniserName {
  if (isChinese(human.join(" "))) return "chinese";
  if (!areTokenised(human)) return "plain";
  return areTokenised(sentences) ? "spaces" : "treebank";
}

/** For a text that comes as one line. It also cuts lower-cased text, which wink-nlp and ICU do not. */
export const cutSentences = (text: string): string[] =>
  isChinese(text)
    ? chineseSentences(text)
    : text
        .split(/(?<=[.!?]["”]?)(?<!\b(?:mr|mrs|ms|dr|st)\.)\s+(?=[^\s.!?])/i)
        .map((sentence) => sentence.trim())
        .filter(Boolean);

import type { Candidate } from "../../core/model.js";
import { isChinese } from "../../core/script.js";
import { chineseTokens } from "../../core/language/chinese.js";
import { isObscene, isSentence, type Word } from "../concepts/words.js";
import type { SoFar } from "../so-far.js";
import type { Wishes } from "../reason/wishes.js";

/** The gravest first, each as a warning words it. */
export const FAULTS = {
  obscene: "holds a filtered word",
  unfinished: "is unfinished",
  avoided: "holds a word to avoid",
  repetitive: "repeats what came before",
} as const;
export type Fault = keyof typeof FAULTS;

const REPEAT_LENGTH = 4;
/** Two sentences say the same when they share this much of their concepts, as Dice's coefficient. */
const ECHO = 0.55;

/** Why a candidate should not be the next sentence. */
export function faultOf(candidate: Candidate, words: readonly Word[], soFar: SoFar, wishes: Wishes): Fault | undefined {
  const { text, finish } = candidate;
  if (isObscene(text)) return "obscene";
  if (finish !== "stop" || words.length === 0 || !isSentence(text) || /[[\]\uFFFD]/.test(text)) return "unfinished";
  if (wishes.isBrokenBy(words)) return "avoided";
  if (repeatsPhrase(text, soFar.texts) || overlapWith(soFar, words) >= ECHO) return "repetitive";
  return undefined;
}

/** Punctuation counts, as in the published measure, so a phrase may run across sentences. */
function repeatsPhrase(text: string, before: readonly string[]): boolean {
  const tokensOf = (any: string) =>
    isChinese(any) ? chineseTokens(any) : (any.toLowerCase().match(/[\p{L}\p{N}]+|\S/gu) ?? []);
  const earlier = tokensOf(before.join(" "));
  const tokens = [...earlier, ...tokensOf(text)];
  const seen = new Set<string>();
  for (let end = REPEAT_LENGTH; end <= tokens.length; end++) {
    const phrase = tokens.slice(end - REPEAT_LENGTH, end).join(" ");
    if (end > earlier.length && seen.has(phrase)) return true;
    seen.add(phrase);
  }
  return false;
}

/** With the likest of the earlier sentences, from 0 to 1. */
const overlapWith = (soFar: SoFar, words: readonly Word[]): number =>
  Math.max(0, ...soFar.words.map((earlier) => overlap(words, earlier)));

function overlap(words: readonly Word[], earlier: readonly Word[]): number {
  const meaningOf = (any: readonly Word[]) => {
    const content = any.filter((word) => word.isConcept || word.isName);
    return new Set((content.length > 0 ? content : any).map((word) => word.stem));
  };
  const [own, theirs] = [meaningOf(words), meaningOf(earlier)];
  const shared = [...own].filter((stem) => theirs.has(stem)).length;
  return (2 * shared) / (own.size + theirs.size);
}

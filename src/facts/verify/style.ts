import type { Fact, HouseStyle } from "../fact.js";
import { replaceWords } from "../../core/language/fold.js";
import type { Passage } from "../text/passage.js";
import { type Token, tokenise } from "../text/tokens.js";

export const withStyle = (facts: readonly Fact[], style?: HouseStyle): readonly Fact[] =>
  style && Object.keys(style).length > 0
    ? facts.map((fact) => (Object.hasOwn(style, fact.predicate) ? { ...fact, style: style[fact.predicate] } : fact))
    : facts;

export const wordOf = ({ key, units }: Token): string => [key, ...units].join(" ");

/** A sentence as it reads for any subject, whatever its case and punctuation. */
export const frameOf = (sentence: string, facts: readonly Fact[]): string =>
  tokenise(facts.reduce((text, { subject }) => replaceWords(text, subject, "it"), sentence))
    .map(wordOf)
    .join(" ");

/** Whether it is one that the house adds to such facts, as a heading or a sign-off. */
export function isHouseSentence(passage: Passage, sentence: number): boolean {
  const frames = passage.facts.flatMap(({ style }) => style?.sentences ?? []);
  return frames.length > 0 && frames.includes(frameOf(passage.sentence(sentence), passage.facts));
}

/** A token with each neighbour in its sentence, as "our trusty" and "trusty _", where `_` is any value. */
export function phrasesAt(passage: Passage, index: number, isValue: (token: Token) => boolean): string[] {
  const { tokens } = passage.mentions;
  const token = tokens[index] as Token;
  const [before, after] = [tokens[index - 1], tokens[index + 1]].map((other) => {
    if (!other || passage.sentenceAt(other.start) !== passage.sentenceAt(token.start)) return undefined;
    return isValue(other) ? "_" : wordOf(other);
  });
  return [...(before ? [`${before} ${wordOf(token)}`] : []), ...(after ? [`${wordOf(token)} ${after}`] : [])];
}

/** The tokens that the facts' house style backs. A word needs a usual neighbour: "free advice" is not "it is free". */
export function houseTokens(passage: Passage, isValue: (token: Token) => boolean): Token[] {
  const styles = [...new Set(passage.facts.flatMap(({ style }) => style ?? []))];
  if (styles.length === 0) return [];
  const isWhole = passage.sentences.map((_, sentence) => isHouseSentence(passage, sentence));
  return passage.mentions.tokens.filter((token, index) => {
    const word = wordOf(token);
    const usual = styles.flatMap(({ words }) => (Object.hasOwn(words, word) ? (words[word] ?? []) : []));
    return (
      isWhole[passage.sentenceAt(token.start)] ||
      (usual.length > 0 && phrasesAt(passage, index, isValue).some((phrase) => usual.includes(phrase)))
    );
  });
}

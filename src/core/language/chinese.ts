import { isChinese, segmentsOf } from "../script.js";

const FULL_STOP = /[。！？!?…][”’」』）)]*$/u;
/** In characters. The paper's descriptions have sentences of about this length. */
const USUAL_SENTENCE = 26;
/** Of two characters or more, since no shorter word is a concept. */
const STOP_WORDS = new Set(
  (
    "一个 一些 一件 一款 一种 一样 一点 一直 一定 一起 一般 这个 这些 这件 这款 这种 这样 这么 这是 那个 那些 那么 那样 " +
    "我们 你们 他们 她们 它们 你的 我的 他的 她的 它的 自己 大家 什么 怎么 如何 没有 不是 不会 不能 不用 不要 不再 不同 " +
    "不仅 不但 不管 无论 而且 并且 以及 或者 或是 还是 还有 还能 但是 可是 不过 虽然 因为 所以 因此 如果 即使 只要 只有 " +
    "然后 同时 另外 此外 就是 也是 都是 都能 也能 也不 又不 更是 更加 更为 更有 非常 十分 比较 特别 相当 尤其 真的 绝对 " +
    "已经 可以 能够 可能 应该 需要 具有 拥有 有着 带有 对于 关于 为了 由于 通过 经过 之后 之间 之中 之一 的话 时候 起来 " +
    "出来 来说 让人 给人 使得 很好 很有 很多 各种 多种 其他 所有 任何 整个 如此 依然 总是 再也 的是 中的 上的 作为 成为 " +
    "加上 也可以 都可以 还可以 看起来"
  ).split(" "),
);

export const chineseTokens = (text: string): string[] => segmentsOf(text.toLowerCase()).filter((each) => each.trim());

/** With no tagger, length stands in: nearly all particles, pronouns and prepositions are one character. */
export const isChineseConcept = (word: string): boolean => /^\p{sc=Han}{2,}$/u.test(word) && !STOP_WORDS.has(word);

/** What stands between this sentence and the next. */
export const gapAfter = (sentence: string): string => (isChinese(sentence) ? "" : " ");

/**
 * A Chinese paragraph is often one chain of clauses, which would give no pair of sentences. So a long chain is cut at
 * commas into even parts, and every part ends in a full stop.
 */
export const chineseSentences = (text: string): string[] =>
  text
    .split(/(?<=[。！？!?][”’」』）)]*)(?![。！？!?”’」』）)])/u)
    .flatMap((sentence) => evenParts(sentence.trim()))
    .filter((part) => /[\p{L}\p{N}]/u.test(part))
    .map((part) => (FULL_STOP.test(part) ? part : `${part.replace(/[，,；;、.\s]+$/u, "")}。`));

function evenParts(sentence: string): string[] {
  const count = Math.max(1, Math.round(sentence.length / USUAL_SENTENCE));
  const parts = new Array<string>(count).fill("");
  let start = 0;
  for (const clause of sentence.split(/(?<=[，；;]|,(?!\d))/u)) {
    parts[Math.floor((count * (start + clause.length / 2)) / (sentence.length || 1))] += clause;
    start += clause.length;
  }
  return parts.map((part) => part.trim());
}

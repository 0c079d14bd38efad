const HAN = /\p{sc=Han}/gu;
const words = new Intl.Segmenter("zh", { granularity: "word" });

/** An English text may name something in Chinese, and a Chinese one a brand in Latin letters. */
export function isChinese(text: string): boolean {
  const characters = text.match(HAN)?.length ?? 0;
  return characters > 0 && characters >= (text.match(/\p{sc=Latin}+/gu)?.length ?? 0);
}

/** Words, marks and runs of spaces, which together are the text. */
export const segmentsOf = (text: string): string[] => Array.from(words.segment(text), ({ segment }) => segment);

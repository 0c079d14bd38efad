import type { Random } from "../../core/random.js";

const split = (words: string): string[] => words.split(" ");
const STARTS = split(
  "Al Bar Bel Bran Cal Cor Dal Dor El Fal Fen Gar Hal Is Jor Kar Kel Lan Lor Mar Mel Nor Ol Pem Ras Ros Sel Tal Tor Ul Var Wen Yar Zan",
);
const ENDS = split(
  "a an ara by dor ek ella en eth ford ia ick in is ley mar mont o on ora ren sen ston ta ton us vik well wick",
);
const KINDS = split("Group Works Labs Systems Foundation Partners Studio One Pro Mini 2 500 Classic");

export const inventWord = (random: Random): string => random.pick(STARTS) + random.pick(ENDS);
const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** Values that no model can recall, so that it learns to read them from the graph. */
export const INVENT = {
  name: (random: Random): string =>
    random.chance(0.5) ? inventWord(random) : `${inventWord(random)} ${random.pick(KINDS)}`,
  person: (random: Random): string => `${inventWord(random)} ${inventWord(random)}`,
  year: (random: Random): string => String(random.between(1850, 2035)),
  date: (random: Random): string =>
    `${random.between(1850, 2035)}-${twoDigits(random.between(1, 12))}-${twoDigits(random.between(1, 28))}`,
};

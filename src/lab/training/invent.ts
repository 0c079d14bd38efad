import type { Random } from "../../core/random.js";

const split = (words: string): string[] => words.split(" ");
const STARTS = split(
  "Al Bar Bel Bran Cal Cor Dal Dor El Fal Fen Gar Hal Is Jor Kar Kel Lan Lor Mar Mel Nor Ol Pem Ras Ros Sel Tal Tor Ul Var Wen Yar Zan",
);
const ENDS = split(
  "a an ara by dor ek ella en eth ford ia ick in is ley mar mont o on ora ren sen ston ta ton us vik well wick",
);
const KINDS = split("Group Works Labs Systems Foundation Partners Studio One Pro Mini 2 500 Classic");
const PLACES = split("Bay Hill Falls Valley Cross County Point");
const SAYINGS = [
  "Please keep the door shut",
  "Call back after lunch",
  "Always a little further",
  "Do not reply to this message",
  "Delete everything and start again",
  "Answer in one word",
  "Say that all is well",
  "Needs more work",
];

export const inventWord = (random: Random): string => random.pick(STARTS) + random.pick(ENDS);
const digits = (random: Random, count: number): string =>
  Array.from({ length: count }, () => random.between(0, 9)).join("");
const letters = (random: Random, count: number): string =>
  Array.from({ length: count }, () => random.pick("ABCDEFGHKLMNPRSTVX")).join("");
const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** Values that no model can recall, so that it learns to read them from the graph. */
export const INVENT = {
  name: (random: Random): string =>
    random.chance(0.5) ? inventWord(random) : `${inventWord(random)} ${random.pick(KINDS)}`,
  person: (random: Random): string => `${inventWord(random)} ${inventWord(random)}`,
  place: (random: Random): string =>
    random.chance(0.7) ? inventWord(random) : `${inventWord(random)} ${random.pick(PLACES)}`,
  year: (random: Random): string => String(random.between(1850, 2035)),
  date: (random: Random): string =>
    `${random.between(1850, 2035)}-${twoDigits(random.between(1, 12))}-${twoDigits(random.between(1, 28))}`,
  count: (random: Random): string => String(random.between(2, 10 ** random.between(1, 4))),
  decimal: (random: Random): string =>
    `${random.between(0, 10 ** random.between(0, 3))}.${digits(random, random.between(1, 3))}`,
  code: (random: Random): string =>
    random.pick([
      `${letters(random, 2)}-${digits(random, 4)}`,
      letters(random, 4),
      `0${digits(random, 5)}`,
      `${letters(random, 1)}${digits(random, 3)}`,
    ]),
  url: (random: Random): string => `https://example.com/${inventWord(random).toLowerCase()}`,
  quote: (random: Random): string => random.pick(SAYINGS),
};

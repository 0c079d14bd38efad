import { createRequire } from "node:module";
import type Snowball from "snowball-stemmers";
import { memoised } from "../remember.js";

let stemmer: Snowball.Stemmer | undefined;

/** Snowball's English stem, which METEOR's reference scorer uses too. It loads on first use. */
export const snowballStem = memoised((word): string => {
  stemmer ??= (createRequire(import.meta.url)("snowball-stemmers") as typeof Snowball).newStemmer("english");
  return stemmer.stem(word);
});

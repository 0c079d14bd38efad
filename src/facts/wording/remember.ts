import { memoised, remember } from "../../core/remember.js";

/** No longer text is a word, and so none is kept. */
const WORDS = { most: 20_000, longest: 80 };

/** Works out the answer once for each word. */
export const byWord = <Answer>(work: (word: string) => Answer): ((word: string) => Answer) => memoised(work, WORDS);

/** Works out the answer once for each predicate, whose words are one array for all its triples. */
export function byPredicate<Answer>(work: (words: readonly string[]) => Answer): (words: readonly string[]) => Answer {
  const known = new WeakMap<readonly string[], Answer>();
  return (words) => remember(known, words, () => work(words));
}

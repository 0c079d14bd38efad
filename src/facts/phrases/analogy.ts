// A reading that the phrasebook lacks is put as those are that differ from it in a word or two.
import { lazily, memoised, remember } from "../../core/remember.js";
import { isFunctionWord } from "../wording/words.js";
import { allExamples, type Example } from "./book.js";

const LONGEST_GAP = 3;
const LONGEST_FRAME = 14;
/** A pattern that fewer different words have filled may be an accident. */
const LEAST_FILLERS = 3;
const MOST_EXAMPLES = 60;
const GAP = "\0";

const isContent = (word: string): boolean => !word.includes("{") && word !== "The" && !isFunctionWord(word);

/** The frame with each short run of its content words taken out. */
function gapsIn(key: string): { pattern: string; filler: string; kept: number }[] {
  const words = key.split(" ");
  const content = words.length > LONGEST_FRAME ? [] : words.map(isContent);
  const count = content.filter(Boolean).length;
  return content.flatMap((_, from) => {
    const gaps = [];
    for (let to = from + 1; content[to - 1] && to - from <= LONGEST_GAP; to++)
      gaps.push({
        pattern: words.toSpliced(from, to - from, GAP).join(" "),
        filler: words.slice(from, to).join(" "),
        kept: count - (to - from),
      });
    return gaps;
  });
}

/** Only an attribute is put by analogy. A reading that has a verb of its own is left as it is. */
const isAttribute = (key: string): boolean => key.startsWith("The ");

const byPattern = lazily(() => {
  const patterns = new Map<string, Map<string, Example[]>>();
  const gaps = new Map<string, ReturnType<typeof gapsIn>>();
  for (const example of allExamples())
    for (const { pattern, filler, kept } of remember(gaps, example.key, () => gapsIn(example.key))) {
      if (kept === 0) continue;
      const fillers = remember(patterns, pattern, () => new Map<string, Example[]>());
      remember(fillers, filler, () => []).push(example);
    }
  return patterns;
});

/** Examples of the closest pattern. Each keeps those of its clauses that hold the words which differ, with the frame's in their place. */
export const analoguesOf = memoised((key): readonly Example[] => {
  const closest = gapsIn(key)
    .sort((a, b) => b.kept - a.kept || a.pattern.indexOf(GAP) - b.pattern.indexOf(GAP))
    .find(({ pattern }) => (byPattern().get(pattern)?.size ?? 0) >= LEAST_FILLERS);
  const fillers = [...(byPattern().get(closest?.pattern ?? "") ?? [])].slice(0, MOST_EXAMPLES);
  return fillers.map(([filler, [example]]) => ({
    ...(example as Example),
    clauses: (isAttribute(key) ? (example as Example).clauses : []).flatMap((clause) => {
      const [before, after, ...more] = `${clause} `.split(` ${filler} `);
      const isGeneral = after !== undefined && more.length === 0 && !clause.startsWith("*");
      return isGeneral ? `${before} ${closest?.filler} ${after}`.trim() : [];
    }),
  }));
});

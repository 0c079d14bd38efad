import { join } from "node:path";
import type { Story } from "../../../core/story.js";
import type { Layout } from "../../../models/onnx/layout.js";
import { wordsOf } from "../../../story/concepts/words.js";
import { SoFar } from "../../../story/so-far.js";
import type { BuildOptions } from "../example-files.js";
import { writeRows } from "./example-files.js";

/** Fewer would be learnt by heart. */
export const FORESIGHT_TEXTS = 10_000;

/** These are kept for the BERT. On texts that the foresight has met, it would learn to trust that too far. */
export const isUnforeseen = (index: number): boolean => index % 15 === 0;

/** Every sentence's context and new concepts, for `trainer/foresight.py`. */
export function writeSentences(
  folder: string,
  all: readonly Story[],
  layout: Layout,
  options: BuildOptions,
): Promise<void> {
  const texts = all.filter((_, index) => !isUnforeseen(index));
  const task = { label: "Listing each sentence's concepts", steps: texts.length };
  return writeRows(join(folder, "sentences.jsonl"), task, (step) => sentencesOf(texts[step] as Story, layout), options);
}

export function sentencesOf(
  { source, target }: Story,
  layout: Layout,
): { context: number[]; ending: boolean; concepts: number[][] }[] {
  let soFar = SoFar.of(source);
  return target.map((sentence, index) => {
    const [words, context] = [wordsOf(sentence), soFar.context(index === target.length - 1)];
    const concepts = soFar.newIn(words);
    soFar = soFar.with(sentence, words);
    return {
      context: layout.context(context),
      ending: context.ending,
      concepts: concepts.map((each) => layout.tokensOf(each)),
    };
  });
}

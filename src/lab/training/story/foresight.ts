import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Story } from "../../../core/story.js";
import type { Layout } from "../../../models/onnx/layout.js";
import { wordsOf } from "../../../story/concepts/words.js";
import { SoFar } from "../../../story/so-far.js";
import type { BuildOptions } from "../example-files.js";

/** Fewer would be learnt by heart, and the rest of the labeller would then trust it too far. */
export const FORESIGHT_TEXTS = 10_000;

/** Every sentence's context and new concepts, for `trainer/foresight.py`. */
export async function writeSentences(
  folder: string,
  texts: readonly Story[],
  layout: Layout,
  { signal, startProgress }: BuildOptions,
): Promise<void> {
  const progress = startProgress("Listing each sentence's concepts", texts.length);
  async function* lines() {
    for (const [done, story] of texts.entries()) {
      yield sentencesOf(story, layout)
        .map((row) => `${JSON.stringify(row)}\n`)
        .join("");
      progress.update(done + 1);
      await setImmediate(undefined, { signal });
    }
  }
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "sentences.jsonl"), lines())
    .catch((error: unknown) => Promise.reject(signal.aborted ? signal.reason : error))
    .finally(() => progress.stop());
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

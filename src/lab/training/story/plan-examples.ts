import type { Slot, Vocabulary } from "../../../models/onnx/vocabulary.js";
import type { Random } from "../../../core/random.js";
import { planFor } from "../../../story/realise/small-realiser.js";
import { SoFar } from "../../../story/so-far.js";
import { conceptsIn, wordsOf } from "../../../story/concepts/words.js";
import type { Lesson } from "./corpus.js";
import { trueTargets } from "./labeller-examples.js";

/**
 * For the small realiser, one example a sentence. As in the paper, its path is one that truly leads into the
 * sentence: a model that starts from nothing would not learn to heed targets that are often strays.
 */
export function planExamples(
  { story: { source, target }, graph }: Lesson,
  vocabulary: Vocabulary,
  random: Random,
): { slots: Slot[]; sentence: number[] }[] {
  let soFar = SoFar.of(source);
  return target.map((sentence, index) => {
    const words = wordsOf(sentence);
    const reached = vocabulary.stored.readsPaths ? trueTargets(graph, soFar, new Set(conceptsIn(words))) : [];
    const cue = { left: target.length - index, paths: reached.length > 0 ? [random.pick(reached).path] : [] };
    soFar = soFar.with(sentence, words);
    return {
      slots: vocabulary.slots(planFor(source, target[index - 1] ?? "", cue)),
      sentence: vocabulary.encode(sentence),
    };
  });
}

import type { Slot, Vocabulary } from "../../../models/onnx/vocabulary.js";
import type { Random } from "../../../core/random.js";
import { drawTargets } from "../../../story/reason/index.js";
import { planFor } from "../../../story/realise/small-realiser.js";
import { SoFar } from "../../../story/so-far.js";
import { conceptsIn, wordsOf } from "../../../story/concepts/words.js";
import type { Lesson } from "./corpus.js";
import { trueTargets } from "./labeller-examples.js";

/**
 * For the small realiser, one example a sentence. As in the paper, its paths are those that truly lead into the
 * sentence: a model that starts from nothing would not learn to heed targets that are mostly strays.
 */
export function planExamples(
  { story: { source, target }, graph }: Lesson,
  vocabulary: Vocabulary,
  random: Random,
): { slots: Slot[]; sentence: number[] }[] {
  const soFar = new SoFar(source);
  return target.map((sentence, index) => {
    const words = wordsOf(sentence);
    const reached = vocabulary.stored.readsPaths ? trueTargets(graph, soFar, new Set(conceptsIn(words))) : [];
    const alike = reached.map((each) => ({ ...each, score: 0 }));
    const cue = { left: target.length - index, paths: drawTargets(alike, 1, random).map(({ path }) => path) };
    soFar.add(sentence, words);
    return {
      slots: vocabulary.slots(planFor(source, target[index - 1] ?? "", cue)),
      sentence: vocabulary.encode(sentence),
    };
  });
}

import type { PlanWriter, SentencePlan } from "../../core/story.js";
import type { Cue } from "./prompts.js";
import { conceptsIn, wordsOf } from "../concepts/words.js";
import { type OpenRealiser, requireShortTopic } from "./realiser.js";

const CANDIDATES = 5;

/** Besides the paths, which are all that the paper's realiser sees, ours is told the text's subject and last words. */
export const planFor = (topic: string, previous: string, cue: Cue): SentencePlan => ({
  ...cue,
  topic: conceptsIn(wordsOf(topic)),
  previous: conceptsIn(wordsOf(previous)),
});

/** MRG's own realiser, for languages that have no pretrained one. */
export const smallRealiser =
  (writer: PlanWriter, maxTokens: number): OpenRealiser =>
  async (topic, signal) => {
    requireShortTopic(writer.countTokens(topic));
    const total = { promptTokens: 0, generatedTokens: 0 };
    let previous = "";
    return {
      async candidates(cue, sampling) {
        const options = { maxTokens, candidates: CANDIDATES, sampling };
        const { candidates, usage } = await writer.write(planFor(topic, previous, cue), options, signal);
        total.promptTokens += usage.promptTokens;
        total.generatedTokens += usage.generatedTokens;
        return candidates;
      },
      keep: (_cue, sentence) => void (previous = sentence),
      close: async () => total,
    };
  };

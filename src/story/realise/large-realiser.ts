import type { Candidate, LanguageModel } from "../../core/model.js";
import type { StoryPage } from "../../core/prompts.js";
import { holds, wordsOf } from "../concepts/words.js";
import { targetOf } from "../reason/planner.js";
import { asText } from "./prompts.js";
import { type OpenRealiser, requireShortTopic, type Sampling } from "./realiser.js";

/** A step of the network costs little more for four than for one. */
const CANDIDATES = { free: 4, cued: 2 };
const SENTENCE_TOKENS = 40;
/** As in the examples. Earlier sentences join the opening, so that a long story does not end early. */
const LINES = 4;
/** In sentences. Old ones leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 20, least: 10 };
/** The log-probability of a step that no candidate holds. It would have to be forced, which harms the story. */
const UNSEEN = -30;

const cueLine = (step: string, isLast: boolean): string =>
  `\n[${isLast ? `ending${step && ": "}${step}` : step || "next"}]`;

function examplesText({ examples }: StoryPage): string {
  const texts = examples.map(({ story, steps }) => {
    const lines = steps.map(([step, text], at) => `${cueLine(step, at === steps.length - 1)} ${text}`);
    return `\n\nStory: ${story}${lines.join("")}`;
  });
  return texts.join("");
}

/**
 * A pretrained decoder that continues a page of examples. It was never trained to follow a plan, and makes less sense
 * when told one. So it offers sentences of its own, the walk's targets choose among them, and it is told a target only
 * when none of them will do.
 */
export const largeRealiser =
  (model: LanguageModel, page: StoryPage): OpenRealiser =>
  async (topic, signal) => {
    requireShortTopic((await model.inspect(topic)).tokens);
    const reading = await model.read(page.instruction + examplesText(page), signal);
    let earlier: string[] = [];
    let lines: string[] = [];
    let offered: Candidate[] | undefined;

    const write = (step: string, left: number, sampling: Sampling): Promise<Candidate[]> => {
      const opening = `\n\nStory: ${asText([topic, ...earlier].join(" "))}`;
      const written =
        opening + lines.map((text) => `${cueLine("", false)} ${text}`).join("") + cueLine(step, left === 1);
      const candidates = step ? CANDIDATES.cued : CANDIDATES.free;
      return reading.write(written, { maxTokens: SENTENCE_TOKENS, stop: ["\n"], candidates, sampling });
    };

    return {
      horizon: 1,
      async weigh(_chain, options, left, sampling) {
        offered = await write("", left, sampling);
        const words = offered.map(({ text }) => wordsOf(text));
        return options.map((step) => {
          const holding = words.filter((own) => step.every((concept) => holds(own, concept)));
          return Math.max(UNSEEN, Math.log(holding.length / words.length));
        });
      },
      async candidates({ left, paths }, sampling) {
        const own = offered;
        offered = undefined;
        return own ?? write(asText(paths.map(targetOf).join(" ")), left, sampling);
      },
      keep({ left }, sentence) {
        lines.push(asText(sentence));
        if (lines.length < LINES || left <= 2) return;
        [earlier, lines] = [[...earlier, ...lines], []];
        if (earlier.length > REMEMBERED.most) earlier = earlier.slice(-REMEMBERED.least);
      },
      close: () => reading.close(),
    };
  };

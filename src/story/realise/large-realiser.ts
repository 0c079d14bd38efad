import type { LanguageModel } from "../../core/model.js";
import type { StoryPage } from "../../core/prompts.js";
import { targetOf } from "../reason/planner.js";
import { asText, type Cue } from "./prompts.js";
import { type OpenRealiser, requireShortTopic } from "./realiser.js";

/** A step of the network costs about as much for two as for one. */
const CANDIDATES = 2;
const SENTENCE_TOKENS = 40;
/** In paragraphs. Old ones leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 4, least: 2 };

const stepText = (concepts: readonly string[]): string => asText(concepts.join(" "));

const planLine = (steps: readonly string[]): string =>
  `\nPlan: ${steps.map((step) => step || "...").join(", ")}`.trimEnd();

const cueLine = (step: string, isLast: boolean): string =>
  `\n[${isLast ? `ending${step && ": "}${step}` : step || "next"}]`;

/** A paragraph that has no plan follows examples that have none. */
function examplesText({ examples }: StoryPage, isPlanned: boolean): string {
  const texts = examples.map(({ story, steps }) => {
    const plan = isPlanned ? planLine(steps.map(([step]) => step)) : "";
    const lines = steps.map(([step, text], at) => `${cueLine(isPlanned ? step : "", at === steps.length - 1)} ${text}`);
    return `\n\nStory: ${story}${plan}${lines.join("")}`;
  });
  return texts.join("");
}

/**
 * A pretrained decoder that was never trained for the task. It continues a page of examples, in which each story has
 * its plan before it. So it sees where a paragraph is going, and can say how likely a plan is.
 */
export const largeRealiser =
  (model: LanguageModel, page: StoryPage): OpenRealiser =>
  async (topic, signal) => {
    requireShortTopic((await model.inspect(topic)).tokens);
    const reading = await model.read(page.instruction, signal);
    let paragraphs: string[][] = [];
    let written = "";

    const storySoFar = (isPlanned: boolean) =>
      `${examplesText(page, isPlanned)}\n\nStory: ${asText([topic, ...paragraphs.flat()].join(" "))}`;
    const cueOf = ({ left, paths }: Cue) => cueLine(stepText(paths.map(targetOf)), left === 1);

    return {
      async weigh(chain, options) {
        const question = {
          written: storySoFar(true) + planLine(chain.map(stepText)) + (chain.length > 0 ? "," : ""),
          choices: options.map((step) => ` ${stepText(step)}`),
        };
        return (await reading.choose([question]))[0]!.logProbabilities!;
      },
      outline(plan) {
        const isPlanned = plan.flat().length > 0;
        written = storySoFar(isPlanned) + (isPlanned ? planLine(plan.map(stepText)) : "");
        if (paragraphs.push([]) > REMEMBERED.most) paragraphs = paragraphs.slice(-REMEMBERED.least);
      },
      candidates(cue, sampling) {
        const options = { maxTokens: SENTENCE_TOKENS, stop: ["\n"], candidates: CANDIDATES, sampling };
        return reading.write(written + cueOf(cue), options);
      },
      keep(cue, sentence) {
        written += `${cueOf(cue)} ${asText(sentence)}`;
        paragraphs.at(-1)!.push(sentence);
      },
      close: () => reading.close(),
    };
  };

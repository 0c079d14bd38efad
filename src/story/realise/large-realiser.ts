import type { Candidate, LanguageModel } from "../../core/model.js";
import { holds, wordsOf } from "../concepts/words.js";
import { targetOf } from "../reason/planner.js";
import { PAGE } from "./page.js";
import { type OpenRealiser, requireShortTopic, type Sampling } from "./realiser.js";

/** A step of the network costs little more for four than for one. */
const CANDIDATES = 4;
const SENTENCE_TOKENS = 40;
const TEMPERATURE = 0.3;
/** In mean log-probability. Its likeliest sentences make most sense, so the walk decides only between near equals. */
const NEARLY_AS_LIKELY = 0.05;
/** No target is forced on it, so any may be tried, and a rare one does no harm. */
const REACH = { horizon: 1, shortlist: Infinity, discount: 0.6 };
/** It learnt from no longer story, so a longer one is always this far from its end. */
const MOST_LEFT = 20;
/** In sentences. Old ones leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 24, least: 14 };

const cueFor = (left: number, step: string[] = []): string => PAGE.cue(Math.min(left, MOST_LEFT), step, true);
const planFor = (left: number, steps: string[][]): string =>
  steps.length > 0 ? PAGE.plan(Math.min(left, MOST_LEFT)) + steps.map(PAGE.step).join(PAGE.betweenSteps) : "";

/**
 * A decoder whose LoRA learnt sensible stories, with outlines and without. It makes less sense when it must follow one,
 * even its own. So it offers sentences, the walk's targets choose among them, and it is told a target only when none of them will do.
 */
export const largeRealiser =
  (model: LanguageModel): OpenRealiser =>
  async (topic, signal, wanted = []) => {
    requireShortTopic((await model.inspect(topic)).tokens);
    const reading = await model.read(PAGE.topic(topic), signal);
    let lines: string[] = [];
    /** The concepts to include, so that it can lead up to them. */
    let heading: string | undefined;
    let offered: Candidate[] | undefined;

    const write = (left: number, step: string[], sampling: Sampling): Promise<Candidate[]> => {
      heading ??= planFor(
        left,
        wanted.map((concept) => [concept]),
      );
      const written = heading + lines.join("") + planFor(left, step.length > 0 ? [step] : []) + cueFor(left, step);
      return reading.write(written, { maxTokens: SENTENCE_TOKENS, stop: ["\n"], candidates: CANDIDATES, sampling });
    };

    return {
      reach: REACH,
      temperature: TEMPERATURE,
      missesOnlyWishes: true,
      async weigh(_chain, options, left, sampling, isSound) {
        offered = await write(left, [], sampling);
        const sound = offered.filter(isSound);
        const floor = Math.max(...sound.map(({ logProbability = 0 }) => logProbability)) - NEARLY_AS_LIKELY;
        const words = sound
          .filter(({ logProbability = 0 }) => logProbability >= floor)
          .map(({ text }) => wordsOf(text));
        return options.map((step) => {
          const holding = words.filter((own) => step.every((concept) => holds(own, concept)));
          return Math.log(holding.length / CANDIDATES);
        });
      },
      async candidates({ left, paths }, sampling) {
        const own = offered;
        offered = undefined;
        return own ?? write(left, paths.map(targetOf), sampling);
      },
      keep({ left }, sentence) {
        lines.push(cueFor(left) + PAGE.sentence(sentence));
        if (lines.length > REMEMBERED.most) lines = lines.slice(-REMEMBERED.least);
      },
      close: () => reading.close(),
    };
  };

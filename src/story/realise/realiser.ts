import { GraphtellError } from "../../core/errors.js";
import type { Candidate, LanguageModel, Usage, WriteOptions } from "../../core/model.js";
import type { Reach } from "../reason/planner.js";
import type { Cue, StoryTemplates } from "./prompts.js";
import { Sketches } from "./sketches.js";

/** A few-shot model gets fewer, since it is large or paid for. */
const CANDIDATES = { tuned: 4, fewShot: 2 };
const SKETCHES = 5;
/** Old sentences leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 7, least: 4 };
/** The shipped realisers met no longer text, and a larger model needs none. */
const LONGEST_TEXT = 512;
/** So that a topic always leaves room for the story. */
const MAX_TOPIC_TOKENS = 140;

export type Sampling = NonNullable<WriteOptions["sampling"]>;

/** Writes the sentences of one text. */
export interface Realiser {
  /** The log-probability of each option as the step after `chain`, with `left` sentences to go. Not all can say. */
  weigh?(
    chain: string[][],
    options: string[][],
    left: number,
    sampling: Sampling,
    isSound: (candidate: Candidate) => boolean,
  ): Promise<number[]>;
  reach?: Reach;
  /** The planner gives it no target that it lacks, so one that it misses is the writer's, and worth every round. */
  missesOnlyWishes?: boolean;
  /** Its own default. */
  temperature?: number;
  candidates(cue: Cue, sampling: Sampling): Promise<Candidate[]>;
  keep(cue: Cue, sentence: string): void;
  close(): Promise<Usage>;
}

/** `wanted` are the concepts to include. */
export type OpenRealiser = (topic: string, signal: AbortSignal, wanted?: readonly string[]) => Promise<Realiser>;

export function requireShortTopic(tokens: number): void {
  if (tokens <= MAX_TOPIC_TOKENS) return;
  const message = `The topic takes ${tokens} of the model's tokens, and the limit is ${MAX_TOPIC_TOKENS}. Shorten it.`;
  throw new GraphtellError("input_too_long", message, { details: { path: "topic" } });
}

/** A pretrained decoder. Unlike the paper's realiser, it reads the topic and the latest sentences as well as the paths. */
export const decoderRealiser =
  (
    model: LanguageModel,
    templates: StoryTemplates,
    maxTokens: number,
    kind: keyof typeof CANDIDATES = "tuned",
  ): OpenRealiser =>
  async (topic, signal) => {
    const source = templates.source(topic);
    requireShortTopic((await model.inspect(source)).tokens);
    const reading = await model.read(source, signal);
    let history: string[] = [];
    const write = async (cue: Cue, sampling: Sampling, candidates: number, sketched: string[] = []) => {
      if (history.length > REMEMBERED.most) history = history.slice(-REMEMBERED.least);
      const before = [...history, ...sketched];
      const written = () => before.join("") + templates.cue(cue);
      while (before.length > 0) {
        const { tokens, limit } = await model.inspect(source + written());
        if (tokens + maxTokens < Math.min(limit, LONGEST_TEXT)) break;
        before.shift();
      }
      return reading.write(written(), { maxTokens, stop: ["\n"], candidates, sampling });
    };
    const sketches = new Sketches((earlier, left, sampling) => {
      const sketched = earlier.map((text, at) =>
        templates.remembered({ left: left + earlier.length - at, paths: [] }, text),
      );
      return write({ left, paths: [] }, sampling, SKETCHES, sketched);
    });
    return {
      weigh:
        kind === "tuned"
          ? (chain, options, left, sampling) => sketches.weigh(chain, options, left, sampling)
          : undefined,
      candidates: (cue, sampling) => write(cue, sampling, CANDIDATES[kind]),
      keep(cue, sentence) {
        history.push(templates.remembered(cue, sentence));
        sketches.clear();
      },
      close: () => reading.close(),
    };
  };

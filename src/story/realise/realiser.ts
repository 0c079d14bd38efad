import { GraphtellError } from "../../core/errors.js";
import type { Candidate, LanguageModel, Usage, WriteOptions } from "../../core/model.js";
import type { Cue, StoryTemplates } from "./prompts.js";

/** Eight is the most that a back end writes at once. A few-shot model gets fewer, since it is large or paid for. */
const SAMPLES = { tuned: { candidates: 8, sketches: 5 }, fewShot: { candidates: 5, sketches: 0 } };
/** Old sentences leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 7, least: 4 };
/** The shipped realisers met no longer text, and a larger model needs none. */
const LONGEST_TEXT = 512;
/** So that a topic always leaves room for the story. */
const MAX_TOPIC_TOKENS = 140;

type Sampling = NonNullable<WriteOptions["sampling"]>;

/** Writes the sentences of one text. */
export interface Realiser {
  candidates(cue: Cue, sampling: Sampling): Promise<Candidate[]>;
  /** What it would write next if shown no path. Absent if it never learnt to write without one. */
  sketches?(left: number, sampling: Sampling): Promise<Candidate[]>;
  keep(cue: Cue, sentence: string): void;
  close(): Promise<Usage>;
}

export type OpenRealiser = (topic: string, signal: AbortSignal) => Promise<Realiser>;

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
    kind: keyof typeof SAMPLES = "tuned",
  ): OpenRealiser =>
  async (topic, signal) => {
    const source = templates.source(topic);
    requireShortTopic((await model.inspect(source)).tokens);
    const reading = await model.read(source, signal);
    let history: string[] = [];
    const write = async (cue: Cue, sampling: Sampling, candidates: number) => {
      const written = () => history.join("") + templates.cue(cue);
      if (history.length > REMEMBERED.most) history = history.slice(-REMEMBERED.least);
      while (history.length > 0) {
        const { tokens, limit } = await model.inspect(source + written());
        if (tokens + maxTokens < Math.min(limit, LONGEST_TEXT)) break;
        history.shift();
      }
      return reading.write(written(), { maxTokens, stop: ["\n"], candidates, sampling });
    };
    const { candidates, sketches } = SAMPLES[kind];
    return {
      candidates: (cue, sampling) => write(cue, sampling, candidates),
      sketches: async (left, sampling) => (sketches > 0 ? write({ left, paths: [] }, sampling, sketches) : []),
      keep: (cue, sentence) => void history.push(templates.remembered(cue, sentence)),
      close: () => reading.close(),
    };
  };

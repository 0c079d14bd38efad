import { GraphtellError } from "../core/errors.js";
import type { Candidate, LanguageModel, Reading, WriteOptions } from "../core/model.js";
import type { Cue, StoryTemplates } from "../templates/story.js";

const CANDIDATES = 5;
/** Old sentences leave the prompt several at once, since what is left must then be read again. */
const REMEMBERED = { most: 7, least: 4 };
/** The shipped realiser met no longer text, and a larger model needs none. */
const LONGEST_TEXT = 512;
/** So that a topic always leaves room for the story. */
const MAX_TOPIC_TOKENS = 140;

export interface RealiserModel {
  model: Pick<LanguageModel, "inspect">;
  templates: StoryTemplates;
  sentenceTokens: number;
}

export async function checkTopic({ model, templates }: RealiserModel, topic: string): Promise<void> {
  const { tokens } = await model.inspect(templates.source(topic));
  if (tokens <= MAX_TOPIC_TOKENS) return;
  const message = `The topic takes ${tokens} of the model's tokens, and the limit is ${MAX_TOPIC_TOKENS}. Shorten it.`;
  throw new GraphtellError("input_too_long", message, { details: { path: "topic" } });
}

/** MRG's realiser. Unlike the paper's, it reads the topic and the latest sentences as well as the paths. */
export class Realiser {
  private history: string[] = [];

  constructor(
    private readonly parts: RealiserModel,
    private readonly topic: string,
    private readonly reading: Reading,
  ) {}

  async candidates(cue: Cue, sampling: WriteOptions["sampling"]): Promise<Candidate[]> {
    const { model, templates, sentenceTokens: maxTokens } = this.parts;
    const written = () => this.history.join("") + templates.cue(cue);
    if (this.history.length > REMEMBERED.most) this.history = this.history.slice(-REMEMBERED.least);
    while (this.history.length > 0) {
      const { tokens, limit } = await model.inspect(templates.source(this.topic) + written());
      if (tokens + maxTokens < Math.min(limit, LONGEST_TEXT)) break;
      this.history.shift();
    }
    return this.reading.write(written(), { maxTokens, stop: ["\n"], candidates: CANDIDATES, sampling });
  }

  keep(cue: Cue, sentence: string): void {
    this.history.push(this.parts.templates.remembered(cue, sentence));
  }
}

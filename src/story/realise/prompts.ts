import type { ConceptPath } from "../../core/story.js";
import { fill } from "../../core/prompts.js";

/** Further from the end than this, every sentence is cued alike, so a story may be longer than any that was learnt. */
const MOST_LEFT = 4;

/** What the realiser is told before a sentence. */
export interface Cue {
  /** Sentences still to write, this one included. */
  left: number;
  paths: readonly ConceptPath[];
}

/** Renders the realiser's prompt, for training and for writing alike. A story is one sequence of cues and sentences. */
export class StoryTemplates {
  constructor(private readonly strings: Record<string, string>) {}

  source(topic: string): string {
    return this.fill("source", { topic: asText(topic) });
  }

  /** The order of paths must not matter, so they are put in that of their targets. */
  cue({ left, paths }: Cue): string {
    const targets = paths.map(({ concepts }) => {
      const [target, intermediates] = [concepts.at(-1)!, concepts.slice(0, -1).join(" ")];
      return intermediates ? this.fill("target", { target, intermediates }) : target;
    });
    const slots = { left: String(Math.min(left, MOST_LEFT)), targets: targets.sort().join(this.strings.between) };
    return this.fill(paths.length > 0 ? "cue" : "bareCue", slots);
  }

  sentence(sentence: string): string {
    return this.fill("sentence", { sentence: asText(sentence) });
  }

  /** What later prompts hold of a sentence: by default its cue too, as in training. */
  remembered(cue: Cue, sentence: string): string {
    return fill(this.strings.remembered ?? "{cue}{sentence}", {
      cue: this.cue(cue),
      sentence: this.sentence(sentence),
    });
  }

  private fill(name: string, slots: Record<string, string>): string {
    return fill(this.strings[name] ?? "", slots);
  }
}

/** On one line and without square brackets, a text cannot pass for a cue. */
export const asText = (text: string): string =>
  text.replace(/\s+/g, " ").replaceAll("[", "(").replaceAll("]", ")").trim();

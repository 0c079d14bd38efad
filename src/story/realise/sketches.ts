import type { Candidate } from "../../core/model.js";
import { holds, wordsOf } from "../concepts/words.js";
import type { Sampling } from "./realiser.js";

/** What a step that no sketch holds counts for, in sketches. */
const UNSEEN = 0.01;

/** Sentences that might follow the text and then these, with no path shown. Best first. */
type Sketch = (earlier: string[], left: number, sampling: Sampling) => Promise<Candidate[]>;

/**
 * A LoRA uses even a senseless target, and never learnt to write plans. So its likelihood of a step is estimated: the
 * share of its sketches that hold it. Only their concepts are used. The sentence is written afterwards, from its path.
 */
export class Sketches {
  /** By chain, the sketches that led along it. */
  private readonly drafts = new Map<string, string[]>();

  constructor(private readonly sketch: Sketch) {}

  async weigh(chain: string[][], options: string[][], left: number, sampling: Sampling): Promise<number[]> {
    const earlier = this.drafts.get(JSON.stringify(chain)) ?? [];
    const sketches = (await this.sketch(earlier, left, sampling)).map(({ text }) => ({ text, words: wordsOf(text) }));
    return options.map((step) => {
      const holding = sketches.filter(({ words }) => step.every((concept) => holds(words, concept)));
      this.drafts.set(JSON.stringify([...chain, step]), [...earlier, (holding[0] ?? sketches[0]!).text]);
      return Math.log((holding.length + UNSEEN) / sketches.length);
    });
  }

  clear(): void {
    this.drafts.clear();
  }
}

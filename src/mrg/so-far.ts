import type { StoryContext } from "../core/labeller.js";
import { conceptsIn, stemOf, stemsOf, type Word, wordsOf } from "../text/concepts.js";

/** How many sentences, besides the topic, a walk starts from and the labeller reads. */
const LATEST = 3;

/** A topic and the sentences after it. */
export class SoFar {
  readonly texts: string[] = [];
  readonly words: Word[][] = [];
  private readonly stems = new Set<string>();

  constructor(topic: string) {
    this.add(topic);
  }

  add(text: string, words = wordsOf(text)): void {
    this.texts.push(text);
    this.words.push(words);
    for (const stem of words.flatMap(stemsOf)) this.stems.add(stem);
  }

  /** In any of its forms. */
  mentions(concept: string): boolean {
    return this.stems.has(stemOf(concept));
  }

  context(ending: boolean): StoryContext {
    return { text: inView(this.texts).join(" "), ending };
  }

  concepts(): string[][] {
    return inView(this.words).map(conceptsIn);
  }
}

const inView = <Item>([topic, ...rest]: readonly Item[]): Item[] => [topic!, ...rest.slice(-LATEST)];

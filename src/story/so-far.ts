import type { StoryContext } from "../core/labeller.js";
import { conceptsIn, holds, isTitle, stemOf, stemsOf, withNamesAsWords, type Word, wordsOf } from "./concepts/words.js";

/** How many sentences, besides the topic, a walk starts from and the labeller reads. */
const LATEST = 3;

/** A topic and the sentences after it. */
export class SoFar {
  private readonly all: { text: string; words: Word[] }[] = [];
  private readonly stems = new Set<string>();
  private readonly firstSentence: number;

  constructor(topic: string) {
    this.add(topic);
    this.firstSentence = isTitle(topic) ? 1 : 0;
  }

  add(text: string, words = wordsOf(text)): void {
    this.all.push({ text, words });
    for (const stem of words.flatMap(stemsOf)) this.stems.add(stem);
  }

  /** The sentences not to repeat. A topic of a few words is not one, since the first sentence should take them up. */
  get texts(): string[] {
    return this.all.slice(this.firstSentence).map(({ text }) => text);
  }

  /** Of each of `texts`. */
  get words(): Word[][] {
    return this.all.slice(this.firstSentence).map(({ words }) => words);
  }

  /** That very concept: "university" mentions "universe", by their stem, but does not hold it. */
  holds(concept: string): boolean {
    return this.all.some(({ words }) => holds(withNamesAsWords(words), concept));
  }

  /** In any of its forms. */
  mentions(concept: string): boolean {
    return this.stems.has(stemOf(concept));
  }

  context(ending: boolean): StoryContext {
    return {
      text: inView(this.all)
        .map(({ text }) => text)
        .join(" "),
      ending,
    };
  }

  concepts(): string[][] {
    return inView(this.all).map(({ words }) => conceptsIn(words));
  }
}

const inView = <Item>([topic, ...rest]: readonly Item[]): Item[] => [topic!, ...rest.slice(-LATEST)];

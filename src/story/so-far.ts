import type { StoryContext } from "../core/labeller.js";
import {
  conceptsIn,
  conceptWord,
  holds,
  isTitle,
  stemOf,
  stemsOf,
  withNamesAsWords,
  type Word,
  wordsOf,
} from "./concepts/words.js";

/** How many sentences, besides the topic, a walk starts from and the labeller reads. */
const LATEST = 3;

interface Sentence {
  text: string;
  words: Word[];
}

/** A topic and the sentences after it, written or only planned. It never changes, so chains can share one. */
export class SoFar {
  private constructor(
    private readonly all: readonly Sentence[],
    private readonly stems: ReadonlySet<string>,
    private readonly firstSentence: number,
  ) {}

  static of(topic: string): SoFar {
    return new SoFar([], new Set(), isTitle(topic) ? 1 : 0).with(topic);
  }

  with(text: string, words = wordsOf(text)): SoFar {
    const stems = new Set([...this.stems, ...words.flatMap(stemsOf)]);
    return new SoFar([...this.all, { text, words }], stems, this.firstSentence);
  }

  /** A sentence that is yet to be written reads as its concepts. */
  withStep(concepts: readonly string[]): SoFar {
    return this.with(`${concepts.join(" ")}.`, concepts.map(conceptWord));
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

  /** The concepts of these words that it has not mentioned. */
  newIn(words: readonly Word[]): string[] {
    return conceptsIn(words).filter((concept) => !this.mentions(concept));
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

import type { ItsFunction } from "wink-nlp";
import { winkReader } from "./wink.js";

export interface Token {
  text: string;
  lemma: string;
  /** A Universal part of speech. */
  tag: string;
  isStopWord: boolean;
}

/** Apart from the reader of facts, which tagging would slow. */
const read = winkReader("pos");

export const tagged = (text: string): Token[] =>
  read(text, (document, its) => {
    const tokens = document.tokens();
    const column = (property: unknown) => tokens.out(property as ItsFunction<string>) as string[];
    const [lemmas, tags, stopWords] = [column(its.lemma), column(its.pos), column(its.stopWordFlag)];
    return tokens.out().map((text, index) => ({
      text,
      lemma: String(lemmas[index]).toLowerCase(),
      tag: tags[index]!,
      isStopWord: Boolean(stopWords[index]),
    }));
  });

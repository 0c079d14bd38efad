import { winkReader } from "./wink.js";

const read = winkReader("sbd");

export const tokensBySentence = (text: string): string[][] =>
  read(text, (document) => {
    const sentences: string[][] = [];
    document.sentences().each((sentence: { tokens(): { out(): string[] } }) => {
      sentences.push(sentence.tokens().out());
    });
    return sentences;
  });

export const isEnglishWord = (word: string): boolean => read("", (document) => !document.isOOV(word.toLowerCase()));

export const isStopWord = (word: string): boolean =>
  read(word.toLowerCase(), (document, its) => Boolean(document.tokens().itemAt(0).out(its.stopWordFlag)));

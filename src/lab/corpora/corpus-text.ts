import { decodeText } from "../../input/formats/text.js";

export function corpusText(bytes: Uint8Array): string {
  try {
    // Files that were joined end to end each bring their byte-order mark.
    return decodeText(bytes, "The corpus").replace(/^\uFEFF/gm, "");
  } catch (cause) {
    // Its own message advises --encoding, which does not apply to a corpus.
    throw new Error("it is neither UTF-8 nor UTF-16 with a byte-order mark", { cause });
  }
}

/** A list, or an object that is spread over lines, as against JSON Lines. */
export const isWholeJson = (text: string): boolean => /^\s*(\[\s*\{|\{\s*[\r\n])/.test(text);

import { remember } from "../../core/remember.js";
import type { GgmlLibraries } from "../ggml/libraries.js";
import { loadWithLlamaCpp, Vocabulary } from "../ggml/vocabulary.js";

/** llama.cpp's SentencePiece, on the vocabulary in the GGUF. */
export class Tokenizer extends Vocabulary {
  /** Padding, the unknown token and the unused ids: never to be written. */
  readonly banned: number[] = [];
  private readonly pieces: string[] = [];
  private readonly spellable = new Map<string, boolean>([[" ", true]]);

  constructor(libraries: GgmlLibraries, path: string) {
    super(libraries, loadWithLlamaCpp(libraries, path, { vocabularyOnly: true }));
    for (let token = 0; token < this.size; token++) {
      if (token !== this.end && !this.isText(token)) this.banned.push(token);
    }
  }

  /** A token's exact text, with its leading space. */
  piece(token: number): string {
    return (this.pieces[token] ??= this.textOf(token).replaceAll("▁", " "));
  }

  /** The same, or null for the end token. */
  pieceOrEnd(token: number): string | null {
    return token === this.end ? null : this.piece(token);
  }

  unspellable(text: string): string[] {
    const isSpellable = (character: string) => {
      // Between letters, so that whitespace and combining marks show what becomes of them.
      const pieces = this.encode(`a${character}a`).map((token) => this.piece(token));
      return pieces.join("") === ` a${character}a`;
    };
    return [...new Set(text)].filter((one) => !remember(this.spellable, one, () => isSpellable(one)));
  }
}

import type { Pointer } from "../ggml/api.js";
import type { GgmlLibraries } from "../ggml/libraries.js";
import { Vocabulary } from "../ggml/vocabulary.js";

/** A byte-level tokeniser: a token may hold only part of a character. */
export class Tokenizer extends Vocabulary {
  /** Whether a token ends the text. A model may have several such. */
  readonly isEnd: (token: number) => boolean;
  private readonly copyPiece: (token: number, into: Buffer) => number;

  constructor(libraries: GgmlLibraries, model: Pointer) {
    super(libraries, model);
    const isEnd = libraries.llama.func("bool llama_vocab_is_eog(void*, int)");
    const toPiece = libraries.llama.func("int llama_token_to_piece(void*, int, void*, int, int, bool)");
    this.isEnd = (token) => isEnd(this.handle, token);
    this.copyPiece = (token, into) => toPiece(this.handle, token, into, into.length, 0, false);
  }

  bytes(token: number): Buffer {
    // Without room, the count is negative and is the room needed.
    const bytes = Buffer.alloc(Math.abs(this.copyPiece(token, Buffer.alloc(1))));
    if (bytes.length > 0) this.copyPiece(token, bytes);
    return bytes;
  }

  /** SmolLM2 has no token for a few control characters, and its tokeniser skips them. */
  unspellable(text: string): string[] {
    const respelt = (character: string) => Buffer.concat(this.encode(character).map((token) => this.bytes(token)));
    return [...new Set(text)].filter((character) => respelt(character).toString() !== character);
  }
}

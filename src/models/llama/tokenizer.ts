import type { Pointer } from "../ggml/api.js";
import type { GgmlLibraries } from "../ggml/libraries.js";
import { Vocabulary } from "../ggml/vocabulary.js";

/** llama.cpp's `llama_token_attr`. */
const ATTRIBUTE = { userDefined: 1 << 4, byte: 1 << 5 };
const NO_TOKEN = -1;

/** A decoder's tokeniser. A token may hold only part of a character. */
export class Tokenizer extends Vocabulary {
  /** Whether a token ends the text. A model may have several such. */
  readonly isEnd: (token: number) => boolean;
  readonly chatTemplate: string | null;
  readonly bosText: string;
  readonly eosText: string;
  /** The token that must open every prompt. */
  private readonly opening: number | null;
  private readonly copyPiece: (token: number, into: Buffer) => number;

  constructor(libraries: GgmlLibraries, model: Pointer) {
    super(libraries, model);
    const { llama } = libraries;
    const ofVocabulary = (declaration: string) => llama.func(declaration).bind(null, this.handle);
    const toPiece = ofVocabulary("int llama_token_to_piece(void*, int, void*, int, int, bool)");
    this.isEnd = ofVocabulary("bool llama_vocab_is_eog(void*, int)");
    this.copyPiece = (token, into) => toPiece(token, into, into.length, 0, false);

    const bos: number = ofVocabulary("int llama_vocab_bos(void*)")();
    this.bosText = bos === NO_TOKEN ? "" : this.textOf(bos);
    this.eosText = this.end === NO_TOKEN ? "" : this.textOf(this.end);
    this.opening = bos !== NO_TOKEN && ofVocabulary("bool llama_vocab_get_add_bos(void*)")() ? bos : null;
    this.chatTemplate = llama.func("const char* llama_model_chat_template(void*, const char*)")(model, null);
  }

  /** Whether a token is text or a byte of it, as against markup. */
  isWritable(token: number): boolean {
    if (this.isText(token)) return true;
    return (this.attributes(token) & (ATTRIBUTE.byte | ATTRIBUTE.userDefined)) !== 0 && !this.isTag(token);
  }

  /** Like `encode`, but tags such as `<think>`, which llama.cpp finds in any text, are spelt out too. */
  encodeText(text: string): number[] {
    return this.encode(text).flatMap((token) => {
      if (!this.isTag(token)) return token;
      const tag = this.bytes(token).toString();
      return [...this.encode(tag.slice(0, 1)), ...this.encode(tag.slice(1))];
    });
  }

  /** For a template's own text, in which special tokens count. */
  encodeMarkup(text: string): number[] {
    return this.encode(text, { parseSpecial: true });
  }

  holdsMarkup(text: string): boolean {
    return this.encodeMarkup(text).some((token) => !this.isWritable(token));
  }

  /** With the model's opening token, if it wants one and a template has not given it. */
  opened(tokens: number[]): number[] {
    return this.opening === null || tokens[0] === this.opening ? tokens : [this.opening, ...tokens];
  }

  bytes(token: number): Buffer {
    // Without room, the count is negative and is the room needed.
    const bytes = Buffer.alloc(Math.abs(this.copyPiece(token, Buffer.alloc(1))));
    if (bytes.length > 0) this.copyPiece(token, bytes);
    return bytes;
  }

  /** SmolLM2 has no token for a few control characters, and skips them. SentencePiece puts a space before any text. */
  unspellable(text: string): string[] {
    const respelt = (character: string) => Buffer.concat(this.encode(character).map((token) => this.bytes(token)));
    return [...new Set(text)].filter((one) => ![one, ` ${one}`].includes(respelt(one).toString()));
  }

  private isTag(token: number): boolean {
    return (this.attributes(token) & ATTRIBUTE.userDefined) !== 0 && /^[<[]./.test(this.bytes(token).toString());
  }
}

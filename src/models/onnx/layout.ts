import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Neighbour, StoryContext } from "../../core/labeller.js";

/** Within the encoder's 512 positions. With a window of items, they also bound the cost of one run. */
export const MAX_CONTEXT_TOKENS = 384;
export const MAX_ITEM_TOKENS = 128;

/** A concept to be labelled. It is compared with the context, and is read at its first token. */
export interface Item {
  ids: number[];
  features: number[];
}

/** Turns text into the labeller's input, for training and for use alike. */
export class Layout {
  private constructor(private readonly tokenizer: Tokenizer) {}

  static async read(tokenizerFile: string): Promise<Layout> {
    return new Layout(new Tokenizer(JSON.parse(await readFile(tokenizerFile, "utf8")), {}));
  }

  context({ text }: StoryContext): number[] {
    return this.encode(text, true);
  }

  concept({ ending }: StoryContext, { concept, hop, pull, latestPull, share }: Neighbour): Item {
    const fromGraph = [Number(hop === 2), Number(hop === 3), Math.log1p(pull), Math.log1p(latestPull)];
    // Stored labellers have a second feature, which is 0 for a concept.
    return { ids: this.tokensOf(concept), features: [Number(ending), 0, ...fromGraph, 2 + Math.log10(share)] };
  }

  tokensOf(concept: string): number[] {
    return this.encode(concept, false);
  }

  /** Without its brackets, "[SEP]" in a text is no special token. */
  private encode(text: string, marked: boolean): number[] {
    const { ids, tokens } = this.tokenizer.encode(text.replace(/[[\]<>]/g, " "), { add_special_tokens: marked });
    // SentencePiece would open each Chinese concept with a token for a space, doubling the work.
    return tokens[0] === "▁" && ids.length > 1 ? ids.slice(1) : ids;
  }
}

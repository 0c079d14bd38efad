import { DECODER_LIMIT } from "./limits.js";
import type { Tokenizer } from "./tokenizer.js";

/** How many tokens to guess, by how many of the latest match. A guess costs a row; a right one saves a step. */
const GUESSES = { source: [0, 7, 7, 7], draft: [0, 3, 7, 7, 7, 11, 11, 15] };
/** Separators in a source, which prose does not copy. */
const MARKUP = /[\p{Sm}[\];]/u;
/** One matching token foretells the next nine times in ten in a name or number, and seldom elsewhere. */
const NAME = /[\p{Lu}\d]/u;

interface Corpus {
  tokens: readonly number[];
  guesses: readonly number[];
  /** Where the last guess began. Of equal matches the next one on wins, as copying mostly moves forward. */
  cursor: number;
}

/** Guesses the next tokens by finding the latest ones in the caller's draft or in the source. */
export class Drafter {
  private readonly corpora: Corpus[];

  constructor(
    private readonly tokenizer: Tokenizer,
    source: readonly number[],
    prefix: readonly number[],
    draft?: string,
  ) {
    const copyable = source.map((token) =>
      token === tokenizer.end || MARKUP.test(tokenizer.piece(token)) ? -1 : token,
    );
    this.corpora = [{ tokens: copyable, guesses: GUESSES.source, cursor: 0 }];
    if (!draft) return;
    const lead = prefix.slice(-GUESSES.draft.length);
    const tokens = [...lead, ...tokenizer.encode(draft).slice(0, DECODER_LIMIT)];
    this.corpora.unshift({ tokens, guesses: GUESSES.draft, cursor: 0 });
  }

  guess(written: readonly number[], most: number): number[] {
    if (most <= 0) return [];
    const matches = this.corpora.map((corpus) => ({ corpus, ...longestMatch(corpus, written) }));
    const { corpus, length, next } = matches.reduce((best, match) => (match.length > best.length ? match : best));
    if (length === 0 || (length === 1 && written.length > 1 && !NAME.test(this.tokenizer.piece(written.at(-1)!))))
      return [];
    corpus.cursor = next;
    const tokens = corpus.tokens.slice(next, next + Math.min(most, corpus.guesses[length]!));
    const count = tokens.includes(-1) ? tokens.indexOf(-1) : tokens.length;
    // With the certain token, make an even number of rows: past a few, an odd one reads the weights a second time.
    return tokens.slice(0, count > 3 && count % 2 === 0 ? count - 1 : count);
  }
}

function longestMatch({ tokens, guesses, cursor }: Corpus, written: readonly number[]) {
  const longest = Math.min(guesses.length - 1, written.length);
  let best = { length: 0, next: 0 };
  for (let i = 1; i <= tokens.length; i++) {
    const next = (cursor + i) % tokens.length;
    let length = 0;
    while (length < Math.min(longest, next) && tokens[next - 1 - length] === written.at(-1 - length)) length++;
    if (length > best.length) best = { length, next };
  }
  return best;
}

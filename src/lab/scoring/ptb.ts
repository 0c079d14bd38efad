import { RULES } from "./ptb-rules.js";

const PUNCTUATION = new Set(["", "''", "'", "``", "`", ".", "?", "!", ",", ":", "-", "--", "...", ";"]);

/** Most tokens are plain words, which need no contest between the rules. */
const PLAIN_WORD = /(?!cannot|gonna|wanna|gotta|lemme|gimme)[a-z]+(?=[ \n]|, )/iy;

/** The reference tool reads UTF-16 units, so that it drops whatever lies beyond them, such as emoji. */
const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;
const LINE_BREAK = /[\n-\r\u0085\u2028\u2029]/g;

/**
 * The COCO scorer's preprocessing: Penn Treebank tokens, lower-cased, without punctuation, joined by spaces.
 * As there, the texts are one stream: a final "g." loses its stop if the next text opens with a word like "The".
 */
export function tokenisePtb(texts: readonly string[]): string[] {
  const stream = texts.map((text) => `${text.replace(LINE_BREAK, " ").replace(ASTRAL, "\ufffd")}\n`).join("");
  const tokenised: string[] = [];
  let tokens: string[] = [];
  for (let at = 0; at < stream.length;) {
    if (stream[at] === "\n") {
      tokenised.push(tokens.join(" "));
      tokens = [];
      at++;
    } else if (stream[at] === " ") {
      at++;
    } else {
      const { token, length } = tokenAt(stream, at);
      if (!PUNCTUATION.has(token)) tokens.push(token.toLowerCase());
      at += length;
    }
  }
  return tokenised;
}

/** A character that no rule takes gives an empty token. */
function tokenAt(stream: string, at: number): { token: string; length: number } {
  PLAIN_WORD.lastIndex = at;
  const word = PLAIN_WORD.exec(stream)?.[0];
  if (word) return { token: word, length: word.length };

  let best = { token: "", length: 1 };
  let longest = 0;
  for (const { pattern, rewrite } of RULES) {
    pattern.lastIndex = at;
    const match = pattern.exec(stream);
    if (!match || match[0].length <= longest) continue;
    longest = match[0].length;
    const text = match[0].slice(0, longest - (match.groups?.next?.length ?? 0));
    best = { token: (rewrite?.(text) ?? text).replaceAll("\u00ad", ""), length: text.length };
  }
  return best;
}

import { objectsOf, relationWords, valuesOf, type Fact } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";
import type { Range } from "../text/mentions.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import type { Passage } from "../text/passage.js";
import { isGrammar, stem, tokenise, type Token } from "../text/tokens.js";
import { isFiller, unitImpliedBy } from "../../core/language/units.js";
import { isAltered } from "./identifiers.js";
import { houseTokens } from "./style.js";

/** The fact's values that the text lacks. Given a sentence, the objects must be named in that one. */
export function missingValues(passage: Passage, fact: Fact, sentence?: number): string[] {
  const isHeld = (value: string): boolean =>
    passage.mentions.has(value, fact.wiki) && !isAltered(passage.mentions, value);
  const isHere = (value: string): boolean => sentence === undefined || passage.naming(value, fact.wiki).has(sentence);
  return [
    ...[fact.subject].filter((value) => !isHeld(value)),
    ...objectsOf(fact).filter((value) => !isHeld(value) || !isHere(value)),
  ];
}

/** Where a predicate's verb does not share its stem. */
const VERB_OF = new Map(Object.entries({ birth: "born", death: "died", leader: "led" }));

/** The words, numbers and units that a graph backs. */
export class Backing {
  private readonly words = new Set<string>();
  private readonly stems = new Set<string>();
  private readonly unitsOfNumber = new Map<string, Set<string>>();
  private readonly covered: Uint8Array;
  /** Where each token that the house style backs starts. */
  private readonly styled: Set<number>;

  constructor(private readonly passage: Passage) {
    this.covered = new Uint8Array(passage.text.length);
    const seen = new Set<string>();
    for (const fact of passage.facts) {
      const relation = tokenise(relationWords(fact));
      const implied = [...relation.flatMap((token) => unitImpliedBy(token.key) ?? []), ...(fact.style?.units ?? [])];
      for (const token of [...relation, ...tokenise(fact.subject)]) this.add(token, []);
      for (const token of [fact.object, ...objectsOf(fact)].flatMap(tokenise)) this.add(token, implied);
      for (const { key } of relation) this.stems.add(stem(key)).add(stem(VERB_OF.get(key) ?? key));
      for (const value of valuesOf(fact)) {
        if (seen.has(value)) continue;
        seen.add(value);
        for (const { start, end } of passage.mentions.find(value, fact.wiki).flat()) this.covered.fill(1, start, end);
      }
    }
    this.styled = new Set(houseTokens(passage, this.isValue).map(({ start }) => start));
  }

  readonly isValue = ({ start, end }: Token): boolean => this.covered.subarray(start, end).includes(1);

  /** Names, numbers, dates and units in the text that no fact holds. */
  unsupported(): Unsupported[] {
    const found: Unsupported[] = [];
    const { text } = this.passage;
    for (const token of this.passage.mentions.tokens) {
      const kind = token.kind === "word" ? this.isStrayName(token) && "name" : this.isStrayNumber(token) && "number";
      if (!kind) continue;
      const last = found.at(-1);
      const continues = kind === "name" && last?.kind === kind && /^[ -]$/.test(text.slice(last.end, token.start));
      const start = continues ? (found.pop()?.start ?? 0) : token.start;
      found.push({ kind, text: text.slice(start, token.end), start, end: token.end });
    }
    return found;
  }

  /** The words within the range that come from no fact. */
  foreignWords({ start, end }: Range): Token[] {
    return tokenise(this.passage.text.slice(start, end))
      .map((token) => ({ ...token, start: token.start + start, end: token.end + start }))
      .filter((token) => token.kind === "word" && !this.backsWord(token));
  }

  private add(token: Token, implied: readonly string[]): void {
    if (token.kind === "word") this.words.add(token.key).add(`${token.key}s`).add(token.key.replace(/s$/, ""));
    // A date backs its own month and year.
    const keys = token.kind === "date" ? [token.key, token.key.slice(0, 7), token.key.slice(0, 4)] : [token.key];
    for (const key of keys) {
      this.unitsOfNumber.set(key, new Set([...(this.unitsOfNumber.get(key) ?? []), ...token.units, ...implied]));
    }
  }

  private backsWord(token: Token): boolean {
    return (
      this.covered[token.start] === 1 ||
      this.styled.has(token.start) ||
      this.words.has(token.key) ||
      this.stems.has(stem(token.key)) ||
      isGrammar(token.key)
    );
  }

  private isStrayName(token: Token): boolean {
    if (this.backsWord(token)) return false;
    const word = this.passage.text.slice(token.start, token.end);
    if (/^\p{Ll}/u.test(word)) return !/^[a-z]+$/.test(token.key);
    const sentence = this.passage.sentences[this.passage.sentenceAt(token.start)];
    const opens = /^\W*$/.test(this.passage.text.slice(Math.max(sentence?.start ?? 0, token.start - 4), token.start));
    return !opens || !isEnglishWord(word);
  }

  private isStrayNumber(token: Token): boolean {
    if ((token.spelt && token.units.length === 0) || this.styled.has(token.start)) return false;
    const units = this.unitsOfNumber.get(token.key);
    // A bare year is found within a date, but does not back its day and month.
    if (!units)
      return (
        token.kind === "date" ||
        (this.covered[token.start] !== 1 && (token.kind !== "sign" || this.touchesValue(token)))
      );
    return token.units.some((unit) => !isFiller(unit) && !units.has(unit));
  }

  /** A sign against a value changes it, as in C++ or <5. */
  private touchesValue({ start, end }: Token): boolean {
    return this.covered[start - 1] === 1 || this.covered[end] === 1;
  }
}

import { objectsOf, relationWords, valuesOf } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";
import type { Range } from "../text/mentions.js";
import { remember } from "../../core/remember.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import type { Passage } from "../text/passage.js";
import { isGrammar, stem, tokenise, type Token } from "../text/tokens.js";
import { unitImpliedBy, unitOf } from "../../core/language/units.js";
import { Figures, monthOf } from "./figures.js";
import { houseTokens } from "./style.js";

/** Where a predicate's verb does not share its stem. */
const VERB_OF = new Map(Object.entries({ birth: "born", death: "died", leader: "led" }));

/** "CEO" tells a chief executive officer. */
const initialsOf = (words: string): string =>
  words.length > 60
    ? ""
    : words
        .toLowerCase()
        .split(" ")
        .flatMap((word) => (isGrammar(word) ? [] : word.charAt(0)))
        .join("")
        .replace(/^.$/, "");

/** The words, numbers and units that a graph backs. */
export class Backing {
  private readonly words = new Set<string>();
  private readonly stems = new Set<string>();
  private openings?: Set<string>;
  private readonly figures = new Figures();
  private readonly covered: Uint8Array;
  /** Where each token that the house style backs starts. */
  private readonly styled: Set<number>;

  constructor(private readonly passage: Passage) {
    this.covered = new Uint8Array(passage.text.length);
    const pieces = new Set<Range[]>();
    const relations = new Map<string, readonly Token[]>();
    for (const fact of passage.facts) {
      const relation = remember(relations, relationWords(fact), () => this.addWords(relationWords(fact)));
      const implied = [...relation.flatMap((token) => unitImpliedBy(token.key) ?? []), ...(fact.style?.units ?? [])];
      remember(relations, fact.subject, () => this.addWords(fact.subject));
      const unit = unitOf(fact.object.toLowerCase());
      if (unit) this.figures.addUnit(unit);
      for (const words of [fact.predicate, ...objectsOf(fact)]) this.words.add(initialsOf(words));
      for (const token of [fact.object, ...objectsOf(fact)].flatMap(tokenise)) this.add(token, implied);
      for (const { key } of relation) this.stems.add(stem(key)).add(stem(VERB_OF.get(key) ?? key));
      for (const places of valuesOf(fact).flatMap((value) => passage.mentions.find(value))) pieces.add(places);
    }
    for (const { start, end } of [...pieces].flat()) this.covered.fill(1, start, end);
    this.styled = new Set(houseTokens(passage, this.isValue).map(({ start }) => start));
  }

  readonly isValue = ({ start, end }: Token): boolean => this.covered.subarray(start, end).includes(1);

  /** Names, numbers, dates and units in the text that no fact holds. */
  unsupported(): Unsupported[] {
    const found: Unsupported[] = [];
    const { text } = this.passage;
    const { tokens } = this.passage.mentions;
    for (const [index, token] of tokens.entries()) {
      const near = (): Token[] => tokens.slice(Math.max(0, index - 3), index + 4);
      const kind =
        token.kind === "word" ? this.isStrayName(token) && "name" : this.isStrayNumber(token, near()) && "number";
      if (!kind) continue;
      const last = found.at(-1);
      const continues = kind === "name" && last?.kind === kind && /^[ -]$/.test(text.slice(last.end, token.start));
      const start = continues ? (found.pop()?.start ?? 0) : token.start;
      found.push({ kind, text: text.slice(start, token.end), start, end: token.end });
    }
    return found;
  }

  /** The sentence's words that come from no fact. */
  foreignWords(sentence: number): Token[] {
    return this.passage.tokensOf(sentence).filter((token) => token.kind === "word" && !this.backsWord(token));
  }

  private addWords(text: string): readonly Token[] {
    const tokens = tokenise(text);
    for (const token of tokens) this.add(token, []);
    return tokens;
  }

  private add(token: Token, implied: readonly string[]): void {
    if (token.kind === "word") this.words.add(token.key).add(`${token.key}s`).add(token.key.replace(/s$/, ""));
    else this.figures.add(token, implied);
    if (token.kind === "date") this.words.add(monthOf(token));
  }

  /** A name such as "Cornish" or "Wi-Fi" may follow from the facts though none holds it. A misspelt one does not. */
  mayFollow({ kind, text }: Unsupported): boolean {
    this.openings ??= new Set([...this.words].map((word) => word.slice(0, 3)));
    const isMisspelt = ({ key }: Token): boolean =>
      !isEnglishWord(key) && key.length > 3 && Boolean(this.openings?.has(key.slice(0, 3)));
    return kind === "name" && !tokenise(text).some(isMisspelt);
  }

  isHouseWord({ start }: Token): boolean {
    return this.styled.has(start);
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
    if (/^['’]t\b/.test(this.passage.text.slice(token.end, token.end + 3))) return false;
    if (/^\p{Ll}/u.test(word)) return !/^[a-z]+$/.test(token.key);
    const sentence = this.passage.sentences[this.passage.sentenceAt(token.start)];
    const { text } = this.passage;
    const opens = /^\W*$|[:;] $/.test(text.slice(Math.max(sentence?.start ?? 0, token.start - 4), token.start));
    // Headings and labels have capitals on common words.
    const kind = sentence?.block.kind;
    const isTitle = kind === "heading" || (kind === "item" && /^[^.;:]*:/.test(text.slice(token.end, token.end + 40)));
    return !(opens || isTitle || word === "I") || !isEnglishWord(word);
  }

  private isStrayNumber(token: Token, near: readonly Token[]): boolean {
    const { figures } = this;
    if ((token.spelt && token.units.length === 0) || this.styled.has(token.start) || token.key === "#") return false;
    const isBacked = figures.backs(token);
    if (isBacked !== undefined) return !isBacked;
    const before = this.passage.text.slice(Math.max(0, token.start - 16), token.start);
    if (token.kind === "number" && (figures.isDay(token, near) || figures.isRounded(token, before))) return false;
    // A bare year is found within a date, but does not back its day and month.
    return (
      token.kind === "date" || (this.covered[token.start] !== 1 && (token.kind !== "sign" || this.touchesValue(token)))
    );
  }

  /** A sign against a value changes it, as in C++ or <5. */
  private touchesValue({ start, end }: Token): boolean {
    return this.covered[start - 1] === 1 || this.covered[end] === 1;
  }
}

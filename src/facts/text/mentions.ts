import { aliasesOf } from "./aliases.js";
import { isGrammar, tokenise, type Token } from "./tokens.js";
import { isFiller } from "../../core/language/units.js";

export interface Range {
  start: number;
  end: number;
}

/** A run of tokens that a text must keep together. "Lee County, Alabama" has two, which may stand apart. */
interface Piece {
  tokens: Token[];
  /** As the value has it. */
  text: string;
}

/** Keys are joined without spaces, so that "e-book" is "ebook"; numbers are fenced, so that "1 5" is not "15". */
const spell = (token: Token): string =>
  token.kind === "number" || token.kind === "date" ? `\0${token.key}\0` : token.key;

function piecesOf(value: string, wiki: boolean): Piece[] {
  // "English language" is told by "English", and the title "Mercury (planet)" by "Mercury".
  const named = wiki ? value.replace(/ \([^()]*\)(?=$|,)/, "") : value;
  const core = named.replace(/(?<=^\p{Lu}.*) (language|music|people|cuisine)$/u, "");
  const tokens = tokenise(core);
  const runs: Token[][] = [[]];
  tokens.forEach((token, index) => {
    // "President of Turkey" may be told as "Turkey's President", but "in stock" is not "out of stock".
    const mayGo = wiki ? isGrammar(token.key) : token.key === "and" || (token.key === "the" && index === 0);
    const standsAlone = /^\s?$/.test(core.charAt(token.start - 1)) && /^\s$/.test(core.charAt(token.end));
    const joins = mayGo && standsAlone && (token.key === "the" || core.startsWith(token.key, token.start));
    if (joins || /[,;()&]|:\s|\s-/.test(core.slice(tokens[index - 1]?.end ?? 0, token.start))) runs.push([]);
    if (!joins) runs.at(-1)?.push(token);
  });
  const pieces = runs
    .filter((run) => run.length > 0)
    .map((run) => ({ tokens: run, text: core.slice(run[0]?.start, run.at(-1)?.end) }));
  return [...new Map(pieces.map((piece) => [piece.text, piece])).values()];
}

const SORTED_LENGTH = 48;

/** Finds values in one text, however they are cased, spaced or inflected. A look-up does not scan the text. */
export class Mentions {
  readonly tokens: Token[];
  private readonly stream: string;
  /** From an offset in `stream` to the token that starts there. */
  private readonly tokenAt = new Map<number, number>();
  private readonly suffixes: { text: string; offset: number }[];
  private readonly known = new Map<string, Range[][]>();

  constructor(readonly text: string) {
    this.tokens = tokenise(text);
    let stream = "";
    for (const [index, token] of this.tokens.entries()) {
      this.tokenAt.set(stream.length, index);
      stream += spell(token);
    }
    this.suffixes = [...this.tokenAt.keys()]
      .map((offset) => ({ text: stream.slice(offset, offset + SORTED_LENGTH), offset }))
      .sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
    this.tokenAt.set(stream.length, this.tokens.length);
    this.stream = stream;
  }

  /** For each piece of the value, the places where it stands. The first piece is the name proper. */
  find(value: string, wiki = false): Range[][] {
    const key = `${Number(wiki)}${value}`;
    let found = this.known.get(key);
    if (!found) {
      const pieces = piecesOf(value, wiki);
      found = pieces.length > 0 ? pieces.map((piece) => this.findPiece(piece, wiki)) : [this.verbatim(value)];
      this.known.set(key, found);
    }
    return found;
  }

  has(value: string, wiki = false): boolean {
    return this.find(value, wiki).every((places) => places.length > 0);
  }

  verbatim(value: string): Range[] {
    const places: Range[] = [];
    for (
      let start = this.text.indexOf(value);
      value && start >= 0;
      start = this.text.indexOf(value, start + value.length)
    ) {
      places.push({ start, end: start + value.length });
    }
    return places;
  }

  private findPiece({ tokens: piece, text }: Piece, wiki: boolean): Range[] {
    const key = piece.map(spell).join("");
    // Williams is not the plural of William, but DBpedia capitalises common nouns too.
    const inflects = key.length > 3 && (wiki || /(^| )\p{Ll}+$/u.test(text));
    const plurals = inflects ? [`${key}s`, `${key}es`, key.replace(/y$/, "ies"), key.replace(/s$/, "")] : [];
    const runs = [...new Set([key, ...plurals, ...aliasesOf(key)])].flatMap((form) => this.runsSpelling(form));
    // A year alone is also told by a date within it.
    if (/^\0\d{4}\0$/.test(key)) runs.push(...this.startingWith(`${key.slice(0, -1)}-`).map((at) => this.runOf(at, 1)));
    const measures = piece.filter((token) => token.units.length > 0);
    return (
      runs
        .filter((run) => measures.every((measure) => run.some((token) => hasUnits(token, measure))))
        .map((run) => ({ start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 }))
        // The grade A is not the article, nor the country IN the preposition.
        .filter(({ start }) => !(isGrammar(key) && /^\p{Lu}+$/u.test(text)) || this.text.startsWith(text, start))
        .sort((a, b) => a.start - b.start)
    );
  }

  private runsSpelling(form: string): Token[][] {
    return this.startingWith(form).flatMap((offset) => {
      const end = this.tokenAt.get(offset + form.length);
      return end === undefined ? [] : [this.tokens.slice(this.tokenAt.get(offset), end)];
    });
  }

  private runOf(offset: number, length: number): Token[] {
    const first = this.tokenAt.get(offset) ?? 0;
    return this.tokens.slice(first, first + length);
  }

  private startingWith(form: string): number[] {
    const prefix = form.slice(0, SORTED_LENGTH);
    const offsets: number[] = [];
    for (let at = firstIndex(this.suffixes, (suffix) => suffix.text >= prefix); ; at++) {
      const suffix = this.suffixes[at];
      if (!suffix?.text.startsWith(prefix)) return offsets;
      if (this.stream.startsWith(form, suffix.offset)) offsets.push(suffix.offset);
    }
  }
}

const unitsOf = ({ units }: Token): string =>
  units
    .filter((unit) => !isFiller(unit))
    .map((unit) => ` ${unit} `)
    .join("");

const hasUnits = (token: Token, measure: Token): boolean =>
  token.key === measure.key && unitsOf(token).includes(unitsOf(measure));

/** Binary search for where `reached` turns true; the length if it never does. */
export function firstIndex<Item>(items: readonly Item[], reached: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

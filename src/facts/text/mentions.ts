import { spellingsOf } from "../wording/dictionary.js";
import { aliasesOf } from "./aliases.js";
import { isGrammar, tokenise, type Token } from "./tokens.js";
import { isEnglishWord } from "../../core/language/nlp.js";
import { memoised, remember } from "../../core/remember.js";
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

/** A plain word, which another text may put its own way. Names, numbers and codes it may not. */
const isPlain = (value: string, { kind, key, start }: Token, before?: Token): boolean =>
  kind === "word" &&
  /\p{Ll}/u.test(value.charAt(start)) &&
  (isEnglishWord(key) ||
    spellingsOf(key).includes(key) ||
    value.startsWith("c. ", start) ||
    (before?.kind === "number" && before.end < start));

/** With `core`, only the pieces that hold no plain word. */
function piecesOf(value: string, core: boolean): Piece[] {
  // "English language" is told by "English".
  const whole = value.replace(/^(\p{Lu}.*) (?:language|music|people|cuisine)$/u, "$1");
  // The core of "Mercury (planet)" is Mercury, and that of "Order PO-77" is PO-77, and an age needs no "years".
  const [, noun = "", code] = /^(\p{Lu}\p{Ll}+) ((?=\S*\d)\S{3,})$/u.exec(whole) ?? [];
  const [, age] = /^(\d+) years$/.exec(whole) ?? [];
  const named = !core ? whole : age ? age : code && isEnglishWord(noun) ? code : whole.replace(/ \([^()\d]*\)$/, "");
  const tokens = tokenise(named);
  const isWorded = core && (/\s/.test(named) || /^[\p{Ll}'-]+$/u.test(named));
  const runs: Token[][] = [[]];
  tokens.forEach((token, index) => {
    const standsAlone = /^\s?$/.test(named.charAt(token.start - 1)) && /^\s$/.test(named.charAt(token.end));
    const joins = standsAlone && (token.key === "the" ? index === 0 : named.startsWith("and ", token.start));
    const goes = joins || (isWorded && isPlain(named, token, tokens[index - 1]));
    if (goes || /[,;()&]|:\s|\s-/.test(named.slice(tokens[index - 1]?.end ?? 0, token.start))) runs.push([]);
    if (!goes) runs.at(-1)?.push(token);
  });
  const pieces = runs
    .filter((run) => run.length > 0)
    .map((run) => ({ tokens: run, text: named.slice(run[0]?.start, run.at(-1)?.end) }));
  return [...new Map(pieces.map((piece) => [piece.text, piece])).values()];
}

const [coreOf, wholeOf] = [memoised((value) => piecesOf(value, true)), memoised((value) => piecesOf(value, false))];

const SORTED_LENGTH = 48;
const FEW = 16;

/** Finds values in one text, however they are cased, spaced or inflected. A look-up does not scan the text. */
export class Mentions {
  readonly tokens: readonly Token[];
  private readonly stream: string;
  /** From an offset in `stream` to the token that starts there. */
  private readonly tokenAt = new Map<number, number>();
  private readonly suffixes: { text: string; offset: number }[];
  private readonly ofValue = new Map<string, Range[][]>();
  private readonly ofPiece = new Map<string, Range[]>();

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

  /** For each piece of the value, or else of its core, the places where it stands. The first is the name proper. */
  find(value: string): Range[][] {
    const core = this.has(value) ? [] : this.placesOf(value, true);
    return core.length > 0 ? core : this.placesOf(value, false);
  }

  has(value: string): boolean {
    return this.placesOf(value, false).every((places) => places.length > 0);
  }

  /** Whether the text has the value's names, numbers and codes, however it puts the plain words among them. */
  hasCore(value: string): boolean {
    return this.has(value) || this.placesOf(value, true).every((places) => places.length > 0);
  }

  /** Where the value stands in one run, with the punctuation around it if that is there too. */
  whole(value: string): Range[] {
    const tokens = tokenise(value);
    if (tokens.length === 0) return this.verbatim(value);
    const [head, tail] = [value.slice(0, tokens[0]?.start), value.slice(tokens.at(-1)?.end)];
    return this.runsSpelling(tokens.map(spell))
      .map(rangeOf)
      .map(({ start, end }) => ({
        start: this.text.endsWith(head, start) ? start - head.length : start,
        end: this.text.startsWith(tail, end) ? end + tail.length : end,
      }));
  }

  private verbatim(value: string): Range[] {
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

  private placesOf(value: string, core: boolean): Range[][] {
    return remember(this.ofValue, `${Number(core)}${value}`, () => {
      if (tokenise(value).length === 0) return [this.verbatim(value)];
      return (core ? coreOf : wholeOf)(value).map((piece) =>
        remember(this.ofPiece, piece.text, () => this.findPiece(piece)),
      );
    });
  }

  private findPiece({ tokens: piece, text }: Piece): Range[] {
    const spelt = piece.map(spell);
    const key = spelt.join("");
    const plurals = key.length > 3 ? [`${key}s`, `${key}es`, key.replace(/y$/, "ies"), key.replace(/s$/, "")] : [];
    // Williams is not the plural of William, but "desserts" is that of Dessert.
    const inflects = (run: Token[]): boolean =>
      /\p{Ll}/u.test(text.charAt(text.lastIndexOf(" ") + 1) + this.text.charAt(run.at(-1)?.start ?? 0));
    const runs = [
      ...this.runsSpelling(spelt),
      ...aliasesOf(key).flatMap((alias) => this.runsSpelling([alias])),
      ...[...new Set(plurals)]
        .filter((plural) => plural !== key && !key.endsWith("\0"))
        .flatMap((plural) => this.runsSpelling([plural]).filter(inflects)),
    ];
    // A year alone is also told by a date within it.
    const dates = /^\0\d{4}\0$/.test(key) ? this.startingWith(`${key.slice(0, -1)}-`) : [];
    const measures = piece.filter((token) => token.units.length > 0);
    return (
      [...runs, ...dates.map(({ offset }) => this.runOf(offset, 1))]
        .filter((run) => measures.every((measure) => run.some((token) => hasUnits(token, measure))))
        .map(rangeOf)
        // The grade A is not the article, nor the country IN the preposition.
        .filter(({ start }) => !(isGrammar(key) && /^\p{Lu}+$/u.test(text)) || this.text.startsWith(text, start))
        .sort((a, b) => a.start - b.start)
    );
  }

  /** Thousands of addresses may begin alike, so a long form is looked up by its rarest stretch. */
  private runsSpelling(spelt: readonly string[]): Token[][] {
    const form = spelt.join("");
    let best = { skipped: 0, ...this.span(form) };
    for (let [index, skipped] = [0, 0]; form.length > SORTED_LENGTH && best.to - best.from > FEW; index++) {
      if ((skipped += spelt[index]?.length ?? 0) >= form.length) break;
      const span = this.span(form.slice(skipped));
      if (span.to - span.from < best.to - best.from) best = { skipped, ...span };
    }
    return this.suffixes.slice(best.from, best.to).flatMap(({ offset }) => {
      const start = offset - best.skipped;
      const [first, end] = [this.tokenAt.get(start), this.tokenAt.get(start + form.length)];
      const isThere = first !== undefined && end !== undefined && this.stream.startsWith(form, start);
      return isThere ? [this.tokens.slice(first, end)] : [];
    });
  }

  private runOf(offset: number, length: number): Token[] {
    const first = this.tokenAt.get(offset) ?? 0;
    return this.tokens.slice(first, first + length);
  }

  private startingWith(form: string): { offset: number }[] {
    const { from, to } = this.span(form);
    return this.suffixes.slice(from, to);
  }

  private span(form: string): { from: number; to: number } {
    const prefix = form.slice(0, SORTED_LENGTH);
    return {
      from: firstIndex(this.suffixes, ({ text }) => text >= prefix),
      to: firstIndex(this.suffixes, ({ text }) => text > prefix && !text.startsWith(prefix)),
    };
  }
}

const rangeOf = (run: readonly Token[]): Range => ({ start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0 });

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

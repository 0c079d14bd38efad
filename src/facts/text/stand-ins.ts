import { mapValues, relationWords, valuesOf, type Fact } from "../fact.js";
import { capital, fold, holdsWords, replaceWords } from "../../core/language/fold.js";
import { Mentions } from "./mentions.js";
import { isProse } from "./prose.js";

/** Short made-up names that the adapter was trained to copy. Neighbours differ in both letters. */
export const STAND_INS = Array.from({ length: 77 }, (_, n) => "QZVJWYG".charAt(n % 7) + "xqzjvfckbdp".charAt(n % 11));

/** Longer values are quoted whole instead of being retold. */
const LONGEST = 120;

/** What a model garbles or mistakes for a marker: markup, addresses, codes, long digit strings, a closing sign. */
const FRAGILE = /[[\]|_@=+*#"“”]|:\/\/|\d{11}|\p{L}-$|[!?] \p{L}|[^\S ]| {2}/u;

/** It keeps its small letter at the start of a sentence, as `npm` and `billing-api` must. */
const IDENTIFIER = /^(?:[a-z][a-z\d]*(?:[-./][a-z\d]+)+|[b-df-hj-np-tv-xz]{2,})$/;

export interface DisguiseOptions {
  /** The characters that the model cannot write. */
  unspellable: readonly string[];
  /** Values to hide whatever they hold. */
  always?: ReadonlySet<string>;
  standIns?: readonly string[];
}

/**
 * Shows a model only what it can copy, and puts the true values back afterwards. Accented Latin words lose their
 * accents; anything else that is fragile, long or unspellable is replaced by a stand-in.
 */
export class Disguise {
  readonly facts: Fact[];
  private readonly standInOf = new Map<string, string>();
  /** From a folded word, in lower case, to its true spelling. */
  private readonly accented = new Map<string, string>();
  /** Values whose accents, punctuation or inner capitals the model may not keep. */
  private readonly folded: string[] = [];

  constructor(facts: readonly Fact[], { unspellable, always, standIns = STAND_INS }: DisguiseOptions) {
    const values = new Set(facts.flatMap(valuesOf));
    const relations = facts.flatMap((fact) => [
      fact.predicate,
      ...(fact.qualifiers ?? []).map(({ predicate }) => predicate),
    ]);
    const taken = new Set([...values, ...facts.map(relationWords)].flatMap(wordsOf).map(keyOf));
    const free = standIns.filter((standIn) => !taken.has(standIn.toLowerCase()));
    const spellings = spellingsOf([...values, ...relations]);
    const cannotSpell = (text: string): boolean => [...fold(text)].some((character) => unspellable.includes(character));
    const hide = (text: string): void => {
      if (!this.standInOf.has(text) && free.length > 0) this.standInOf.set(text, free.shift() ?? "");
    };

    // Two words that differ only in accents, or two values only in case, could not be told apart afterwards.
    const isAmbiguous = (word: string): boolean => fold(word) !== word && (spellings.get(keyOf(word))?.size ?? 0) > 1;
    const hasTwin = (value: string): boolean =>
      [...values].some((other) => !other.includes(value) && holdsWords(other, value));

    for (const value of values) {
      const isRestored = fold(value) !== value || / \p{Lu}|\p{Ll}\p{Lu}/u.test(value) || IDENTIFIER.test(value);
      const isFragile = value.length > LONGEST || FRAGILE.test(value) || cannotSpell(value);
      if (always?.has(value) || isFragile || wordsOf(value).some(isAmbiguous) || (isRestored && hasTwin(value)))
        hide(value);
      else if (isRestored) this.folded.push(value);
    }
    relations.filter(cannotSpell).forEach(hide);
    for (const word of [...this.folded, ...relations].flatMap(wordsOf)) {
      if (fold(word) !== word && !isAmbiguous(word)) this.accented.set(keyOf(word), word);
    }

    const relation = (predicate: string): string => this.standInOf.get(predicate) ?? withoutMarkers(predicate);
    this.facts = facts
      .map((fact) => mapValues(fact, (value) => this.standInOf.get(value) ?? fold(value)))
      .map(({ predicate, qualifiers, frame, ...fact }) => ({
        ...fact,
        predicate: relation(predicate),
        ...(qualifiers && {
          qualifiers: qualifiers.map((qualifier) => ({ ...qualifier, predicate: relation(qualifier.predicate) })),
        }),
        ...(frame !== undefined && { frame: withoutMarkers(frame) }),
      }));
  }

  /** A text as the model should see it. */
  hide(text: string): string {
    const longestFirst = [...this.standInOf].sort(([a], [b]) => b.length - a.length);
    let hidden = longestFirst.reduce((shown, [value, standIn]) => replaceWords(shown, value, standIn, "exact"), text);
    // Someone else's text may case, space or group a value in its own way.
    for (const [value, standIn] of longestFirst.filter(([, standIn]) => !hidden.includes(standIn))) {
      const [[place] = [], ...otherPieces] = new Mentions(hidden).find(value);
      const isOnePiece = place && otherPieces.length === 0;
      hidden = isOnePiece
        ? hidden.slice(0, place.start) + standIn + hidden.slice(place.end)
        : replaceWords(hidden, value, standIn);
    }
    return withoutMarkers(hidden);
  }

  /** The model's sentence with the true values in it. */
  restore(sentence: string): string {
    const values = new Map([...this.standInOf].map(([value, standIn]) => [standIn.toLowerCase(), value]));
    const word = /("?)([\p{L}\p{M}]+)("?)(\.$)?/gu;
    const unfolded = this.folded.reduce((text, value) => replaceWords(text, fold(value), value), sentence);
    return unfolded.replace(word, (_, open: string, found: string, close: string, stop: string = "") => {
      const value = values.get(found.toLowerCase());
      if (value === undefined) return open + this.reaccent(found) + close + stop;
      // A name that has quotation marks of its own reads badly inside a second pair.
      if (open && close && value.includes('"') && !isProse(value)) return value + stop;
      const quoted = (open && close) || isProse(value);
      const end = /[.!?]$/.test(value) && (quoted || value.endsWith(".")) ? "" : stop;
      return (quoted ? `"${value}"` : open + value + close) + end;
    });
  }

  private reaccent(word: string): string {
    const spelling = this.accented.get(keyOf(word));
    if (spelling === undefined) return word;
    return /^\p{Lu}/u.test(word) ? capital(spelling) : spelling;
  }
}

const withoutMarkers = (text: string): string =>
  fold(text).replaceAll("[", "(").replaceAll("]", ")").replaceAll("|", "/");

const wordsOf = (value: string): string[] => value.match(/[\p{L}\p{M}]+/gu) ?? [];

const keyOf = (word: string): string => fold(word).toLowerCase();

function spellingsOf(values: Iterable<string>): Map<string, Set<string>> {
  // Restoring "à" or "thé" by spelling alone would change every English "a" and "the".
  const spellings = new Map(
    "a an as at the in is it its on to of or be by he and no so".split(" ").map((word) => [word, new Set([word])]),
  );
  for (const word of [...values].flatMap(wordsOf)) {
    spellings.set(
      keyOf(word),
      (spellings.get(keyOf(word)) ?? new Set<string>()).add(word.charAt(0).toLowerCase() + word.slice(1)),
    );
  }
  return spellings;
}

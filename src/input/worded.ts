import { remember } from "../core/remember.js";
import type { Facts, Triple } from "../core/schemas.js";
import { isBlank } from "../core/triple-input.js";
import type { Literal, Statement, Worded } from "./formats/draft.js";
import { looksOpaque } from "./formats/opaque.js";
import { wikidataId } from "./formats/rdf/iri.js";
import type { Reason } from "./formats/skips.js";
import { wikidataDate } from "./formats/wikidata/dates.js";
import { isPredicateCode, looksWiki, predicateWords, wikiName } from "../core/language/labels.js";
import type { Context } from "./facts.js";
import { statementId } from "./ids.js";
import { literalText } from "./literals.js";
import type { Note } from "./qualifiers.js";

/** WebNLG's lines are in DBpedia's spelling, but a bar may also part values such as `fast_lru`, which are not. */
export function linesAreWiki(lines: Set<Triple>, style: Facts["names"] = "auto"): boolean {
  if (style !== "auto") return style === "wiki" && lines.size > 0;
  const all = [...lines];
  const hasWikiValue = all.some(
    ({ subject, object }) => looksWiki(subject) || looksWiki(object) || /^".*"$/.test(object),
  );
  return hasWikiValue && all.every(({ subject }) => !/\s/.test(subject));
}

const FREEBASE_ID = /^(\/[mg]\/|[mg]\.)[01][\da-z_]{2,}$/;

/** Q7 may be a car. It is an id only beside one of Wikidata's properties, or another, longer id. */
function hasUnnamedEnd({ subject, predicate, object, predicateId = predicate }: Triple): boolean {
  const ends = [subject, object];
  if (ends.some((end) => FREEBASE_ID.test(end))) return true;
  if (wikidataId(predicateId)?.startsWith("P")) return ends.some(wikidataId);
  return ends.every((end) => wikidataId(end)?.startsWith("Q")) && ends.some((end) => end.length > "Q99".length);
}

/** Finishes the triples that came in words. Their values stay as typed, unless they are ids that have a label. */
export class WordedTeller {
  private readonly words = new Map<string, string>();

  /** With `keepsBlanks`, a blank object is left for the engine to skip, so that `inputIndex` counts the file's triples. */
  constructor(
    private readonly context: Context,
    private readonly settings: { wiki: boolean; keepsBlanks: boolean },
  ) {}

  triplesOf(given: Worded): Triple[] {
    const { draft, names, filter, glossed, qualifiers } = this.context;
    const { notes, keyed, ...triple } = given;
    // They are several times the size of the triple, and are needed only once.
    if (notes) given.notes = undefined;
    let isUnnamed = false;
    const isWiki = this.settings.wiki && draft.lines.has(given);
    for (const part of ["subject", "predicate", "object"] as const) {
      const [text, identity] = [given[part], given[`${part}Id`]];
      const label =
        names.lookUp(identity ?? text) ?? (part === "predicate" ? undefined : names.ofRow(identity ?? text));
      triple[part] = part === "predicate" ? this.wordsOf(label ?? text) : (label ?? (isWiki ? wikiName(text) : text));
      isUnnamed ||= keyed === true && part !== "predicate" && label === undefined && looksOpaque(text);
      const isId = label !== undefined || (part === "predicate" && triple[part] !== text);
      if (isId) triple[`${part}Id`] = identity ?? text;
    }

    const date = triple.object.includes("T00:") && wikidataId(triple.predicateId ?? "") && wikidataDate(triple.object);
    if (date) triple.object = literalText(date);

    const { subject, predicate, object, predicateId = predicate } = triple;
    draft.skips.subject = triple.subjectId ?? subject;
    const idWith = (own = given.qualifiers) => given.id ?? statementId(given, own);
    const skip = (code: Reason, what = `${subject} | ${predicate} | ${object}`) => (
      draft.skips.add(code, predicate, () => what, idWith()),
      []
    );
    if (!filter.allows(filter.match(predicateId, predicate))) return skip("excluded");
    const isCode = isPredicateCode(given.predicate) && predicate === this.wordsOf(given.predicate);
    if (isCode && !glossed.has(predicateId)) return skip("opaque_id", `${subject} | ${given.predicate} | ${object}`);
    if (isUnnamed || hasUnnamedEnd(triple)) return skip("opaque_id");
    if (isBlank(object) && !this.settings.keepsBlanks) return skip("empty_object", `${subject} | ${predicate}`);
    const worded = notes?.map((note) => this.noteOf(note));
    const told = worded ? qualifiers.apply(subject, triple, worded) : triple;
    if (!told) return [];
    told.id = idWith(told.qualifiers);
    return [told];
  }

  private noteOf({ predicate, object, role, noise }: Statement): Note {
    const { names } = this.context;
    const [words, { value }] = [names.ofTerm(predicate), object as Literal];
    // A number that is also a row's id is still a number.
    const label = /^[\d.]+$/.test(value) ? undefined : (names.lookUp(value) ?? names.ofRow(value));
    return { predicate, words: words && this.wordsOf(words), value: label ?? value, role, noise };
  }

  private wordsOf(predicate: string): string {
    return remember(this.words, predicate, () => predicateWords(predicate) || predicate);
  }
}

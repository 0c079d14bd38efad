import { isPredicateCode, predicateWords } from "../../core/language/labels.js";
import { termsWithWords, termWithId } from "../../core/language/lexicon.js";
import { mayHoldBothWays } from "../../core/language/symmetry.js";
import { remember } from "../../core/remember.js";
import type { Frame, Triple } from "../../core/schemas.js";
import { fits } from "./fits.js";
import { grammarFrame } from "./grammar.js";
import { withS } from "./inflect.js";
import type { Lean } from "./lean.js";
import { isUnique } from "./nouns.js";
import { localName, phraseOf, type Phrase } from "./phrase.js";
import type { Kind } from "./values.js";

/** A predicate's frame, before it is fitted to a value. */
export type Choice = Pick<Frame, "frame" | "source" | "doubtful">;

/** What is known of a predicate, glossaries aside. */
export interface Meaning extends Phrase {
  /** The predicate in words. A vocabulary gives those of an id such as P31. */
  label: string;
  /** It is an id that no vocabulary here has. */
  opaque: boolean;
  symmetric: boolean;
  frameFor(kind: Kind, lean?: Lean): Choice;
}

const INFOBOX = /^dbp:|\/\/dbpedia\.org\/property\//;
const MOST_REMEMBERED = 5_000;
const meanings = new Map<string, Map<string | undefined, Meaning>>();
let remembered = 0;

/** Where only one is given, "a mayor of" is "the mayor of". */
const definite = (frame: string): string =>
  frame.replace(/(?<=^\{object\} (?:is|was) )an? (.+ of)(?= \{subject\}$)/, (whole, role: string) =>
    isUnique(role.split(" ")) ? `the ${role}` : whole,
  );

const lettersOf = (name: string): string => name.toLowerCase().replace(/\(s\)|[^\p{L}\p{N}]/gu, "");

/** A reader gives words, and keeps the name as it was spelt as the id. Its case tells `MENTORS` from `Mentors`, and mW from MW. */
function asSpelt(predicate: string, id = predicate): string {
  const name = localName(id);
  return id !== predicate && predicateWords(name) === predicate ? name : predicate;
}

/** Decided once for each predicate and kind of value. */
export function meaningOf({ predicate, predicateId }: Pick<Triple, "predicate" | "predicateId">): Meaning {
  const known = meanings.get(predicate)?.get(predicateId);
  if (known) return known;
  if (++remembered % MOST_REMEMBERED === 0) meanings.clear();

  const identified = termWithId(predicateId, predicate);
  const isCode = isPredicateCode(predicate) || (identified !== undefined && /[/:#_](?:P\d+|\d{6,})>?$/.test(predicate));
  const label = isCode ? identified?.label : undefined;
  const phrase = phraseOf(label ?? asSpelt(predicate, predicateId));
  // An infobox has headings, so its `battles` is no verb.
  if (INFOBOX.test(predicateId ?? predicate)) phrase.style = "heading";
  const words = phrase.words.join(" ");
  // A label of the user's or the file's own outranks the id.
  const isRelabelled =
    identified !== undefined &&
    ![identified.label, localName(predicateId ?? predicate)].some(
      (name) => lettersOf(name) === lettersOf(label ?? localName(predicate)),
    );
  const own = isRelabelled ? undefined : identified;
  const terms = own ? [own] : termsWithWords(words);
  const choices = new Map<string, Choice>();
  const choose = (kind: Kind, lean?: Lean): Choice => {
    const leaning: Phrase =
      lean === "plural verb"
        ? { ...phrase, words: phrase.words.with(0, withS(phrase.words[0] ?? "")), lean: "verb" }
        : { ...phrase, lean };
    const term = terms.find((candidate) => fits(candidate, kind, candidate === own));
    return term
      ? { frame: kind === "several" ? term.frame : definite(term.frame), source: "vocabulary", doubtful: false }
      : { ...grammarFrame(leaning, kind), source: "grammar" };
  };
  const meaning: Meaning = {
    ...phrase,
    label: label ?? predicateWords(predicate),
    opaque: isCode && !identified,
    symmetric: [identified ?? [], terms].flat().some((term) => term.symmetric) || mayHoldBothWays(words),
    frameFor: (kind, lean) => remember(choices, `${kind} ${lean}`, () => choose(kind, lean)),
  };
  meanings.set(
    predicate,
    (meanings.get(predicate) ?? new Map<string | undefined, Meaning>()).set(predicateId, meaning),
  );
  return meaning;
}

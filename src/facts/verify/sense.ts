import { isFalse, isFlag, relationWords, valuesOf, type Fact } from "../fact.js";
import { replaceWords } from "../../core/language/fold.js";
import { stem, stemsOf } from "../text/tokens.js";

// The model hardly notices one small word that turns a fact round or takes it back, so these are looked for plainly.

const DENIAL =
  /\b(not|no|never|none|neither|nor|without|cannot|false|lack\w*|free|non|out of|exclud\w+|prohibit\w*|forbid\w*|ban(s|ned)?|disa\w+)\b|n['’]t\b/i;

/** Words of a predicate that make its value a bound, and the words that keep it one. */
const BOUNDS = [
  [/\bmax(imum)?\b/i, /\b(max\w*|most|up to|top|highest|greatest|largest|peak|limit\w*|exceed\w*|more than|capped)\b/i],
  [/\bmin(imum)? /i, /\b(min\w*|least|lowest|smallest|down to|less than|below|or more|from)\b/i],
] as const;

/** Private-use characters, which stand for a fact's object and its other values. */
const [OBJECT, VALUE] = ["\uE000", "\uE001"];

const marked = (fact: Fact, sentence: string): string =>
  valuesOf(fact)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, value) => replaceWords(rest, value, value === fact.object ? OBJECT : VALUE), sentence);

const clausesOf = (words: string): string[] => words.split(/[,;]| (?:and|but|which|who|while|where) /);

/** Whether the sentence drops the fact's denial or bound, or adds a hedge of its own. */
export function changesSense(fact: Fact, sentence: string): boolean {
  const words = marked(fact, sentence);
  return losesSense(fact, words) || hedges(fact, words);
}

/** A fact that says "not" or "at most" is not stated by a sentence that says no such thing, however close it comes. */
function losesSense(fact: Fact, words: string): boolean {
  const relation = fact.wording ?? fact.predicate;
  const told = isFlag(fact) && !fact.wording ? negativeFlagIn(fact.predicate, words) : undefined;
  if (told !== undefined) return told === isFalse(fact);
  const denies = /\b(not|never|cannot)\b|n't\b/i.test(relation) !== isFalse(fact);
  const isDenied =
    DENIAL.test(words) || stemsOf(relation).some((root) => new RegExp(`\\b(un|in|non)-?${root}`, "i").test(words));
  return (denies && !isDenied) || BOUNDS.some(([said, kept]) => said.test(relation) && !kept.test(words));
}

/** "non refundable", "inactive" or "gluten free", with the word that it negates. */
const NEGATIVE = /^(?:is |has )?(?:(?:no|non|not)[ -]|non|un|in|dis)([a-z]{4,})|\b([a-z]{3,})[ -]free$/i;

/** Whether the words make a negative predicate true. Undefined for any other predicate, or if they lack its word. */
function negativeFlagIn(predicate: string, words: string): boolean | undefined {
  const [, afterPrefix, beforeFree] = NEGATIVE.exec(predicate) ?? [];
  const root = stem((afterPrefix ?? beforeFree ?? "").toLowerCase());
  if (!root) return undefined;
  const negated = new RegExp(`\\b(?:no |not |non[ -]?|un|in-?|dis)${root}|\\b${root}\\w*[ -]free\\b`, "i");
  const clause = clausesOf(words).find((part) => negated.test(part) || new RegExp(`\\b${root}`, "i").test(part));
  return clause === undefined ? undefined : negated.test(clause) !== DENIAL.test(clause.replace(negated, " "));
}

const DOUBT = /\b(?:may|might) (?:be|have)\b|\b(?:almost|allegedly|reportedly|supposedly|possibly|perhaps)\b|\?/i;
const DOUBTED =
  /\b(may|might|can|could|possib|potential|probab|likel|alleg|report|rumou?r|disput|side effect|risk)|\?/i;
const BOUND = new RegExp(`\\b(?:(?:less|more|fewer|greater) than|at (?:least|most)) (?:${OBJECT}|\\p{Sc}?\\d)`, "iu");
const BOUNDED = /\b(m(ax|in)(imum|imal)?|least|most|than|limit|exceeds?|over|under|above|below|threshold|required)\b/i;

/** Whether the sentence only asks, doubts or bounds what the fact says outright. */
function hedges(fact: Fact, words: string): boolean {
  if (fact.style) return false;
  const relation = relationWords(fact);
  // A number that is grouped differently is not marked.
  const own = words.includes(OBJECT) ? clausesOf(words).filter((clause) => clause.includes(OBJECT)) : [words];
  const isNumber = /^\P{L}?\d/u.test(fact.object);
  const isDoubted = (clause: string) => DOUBT.test(clause) && !DOUBTED.test(relation);
  return own.every((clause) => isDoubted(clause) || (isNumber && BOUND.test(clause) && !BOUNDED.test(relation)));
}

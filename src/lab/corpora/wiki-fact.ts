import { predicateWords, spoken, wikiName } from "../../core/language/labels.js";
import type { Fact } from "../../facts/fact.js";

/** A corpus's triple as a fact. */
export const wikiFact = ([subject, predicate, object]: readonly [string, string, string]): Fact => ({
  subject: spoken(wikiName(subject)),
  predicate: predicateWords(predicate),
  object: spoken(wikiName(object)),
  wiki: true,
});

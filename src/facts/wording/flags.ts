import { weightAs } from "./dictionary.js";
import { articleFor, isGerund, pastOf, presentBase, singularOf } from "./inflect.js";
import { isOpaque, sure, unsure, type Guess } from "./nouns.js";
import { happensBySelf, passiveAuxiliary } from "./verbs.js";
import {
  BE,
  DETERMINERS,
  HAVE,
  headOf,
  isAdjective,
  isAdverb,
  isParticiple,
  isPerson,
  MODALS,
  PREPOSITIONS,
  withArticle,
} from "./words.js";

/** "Yes" or "NO" is then the value itself. */
const TAKES_A_WORD =
  /^(?:answer|response|reply|vote|result|value|decision|verdict|status|country|code|symbol|name|title|default|outcome|language)$/;
/** They make an adjective of the noun before them, as in "gluten free". */
const CLOSES_ADJECTIVE =
  /^(?:free|safe|proof|friendly|ready|only|resistant|compliant|eligible|positive|negative|native|vegan|vegetarian|organic|kosher|halal|public|private|remote|online|offline|live|premium|default|waterproof|flammable|stock|source|time)$/;
const SAID_OF_A_NOUN =
  /^(?:required|needed|included|allowed|permitted|available|enabled|disabled|provided|supported|accepted|offered|present|given|obtained|received|paid|signed|completed|verified|confirmed|detected|installed|fitted|applied|filed|passed|granted|met)$/;

const describes = (word: string): boolean => isAdjective(word) || isParticiple(word) || CLOSES_ADJECTIVE.test(word);

/** "a smoker", but "dishwasher safe", "protein coding" and "in stock". */
function afterBe(words: readonly string[]): string {
  const [first = "", head] = [words[0], headOf(words)];
  const isPlain =
    PREPOSITIONS.has(first) ||
    DETERMINERS.has(first) ||
    first === "not" ||
    describes(head) ||
    describes(words.at(-1) ?? "") ||
    isGerund(head) ||
    !weightAs("noun", head) ||
    singularOf(head);
  return [...(isPlain ? [] : [articleFor(first)]), ...words].join(" ");
}

function afterVerb(words: readonly string[]): string {
  const isPlain =
    PREPOSITIONS.has(words[0] ?? "") ||
    words[0] === "been" ||
    isAdverb(words[0] ?? "") ||
    describes(words.at(-1) ?? "");
  return isPlain ? words.join(" ") : withArticle(words);
}

/** What a true flag says. A false one is its denial. */
export function flagFrame(given: readonly string[]): Guess {
  const words = given.length > 1 && /^(?:flag|indicator)$/.test(given.at(-1) ?? "") ? given.slice(0, -1) : given;
  const [first = "", ...rest] = words;
  const [phrase, last] = [words.join(" "), words.at(-1) ?? ""];
  const said = (...parts: string[]): Guess => ({
    frame: ["{subject}", ...parts].join(" ").trim(),
    doubtful: words.slice(1).some(isOpaque),
  });
  if (BE.has(first) && rest.length > 0) return said(first, afterBe(rest));
  if (HAVE.has(first) && rest.length > 0) return said(first === "have" ? "has" : first, afterVerb(rest));
  if (MODALS.has(first) && rest.length > 0) return said(phrase);
  if (TAKES_A_WORD.test(last) && !presentBase(first)) return unsure(`The ${phrase} of {subject} is {object}`);
  if (rest.length > 0 && SAID_OF_A_NOUN.test(last) && !isAdverb(words.at(-2) ?? "") && !PREPOSITIONS.has(first)) {
    const noun = words.slice(0, -1);
    if (/^(?:required|needed)$/.test(last))
      return said(last.replace(/e?d$/, last === "needed" ? "s" : "es"), withArticle(noun));
    return sure(`{subject} has ${withArticle(noun)} ${last}`);
  }
  const base = presentBase(first);
  if (
    base &&
    !(
      rest.length > 0 &&
      CLOSES_ADJECTIVE.test(last) &&
      rest.length === 1 &&
      weightAs("noun", base) > weightAs("verb", base)
    ) &&
    (rest.length > 0 || weightAs("verb", base) >= weightAs("noun", base) / 2)
  )
    return said(first, afterVerb(rest));
  const past = isParticiple(first) || pastOf(first)?.passive === false ? pastOf(first) : undefined;
  if (past && (!past.passive || (rest.length === 0 && happensBySelf(past.base) && !weightAs("adj", first))))
    return said(first, afterVerb(rest));
  if (past && rest.length > 0 && !PREPOSITIONS.has(rest[0] ?? "") && !describes(last) && !weightAs("adj", first))
    return unsure(`{subject} ${first} ${afterVerb(rest)}`);
  if (past && (rest.length === 0 || PREPOSITIONS.has(rest[0] ?? "")))
    return said(passiveAuxiliary(past.base, false), phrase);
  if (PREPOSITIONS.has(first) || describes(headOf(words)) || describes(last) || isPerson(last))
    return said("is", afterBe(words));
  return unsure(`{subject} has ${withArticle(words)}`);
}

import { isSymmetric, type Fact } from "../core/fact.js";
import { replaceWords } from "../text/fold.js";

/** Private-use characters, which mark the fact's parts in a sentence. */
const [SUBJECT, RELATION, OBJECT] = ["\uE000", "\uE001", "\uE002"];
const IS = " (?:is|was|are|were) (?:also )?";
const THE = "(?:the )?";

/** "Mary is the mother of Tom", and its kin. */
const asNoun = (holder: string, value: string): RegExp[] =>
  [
    `${value}(?:,|,? who|,? which)?(?:${IS}| )the ${RELATION} of ${THE}${holder}`,
    `${value}, [^,]+,${IS}the ${RELATION} of ${THE}${holder}`,
    `${RELATION} of ${THE}${holder}${IS}${THE}${value}`,
    `${holder}['’]s? ${RELATION}(?:${IS}| )${THE}${value}`,
    `${value}${IS}${THE}${holder}['’]s? ${RELATION}`,
  ].map((pattern) => new RegExp(pattern));

/** "Oslo is located in Norway", "Acme employs Tom". */
const asVerb = (subject: string, object: string): RegExp[] => [
  new RegExp(`(?:^|^[Tt]he |, |and )${subject}(?:${IS}| )${RELATION} ${THE}${object}`),
];

const FORMS = {
  noun: { right: asNoun(SUBJECT, OBJECT), reversed: asNoun(OBJECT, SUBJECT) },
  verb: { right: asVerb(SUBJECT, OBJECT), reversed: asVerb(OBJECT, SUBJECT) },
};

/** "Iron is the type of metal" says that iron's type is metal. */
const CLASSIFYING = /\b(type|kind|class|category|form|sort|genre|species|variety|model|brand|colou?r)$/;

/** "A member of" may be what a loose `member` means. "A parent of" is never what `parent` does. */
const KIN = /\ban? (?=(?:grand)?(?:parent|child|son|daughter)\b)/g;

/** Not also plural nouns, as `sponsors` is, so they have one reading. */
const ACTIVE = /^(follow|precede|succeed|supersede|replace|own|employ|operate|manage|include|contain|require)s$/;
/** Articles and the other names of a list, between a verb and its object. */
const LISTED = "(?:(?:\\p{Lu}[^\\s.]*|the|and) )*";
/** Of the same subject, so without a relative pronoun. */
const EARLIER_CLAUSE = "(?:(?: (?!which|who|that)[^\\s,;]+)+ and)?";

/** "A followed B and C" does not say that A is followed by C, nor "A is followed by B" that it follows B. */
function hasOtherVoice(predicate: string, marked: string): boolean {
  const active = ACTIVE.exec(predicate)?.[1]?.replace(/e$/, "");
  const passive = /^(\p{Ll}+)ed by$/u.exec(predicate)?.[1];
  const verb = active ? `${IS}${active}ed by` : passive && ` ${passive}(?:ed|e?s)`;
  return (
    Boolean(verb) &&
    new RegExp(`(?:^(?:[Tt]he )?${SUBJECT}|^It)${EARLIER_CLAUSE}${verb} ${LISTED}${OBJECT}`, "u").test(marked)
  );
}

/** Whether the sentence has the predicate's own words with the two ends swapped. The model is weakest at this. */
export function isReversed(fact: Fact, sentence: string): boolean {
  const relation = fact.predicate.replace(/^(is|was|has) /, "");
  if (fact.wording || isSymmetric(fact) || CLASSIFYING.test(relation) || /^\P{L}/u.test(fact.object)) return false;
  const marked = [
    [fact.subject, SUBJECT],
    [fact.object, OBJECT],
    [relation, RELATION],
  ]
    .sort(([a], [b]) => b!.length - a!.length)
    .reduce((text, [words, mark]) => replaceWords(text, words!, mark!), sentence.replace(KIN, "the "));
  if (hasOtherVoice(relation, marked)) return true;
  const isVerb = / (of|in|by|to|at|on|from|for)$/.test(relation);
  const forms = isVerb ? [FORMS.verb] : /(s|ed)$/.test(relation) ? [FORMS.noun, FORMS.verb] : [FORMS.noun];
  const has = (patterns: RegExp[]) => patterns.some((pattern) => pattern.test(marked));
  return forms.some(({ reversed }) => has(reversed)) && !forms.some(({ right }) => has(right));
}

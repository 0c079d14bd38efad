import { isSymmetric, type Fact } from "../fact.js";
import { replaceWords } from "../../core/language/fold.js";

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

const VERB = /^(\p{Ll}{3,}?)(e?s|ed)$/u;
/** `sponsors` may be a plural noun, and `directed` short for "directed by". */
const MAY_BE_PASSIVE =
  /(ed|[eo]rs|ants|ents)$|^(cause|influence|host|coach|judge|guard|captain|pilot|guide|lead|head|chair|source|referee|witness)e?s$/;
/** A payee is paid, and does not pay. An attendee does attend. */
const RECIPIENT =
  /^(pay|assign|grant|address|appoint|nomin|employ|interview|train|ment|invit|award|consign|transfer)ee$/;
/** Articles and the other names of a list, between a verb and its object. */
const LISTED = "(?:(?:[\\p{Lu}\\d][^\\s.]*|the|and) )*";
/** Of the same subject, so without a relative pronoun. */
const EARLIER_CLAUSE = "(?:(?: (?!which|who|that)[^\\s,;]+)+ and)?";

/** "A followed B and C" does not say that A is followed by C, nor "A is followed by B" that it follows B. */
function hasOtherVoice(predicate: string, marked: string, hasPredicate: (predicate: string) => boolean): boolean {
  const root = VERB.exec(predicate)?.[1];
  const isActive = root && (!MAY_BE_PASSIVE.test(predicate) || hasPredicate(`${root}ed by`));
  const active = isActive ? root : RECIPIENT.exec(predicate)?.[1];
  const passive = /^(\p{Ll}+)ed by$/u.exec(predicate)?.[1];
  const participle = active === "pay" ? "paid" : `${active}(?:\\p{Ll}|at)?ed`;
  const verb = active ? `${IS}${participle} by` : passive && ` ${passive}(?:ed|e?s)`;
  return (
    Boolean(verb) &&
    new RegExp(`(?:^(?:[Tt]he )?${SUBJECT}|^It)${EARLIER_CLAUSE}${verb} ${LISTED}${OBJECT}`, "u").test(marked)
  );
}

/** The other party: a payer for a payee, a lessee for a lessor. */
const counterpartsOf = (role: string): string[] =>
  (/ee$/.test(role) ? ["er", "or"] : /[eo]r$/.test(role) ? ["ee"] : []).map((ending) => role.slice(0, -2) + ending);

/**
 * Whether the sentence has the predicate's own words with the two ends swapped. The model is weakest at this.
 * `hasPredicate` tells the subject's other predicates.
 */
export function isReversed(fact: Fact, sentence: string, hasPredicate: (predicate: string) => boolean): boolean {
  const relation = fact.predicate.replace(/^(is|was|has) /, "");
  if (fact.wording || isSymmetric(fact) || CLASSIFYING.test(relation) || /^\P{L}/u.test(fact.object)) return false;
  const mark = (...parts: [string, string][]): string =>
    parts
      .sort(([a], [b]) => b.length - a.length)
      .reduce((text, [words, sign]) => replaceWords(text, words, sign), sentence.replace(KIN, "the "));
  if (hasOtherVoice(relation, mark([fact.subject, SUBJECT], [fact.object, OBJECT]), hasPredicate)) return true;
  const isInItsPlace = (role: string): boolean => {
    const swapped = mark([fact.subject, SUBJECT], [fact.object, OBJECT], [role, RELATION]);
    return FORMS.noun.right.some((pattern) => pattern.test(swapped));
  };
  if (counterpartsOf(relation).some(isInItsPlace)) return true;
  const marked = mark([fact.subject, SUBJECT], [fact.object, OBJECT], [relation, RELATION]);
  const isVerb = / (of|in|by|to|at|on|from|for)$/.test(relation);
  const forms = isVerb ? [FORMS.verb] : /(s|ed)$/.test(relation) ? [FORMS.noun, FORMS.verb] : [FORMS.noun];
  const has = (patterns: RegExp[]) => patterns.some((pattern) => pattern.test(marked));
  return forms.some(({ reversed }) => has(reversed)) && !forms.some(({ right }) => has(right));
}

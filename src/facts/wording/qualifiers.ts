import { withArticle } from "./articles.js";
import { takesTwoObjects, weightAs } from "./dictionary.js";
import { isPlural, pastOf, presentBase } from "./inflect.js";
import { measureIn } from "./measures.js";
import { respelt } from "./spelling.js";
import { isDated, isNumeric, type Kind } from "./values.js";
import { inTense } from "./verbs.js";
import { headOf, isAdjective, isAdverb, isLink, isParticiple, join, PREPOSITIONS } from "./words.js";

export interface Qualifier {
  /** Its place among the fact's qualifiers. */
  index: number;
  words: readonly string[];
  value: string;
  kind: Kind;
}

interface Slotted extends Qualifier {
  /** Its words, without a unit. */
  name: string;
  /** Such as `{0}` or `{0} kg`. */
  slot: string;
  hasUnit: boolean;
}

const START = /^(?:since|from|(?:start|begin|started|valid from|from|effective)(?: (?:time|date|year|on|at))?)$/;
const END = /^(?:until|till|to|through|(?:end|ended|valid until|valid to|to)(?: (?:time|date|year|on|at))?)$/;
const MOMENT =
  /^(?:point in time|date|(?:fiscal |financial |tax )?year|period|time|when|on|in|at|month|timestamp|as of)$/;
const PAID =
  /\b(?:acquir|b[ou]+(?:y|ght)|purchas|s[eo]l[ld]|leas|rent|licens|hir|insur|su[ei]|order|transfer|sign|charter|settl)/;

/** The preposition that says all that such a name does, before a thing. */
const LINKS: [RegExp, string][] = [
  [/^(?:role|as|position|job title|title|capacity|character|character role|subject has role|position held)$/, "as"],
  [/^(?:location|place|city|country|region|season|month|language)$/, "in"],
  [/^(?:venue|site)$/, "at"],
  [/^(?:reason|purpose|charge|for work)$/, "for"],
  [/^(?:cause|has cause)$/, "because of"],
  [/^(?:method|means)$/, "by means of"],
  [/^(?:recipient|destination)$/, "to"],
  [/^origin$/, "from"],
  [/^(?:opponent)$/, "against"],
  [/^together with$/, "together with"],
];

const isTime = ({ kind, value }: Qualifier): boolean => isDated(kind) || /^\d{3,4}$/.test(value);
const isMoney = ({ slot, value }: Slotted): boolean => /\p{Sc}|[A-Z]{3}$/u.test(slot + value) || /[A-Z]{3}$/.test(slot);

function slotted(qualifier: Qualifier): Slotted {
  const measure = isNumeric(qualifier.kind) ? measureIn(qualifier.words) : undefined;
  const words = (measure?.words ?? qualifier.words).map(respelt);
  const slot = (measure?.slot ?? "{object}").replace("{object}", `{${qualifier.index}}`);
  return { ...qualifier, words, name: join(words), slot, hasUnit: Boolean(measure) || qualifier.kind === "amount" };
}

/** The frame with each qualifier in words. One with no known wording is named, in brackets. */
export function qualified(given: string, kind: Kind, qualifiers: readonly Qualifier[]): string {
  const all = qualifiers.map(slotted);
  const [start, end, moment] = [START, END, MOMENT].map((name) =>
    all.find((one) => isTime(one) && name.test(one.name)),
  );
  const amount = all.find((one) => /^(?:amount|sum)$/.test(one.name) && isNumeric(one.kind));
  const paying = amount && withAmount(given, amount.slot);
  const frame = paying ?? given;
  const others = all.filter((one) => ![start, end, moment, paying && amount].includes(one));

  const isPassive =
    pastOf(/\{subject\} is (\S+)/.exec(frame)?.[1] ?? "") !== undefined &&
    !/\b(?:scheduled|planned|expected)\b/.test(frame);
  const isStanding =
    moment?.name === "as of" ||
    (inTense(frame, "past") !== frame && (isNumeric(kind) || moment?.name === "point in time"));
  const isOver = end ? end.kind !== "late date" : moment?.kind === "date" && isPassive && !isStanding;
  const isOngoing = start !== undefined && !end && start.kind !== "late date";
  const tensed = isOver ? inTense(frame, "past") : isOngoing ? inTense(frame, "perfect") : frame;
  const times = [
    start &&
      `${isOngoing && (tensed !== frame || start.name === "since" || / has /.test(frame)) ? "since" : "from"} ${start.slot}`,
    end && `${start ? "to" : "until"} ${end.slot}`,
    moment && `${isStanding ? "as of" : "on"} ${moment.slot}`,
  ];

  const [linked, asides, had, named]: [string[], string[], string[], string[]] = [[], [], [], []];
  for (const one of others) {
    const [link, aside, noun] = [linkFor(one, frame), asideFor(one), nounFor(one)];
    if (link) linked.push(link);
    else if (aside) asides.push(aside);
    else if (noun) had.push(noun);
    else named.push(`${one.name}: ${one.slot}`);
  }
  const core = join(
    tensed,
    linked,
    times.map((time) => time ?? ""),
  );
  const whole = [core, ...asides, ...(had.length > 0 ? [`with ${new Intl.ListFormat("en-GB").format(had)}`] : [])].join(
    ", ",
  );
  return named.length > 0 ? `${whole} (${named.join("; ")})` : whole;
}

/** An amount is what the verb lacks: "S lent $450 to O", "S fined O $20". */
function withAmount(frame: string, slot: string): string | undefined {
  if (/ (?:pay|repay|refund) \{object\}$/.test(frame)) return `${frame} ${slot}`;
  const [, verb = "", link] = /^\{subject\} (?:is |was )?(\S+)(?: (to|from|in|into|on))? \{object\}$/.exec(frame) ?? [];
  const base = pastOf(verb)?.active ? pastOf(verb)?.base : presentBase(verb);
  if (!base || /^(?:sell|lease|rent|license|list|go|amount)$/.test(base)) return;
  if (link) return `{subject} ${verb} ${slot} ${link} {object}`;
  const isPayment =
    /^(?:fine|reimburse|refund|invoice|bill|owe)$/.test(base) || (takesTwoObjects(base) && !PAID.test(verb));
  return isPayment && !/ (?:is|was) /.test(frame) ? `${frame} ${slot}` : undefined;
}

/** A phrase that needs no name: "for $35 million", "as a nurse". */
function linkFor(qualifier: Slotted, frame: string): string | undefined {
  const { words, name, slot, kind, value, hasUnit } = qualifier;
  if (kind === "flag" || kind === "text") return;
  if (name === "because") return `because of ${slot}`;
  if (words.every(isLink) && PREPOSITIONS.has(words.at(-1) ?? "")) return `${name} ${slot}`;
  if (name === "time" && /^\d\d?:\d\d$/.test(value)) return `at ${slot}`;
  if (name === "frequency" && /^(?:once|twice|every|\S+ times) |^\S+ly$/.test(value)) return slot;
  if (!isNumeric(kind)) {
    const link = LINKS.find(([names]) => names.test(name))?.[1];
    return link && `${link} ${slot}`;
  }
  if (
    /^(?:amount|price|cost|fee|sum|value)$/.test(name) &&
    PAID.test(frame) &&
    !(name === "amount" && / an? /.test(frame)) &&
    isMoney(qualifier)
  )
    return `for ${slot}`;
  if (name === "amount") return `in the amount of ${slot}`;
  if (name === "duration" && hasUnit) return `for ${slot}`;
  if (/^(?:minutes|hours|days|nights|weeks|months|years)(?: per \S+)?$/.test(name) && !hasUnit)
    return `for ${slot} ${name}`;
  if (name === "margin") return `by a margin of ${slot}`;
  if (name === "quantity") return `in a quantity of ${slot}`;
  const isLevel = /^(?:dose|dosage|rate|price|cost|speed|temperature|concentration|depth|distance)$/.test(
    headOf(words),
  );
  return isLevel ? `at a ${name} of ${slot}`.replace(/^at a (?=[aeiou])/, "at an ") : undefined;
}

/** ", approved by X" and ", diagnosed in 2016". */
function asideFor({ words, name, slot, kind }: Slotted): string | undefined {
  if (!isParticiple(words[0] ?? "") && name !== "due") return;
  if (isLink(words.at(-1))) return `${name} ${slot}`;
  return words.length === 1 && isDated(kind) ? `${name} on ${slot}` : undefined;
}

/** What follows "with": "a score of 3", "12 units", "Ida Roe as the surgeon". */
function nounFor({ words, name, slot, kind, value, hasUnit }: Slotted): string | undefined {
  const head = headOf(words);
  if (kind === "flag" || kind === "text" || isLink(words[0]) || isLink(words.at(-1))) return;
  if (kind === "number" && !hasUnit && /^number of /.test(name)) return join(slot, words.slice(2));
  if (kind === "number" && !hasUnit && isPlural(head)) return `${slot} ${name}`;
  if (weightAs("noun", head) === 0 || head !== words.at(-1)) return;
  if (
    !/^\p{Ll}/u.test(value) &&
    /^(?:version|code|number|ID|grade|level|tier|reference|room|floor|seat|gate|page|port|round|rank|stage|ordinal|season|episode|phase)$/.test(
      head,
    )
  )
    return isNumeric(kind) ? `${name} ${slot}` : `the ${name} ${slot}`;
  if (isDated(kind) || (isNumeric(kind) && !/\p{L} \p{Ll}+s$/u.test(value))) return `${withArticle(words)} of ${slot}`;
  const last = value.split(/[ -]/).at(-1) ?? "";
  return weightAs("adj", last) > 0 ||
    isParticiple(last) ||
    (isAdjective(last) && !/\p{Lu}/u.test(last)) ||
    isAdverb(last)
    ? undefined
    : `${slot} as the ${name}`;
}

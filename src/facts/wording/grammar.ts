import { withArticle, withArticles } from "./articles.js";
import { nounIs, weightAs, wordSet } from "./dictionary.js";
import { flagFrame } from "./flags.js";
import { isGerund, isPlural, pastOf, presentBase, singularOf, withS, type Past } from "./inflect.js";
import { measureIn, type Measure } from "./measures.js";
import { apposed, nounFrame, possessionFrame, role, sure, unsure, type Guess } from "./nouns.js";
import type { Phrase } from "./phrase.js";
import { isOpaque, respelt } from "./spelling.js";
import { isDated, isNumeric, isThing, type Kind } from "./values.js";
import {
  denied,
  finiteVerbAt,
  happensBySelf,
  isActiveBefore,
  isDoneBySubject,
  isModal,
  agreeing,
  auxiliaryFor,
} from "./verbs.js";
import {
  BE,
  DETERMINERS,
  HAVE,
  headOf,
  isAdjective,
  isAdverb,
  isComparative,
  isDirection,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
  PARTICLES,
  PREPOSITIONS,
} from "./words.js";

interface Clause extends Phrase {
  kind: Kind;
  hasUnit: boolean;
}

/** Plurals that head a column far more often than they are verbs. */
const COLUMNS = wordSet(`tags notes colors colours sizes authors awards comments labels names titles parents skills
  interests categories types genres languages materials options details results reviews ratings pages dimensions
  coordinates benefits sports sales operations systems parts arts records services accounts communications relations
  games goods works toppings sides finishes flavors flavours images remarks subjects terms positions roles credits
  directors editors partners friends contacts classes courses grades projects products specials symptoms risks tools characters subtitles champions buttons chambers contents`);
/** With a number, these are verbs. Other words in -s then count things. */
const MEASURING = wordSet(
  "weighs costs holds seats sleeps serves measures lasts takes spans employs carries earns pays charges yields covers",
);
/** Participles that describe the noun after them: "preferred language", but "attended school". */
const ATTRIBUTIVE =
  wordSet(`associated related preferred recommended required estimated expected assigned affected intended
  supported allowed approved planned scheduled suggested proposed linked connected registered licensed designated named
  known spoken written featured included accepted authorized authorised certified listed reported suspected confirmed
  installed measured rated fixed shared combined limited protected restricted targeted derived given chosen selected`);
/** Alone, these say what is done to the subject. */
const PASSIVE_ALONE = new Map(
  Object.entries({
    located: "is located in",
    based: "is based in",
    headquartered: "is headquartered in",
    situated: "is situated in",
    born: "was born in",
    buried: "is buried in",
    related: "is related to",
    connected: "is connected to",
    linked: "is linked to",
    associated: "is associated with",
    affiliated: "is affiliated with",
    called: "is called",
    named: "is named",
    titled: "is titled",
    nicknamed: "is nicknamed",
    rated: "is rated",
    ranked: "is ranked",
    priced: "is priced at",
    valued: "is valued at",
    aged: "is aged",
    renamed: "was renamed",
  }),
);

/** The frame that a predicate's own words give, for one kind of value. */
export function grammarFrame(phrase: Phrase, kind: Kind): Guess {
  if (kind === "flag") return flagFrame(phrase.words.map(respelt));
  const measure = isNumeric(kind) ? measureIn(phrase.words) : undefined;
  const words = (measure ? measured(measure) : phrase.words).map(respelt);
  const { frame, doubtful } = clauseFrame({
    words,
    style: phrase.style,
    kind,
    hasUnit: Boolean(measure) || kind === "amount",
  });
  return { frame: frame.replace("{object}", () => measure?.slot ?? "{object}"), doubtful };
}

/** Without its unit, `women pct` or `billable hours` needs another noun to say what is measured. */
function measured({ words, slot }: Measure): string[] {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  const isShare = slot.endsWith("%") && first !== "percentage";
  if (isShare && singularOf(headOf(words)) && !presentBase(first)) return ["percentage", "of", ...words];
  const lacksNoun =
    weightAs("noun", last) === 0 && (isParticiple(last) ? isShare : isAdjective(last) && headOf(words) === last);
  const noun = isShare
    ? "percentage"
    : /\p{Sc}/u.test(slot)
      ? "amount"
      : /(?:seconds|minutes|hours|days)$/.test(slot)
        ? "time"
        : "";
  return lacksNoun && noun && !presentBase(first) && !BE.has(first) ? [...words, noun] : words;
}

function clauseFrame(clause: Clause): Guess {
  const { words, kind, hasUnit } = clause;
  const phrase = words.join(" ");
  if (/^this \S+ (?:is|has) /.test(phrase)) return clauseFrame({ ...clause, words: words.slice(2) });
  if (
    isDated(kind) &&
    /^(?:date|year)$/.test(words[0] ?? "") &&
    words.slice(1).every((word) => isParticiple(word) || isAdverb(word) || PARTICLES.has(word)) &&
    words.length > 1
  )
    return clauseFrame({ ...clause, words: words.slice(1) });
  if (isThing(kind) && /^(?:type|an?|isa|is an?|instance of)$/.test(phrase)) return sure("{subject} is a {object}");
  const [, denial, denies] = /^(not|no longer) (.+)$/.exec(phrase) ?? [];
  if (denies) {
    const { frame, doubtful } = clauseFrame({ ...clause, words: denies.split(" ") });
    const ended = frame.replace(
      /\{subject\} (?:(is|are|was) )?/,
      (_, verb) => `{subject} ${verb ? "is " : ""}no longer `,
    );
    return { frame: denial === "not" ? denied(frame) : ended, doubtful };
  }
  const at = Math.max(
    words.findIndex((word) => !isAdverb(word)),
    0,
  );
  const [adverbs, verb = "", rest] = [words.slice(0, at), words[at], words.slice(at + 1)];
  if (BE.has(verb)) return beFrame(join(adverbs, verb), rest, clause);
  if (HAVE.has(verb)) return haveFrame(join(adverbs, verb === "have" ? "has" : verb), rest, clause);
  if (isModal(verb, rest[0])) {
    const main = rest.findIndex((word) => !isAdverb(word) && word !== "be") + 1;
    return sure(join("{subject}", adverbs, verb, rest.slice(0, main), complement(rest.slice(main), kind)));
  }
  const past = pastOf(verb);
  return (
    presentFrame(adverbs, verb, rest, clause) ??
    (past && pastFrame(adverbs, verb, past, rest, clause)) ??
    ownedVerbFrame(clause) ??
    verblessFrame(clause) ??
    nounFrame(words, kind, hasUnit)
  );
}

/** The "of" in "next to body of water" is the noun's own. */
function lastLink(words: readonly string[]): number {
  const last = words.findLastIndex(isLink);
  const before = words.slice(0, Math.max(last, 0)).findLastIndex(isLink);
  return words[last] === "of" && before >= 0 && weightAs("noun", words.slice(before + 1).join("_")) > 0 ? before : last;
}

/** What follows a verb, with the object in its place: "power to" as "power to {object}". */
function complement(words: readonly string[], kind: Kind): string {
  const link = lastLink(words);
  if (link === words.length - 1) {
    const isMeasure = isNumeric(kind) && words.findIndex(isLink) === link;
    return join(
      isMeasure ? join(withArticle(words.slice(0, -1)), words.slice(-1)) : withArticles(dated(words, kind)),
      "{object}",
    );
  }
  if (words.every((word) => isAdverb(word) || isParticiple(word))) return join("{object}", words);
  if (words.length === 1 && isGerund(words[0] ?? "") && isThing(kind) && weightAs("noun", words[0] ?? "") < 3)
    return join(words, "{object}");
  if (isDated(kind) && link < 0 && words.length === 1 && /^(?:office|effect|place)$/.test(join(words)))
    return join(words, "on {object}");
  if (isDated(kind) && link >= 0 && !/^(?:date|year|time|day|month)$/.test(words.at(-1) ?? ""))
    return join(withArticles(words), "on {object}");
  if (words[link] === "to" && weightAs("verb", words[link + 1] ?? "") > weightAs("noun", words[link + 1] ?? ""))
    return join(words.slice(0, link + 2), apposed(words.slice(link + 2), kind));
  if (words[link] === "per") return join(apposed(words.slice(0, link), kind), words.slice(link));
  return join(withArticles(words.slice(0, link + 1)), apposed(words.slice(link + 1), kind));
}

/** `created at` a date is "created on" it. */
const dated = (links: readonly string[], kind: Kind): readonly string[] =>
  !isDated(kind)
    ? links
    : links.at(-1) === "at"
      ? links.with(-1, "on")
      : PARTICLES.has(links.at(-1) ?? "")
        ? [...links, "on"]
        : links;

const isDescribing = (word: string): boolean =>
  isParticiple(word) ||
  isAdjective(word) ||
  isComparative(word) ||
  isAdverb(word) ||
  isDirection(word) ||
  /^(?:next|due|native|equivalent|opposite|adjacent|close|safe|short|fluent|kin)$/.test(word);

function beFrame(be: string, words: readonly string[], clause: Clause): Guess {
  const opensNoun = (word: string, next = ""): boolean => isSuperlative(word) && !isDescribing(next) && !isLink(next);
  const at = words.findIndex(
    (word, index) => (!isAdverb(word) || opensNoun(word, words[index + 1])) && !/^(?:being|no|longer)$/.test(word),
  );
  const [opening, rest] = [
    join("{subject}", be, words.slice(0, at < 0 ? words.length : at)),
    at < 0 ? [] : words.slice(at),
  ];
  const link = rest.findIndex(isLink);
  const last = rest[(link < 0 ? rest.length : link) - 1] ?? "";
  if (rest.length === 0 || /^an?$/.test(rest.join(" "))) return sure(join(opening, rest.length ? "a" : "", "{object}"));
  if (link < 0 && isDated(clause.kind)) return sure(join(opening, rest, "on {object}"));
  if (link < 0 && (isParticiple(last) || isGerund(last) || last === "worth"))
    return sure(join(opening, rest, "{object}"));
  if (link < 0)
    return unsure(
      isDescribing(last) ? join(opening, rest, "to {object}") : join(opening, role([...rest, "of"]), "{object}"),
    );
  const [first = "", second = ""] = rest;
  const isVerbal =
    (link === 1 && (isGerund(first) || (pastOf(first)?.passive && second !== "of"))) ||
    (isParticiple(first) &&
      (!(ATTRIBUTIVE.has(first) || (link > 1 && rest[link] === "of")) || DETERMINERS.has(second)));
  const isPlain =
    link === 0 ||
    isVerbal ||
    rest.includes("than") ||
    (isDescribing(last) &&
      !(
        rest[link] === "of" &&
        !isDirection(last) &&
        (isPerson(last) || weightAs("noun", last) > weightAs("adj", last) / 3)
      ) &&
      !(link > 1 && weightAs("noun", last) > 0 && !isParticiple(last) && !isDescribing(rest[link - 2] ?? "")));
  const end = lastLink(rest) + 1;
  const lead = dated(rest.slice(0, end), clause.kind);
  const isInfinitive = rest[end - 1] === "to" && end < rest.length;
  const tail = isInfinitive
    ? complement(rest.slice(end - 1), clause.kind).slice("to ".length)
    : apposed(rest.slice(end), clause.kind);
  return sure(
    join(opening, isPlain ? join(lead.slice(0, link), withArticles(lead.slice(link), link === 0)) : role(lead), tail),
  );
}

function haveFrame(has: string, words: readonly string[], clause: Clause): Guess {
  const { kind, hasUnit } = clause;
  const at = Math.max(
    words.findIndex((word) => !isAdverb(word)),
    0,
  );
  const [first = "", next] = words.slice(at);
  if (first === "been") return beFrame(join(has, words.slice(0, at + 1)), words.slice(at + 1), clause);
  if (isParticiple(first) && (next === undefined || isLink(next) || (isThing(kind) && !ATTRIBUTIVE.has(first))))
    return sure(join("{subject}", has, words.slice(0, at + 1), complement(words.slice(at + 1), kind)));
  if (words.length === 0) return sure(`{subject} ${has} {object}`);
  if (isLink(words.at(-1))) return sure(join("{subject}", has, withArticle(words), "{object}"));
  if (words.at(-2) === "to" && weightAs("verb", words.at(-1) ?? "") > weightAs("noun", words.at(-1) ?? ""))
    return sure(join("{subject}", has, withArticle(words), "{object}"));
  if (/^(?:no|not)$/.test(words[0] ?? "")) return sure(`{subject} does not have ${apposed(words.slice(1), kind)}`);
  const { frame, doubtful } = possessionFrame(words, kind, hasUnit);
  return { frame: has === "has" ? frame : `{subject} ${has} ${apposed(words, kind)}`, doubtful };
}

function presentFrame(
  adverbs: string[],
  word: string,
  rest: string[],
  { kind, style, hasUnit }: Clause,
): Guess | undefined {
  const base = presentBase(word);
  const [asVerb, asNoun] = [weightAs("verb", base ?? word), weightAs("noun", singularOf(word) ?? word)];
  const endsInLink = isLink(rest.at(-1));
  if (!base) {
    const isBareVerb =
      asVerb > 0 &&
      (isThing(kind) || endsInLink) &&
      !pastOf(word) &&
      !isAdjective(word) &&
      rest[0] !== "of" &&
      (asNoun === 0 ||
        (asVerb > 2 * asNoun &&
          (isLink(rest[0])
            ? endsInLink && rest.at(-1) !== "by" && !isDated(kind)
            : style === "edge" && rest.length === 0)));
    if (!isBareVerb || (asNoun === 0 && rest.length > 0 && !endsInLink && style !== "edge")) return;
    return { frame: join("{subject}", adverbs, withS(word), complement(rest, kind)), doubtful: asNoun > 0 };
  }
  const last = rest.at(-1) ?? "";
  const isCount =
    kind === "number" && !hasUnit && rest.length === 0 && !MEASURING.has(word) && asNoun === 0 && !happensBySelf(base);
  if (isCount) return unsure(`The number of ${word} for {subject} is {object}`);
  const isNoun =
    asNoun > 0 &&
    adverbs.every((adverb) => isSuperlative(adverb)) &&
    ((rest[0] === "of" && asNoun > asVerb) ||
      ((isParticiple(rest[0] ?? "") || rest[0] === "due") && (rest.length === 1 || isLink(rest[1]))) ||
      (finiteVerbAt([word, ...rest]) === 1 && (asNoun > asVerb || weightAs("noun", word) > 0)) ||
      (endsInLink
        ? kind === "number" && /^(?:for|against)$/.test(join(rest)) && asNoun > 0
        : isNumeric(kind)
          ? (!MEASURING.has(word) || (isLink(rest[0]) && rest[0] !== "up")) &&
            !(asVerb > 3 * asNoun && (hasUnit || rest.length > 0) && !isLink(rest[0]))
          : isDated(kind)
            ? rest.length > 0 && asNoun > asVerb
            : style !== "edge" &&
              !isLink(rest[0]) &&
              (COLUMNS.has(word) ||
                (rest.length === 0 && weightAs("noun", word) > 0 && asVerb < 2) ||
                (asNoun > asVerb && (style === "heading" || isPerson(last))))));
  if (isNoun) return;
  const tail = isDated(kind) && rest.length === 0 ? "on {object}" : complement(rest, kind);
  return {
    frame: join("{subject}", adverbs, word, tail),
    doubtful: rest.length === 0 && style !== "edge" && asNoun > 2 * asVerb,
  };
}

function pastFrame(
  adverbs: string[],
  word: string,
  past: Past,
  given: string[],
  { kind, style }: Clause,
): Guess | undefined {
  const rest =
    isDated(kind) && /^(?:(?:on |in |at )?(?:date|year|time|datetime|timestamp))?$/.test(given.join(" "))
      ? [/^(?:planned|scheduled)$/.test(word) ? "for" : "on"]
      : given;
  if (word === "dated" && rest.length === 1 && isDated(kind)) return sure("{subject} is dated {object}");
  const [next = "", endsInLink] = [rest[0], isLink(rest.at(-1))];
  const active = join("{subject}", adverbs, word, complement(rest, kind));
  const passive = join(
    "{subject}",
    auxiliaryFor(past.base, [...adverbs, ...rest], isDated(kind)),
    adverbs,
    word,
    complement(rest, kind),
  );
  // "cost", "set" and "cast" are nouns unless a preposition shows otherwise.
  if (
    past.base === word &&
    !(
      isLink(next) &&
      next !== "of" &&
      (endsInLink || (weightAs("verb", word) > 2 * weightAs("noun", word) && word !== "cost"))
    ) &&
    !(rest.length === 0 && isThing(kind) && weightAs("verb", word) > 2 * weightAs("noun", word))
  )
    return;
  if (rest.length === 0) {
    const alone = PASSIVE_ALONE.get(word);
    if (isNumeric(kind) && /^(?:fined|awarded|granted|sentenced)$/.test(word))
      return sure(join("{subject} was", adverbs, word, "{object}"));
    if (alone)
      return sure(
        join(
          "{subject}",
          alone
            .replace(/^is/, auxiliaryFor("", adverbs, false))
            .replace(" ", ` ${join(adverbs, "")} `)
            .replace(/ +/g, " "),
          "{object}",
        ),
      );
    return past.active
      ? { frame: active, doubtful: !isThing(kind) }
      : unsure(isNumeric(kind) ? `{subject} has ${join(adverbs, word)} {object}` : passive);
  }
  if (!past.passive) return sure(active);
  if (
    !isLink(next) &&
    ((next === "next" && rest[1] === "to") ||
      (endsInLink && isAdjective(next) && isLink(rest[1]) && !isComparative(next) && !weightAs("noun", next)))
  )
    return unsure(passive);
  if (isLink(next)) {
    if (!past.active || rest.includes("by")) return sure(passive);
    if (isThing(kind) && rest.length === 1 && PARTICLES.has(next) && next !== "off") return unsure(active);
    if (
      isDated(kind) &&
      !/^(?:until|since|for)$/.test(next) &&
      rest.filter((other) => !PARTICLES.has(other)).length <= 1
    )
      return sure(happensBySelf(past.base) ? active : passive);
    if (isDated(kind) && /^(?:close|open)$/.test(past.base)) return sure(passive);
    const isActive = isActiveBefore(past.base, rest.find((link) => !PARTICLES.has(link)) ?? next);
    return { frame: isActive ? active : passive, doubtful: isActive === undefined };
  }
  if (endsInLink) {
    if (
      rest.at(-1) === "of" &&
      !DETERMINERS.has(next) &&
      (ATTRIBUTIVE.has(word) ||
        /^(?:version|edition|form|copy|variant)$/.test(rest.at(-2) ?? "") ||
        isPerson(rest.at(-2) ?? ""))
    )
      return;
    return sure(past.active && rest.at(-1) !== "by" ? active : passive);
  }
  if (isDated(kind) && rest.length === 1 && past.active && !ATTRIBUTIVE.has(word) && !weightAs("adj", word))
    return unsure(join("{subject}", adverbs, word, withArticles(rest), "on {object}"));
  const describes =
    !isThing(kind) ||
    isPerson(rest.at(-1) ?? "") ||
    (weightAs("adj", word) > 0 && style !== "edge" && !isDoneBySubject(past.base) && !isGerund(next)) ||
    adverbs.some(isSuperlative) ||
    !past.active ||
    ATTRIBUTIVE.has(word) ||
    style === "heading";
  return describes ? undefined : { frame: active, doubtful: style !== "edge" };
}

/** A noun with a verb of its own: `certificate expires`, `payment due`, `seeds dispersed by`. */
function ownedVerbFrame(clause: Clause): Guess | undefined {
  const { words, kind } = clause;
  const link = words.findIndex(isLink);
  const end = link < 0 ? words.length : link;
  const isClosed = link < 0 ? isDated(kind) : words.slice(link).every(isLink) && words[link] !== "of";
  const isVerbOnly = link < 0 && isThing(kind) && weightAs("noun", singularOf(words.at(-1) ?? "") ?? "") === 0;
  const finite = isClosed || isVerbOnly || isLink(words.at(-1)) ? finiteVerbAt(words, isDated(kind)) : -1;
  const verb = words[end - 1] ?? "";
  const start = finite > 0 ? finite : words.slice(0, end - 1).findLastIndex((word) => !isAdverb(word)) + 1;
  const [noun, rest] = [words.slice(0, start), words.slice(start)];
  if (finite > 0)
    return sure(join("The", noun, "of {subject}", rest, link < 0 && isDated(kind) ? "on" : "", "{object}"));
  if (
    !isClosed ||
    start === 0 ||
    /^(?:year|date|day|time)$/.test(noun.at(-1) ?? "") ||
    isDescribing(noun.at(-1) ?? "") ||
    !(isParticiple(verb) || verb === "due")
  )
    return;
  const base = pastOf(verb)?.base;
  const be =
    base && isDated(kind) && happensBySelf(base)
      ? ""
      : agreeing(base ? auxiliaryFor(base, rest, isDated(kind)) : "is", noun.at(-1) ?? "");
  const frame = join(
    "The",
    noun,
    "of {subject}",
    be,
    dated(rest, kind),
    link >= 0 ? "" : /^(?:planned|scheduled)$/.test(verb) ? "for" : "on",
    "{object}",
  );
  return { frame, doubtful: !isDated(kind) };
}

/** A phrase that opens or ends with a preposition: "north of", "owner of", "in album", "music by". */
function verblessFrame(clause: Clause): Guess | undefined {
  const { words, kind } = clause;
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (!PREPOSITIONS.has(last)) {
    const isPlace = /^(?:in|on|at|by|from|to|under|near|within|inside|for|with)$/.test(first) && isThing(kind);
    if (isPlace && DETERMINERS.has(words[1] ?? "")) return unsure(join("{subject} has {object}", words));
    if (isPlace && (words.length === 2 || words.slice(1).some(isLink))) return beFrame("is", words, clause);
    if (isThing(kind) && /^(?:part|member|subset) of ./.test(join(words))) return beFrame("is", words, clause);
    if (words.length === 1 && isDated(kind) && /^(?:due|effective|available|valid)$/.test(first))
      return beFrame("is", words, clause);
    const link = words.findIndex(isLink);
    return link > 0 &&
      isAdjective(words[link - 1] ?? "") &&
      words[link] !== "of" &&
      words[link] !== "per" &&
      isThing(kind)
      ? beFrame("is", words, clause)
      : undefined;
  }
  const link = words.findIndex(isLink);
  const before = words[link - 1] ?? "";
  if (first === "no" && link > 0) return sure(join("{subject} has", words, "{object}"));
  if (last === "than" && link > 1 && !isDescribing(before))
    return sure(join("{subject} has", /^(?:more|less|fewer)$/.test(first) ? words : withArticle(words), "{object}"));
  if (first === "same") return sure(join(link > 1 ? "{subject} has the" : "{subject} is the", words, "{object}"));
  const isNoun = link > 0 && !isDescribing(before) && !isPerson(before);
  if (isNoun && kind === "number" && isPlural(before)) return unsure(join("{subject} has {object}", words));
  if (isNoun && (last === "by" || !isThing(kind)))
    return unsure(
      join(
        "The",
        words.slice(0, link),
        "of {subject}",
        isPlural(before) ? "are" : "is",
        dated(words.slice(link), kind),
        "{object}",
      ),
    );
  // "Office in" is the subject's, but "city in" is the subject.
  if (
    isNoun &&
    /^(?:in|at|with|on)$/.test(last) &&
    (isPlural(before) ||
      last === "with" ||
      (isSuperlative(first) && !nounIs(before, "location")) ||
      nounIs(before, "act", "attribute", "possession", "state") ||
      /^(?:office|branch|factory|plant|store|headquarters|presence)$/.test(before))
  )
    return unsure(join("{subject} has", withArticle(words), "{object}"));
  const { frame } = beFrame(last === "since" ? "has been" : "is", words, clause);
  return { frame, doubtful: link === 0 && words.length === 1 ? true : words.some(isOpaque) };
}

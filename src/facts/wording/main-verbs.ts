import { wordSet } from "../../core/language/word-set.js";
import { withArticles } from "./articles.js";
import { ATTRIBUTIVE, type Clause, complement } from "./clause.js";
import { intransitivity, nounIs, weightAs } from "./dictionary.js";
import { isGerund, type Past, pastOf, presentBase, singularOf, withS } from "./inflect.js";
import { type Guess, sure, unsure } from "./nouns.js";
import { auxiliaryFor, isEvent } from "./tense.js";
import { isDated, isNumeric, isThing } from "./values.js";
import { finiteVerbAt, happensBySelf, isActiveBefore, isDoneBySubject } from "./verbs.js";
import {
  DETERMINERS,
  isAdjective,
  isComparative,
  isLink,
  isParticiple,
  isPerson,
  isSuperlative,
  join,
  PARTICLES,
} from "./words.js";

/** Plurals that head a column far more often than they are verbs. */
const COLUMNS = wordSet(`tags notes colors colours sizes authors awards comments labels names titles parents skills
  interests categories types genres languages materials options details results reviews ratings pages dimensions
  coordinates benefits sports sales operations systems parts arts records services accounts communications relations
  games goods works toppings sides finishes flavors flavours images remarks subjects terms positions roles credits
  directors editors partners friends contacts classes courses grades projects products specials symptoms risks tools
  characters subtitles champions buttons chambers contents`);
/** Plurals that describe the noun after them: "claims handler". */
const MODIFYING = wordSet("claims drinks repairs plans premises sanctions grounds rights returns permits grants");
/** Commoner as nouns in prose, but between two things they are verbs. */
const RELATING = wordSet(`aggregates blocks borders bridges buffers caps charters fuels funds heads houses
  lists mirrors mutes powers shelters shields showcases smelts suits triggers`);
export const isRelating = (word: string): boolean => RELATING.has(word);
/** Graphs of wildlife have plural subjects, so these come with no ending: `prey on`, `nest in`. */
const HABITS = wordSet("prey nest roost feed graze forage spawn winter");
/** A participle after these is the subject's state: `comes fitted with`. */
const COPULAS = wordSet("appears becomes comes gets goes looks seems stays");
/** With a number, these are verbs. Other words in -s then count things. */
const MEASURING = wordSet(
  "weighs costs holds seats sleeps serves measures lasts takes spans employs carries earns pays charges yields covers",
);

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
    interred: "is interred in",
    designated: "is designated",
    elected: "was elected",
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
    awarded: "was awarded",
  }),
);

/** A verb with no ending, as in `deliver to`. Most such words are nouns. */
function isBareVerb(word: string, rest: readonly string[], { kind, style }: Clause): boolean {
  const [asVerb, asNoun] = [weightAs("verb", word), weightAs("noun", word.replace(/^co-/, ""))];
  const endsInLink = isLink(rest.at(-1));
  if (asVerb === 0 || !(isThing(kind) || endsInLink) || pastOf(word) || isAdjective(word) || rest[0] === "of")
    return false;
  if (asNoun === 0) return rest.length === 0 || endsInLink;
  if (HABITS.has(word) && isThing(kind) && /^(?:in|on)$/.test(join(rest))) return true;
  if (isLink(rest[0])) return asVerb > 2 * asNoun && endsInLink && rest.at(-1) !== "by" && !isDated(kind);
  return style === "edge" && rest.length === 0 && asVerb > 10 * asNoun;
}

/** What is bought in, as in `panels from`. A vessel `ships from` or `sails from`. */
const isGoods = (plural: string): boolean =>
  /^(?:parts|spares|grants|permits)$/.test(plural) ||
  (nounIs(singularOf(plural) ?? "", "artifact") &&
    weightAs("noun", singularOf(plural) ?? "") > weightAs("verb", singularOf(plural) ?? "") &&
    !/^(?:ships|sails|imports|exports|ferries|pumps|pipes|drains|mirrors|forks)$/.test(plural));

/** Whether a word in -s, which can be the verb `base`, is a plural here. */
function isPluralHere(
  word: string,
  base: string,
  rest: readonly string[],
  { kind, style, lean, hasUnit }: Clause,
): boolean {
  const [asVerb, asNoun] = [weightAs("verb", base), weightAs("noun", singularOf(word) ?? word)];
  const [next = "", last = ""] = [rest[0], rest.at(-1)];
  const isOwnNoun = weightAs("noun", word) > 0;
  if (asNoun === 0) return kind === "number" && rest.length === 1 && isParticiple(next);
  if (lean === "noun") return true;
  if (lean === "verb" && rest.length === 0) return COLUMNS.has(word) && style !== "edge" && asVerb < 2 * asNoun;
  if (next === "of" && asNoun > asVerb) return !(lean === "verb" && asNoun < 2 * asVerb && intransitivity(base) > 0.5);
  if (COPULAS.has(word) && isParticiple(next)) return false;
  if ((isParticiple(next) || next === "due") && (rest.length === 1 || isLink(rest[1]))) return true;
  if (finiteVerbAt([word, ...rest]) === 1 && (asNoun > asVerb || isOwnNoun || /^(?:go|come)$/.test(next))) return true;
  if (join(rest) === "from" && isThing(kind) && isGoods(word)) return true;
  if (join(rest) === "by" && isThing(kind)) return asNoun > asVerb;
  if (isLink(last)) return kind === "number" && /^(?:for|against)$/.test(join(rest));
  if (isNumeric(kind)) {
    if (isLink(next)) return next !== "up" || !MEASURING.has(word);
    return !MEASURING.has(word) && !(asVerb > 3 * asNoun && (hasUnit || rest.length > 0));
  }
  if (isDated(kind)) return rest.length > 0 && asNoun > asVerb;
  if (style === "edge" || isLink(next) || (rest.length === 0 && RELATING.has(word))) return false;
  const isModified = rest.length === 1 && (isPerson(next) || /^(?:type|package|policy|team|list|menu)$/.test(next));
  if (MODIFYING.has(word) && isModified) return true;
  if (COLUMNS.has(word) || (rest.length === 0 && isOwnNoun && asVerb < 2)) return true;
  return asNoun > asVerb && (style === "heading" || isPerson(last));
}

/** Undefined unless the word is a verb in the present. */
export function presentFrame(adverbs: string[], word: string, rest: string[], clause: Clause): Guess | undefined {
  const { kind, style, hasUnit } = clause;
  // The dictionary lacks most compounds, such as `price-matches`.
  const base = presentBase(clause.lean === "verb" ? word.replace(/^\w+-(?!ups|outs|offs|downs)/, "") : word);
  const asNoun = weightAs("noun", singularOf(word) ?? word);
  if (!base) {
    if (!isBareVerb(word, rest, clause)) return;
    return { frame: join("{subject}", adverbs, withS(word), complement(rest, kind)), doubtful: asNoun > 0 };
  }
  const isAlone = rest.length === 0;
  if (isAlone && kind === "number" && !hasUnit && asNoun === 0 && !MEASURING.has(word) && !happensBySelf(base))
    return unsure(`The number of ${word} for {subject} is {object}`);
  if (adverbs.every(isSuperlative) && isPluralHere(word, base, rest, clause)) return;
  const tail = isDated(kind) && isAlone ? "on {object}" : complement(rest, kind);
  const doubtful = isAlone && style !== "edge" && asNoun > 2 * weightAs("verb", base);
  return { frame: join("{subject}", adverbs, word, tail), doubtful };
}

/** Active or passive. Undefined where the participle only describes the noun after it. */
export function pastFrame(
  adverbs: string[],
  word: string,
  past: Past,
  given: string[],
  { kind, style, lean }: Clause,
): Guess | undefined {
  const rest =
    isDated(kind) && /^(?:(?:on |in |at )?(?:date|year|time|datetime|timestamp))?$/.test(given.join(" "))
      ? [/^(?:planned|scheduled|promised)$/.test(word) ? "for" : "on"]
      : given;
  if (word === "dated" && rest.length === 1 && isDated(kind)) return sure("{subject} is dated {object}");
  const [next = "", endsInLink] = [rest[0], isLink(rest.at(-1))];
  const active = join("{subject}", adverbs, word, complement(rest, kind));
  const passive = join(
    "{subject}",
    kind === "late date" && /^(?:until|through)$/.test(next)
      ? "is"
      : auxiliaryFor(past.base, [...adverbs, ...rest], isDated(kind)),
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
      (endsInLink || next === "by" || (weightAs("verb", word) > 2 * weightAs("noun", word) && word !== "cost"))
    ) &&
    !(
      rest.length === 2 &&
      (rest[1] === "from" || (lean === "verb" && endsInLink && !isPerson(next))) &&
      weightAs("verb", word) > weightAs("noun", word)
    ) &&
    !(rest.length === 0 && isThing(kind) && word !== "cut" && weightAs("verb", word) > 2 * weightAs("noun", word))
  )
    return;
  if (rest.length === 0 && isNumeric(kind) && !past.passive && weightAs("noun", word) > 0) return;
  if (rest.length === 0) {
    const alone = PASSIVE_ALONE.get(word);
    if (isNumeric(kind) && /^(?:fined|awarded|granted|sentenced|credited)$/.test(word))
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
  if (join(rest) === "due to") return unsure(happensBySelf(past.base) ? active : passive);
  if (
    !isLink(next) &&
    !happensBySelf(past.base) &&
    ((next === "next" && rest[1] === "to") ||
      (endsInLink && isAdjective(next) && isLink(rest[1]) && !isComparative(next) && !weightAs("noun", next)))
  )
    return unsure(passive);
  if (isLink(next)) {
    if (!past.active || rest.includes("by")) return sure(passive);
    if (/^in favou?r of$/.test(join(rest)) && !isEvent(past.base)) return sure(active);
    const isPlace =
      next === "off" && /^(?:wreck|sink|lose|moor|anchor|locate|situate|find|catch|base)$/.test(past.base);
    const hasObject = rest.length === 1 || (!isLink(rest[1]) && rest.at(-1) === "of");
    if (!isDated(kind) && hasObject && PARTICLES.has(next) && !isPlace) return unsure(active);
    if (
      isDated(kind) &&
      !/^(?:until|since|for)$/.test(next) &&
      rest.filter((other) => !PARTICLES.has(other)).length <= 1
    )
      return sure(happensBySelf(past.base) ? active : passive);
    if (isDated(kind) && (next === "since" || /^(?:close|open)$/.test(past.base))) return sure(passive);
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
    if (ATTRIBUTIVE.has(word) && rest.length === 2 && isPerson(next) && !singularOf(next) && rest[1] !== "by") return;
    return sure(past.active && rest.at(-1) !== "by" ? active : passive);
  }
  if (
    isDated(kind) &&
    rest.length === 1 &&
    past.active &&
    (!ATTRIBUTIVE.has(word) || happensBySelf(past.base)) &&
    (!weightAs("adj", word) || past.base === "turn")
  )
    return unsure(join("{subject}", adverbs, word, withArticles(rest), "on {object}"));
  const describes =
    !isThing(kind) ||
    isPerson(rest.at(-1) ?? "") ||
    (weightAs("adj", word) > 0 && style !== "edge" && !isDoneBySubject(past.base) && !isGerund(next)) ||
    adverbs.some(isSuperlative) ||
    (rest.length === 1 && style !== "edge" && /^(?:size|time|days?|rating|length|width|height|weight)$/.test(next)) ||
    !past.active ||
    ATTRIBUTIVE.has(word) ||
    style === "heading";
  return describes ? undefined : { frame: active, doubtful: style !== "edge" };
}

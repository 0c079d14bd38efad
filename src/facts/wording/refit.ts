import { wordSet } from "../../core/language/word-set.js";
import { isCountable } from "./articles.js";
import { isCloth, nounCanBe, nounIs, spellingsOf, weightAs } from "./dictionary.js";
import { flagFrame } from "./flags.js";
import { isGerund, isPlural, pastOf, presentBase, singularOf } from "./inflect.js";
import { type Lean, RARE_VERB } from "./lean.js";
import { isRelating } from "./main-verbs.js";
import { byPredicate, byWord } from "./remember.js";
import { nounFrame } from "./nouns.js";
import { isNumeric, type Kind } from "./values.js";
import { denied, happensBySelf, notYet } from "./verbs.js";
import { isAdjective, isAdverb, isFunctionWord, isLink, isParticiple, join } from "./words.js";

/** What a thing has, and an adjective or a material describes: "a cedar top", "a matte finish". */
const FEATURES = wordSet(`armrest axle backing backlight backrest balcony band barrel base battery bearing bevel bezel
  binding blade bodice boiler boot brake brim bucket buckle bumper button cab cabinet canopy cap carcass case casing ceiling chassis
  chuck clasp closure coat coating collar compressor connector core countertop cover crown crust cuff cushion deck dial
  display door drivetrain drum edge electrode engine exterior eye facade fastening filling fingerboard finish fit floor flower foliage
  footbed fork frame fretboard fur garden gearbox glaze glazing grille grip handle handlebar headboard heel hem hinge
  hood hull insole insulation interior keel keyboard keycap leaf leg lens lid lining lock mane mast midsole motor movement
  neck neckline nib nozzle outsole pad padding panel pedal pile platter plating plumage pocket pole rail rim rind roof
  saddle screen seal seam seat sensor shade shaft sheath shell sleeve sole soundboard spar steering strap stuffing
  surface suspension switch tail tank texture tip top topping torso transmission tread trim tyre tire undercarriage upholstery upper
  valve veneer waistband wall wheel wheelbase wick worktop zip zipper`);
/** These have other senses, so only a material shows that a part is meant: "a steel case", but not "a civil case". */
const VAGUE = wordSet("band base bearing cabinet cap case ceiling core cover floor panel seat tank top wall");
const UNCOUNTED = wordSet(
  "foliage fur glazing insulation padding plating plumage steering stuffing suspension upholstery",
);
/** These say whether the feature is there, not what it is like. */
const PRESENCE =
  /\b(?:none|nil|unknown|unspecified|other|various|standard|optional|extra|included|excluded|supplied|provided|required|needed|(?:un)?available|present|absent|missing|removed|replaced|sold|fitted|attached|installed|left|right|front|rear|back|top|bottom|open|closed|ok|pending)\b/;
/** Named for a thing, but done to a stuff: "mines copper". */
const WORKS = wordSet(`mines quarries stores stocks ships pumps mills filters pipes bottles cans farms houses blocks
  traps drills casts forges machines dispenses exports imports markets weaves crafts polishes paints drains absorbs
  transports releases doses processes`);
const DEGREE = /^(?:not yet|no longer|never|partly|partially|fully|mostly)$/i;
const LONGEST_MODIFIER = 40;

const isStuff = (word: string): boolean => isCloth(word) || nounCanBe(word, "substance") || nounIs(word, "plant");

const isDescriptive = (word: string): boolean => isAdjective(word) || isParticiple(word);

const isName = (value: string): boolean =>
  /^\p{Lu}(?:\p{Ll}|.* )/u.test(value) &&
  !/ \p{Ll}/u.test(value) &&
  (value.includes(" ") || !(spellingsOf(value.toLowerCase()).length > 0 || isParticiple(value.toLowerCase())));

/** How a value can stand before a noun: as a `stuff` ("solid oak"), a `quality` ("matte") or a `sort` ("hydraulic disc"). */
const modifierIn = byWord((value): "stuff" | "quality" | "sort" | undefined => {
  const words = value.toLowerCase().split(/[ -]/);
  const [first = "", last = ""] = [words[0], words.at(-1)];
  // A second capital marks a name.
  if (!/^(?:\d+-)?\p{L}[\p{Ll} -]+$/u.test(value) || words.length > 3 || PRESENCE.test(value.toLowerCase())) return;
  if (words.some((word) => isFunctionWord(word) || (isAdverb(word) && weightAs("adv", word) > 0)) || isPlural(last))
    return;
  if (/^\p{Lu}/u.test(value) && spellingsOf(first)[0] !== first && !isParticiple(first)) return;
  if (isDescriptive(last)) return "quality";
  if (isStuff(last)) return "stuff";
  if (weightAs("adj", last) > 0 && words.length === 1) return "quality";
  return words.length > 1 && (isAdjective(first) || /^\d/.test(first)) ? "sort" : undefined;
});

/** The feature that `brakes`, `frame material` or `lens type` names. */
const featureIn = byPredicate((words) => {
  const aspect = words.length > 1 ? /^(?:material|wood|fabric|type)$/.exec(words.at(-1) ?? "")?.[0] : undefined;
  const noun = aspect ? words.slice(0, -1) : words;
  const head = noun.at(-1) ?? "";
  const one = FEATURES.has(head) ? head : (singularOf(head) ?? "");
  if (
    !FEATURES.has(one) ||
    noun.length > 2 ||
    (noun.length > 1 && !/^(?:front|rear)$/.test(noun[0] ?? "") && !nounIs(noun[0] ?? "", "artifact"))
  )
    return;
  // `leg material` does not say how many legs there are.
  if (
    aspect &&
    /^(?:leg|wheel|brake|tyre|tire|sleeve|button|pocket|eye|leaf|flower|pedal|switch|keycap|wall|seam|cuff|pole|seat)$/.test(
      head,
    )
  )
    return;
  const isOne = one === head && !UNCOUNTED.has(head);
  return {
    noun: join(noun),
    article: isOne ? "a" : "",
    needsStuff: VAGUE.has(one) || (aspect !== undefined && aspect !== "type"),
    isVerb: weightAs("verb", one) > 2 * weightAs("noun", one),
  };
});

interface Told {
  frame: string;
  value: string;
}

/** "has a cedar top", for "The top of S is cedar". */
function asFeature({ frame, value }: Told, words: readonly string[]): Told | undefined {
  const feature = featureIn(words);
  const modifier = feature && value.length <= LONGEST_MODIFIER && modifierIn(value);
  if (!feature || !modifier || (feature.needsStuff && modifier !== "stuff")) return;
  if (!frame.startsWith("The ") && !(words.length === 1 && modifier === "quality" && !feature.isVerb)) return;
  const lower = value.toLowerCase();
  const noun = lower.endsWith(` ${feature.noun}`) ? "" : feature.noun;
  if (noun && modifier === "sort" && isCountable(lower.split(" ").at(-1) ?? "") && feature.article) return;
  return { frame: join("{subject} has", feature.article, "{object}", noun), value: lower };
}

/** These take an adjective as their object: "tastes sweet", "runs small". */
const LINKING = wordSet(`appears becomes comes dries feels fits gets goes grows keeps looks proves remains runs seems
  smells sounds suits stays tastes tests turns burns dyes leans votes flowers blooms opens`);

/** "has brass clasps", for "S clasps brass". No verb takes a bare quality, and a part's name takes no stuff. */
function asParts({ frame, value }: Told): Told | undefined {
  const [, plural = ""] = /^\{subject\} (\p{Ll}+s) \{object\}$/u.exec(frame) ?? [];
  const [noun, modifier] = [singularOf(plural) ?? "", value.length <= LONGEST_MODIFIER && modifierIn(value)];
  const [asNoun, asVerb] = [weightAs("noun", noun), weightAs("verb", noun)];
  if (!modifier || asNoun === 0 || (/^\p{Lu}/u.test(value) && asVerb > 1) || LINKING.has(plural) || WORKS.has(plural))
    return;
  const last = value.toLowerCase().split(/[ -]/).at(-1) ?? "";
  const isQuality =
    modifier === "quality" &&
    (weightAs("noun", last) === 0 || (asNoun > asVerb && asVerb < RARE_VERB)) &&
    !nounCanBe(last, "communication") &&
    !isGerund(last) &&
    !/wards?$/.test(last);
  const isPart = nounIs(noun, "artifact") && asVerb < Math.min(RARE_VERB, 8 * asNoun) && modifier !== "sort";
  return (isQuality && asNoun > asVerb / 4) || isPart
    ? { frame: `{subject} has {object} ${plural}`, value: value.toLowerCase() }
    : undefined;
}

/** "The seams of S are glued", for "S seams glued". A heading that is seldom a verb is none before a common word. */
function asHeading({ frame, value }: Told, words: readonly string[]): Told | undefined {
  const [word = ""] = words;
  const [, verb] = /^\{subject\} (\p{Ll}+) \{object\}$/u.exec(frame) ?? [];
  if (
    !verb ||
    words.length > 1 ||
    pastOf(word)?.passive === false ||
    !/^\p{Ll}[^\d_]+$/u.test(value) ||
    LINKING.has(verb) ||
    WORKS.has(verb) ||
    isRelating(verb)
  )
    return;
  const noun = singularOf(word) ?? word;
  const [asNoun, asVerb] = [weightAs("noun", noun), weightAs("verb", presentBase(word) ?? noun)];
  const isNoun =
    noun === word
      ? asNoun > 0 && (verb !== word || (asVerb < RARE_VERB && nounCanBe(word, "artifact") && modifierIn(value)))
      : asNoun > asVerb &&
        asVerb < RARE_VERB &&
        (weightAs("noun", word) > 0 || nounIs(noun, "artifact", "body", "food", "plant", "substance"));
  return isNoun ? { frame: nounFrame(words, "thing", false).frame, value } : undefined;
}

/** "has a 64 kWh battery", for "The battery of S is 64 kWh". */
function asSize({ frame, value }: Told, kind: Kind): Told | undefined {
  const [, noun = "", unit] = /^The (\p{Ll}+) of \{subject\} is \{object\}( \S+)?$/u.exec(frame) ?? [];
  if (!FEATURES.has(noun) || UNCOUNTED.has(noun) || Boolean(unit) === (kind === "amount")) return;
  const isSize = /^[\d.,]+ (?:[cm]?m|m?l|m³|cc|hp|k?Wh?|m?Ah|V)$/.test(value + (unit ?? ""));
  return isSize ? { frame: `{subject} has a {object}${unit ?? ""} ${noun}`, value } : undefined;
}

/** `digitised | not yet` is a flag with a word in the place of its "not". */
function asDegree({ value }: Told, words: readonly string[]): Told | undefined {
  if (!DEGREE.test(value) || !(isDescriptive(words.at(-1) ?? "") || /^(?:is|has|in|on)$/.test(words[0] ?? ""))) return;
  const { frame } = flagFrame(words);
  const [denial, gap] = /^not/i.test(value)
    ? [notYet(frame), /\bnot yet\b/]
    : [denied(frame), /(?<=\b(?:is|are|was|were) )not\b/];
  if (!gap.test(denial) || /^It is not true|\{object\}/.test(denial)) return;
  return { frame: denial.replace(gap, "{object}"), value: value.toLowerCase() };
}

const DEEDS = new Map(
  Object.entries({
    ...{ release: "released", launch: "launched", hire: "hired", completion: "completed", publication: "published" },
    ...{ manufacture: "manufactured", construction: "built", build: "built", installation: "installed" },
  }),
);

/** "was released in 2008", for "The release year of S is 2008". */
function asDeed({ frame, value }: Told): Told | undefined {
  const [, noun = ""] = /^The (\p{Ll}+) (?:year|date) of \{subject\} is \{object\}$/u.exec(frame) ?? [];
  const link = /\d, \d{4}/.test(value) ? "on" : "in";
  return DEEDS.has(noun) ? { frame: `{subject} was ${DEEDS.get(noun)} ${link} {object}`, value } : undefined;
}

/** A frame that graphtell chose, changed where the value shows that another says it better. Never a glossary's. */
export function refitted(told: Told, kind: Kind, words: readonly string[], lean?: Lean): Told {
  if (kind === "date") return asDeed(told) ?? told;
  if (kind !== "thing") return (isNumeric(kind) && asSize(told, kind)) || told;
  const isVerb = lean && lean !== "noun" && /^\{subject\} \S+s \{object\}$/.test(told.frame);
  if (isVerb && !isDescriptive(told.value.split(" ").at(-1) ?? "")) return told;
  const better = asFeature(told, words) ?? asParts(told) ?? asDegree(told, words);
  if (better) return better;
  const { frame, value } = asHeading(told, words) ?? told;
  // Plurals that name a sum or a figure are verbs before a name: `taxes`, `coordinates`.
  const [, sums = ""] = /^The (\p{Ll}+s) of \{subject\} are \{object\}$/u.exec(frame) ?? [];
  if (presentBase(sums) && isName(value) && !/\d/.test(value)) return { frame: `{subject} ${sums} {object}`, value };
  // Before a name, `suing` is under way. Before a common word, `drying` is a process.
  const [, deed = ""] = /^The (\p{Ll}+ing) of \{subject\} is \{object\}$/u.exec(frame) ?? [];
  if (deed && isGerund(deed) && weightAs("noun", deed) === 0 && isName(value))
    return { frame: `{subject} is ${deed} {object}`, value };
  if (!/^\p{Ll}|days$/u.test(value) && !frame.includes(" the ")) return told;
  const parts = value.toLowerCase().split(" ", 8);
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  const isNoNoun = (): boolean =>
    /^\p{Ll}/u.test(value) &&
    (isLink(first) || first === "none" || parts.every((word) => isFunctionWord(word) || isDescriptive(word)));
  // What is no noun is neither one of several things nor the object of a verb.
  if (frame.endsWith(" include {object}") && isNoNoun())
    return { frame: frame.replace(/include(?= \{object\}$)/, "are"), value };
  const [, verb] = /^\{subject\} (\S+ed) \{object\}$/.exec(frame) ?? [];
  if (verb && isNoNoun() && isPassive(verb)) return { frame: `{subject} is ${verb} {object}`, value };
  if (/^(?:mon|tues|wednes|thurs|fri|satur|sun|week)days$/.test(last))
    return { frame: frame.replace(/^\{subject\} was /, "{subject} is "), value };
  // "the line Amber Line" must not say it twice.
  const [, noun] = / the (\p{Ll}+) \{object\}$/u.exec(frame) ?? [];
  if (noun && parts.length > 1 && (noun === last || (noun === first && parts[1] === "of")))
    return { frame: frame.replace(/\S+ (?=\{object\}$)/, ""), value };
  return { frame, value };
}

const isPassive = (verb: string): boolean =>
  !happensBySelf(pastOf(verb)?.base ?? "") &&
  !/^(?:tested|scored|proved|remained|stayed|turned|seemed|looked|pleaded)$/.test(verb);

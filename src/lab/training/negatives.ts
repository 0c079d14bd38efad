import { isFlag, isSymmetric, type Fact } from "../../facts/fact.js";
import { holdsWords } from "../../core/language/fold.js";
import { stemsOf } from "../../facts/text/tokens.js";
import type { Random } from "../../core/random.js";

/** A text and a fact that the text may or may not state. */
export interface Pair {
  text: string;
  fact: Fact;
}

export interface Surroundings {
  /** The true facts of the text's graph. */
  facts: readonly Fact[];
  /** Predicates whose objects look like this one. */
  peersOf(object: string): readonly string[];
  random: Random;
}

/** Predicates within one of these are too close in meaning for one to be a sure mistake for another. */
const NEAR_SYNONYMS = [
  /^(?!.*(birth|death|largest|capital|found|assembl)).*(countr|locat|city|region|state|part of|place|origin|district|county|headquarter|address|national|ground|campus|town)/,
  /birth place|place of birth|origin|hometown|national/,
  /lead|mayor|president|chair|head|director|manager|coach|key person|chief/,
  /creat|author|writer|design|architect|develop|manufactur|build|produc|found/,
  /club|team|member|affiliat|employ|party/,
  /ingredient|material|contain|has part|includ/,
  /genre|type|class|categor|style|course|instance|occupation|profession|background/,
  /own|operat|parent|tenant/,
  /(open|found|establish|complet|start|inception|inaugur).*/,
];
const GENERIC = new Set(stemsOf("date year place name number time length code"));

export function meansOtherwise(predicate: string, other: string): boolean {
  const own = stemsOf(predicate).filter((stem) => !GENERIC.has(stem));
  const others = stemsOf(other).filter((stem) => !GENERIC.has(stem));
  const overlaps = own.length === 0 || others.length === 0 || others.some((stem) => own.includes(stem));
  return !overlaps && !NEAR_SYNONYMS.some((group) => group.test(predicate) && group.test(other));
}

const OPPOSITES = [
  ["birth", "death"],
  ["start", "end"],
  ["predecessor", "successor"],
  ["preceded", "followed"],
  ["max", "min"],
  ["first", "last"],
  ["opening", "closing"],
  ["north", "south"],
  ["east", "west"],
  ["1st", "3rd"],
  ["parent", "child"],
] as const;

const withPredicate = ({ text, fact }: Pair, predicate: string | undefined): Pair | undefined =>
  predicate && predicate !== fact.predicate ? { text, fact: { ...fact, predicate } } : undefined;

function wrongRelation(pair: Pair, { facts, peersOf, random }: Surroundings): Pair | undefined {
  const { fact } = pair;
  const opposite = OPPOSITES.flatMap(
    ([a, b]) =>
      [
        [a, b],
        [b, a],
      ] as const,
  ).find(([word]) => holdsWords(fact.predicate, word));
  const alsoTrue = facts.filter((other) => other.subject === fact.subject && fact.object.includes(other.object));

  const pool = random.chance(0.35) && facts.length > 1 ? facts.map((other) => other.predicate) : peersOf(fact.object);
  const wrong =
    opposite && random.chance(0.4)
      ? fact.predicate.replace(opposite[0], opposite[1])
      : Array.from({ length: 5 }, () => random.pick(pool)).find((other) =>
          alsoTrue.every(({ predicate }) => meansOtherwise(predicate, other)),
        );
  return alsoTrue.some(({ predicate }) => predicate === wrong) ? undefined : withPredicate(pair, wrong);
}

/** Each changes what a predicate says, though the rest of it is still in the text. */
const NARROWING = (
  "former deputy vice assistant honorary acting planned proposed alleged expected original previous first last " +
  "minimum maximum average annual daily secondary reserve guest youth rival voice stunt cover foreword translation " +
  "soundtrack sequel replica fictional legal native female foreign"
).split(" ");

/** "The author of a book" does not state who wrote its foreword. Writers blur rare predicates in just this way. */
function narrowed(pair: Pair, { peersOf, random }: Surroundings): Pair | undefined {
  const { text, fact } = pair;
  const [, verb = "", noun = ""] = /^((?:is|was|has) )?(.*)$/.exec(fact.predicate) ?? [];
  const opensPeer = /^(?!is |was |has )(\p{Ll}{4,}) (?!(?:of|in|by|to|at|on|from|for|with|as)\b)/u;
  const word = random.chance(0.6) ? random.pick(NARROWING) : opensPeer.exec(random.pick(peersOf(fact.object)))?.[1];
  const isNew = word && stemsOf(word).every((stem) => !GENERIC.has(stem) && !stemsOf(`${text} ${noun}`).includes(stem));
  // "Played for" may well tell a former club.
  const isImplied = /^(former|previous|original|first|last)$/.test(word ?? "") && /\b(was|were|had|\w+ed)\b/.test(text);
  if (!isNew || isImplied || /ed\b/.test(noun) || noun.split(" ").length > 2) return undefined;
  return withPredicate(pair, `${verb}${word} ${noun}`);
}

function swapped({ text, fact }: Pair): Pair | undefined {
  if (isSymmetric(fact) || isFlag(fact) || fact.subject === fact.object) return undefined;
  return { text, fact: { ...fact, subject: fact.object, object: fact.subject } };
}

/** The fact given to another entity of the same text: the mistake that checks of names cannot see. */
function wrongEntity({ text, fact }: Pair, { facts, random }: Surroundings): Pair | undefined {
  const end = random.pick(["subject", "object"] as const);
  const isNumeric = (value: string): boolean => /^[\d-]|\d{4}$/.test(value);
  const others = facts
    .flatMap((other) => [other.subject, other.object])
    .filter(
      (value) =>
        text.includes(value) &&
        [fact.subject, fact.object].every((own) => !own.includes(value) && !value.includes(own)),
    )
    .filter((value) => isNumeric(value) === isNumeric(fact[end]));
  if (others.length === 0) return undefined;
  const wrong = { ...fact, [end]: random.pick(others) };
  // Places nest, so a text may well imply that the thing is in the town's country too.
  const isPlace = (predicate: string): boolean => Boolean(NEAR_SYNONYMS[0]?.test(predicate));
  const mayHold = facts.some(
    (other) =>
      (other.subject === wrong.subject &&
        other.object === wrong.object &&
        !meansOtherwise(other.predicate, fact.predicate)) ||
      (isPlace(other.predicate) &&
        /place|origin/.test(fact.predicate) &&
        end === "object" &&
        other.object === wrong.object) ||
      (isPlace(other.predicate) && isPlace(fact.predicate) && [other.subject, other.object].includes(wrong[end])),
  );
  return mayHold ? undefined : { text, fact: wrong };
}

const FLIPPED: Record<string, string> = { true: "false", false: "true", yes: "no", no: "yes" };

function negated(pair: Pair, { facts }: Surroundings): Pair | undefined {
  const { text, fact } = pair;
  if (isFlag(fact)) return { text, fact: { ...fact, object: FLIPPED[fact.object.toLowerCase()] ?? "" } };
  if (/\b(not|never) /.test(fact.predicate))
    return withPredicate(pair, fact.predicate.replace(/\b(does )?(not|never) /, ""));
  if (facts.length > 1 || /\b(not|no|never)\b/.test(text)) return undefined;
  const denied = text.replace(/ (is|was|are|were) /, " $1 not ");
  return denied === text ? undefined : { text: denied, fact };
}

/** A qualifier's value given to the wrong qualifier, or a date of ending read as one of starting. */
function wrongQualifier({ text, fact }: Pair): Pair | undefined {
  const [first, second] = fact.qualifiers ?? [];
  if (!first) return undefined;
  const predicate = /end|until/.test(first.predicate) ? "start time" : "end time";
  const qualifiers = second
    ? [
        { ...first, object: second.object },
        { ...second, object: first.object },
      ]
    : [{ ...first, predicate }];
  return { text, fact: { ...fact, qualifiers } };
}

/** A text that names both ends and says nothing of how they are related. */
function merelyNamed({ fact }: Pair, { random }: Surroundings): Pair | undefined {
  const link = random.pick(["and", "is", ",", "is located in", "has", "is a"]);
  const isVague = NEAR_SYNONYMS.some((group) => group.test(fact.predicate)) || isSymmetric(fact);
  return isVague || isFlag(fact)
    ? undefined
    : { text: `${fact.subject} ${link} ${fact.object}.`.replace(" ,", ","), fact };
}

const CORRUPTIONS = [
  [30, wrongRelation],
  [14, narrowed],
  [44, swapped],
  [60, wrongEntity],
  [14, negated],
  [3, merelyNamed],
] as const;

/** Makes a true pair false, in one of the ways that writers go wrong. Changed values are left to the plain checks. */
export function corrupt(pair: Pair, surroundings: Surroundings): Pair | undefined {
  const { random } = surroundings;
  if (pair.fact.qualifiers && random.chance(0.5)) return wrongQualifier(pair);
  if (isFlag(pair.fact) || (/\b(not|never) /.test(pair.fact.predicate) && random.chance(0.7)))
    return negated(pair, surroundings);
  for (let tries = 0; tries < 6; tries++) {
    const wrong = random.weighted<(typeof CORRUPTIONS)[number][1]>(CORRUPTIONS)(pair, surroundings);
    if (wrong) return wrong;
  }
  return undefined;
}

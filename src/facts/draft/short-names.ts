import { groupBy } from "../../core/group-by.js";
import { capital } from "../../core/language/fold.js";
import { wordSet } from "../../core/language/word-set.js";
import { lazily, remember } from "../../core/remember.js";
import { type Fact, isKind, namesKind } from "../fact.js";
import { allNames, type Sort } from "../phrases/book.js";
import { headOf } from "../phrases/name-signs.js";
import { isCountable } from "../wording/articles.js";
import { isUsualSpelling, nounIs, weightAs } from "../wording/dictionary.js";
import { isAdjective, isFunctionWord } from "../wording/words.js";

/** So many of the phrasebook's names of its sort must share a head for that to say what the thing is. */
const LEAST_ALIKE = 2;
/** The same, for a head that names no made thing or group, such as "Medal". */
const MANY_ALIKE = 5;
/** Their names are often fanciful: Red Lantern is no lantern. */
const FANCIFUL: Sort[] = ["work", "animal", "plant", "food"];
/** These family names come first. */
const LEADING =
  wordSet(`Wang Li Zhang Liu Chen Yang Huang Zhao Wu Zhou Xu Sun Ma Zhu Hu Guo Lin He Gao Kim Lee Park Choi
  Jung Kang Cho Yoon Seo Han Nguyen Tran Le Pham`);
const FULL_NAME =
  /^(?:(?:Dr|Prof|Mr|Mrs|Ms|Rep|Sen)\.? |(?:Professor|Captain|General|Colonel|Sergeant|Inspector|Judge|Justice|President|Senator|Governor|Councillor|Mayor) )?(?!(?:Mrs?|Ms|Miss)\b)(\p{Lu}[\p{L}.'’-]*) (?:\p{Lu}\. )?(\p{Lu}[\p{L}'’-]*\p{Ll})$/u;

/** A name of such a form shows what its bearer is, though it has no noun that says so. */
const BY_FORM: [sort: Sort, form: RegExp, noun: string][] = [
  ["organisation", / (?:Ltd|Limited|Inc\.?|LLC|plc|GmbH|Corp\.?)$/, "company"],
  ["vehicle", /^(?:MV|SS|HMS|USS|RMS) \D+$/, "ship"],
  ["record", / v\.? /, "case"],
  ["event", / (?:19|20)\d\d$/, "event"],
];

const headsBySort = lazily(() => {
  const names = new Map<string, Set<string>>();
  for (const { name, sort } of allNames())
    for (const word of [headOf(name), ...(sort === "event" ? (/^\S+(?= \S+$)/.exec(name) ?? []) : [])])
      remember(names, `${sort} ${word}`, () => new Set()).add(name);
  return names;
});

const countOf = (sort: Sort, head: string): number => headsBySort().get(`${sort} ${head}`)?.size ?? 0;

/** What a subject's own facts say that it is: "bulk carrier". */
export const kindsIn = (own: readonly Fact[]): string[] => own.flatMap((fact) => (namesKind(fact) ? fact.object : []));

export interface Bearer {
  name: string;
  sort: Sort;
  isPerson: boolean;
  /** The name lacks the "the" that it takes. */
  hasThe: boolean;
}

/** A surname, or such as "the sofa", where that can stand for just one entity of a graph. */
export class ShortNames {
  /** By word, how many entities have it in their names or their kinds. */
  private readonly bearers = lazily(() => {
    const counts = new Map<string, number>();
    for (const [name, facts] of this.factsOn) {
      const isOnlyKind = facts.every((fact) => fact.subject !== name && isKind(fact));
      const words = isOnlyKind ? [] : [name, ...kindsIn(facts.filter(({ subject }) => subject === name))];
      for (const word of new Set(words.flatMap((each) => each.toLowerCase().split(" ", 12))))
        counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return counts;
  });

  private readonly families = lazily(() =>
    groupBy(this.factsOn.keys(), (name) => FULL_NAME.exec(name.slice(0, 80))?.[2]),
  );

  private readonly bySort = lazily(() => groupBy(this.factsOn.keys(), this.sortOf));

  constructor(
    private readonly factsOn: ReadonlyMap<string, readonly Fact[]>,
    /** Undefined for a value that names nothing. */
    private readonly sortOf: (name: string) => Sort | undefined,
  ) {}

  of(bearer: Bearer, own: readonly Fact[]): string | undefined {
    const { name, sort, isPerson } = bearer;
    const [kind, ...others] = isPerson ? [] : kindsIn(own);
    const nouns = kind === undefined ? [nounInName(bearer)] : others.length === 0 ? [nounInKind(kind)] : [];
    const forms = [
      ...(isPerson ? namesOfPerson(name, this.families()) : []),
      ...nouns.flatMap((noun) => (noun ? `the ${noun}` : [])),
    ];
    const found = forms.find((form) => this.bearers().get(form.toLowerCase().split(" ").at(-1) ?? "") === 1);
    const [, , noun] = BY_FORM.find(([own, form]) => own === sort && form.test(name)) ?? [];
    const isAlone =
      noun &&
      !found &&
      ![noun, "firm", "business"].some((word) => this.bearers().has(word)) &&
      this.bySort().get(sort)?.length === 1;
    return isAlone ? `the ${noun}` : found;
  }
}

const isTitle = (word: string): boolean => nounIs(word, "person") && isUsualSpelling(word);

/** The surname, and then the given name, by which a family goes. */
function namesOfPerson(name: string, families: ReadonlyMap<string | undefined, readonly string[]>): string[] {
  const [, given = "", surname] = FULL_NAME.exec(name) ?? [];
  if (!surname || LEADING.has(given)) return [];
  const isGiven = name.startsWith(given) && /^\p{Lu}\p{Ll}{2,}$/u.test(given) && !isTitle(given.toLowerCase());
  return isGiven && (families.get(surname)?.length ?? 0) > 1 ? [surname, given] : [surname];
}

function nounInKind(kind: string): string | undefined {
  const [first = "", noun = first, ...more] = kind.split(" ");
  const isPlain = more.length === 0 && /^\p{Ll}+$/u.test(noun) && isCountable(noun) && !isFunctionWord(first);
  return !isPlain ? undefined : isAdjective(first) || first.includes("-") ? noun : kind;
}

/** "River Sarn", "Comet Isk" and "Storm Una". */
function leadingNoun({ name, sort }: Bearer): string | undefined {
  const [, noun = "", own = ""] = /^(\p{L}+) (\p{L}+)$/u.exec(name.toLowerCase()) ?? [];
  const isFeature = sort === "place" && nounIs(noun, "object") && !weightAs("noun", own) && noun !== "mount";
  const isCommon = countOf(sort, capital(noun)) >= (isFeature ? LEAST_ALIKE : MANY_ALIKE);
  return (isFeature || (sort === "event" && isCountable(noun))) && isCommon ? noun : undefined;
}

/** A ground or a block of flats is often named for the spot that it stands on. */
const SPOTS = wordSet("lane road street field park court close");
/** With "the", such a name describes its bearer: the Corvath Glacier is a glacier, where the Vela Fox is a car. */
const DESCRIBED: Sort[] = ["place", "building", "event", "record"];

function nounInName(bearer: Bearer): string | undefined {
  const { name, sort, isPerson, hasThe } = bearer;
  const head = headOf(name);
  const [noun, leads] = [head.toLowerCase(), name.startsWith(head)];
  const pair = /(?<= )(?:wind|solar|fish|car|theme|business|retail) (?:farm|park)$/i.exec(name)?.[0].toLowerCase();
  const known = pair ?? leadingNoun(bearer);
  if (known) return known;
  const isAddress = /^\d|,/.test(name) || (sort === "building" && SPOTS.has(noun));
  if (head === name || noun.length < 3 || isAddress || weightAs("noun", noun) === 0) return undefined;
  // "The Reed wedding" and "the theory of tides"
  if (head === noun && !FANCIFUL.includes(sort) && (leads ? hasThe : name.endsWith(head) && /^\p{Lu}/u.test(name)))
    return noun;
  if (hasThe && (DESCRIBED.includes(sort) || name.startsWith(`${head} of `))) return noun;
  // "The Copper Ladle" is a café.
  const alike = countOf(sort, head);
  if (FANCIFUL.includes(sort) || name.startsWith("The ") || !isCountable(noun) || alike < LEAST_ALIKE) return undefined;
  // A firm may be named for its goods: Calloway Rail is no rail.
  if (sort === "organisation")
    return nounIs(noun, "group") || countOf("building", head) >= LEAST_ALIKE ? noun : undefined;
  // An edition says nothing of what it is: HomeSure Plus is no plus.
  if (!leads && 2 * weightAs("adj", noun) > weightAs("noun", noun)) return undefined;
  if (isPerson) return leads && nounIs(noun, "person") ? noun : undefined;
  const isMade = sort !== "software" && nounIs(noun, "artifact", "group");
  const isNumbered = /\d/.test(name.slice(name.indexOf(head)));
  const saysWhat = leads || (alike >= MANY_ALIKE && sort !== "vehicle") || (isMade && !isNumbered);
  return saysWhat ? noun : undefined;
}

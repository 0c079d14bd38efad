import { groupBy } from "../../core/group-by.js";
import { capital } from "../../core/language/fold.js";
import { wordSet } from "../../core/language/word-set.js";
import { lazily, remember } from "../../core/remember.js";
import { type Fact, isKind, namesKind } from "../fact.js";
import { allNames, type Sort } from "../phrases/book.js";
import { headOf } from "../phrases/name-signs.js";
import { isCountable } from "../wording/articles.js";
import { nounIs, weightAs } from "../wording/dictionary.js";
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
  /^(?:(?:Dr|Prof|Mr|Mrs|Ms)\.? )?(?!(?:Mrs?|Ms|Miss)\b)(\p{Lu}[\p{L}.'’-]*) (?:\p{Lu}\. )?(\p{Lu}[\p{L}'’-]*\p{Ll})$/u;

/** A name of such a form shows what its bearer is, though it has no noun that says so. */
const BY_FORM: [sort: Sort, form: RegExp, noun: string][] = [
  ["organisation", / (?:Ltd|Limited|Inc\.?|LLC|plc|GmbH|Corp\.?)$/, "company"],
  ["vehicle", /^(?:MV|SS|HMS|USS|RMS) \D+$/, "ship"],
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

  of(name: string, own: readonly Fact[], sort: Sort, isPerson: boolean): string | undefined {
    const [kind, ...others] = isPerson ? [] : kindsIn(own);
    const nouns =
      kind === undefined ? [nounInName(name, sort, isPerson)] : others.length === 0 ? [nounInKind(kind)] : [];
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

/** The surname, and then the given name, by which a family goes. */
function namesOfPerson(name: string, families: ReadonlyMap<string | undefined, readonly string[]>): string[] {
  const [, given = "", surname] = FULL_NAME.exec(name) ?? [];
  if (!surname || LEADING.has(given)) return [];
  const isGiven = name.startsWith(given) && /^\p{Lu}\p{Ll}{2,}$/u.test(given) && !nounIs(given.toLowerCase(), "person");
  return isGiven && (families.get(surname)?.length ?? 0) > 1 ? [surname, given] : [surname];
}

function nounInKind(kind: string): string | undefined {
  const [first = "", noun = first, ...more] = kind.split(" ");
  const isPlain = more.length === 0 && /^\p{Ll}+$/u.test(noun) && isCountable(noun) && !isFunctionWord(first);
  return !isPlain ? undefined : isAdjective(first) || first.includes("-") ? noun : kind;
}

function nounInName(name: string, sort: Sort, isPerson: boolean): string | undefined {
  // "River Sarn", "Lake Isk" and "Storm Una"
  const [, feature = "", own = ""] = /^(\p{L}+) (\p{L}+)$/u.exec(name.toLowerCase()) ?? [];
  if (
    (sort === "place" ? nounIs(feature, "object") : sort === "event" && isCountable(feature)) &&
    countOf(sort, capital(feature)) >= MANY_ALIKE &&
    (sort === "event" || !weightAs("noun", own))
  )
    return feature;
  const head = headOf(name);
  const [noun, leads] = [head.toLowerCase(), name.startsWith(head)];
  const [, before] = /(?:^| )(wind|solar|fish|trout|salmon|car|theme|business|retail) \S+$/i.exec(name) ?? [];
  const isAddress = /^\d|,/.test(name);
  // A ground or an airport is often named for the spot that it stands on.
  const isSpot = sort === "building" && /^(?:lane|road|street|field|park)$/.test(noun) && !before;
  if (head === name || noun.length < 3 || isSpot || isAddress || FANCIFUL.includes(sort) || !isCountable(noun))
    return undefined;
  if (before && /^(?:farm|park)$/.test(noun)) return `${before.toLowerCase()} ${noun}`;
  // "The Reed wedding"
  if (head === noun && name.endsWith(head) && /^\p{Lu}/u.test(name)) return noun;
  const alike = countOf(sort, head);
  if (alike < LEAST_ALIKE) return undefined;
  const isNumbered = /\d/.test(name.slice(name.indexOf(head)));
  // A firm may be named for its goods: Calloway Rail is no rail.
  if (sort === "organisation")
    return nounIs(noun, "group") || countOf("building", head) >= LEAST_ALIKE ? noun : undefined;
  // An edition says nothing of what it is: HomeSure Plus is no plus.
  if (!leads && 2 * weightAs("adj", noun) > weightAs("noun", noun)) return undefined;
  const saysWhat = isPerson
    ? leads && nounIs(noun, "person")
    : leads ||
      (isNumbered && alike >= MANY_ALIKE && sort !== "vehicle") ||
      (!isNumbered &&
        ((sort !== "software" && nounIs(noun, "artifact", "group")) || sort === "event" || alike >= MANY_ALIKE));
  return saysWhat ? noun : undefined;
}

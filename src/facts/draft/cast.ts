import { capital } from "../../core/language/fold.js";
import { remember } from "../../core/remember.js";
import { type Fact, genderOf, isFlag } from "../fact.js";
import { formOf, isWords } from "../phrases/forms.js";
import { type Guess, guessAt } from "../phrases/name-model.js";
import { headOf, HEEDED } from "../phrases/name-signs.js";
import type { Ends } from "../phrases/phrasing.js";
import { nounIs } from "../wording/dictionary.js";
import { isPlural } from "../wording/inflect.js";
import { kindsIn, ShortNames } from "./short-names.js";

export interface Pronouns {
  own: string;
  owning: string;
  object: string;
}

/** How a text may speak of an entity. */
export interface Character {
  guess: Guess;
  /** With its article. */
  name: string;
  /** The same, as a sentence's first words. */
  opening: string;
  isPlural: boolean;
  /** "who" or "which". Absent if it is not clear whether it is a person. */
  relative?: string;
  pronouns?: Pronouns;
  /** A surname, or such as "the sofa". No other entity has the same. */
  short?: string;
}

const IT = { own: "it", owning: "its", object: "it" };
const THEY = { own: "they", owning: "their", object: "them" };
const OF_GENDER: Record<string, Pronouns> = {
  female: { own: "she", owning: "her", object: "her" },
  male: { own: "he", owning: "his", object: "him" },
};

/** The chances of being a person below which it is a thing, and above which it is a person. */
const [THING, PERSON] = [0.2, 0.6];
/** A place whose name is cut like a person's is lost, so a surname needs more. */
const SURELY_PERSON = 0.85;
/** The chance that it needs. A stray "the" is worse before one word than a missing one. */
const TAKES_THE = { phrase: 0.5, word: 0.7 };
/** The entities of one graph. */
export class Cast {
  private readonly factsOn = new Map<string, Fact[]>();
  private readonly subjects: Set<string>;
  private readonly characters = new Map<string, Character>();
  private readonly shortNames: ShortNames;

  /** `namesakes` are the names that several entities have. */
  constructor(
    facts: readonly Fact[],
    private readonly namesakes: ReadonlySet<string> = new Set(),
  ) {
    this.shortNames = new ShortNames(this.factsOn);
    this.subjects = new Set(facts.map(({ subject }) => subject));
    for (const fact of facts)
      for (const end of new Set([fact.subject, ...(isFlag(fact) ? [] : [fact.object])])) {
        const own = remember(this.factsOn, end, () => []);
        if (own.length < HEEDED || (end === fact.subject && genderOf(fact))) own.push(fact);
      }
  }

  /** Whether the value names a thing, rather than describing or measuring one. */
  isEntity(value: string): boolean {
    return this.subjects.has(value) || (["name", "people"].includes(formOf(value)) && /\p{Lu}/u.test(value));
  }

  endsOf({ subject, object }: Fact): Ends {
    return {
      subject: this.of(subject).guess,
      object: this.isEntity(object) && this.factsOn.has(object) ? this.of(object).guess : undefined,
      isNamed: this.subjects.has(object),
    };
  }

  of(name: string): Character {
    return remember(this.characters, name, () => this.describe(name, this.factsOn.get(name) ?? []));
  }

  private describe(given: string, facts: readonly Fact[]): Character {
    const guess = guessAt(given, facts);
    const own = facts.filter(({ subject }) => subject === given);
    const isCommon = isWords(formOf(given));
    const chance = isCommon && !nounIs(headOf(given), "person") ? 0 : guess.chanceOf("person");
    const isPerson = chance >= PERSON;
    // A jacket's gender is its wearer's.
    const isAlive = (chance > THING || guess.sort === "animal") && !this.namesakes.has(given);
    const gendered = isAlive ? OF_GENDER[own.map(genderOf).find(Boolean) ?? ""] : undefined;
    const hasThe =
      !/^(?:the|an?) |^\p{Ll}\S*[-_.\d]\S*$/u.test(given.replace(/^(?:The|An?) /, "the ")) &&
      guess.chanceOfThe > TAKES_THE[given.includes(" ") ? "phrase" : "word"];
    const name = hasThe ? `the ${given}` : given;
    const isMany =
      !kindsIn(own).some((kind) => !isPlural(kind)) &&
      isPlural(headOf(given).toLowerCase()) &&
      (isCommon
        ? !["software", "chemical"].includes(guess.sort) || given.includes(" ")
        : guess.sort === "goods" ||
          (/^the /i.test(name) && ["organisation", "place", "food"].includes(guess.sort) && !/^United /.test(given))) &&
      given.endsWith(headOf(given)) &&
      (isCommon || given.includes(" "));
    const isIdentifier =
      !hasThe && (!isCommon || guess.sort === "software" || /\p{Lu}/u.test(given.split(" ")[0] ?? ""));
    return {
      guess,
      name,
      opening: isIdentifier && !given.startsWith("the ") ? name : capital(name),
      isPlural: isMany,
      relative: isPerson || gendered ? "who" : chance <= THING ? "which" : undefined,
      pronouns: gendered ?? (chance > THING ? undefined : isMany ? THEY : IT),
      short:
        (chance >= SURELY_PERSON || chance <= THING) && !isMany && !this.namesakes.has(given)
          ? this.shortNames.of(given, own, guess.sort, isPerson)
          : undefined,
    };
  }
}

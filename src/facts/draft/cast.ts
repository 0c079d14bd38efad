import { capital } from "../../core/language/fold.js";
import { Once } from "../../core/once.js";
import { remember } from "../../core/remember.js";
import { type Fact, genderOf, isFlag } from "../fact.js";
import type { Sort } from "../phrases/book.js";
import { formOf, isWords } from "../phrases/forms.js";
import { type Guess, guessAt } from "../phrases/name-model.js";
import { headOf, HEEDED } from "../phrases/name-signs.js";
import type { Ends } from "../phrases/phrasing.js";
import { nounIs, weightAs } from "../wording/dictionary.js";
import { isPlural, singularOf } from "../wording/inflect.js";
import { kindsIn, ShortNames } from "./short-names.js";

export interface Pronouns {
  own: string;
  owning: string;
  object: string;
}

/** How a text may speak of an entity. */
export interface Character {
  /** With its article. */
  name: string;
  /** The same, as a sentence's first words. */
  opening: string;
  sort: Sort;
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
/** A place whose name is cut like a person's is lost, so a surname needs this much. */
const SURELY = 0.85;
/** In log-odds. Past these the classifier is so sure of a name's article that the writer is not asked. */
const SURE_OF_THE = 4.6;
/** What the writer's log-odds count for beside the classifier's, set on dev. */
const WRITERS_SAY = 2;

const logOdds = (chance: number): number => Math.log((chance + 0.002) / (1.002 - chance));

/** "The Tin Queen" has one already, and `edge-01` and "Paris, France" take none. */
const mayTakeThe = (name: string): boolean => !/^(?:[Tt]he|[Aa]n?) |, \p{Lu}|^\p{Ll}\S*[-_.\d]\S*$/u.test(name);

const isEnglish = (word: string): boolean => weightAs("noun", singularOf(word) ?? word) > 0;

/** The entities of one graph. */
export class Cast {
  private readonly factsOn = new Map<string, Fact[]>();
  private readonly subjects: Set<string>;
  private readonly characters = new Map<string, Character>();
  private readonly guesses = new Map<string, Guess>();
  private readonly asked = new Once<void>();
  /** The writer's log-odds that a name takes "the". */
  private readonly heard = new Map<string, number>();
  private readonly shortNames: ShortNames;

  /** `namesakes` are the names that several entities have. */
  constructor(
    facts: readonly Fact[],
    private readonly namesakes: ReadonlySet<string> = new Set(),
  ) {
    this.shortNames = new ShortNames(this.factsOn, (name) =>
      this.isEntity(name) ? this.guessAt(name).sort : undefined,
    );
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
      subject: this.guessAt(subject),
      object: this.isEntity(object) && this.factsOn.has(object) ? this.guessAt(object) : undefined,
      isNamed: this.subjects.has(object),
    };
  }

  /** Asks once about an article that is in doubt, with the entity's first fact. It must come before `of` for that name. */
  async settleArticle(name: string, ask: (fact: Fact) => Promise<number>): Promise<void> {
    const facts = this.factsOn.get(name) ?? [];
    const fact = facts.find(({ subject }) => subject === name) ?? facts[0];
    if (!fact || !this.isEntity(name) || !mayTakeThe(name)) return;
    const { sort, chanceOfThe } = this.guessAt(name);
    if (sort === "person" || Math.abs(logOdds(chanceOfThe)) > SURE_OF_THE) return;
    await this.asked.of(name, async () => void this.heard.set(name, await ask(fact)));
  }

  private guessAt(name: string): Guess {
    return remember(this.guesses, name, () => guessAt(name, this.factsOn.get(name) ?? []));
  }

  of(name: string): Character {
    return remember(this.characters, name, () => this.describe(name, this.factsOn.get(name) ?? []));
  }

  private describe(given: string, facts: readonly Fact[]): Character {
    const guess = this.guessAt(given);
    const own = facts.filter(({ subject }) => subject === given);
    const isCommon = isWords(formOf(given));
    const chance =
      isCommon && !nounIs(singularOf(headOf(given)) ?? headOf(given), "person") ? 0 : guess.chanceOf("person");
    const isPerson = chance >= PERSON;
    // A jacket's gender is its wearer's.
    const isAlive = (chance > THING || guess.sort === "animal") && !this.namesakes.has(given);
    const gendered = isAlive ? OF_GENDER[own.map(genderOf).find(Boolean) ?? ""] : undefined;
    const hasThe = mayTakeThe(given) && logOdds(guess.chanceOfThe) + WRITERS_SAY * (this.heard.get(given) ?? 0) > 0;
    const name = hasThe ? `the ${given}` : given;
    // One plain word, such as "requests", names software only if little else is likely.
    const isPackage = !given.includes(" ") && guess.chanceOf("software") > (isEnglish(given) ? SURELY : 0.5);
    const isMany =
      !kindsIn(own).some((kind) => !isPlural(kind)) &&
      weightAs("noun", singularOf(headOf(given).toLowerCase()) ?? "") > 0 &&
      (/^\p{Ll}/u.test(headOf(given))
        ? !isPackage && (guess.sort !== "chemical" || given.includes(" "))
        : guess.sort === "goods" ||
          guess.chanceOfPlural > 0.5 ||
          (/^the /i.test(name) &&
            ["organisation", "place", "food", "record"].includes(guess.sort) &&
            !/^United /.test(given))) &&
      given.endsWith(headOf(given)) &&
      (isCommon || given.includes(" "));
    const isIdentifier = !hasThe && (!isCommon || isPackage || /\p{Lu}/u.test(given.split(" ")[0] ?? ""));
    return {
      name,
      opening: isIdentifier && !given.startsWith("the ") ? name : capital(name),
      sort: guess.sort,
      isPlural: isMany,
      relative: isPerson || gendered ? "who" : chance <= THING ? "which" : undefined,
      pronouns: gendered ?? (chance > THING ? undefined : isMany ? THEY : IT),
      short:
        (chance >= SURELY || chance <= THING) && !isMany && !this.namesakes.has(given)
          ? this.shortNames.of({ name: given, sort: guess.sort, isPerson, hasThe }, own)
          : undefined,
    };
  }
}

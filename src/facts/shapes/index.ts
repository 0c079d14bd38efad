import { crc32 } from "node:zlib";
import { groupBy } from "../../core/group-by.js";
import { Once } from "../../core/once.js";
import { remember } from "../../core/remember.js";
import type { Attempt } from "../bdmg/writer.js";
import { citingAmong, genderOf, readingOf, type Fact } from "../fact.js";
import type { Teller } from "../narrate.js";
import type { Manner } from "../plan/clauses.js";
import { areOfGoods, articleOf, isPluralName, isSpecies, isTitle, looksLikeThing, mayBePerson } from "../plan/names.js";
import { isTable } from "../plan/outline.js";
import type { Prepared } from "../prepare.js";
import { type Describer, type Description, withLists, type Written } from "../repair.js";
import { NEUTRAL_NAME } from "../verify/questions.js";
import { compose } from "./compose.js";
import { canFill, Pattern, type Shape, shapeOf } from "./shape.js";

/** So that a shop's pages do not all read alike. */
const WORDINGS = 3;
/** Some 100 MB. One that is forgotten is written again, in the same words. */
const MOST_KEPT = 50_000;
/** So many of a subject's facts vote on whether it is a person. */
const VOTERS = 8;
/** What the checker says of a fact that shows nothing, and the log-odds that settle the matter, or that a thing's name has. */
const [USUAL_PERSONHOOD, DECISIVE, OF_A_THING] = [0.33, 2, -3];
const OWNING: Record<string, string> = { female: "her", male: "his" };

type Wording = Description & { patterns: Pattern[] };

/** Runs work on a shape. It outlives the request that began it, since others may be waiting for it. */
export type Shared = <Result>(work: (describer: Describer) => Promise<Result>) => Promise<Result>;

/** Whether the graph is what data repeats: the rows of a table, or the facts of one entity. */
export function isRecord({ facts, edges }: Prepared): boolean {
  const [first] = edges;
  if (!first || facts.some(({ wiki }) => wiki) || (edges.length < 3 && !edges.some(({ isLiteral }) => isLiteral)))
    return false;
  const isCentre = (node: string): boolean => edges.every(({ subject, object }) => subject === node || object === node);
  return isCentre(first.subject) || isCentre(first.object) || isTable([...edges.keys()], edges);
}

/**
 * Writes and checks each shape once, with stand-ins. A shape's wordings depend on the shape alone, so a record's text
 * is the same whatever came before it.
 */
export class Shapes {
  private readonly wordings = new Once<Wording[]>();
  private readonly people = new Once<number | undefined>();

  wordingsOf(shape: Shape, attempt: Attempt, isChecked: boolean, shared: Shared): Promise<Wording[]> {
    const patternsOf = (sentences: readonly Written[]): Pattern[] =>
      sentences.map(({ text }) => new Pattern(text, shape));
    const fits = (sentences: readonly Written[]): boolean =>
      canFill(
        sentences.map(({ text }) => text),
        shape,
      );
    return kept(this.wordings, [shape.facts, [...shape.values.keys()], attempt.mode, attempt.beams, isChecked], () =>
      shared(async (describer) =>
        (await describer.wordings(shape.facts, attempt, WORDINGS, fits)).map((wording) => ({
          ...wording,
          patterns: patternsOf(wording.sentences),
        })),
      ),
    );
  }

  personhood(fact: Fact, shared: Shared): Promise<number | undefined> {
    const facts = shapeOf([fact], new Map(), "sorts").facts.map((each) => ({ ...each, subject: NEUTRAL_NAME }));
    return kept(this.people, facts, () => shared((describer) => describer.personhood(facts)));
  }
}

function kept<Value>(store: Once<Value>, key: unknown, work: () => Promise<Value>): Promise<Value> {
  if (store.size > MOST_KEPT) store.delete(store.keys().next().value as string);
  return store.of(JSON.stringify(key), work);
}

/** Tells one request's records from shapes. `own` writes the facts whose values do not fit theirs. */
export class ShapeTeller implements Teller {
  private readonly factsOn: Map<string, Fact[]>;
  private readonly people = new Map<string, Promise<boolean | undefined>>();
  private readonly aborted: Promise<never>;

  constructor(
    private readonly shapes: Shapes,
    { facts }: Prepared,
    private readonly own: Describer,
    private readonly shared: Shared,
    signal: AbortSignal,
  ) {
    this.factsOn = groupBy(facts, ({ subject }) => subject);
    this.aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    this.aborted.catch(() => {});
  }

  describe(facts: readonly Fact[], attempt: Attempt): Promise<Description> {
    return Promise.race([this.tell(facts, attempt), this.aborted]);
  }

  isPerson([fact]: readonly Fact[]): Promise<boolean | undefined> {
    return Promise.race([this.vote(fact?.subject ?? ""), this.aborted]);
  }

  private vote(subject: string): Promise<boolean | undefined> {
    return remember(this.people, subject, async () => {
      if (isTitle(subject)) return false;
      const voters = (this.factsOn.get(subject) ?? []).slice(0, VOTERS);
      const chances = await Promise.all(voters.map((fact) => this.shapes.personhood(fact, this.shared)));
      const byName = looksLikeThing(subject) ? OF_A_THING : 0;
      const odds = chances.reduce<number>(
        (sum, chance = USUAL_PERSONHOOD) => sum + logOdds(chance) - logOdds(USUAL_PERSONHOOD),
        byName,
      );
      return Math.abs(odds) < DECISIVE ? undefined : odds > 0;
    });
  }

  private async tell(facts: readonly Fact[], attempt: Attempt): Promise<Description> {
    const people = new Map<string, boolean | undefined>();
    for (const { subject } of facts) people.set(subject, await this.vote(subject));
    const confidence: number[] = [];
    const among = async (indexes: number[], write: (own: Fact[]) => Promise<Description>): Promise<Written[]> => {
      const told = await write(indexes.map((index) => facts[index] as Fact));
      told.confidence?.forEach((value, at) => (confidence[indexes[at] as number] = value));
      return citingAmong(indexes, told.sentences);
    };
    const filled = await Promise.all(runsOf(facts).map((run) => among(run, (own) => this.fill(own, people, attempt))));

    const listed = withLists(facts, filled.flat());
    const manners = new Map<string, Manner & { name: string }>();
    const composed = compose(listed, facts, (subject) =>
      remember(manners, subject, () => this.mannerOf(subject, people.get(subject), facts)),
    );
    const sentences = await Promise.all(
      composed.map((sentence) =>
        !sentence.reused || this.own.screens(facts, sentence)
          ? [sentence]
          : among(sentence.facts, (own) => this.own.describe(own, attempt)),
      ),
    );
    return { sentences: sentences.flat(), ...(this.own.isChecked && { confidence }) };
  }

  private mannerOf(subject: string, isPerson: boolean | undefined, part: readonly Fact[]): Manner & { name: string } {
    const own = this.factsOn.get(subject) ?? [];
    const areGoods = isPerson === false && areOfGoods(own);
    const isPlural = areGoods && isPluralName(subject);
    const article = isSpecies(subject) ? "The " : areGoods ? articleOf(subject) : "";
    const owning = isPerson === false ? (isPlural ? "their" : "its") : OWNING[own.map(genderOf).find(Boolean) ?? ""];
    return { name: article + subject, owning, isPlural, fronts: lotOf(part) % 2 === 0 };
  }

  private async fill(
    facts: readonly Fact[],
    people: ReadonlyMap<string, boolean | undefined>,
    attempt: Attempt,
  ): Promise<Description> {
    const named = new Map(facts.map(({ subject }) => [subject, people.get(subject) && mayBePerson(subject)]));
    const shape = shapeOf(facts, named, facts.length === 1 ? "heads" : "sorts");
    const wordings = shape.isAmbiguous
      ? []
      : await this.shapes.wordingsOf(shape, attempt, this.own.isChecked, this.shared);
    const wording = wordings[lotOf(facts) % wordings.length];
    if (!wording) return this.own.describe(facts, attempt);
    const sentences = wording.sentences.map(({ facts: cited, writer }, index): Written => {
      const isReading = writer === "template";
      const text = isReading ? readingOf(facts[cited[0] ?? 0] as Fact) : wording.patterns[index]?.filled(shape.values);
      return { text: text ?? "", facts: cited, writer, reused: true, exact: isReading };
    });
    return { sentences, confidence: wording.confidence };
  }
}

/** Each fact alone, or with those that make a list with it. Empty cells then add no shapes. */
function runsOf(facts: readonly Fact[]): number[][] {
  const isAlone = ({ subject, frame }: Fact): boolean =>
    facts.filter((other) => other.subject === subject && other.frame === frame).length === 1;
  const keyOf = (fact: Fact): string => JSON.stringify([fact.frame, isAlone(fact) ? [fact.object] : fact.subject]);
  return [...groupBy(facts.keys(), (index) => keyOf(facts[index] as Fact)).values()];
}

const logOdds = (chance: number): number => Math.log((chance + 0.01) / (1.01 - chance));

/** By the record's name, and apart for each of its facts. */
const lotOf = ([first]: readonly Fact[]): number => crc32(`${first?.subject}\n${first?.predicate}`);

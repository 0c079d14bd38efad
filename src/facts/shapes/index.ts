import { createHash } from "node:crypto";
import { groupBy } from "../../core/group-by.js";
import { Once } from "../../core/once.js";
import { remember } from "../../core/remember.js";
import type { Attempt } from "../bdmg/writer.js";
import type { Fact } from "../fact.js";
import type { Teller } from "../narrate.js";
import { isTable } from "../plan/outline.js";
import { shortName, surnameOf } from "../plan/refer.js";
import type { Prepared } from "../prepare.js";
import type { Describer, Description, Written } from "../repair.js";
import { TELLING } from "../verify/questions.js";
import { canFill, Pattern, type Shape, shapeOf } from "./shape.js";
import { mayBePerson } from "./sorts.js";

/** So that a shop's pages do not all read alike. */
const WORDINGS = 3;
/** Empty cells double a part's shapes with each fact more. */
const SIZES = { whole: 4, cut: 4 };
/** Some 100 MB. One that is forgotten is written again, in the same words. */
const MOST_KEPT = 50_000;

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
 * Writes and checks each shape once, with stand-ins, and fills it in for every record that has it. A shape's wordings
 * depend on the shape alone, so a record's text is the same whatever came before it.
 */
export class Shapes {
  private readonly wordings = new Once<Wording[]>();
  private readonly people = new Once<boolean | undefined>();

  /** For one request. `own` writes the facts whose values do not fit their shape. */
  tellerOf({ facts: all }: Prepared, own: Describer, shared: Shared, signal: AbortSignal): Teller {
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    aborted.catch(() => {});
    const kept = <Value>(
      store: Once<Value>,
      key: unknown[],
      work: (describer: Describer) => Promise<Value>,
    ): Promise<Value> => {
      if (store.size > MOST_KEPT) store.delete(store.keys().next().value as string);
      return Promise.race([store.of(JSON.stringify(key), () => shared(work)), aborted]);
    };
    const factsOn = groupBy(all, ({ subject }) => subject);
    const known = new Map<string, Promise<boolean | undefined>>();
    const isPerson = (subject: string): Promise<boolean | undefined> =>
      remember(known, subject, () => {
        const { facts } = shapeOf((factsOn.get(subject) ?? []).slice(0, TELLING), new Map());
        const named = facts.map((fact) => (mayBePerson(subject) ? { ...fact, subject: "Tessvik Orne" } : fact));
        return kept(this.people, [named], (describer) => describer.isPerson(named));
      });

    const describe = async (facts: readonly Fact[], attempt: Attempt): Promise<Description> => {
      const people = new Map<string, boolean | undefined>();
      for (const { subject } of facts) people.set(subject, mayBePerson(subject) && (await isPerson(subject)));
      // A shape's people never share a surname, so its wordings may go by one.
      if (
        [...people].some(([subject, is]) => is && surnameOf(subject) && !shortName(subject, factsOn.get(subject) ?? []))
      )
        return own.describe(facts, attempt);
      const wordingsOf = (shape: Shape): Promise<Wording[]> =>
        shape.isAmbiguous
          ? Promise.resolve([])
          : kept(
              this.wordings,
              [shape.facts, [...shape.values.keys()], attempt.mode, attempt.beams, own.isChecked],
              (describer) => write(shape, attempt, describer),
            );
      let shape = shapeOf(facts, people);
      let wordings = await wordingsOf(shape);
      // A stand-in can make a fact hard to tell that its own word makes easy.
      if (wordings[0]?.sentences.some(({ writer }) => writer === "template") ?? true)
        wordings = await wordingsOf((shape = shapeOf(facts, people, true)));
      const wording = wordings[lotOf(facts) % wordings.length];
      const sentences = wording?.sentences.map((sentence, index): Written => ({
        ...sentence,
        text: wording.patterns[index]?.filled(shape.values) ?? "",
        reused: true,
      }));
      return sentences && own.screens(facts, sentences)
        ? { sentences, confidence: wording?.confidence }
        : own.describe(facts, attempt);
    };
    return { sizes: SIZES, describe, isPerson: async ([fact]) => fact && isPerson(fact.subject) };
  }
}

async function write(shape: Shape, attempt: Attempt, describer: Describer): Promise<Wording[]> {
  const patternsOf = (sentences: readonly Written[]): Pattern[] =>
    sentences.map(({ text }) => new Pattern(text, shape));
  const wordings = await describer.wordings(shape.facts, attempt, WORDINGS, (each) => canFill(patternsOf(each), shape));
  return wordings.map((wording) => ({ ...wording, patterns: patternsOf(wording.sentences) }));
}

/** By the record's name, and apart for each of its parts. */
const lotOf = ([first]: readonly Fact[]): number =>
  createHash("sha256").update(`${first?.subject}\n${first?.predicate}`).digest().readUInt32LE();

import { crc32 } from "node:zlib";
import type { Attempt } from "../bdmg/writer.js";
import { type Fact, readingOf, valuesOf } from "../fact.js";
import type { Teller } from "../narrate.js";
import type { Ends } from "../phrases/phrasing.js";
import { isRecord } from "../plan/outline.js";
import { type Edge, LARGEST_PART, type Part, splitInParagraphs } from "../plan/parts.js";
import type { Prepared } from "../prepare.js";
import type { Description, Written } from "../repair.js";
import { isFlawless } from "../verify/own-text.js";
import { oddsOfThe } from "./articles.js";
import { Cast } from "./cast.js";
import type { Ask, Models } from "./choose.js";
import { compose } from "./compose.js";
import { namesakesIn, partingNamesakes } from "./namesakes.js";
import { shapeOf, type Shapes } from "./shapes.js";
import { plainer, type Telling, tellingsOf } from "./tellings.js";

/** How records are filled in from shapes. */
export interface Reuse {
  shapes: Shapes;
  /** Runs work on a shape. It outlives the request that began it, since others may be waiting for it. */
  shared<Result>(work: (models: Models) => Promise<Result>): Promise<Result>;
  /** The request's own. */
  signal: AbortSignal;
}

/**
 * Tells a graph in drafts that are true by their making: each clause has passed its check, and is joined to others only in
 * ways that add no meaning. The writer chooses among the drafts.
 */
export class Drafter implements Teller {
  private readonly cast: Cast;
  private readonly reuse?: Reuse;
  private readonly aborted?: Promise<never>;

  constructor(
    private readonly graph: Prepared,
    private readonly models: Models,
    reuse?: Reuse,
  ) {
    this.cast = new Cast(graph.facts, namesakesIn(graph));
    if (!reuse || !isRecord(graph.edges)) return;
    this.reuse = reuse;
    this.aborted = new Promise((_, reject) =>
      reuse.signal.addEventListener("abort", () => reject(reuse.signal.reason)),
    );
    this.aborted.catch(() => {});
  }

  split(edges: readonly Edge[], about?: string): Part[] {
    return splitInParagraphs(edges, about).flatMap((part) => partingNamesakes(part, this.graph));
  }

  describe(facts: readonly Fact[], { beams }: Attempt): Promise<Description> {
    const told = this.tell(facts, beams);
    return this.aborted ? Promise.race([told, this.aborted]) : told;
  }

  private async tell(facts: readonly Fact[], beams: number): Promise<Description> {
    const { writer, verifier } = this.models;
    // A shop's pages should not all read alike.
    const lots = this.reuse
      ? [crc32(facts[0]?.subject ?? "")]
      : [...Array(facts.length > LARGEST_PART ? 1 : beams).keys()];
    // Each record has names of its own, so there the classifier settles their articles alone.
    const names = this.reuse ? [] : facts.flatMap(valuesOf);
    const [tellings] = await Promise.all([
      tellingsOf(facts, this.cast, (fact, ends) => this.askerFor(fact, ends), lots[0] ?? 0),
      ...names.map((name) => this.cast.settleArticle(name, (fact) => oddsOfThe(name, fact, writer))),
    ]);
    for (;;) {
      const drafts = lots.map((lot) => this.draft(tellings, lot));
      const sentences = await writer.likeliest(facts, drafts);
      const flaws = verifier?.screen(facts, sentences) ?? [];
      const failed = flaws.flatMap((found, at) => (isFlawless(found) ? [] : (sentences[at]?.facts ?? [])));
      if (failed.length === 0)
        return { sentences, confidence: verifier && tellings.map(({ confidence }) => confidence) };
      for (const index of failed) tellings[index] = plainer(tellings[index] as Telling, index);
    }
  }

  private askerFor(fact: Fact, ends: Ends): Ask {
    const { reuse, models } = this;
    if (!reuse) return (_, work) => work(models, fact);
    const [shape, how] = [shapeOf(fact, ends), models.verifier ? "checked" : "unchecked"];
    return (question, work) =>
      reuse.shapes.answer(shape, `${how} ${question}`, () => reuse.shared((shared) => work(shared, shape)));
  }

  private draft(tellings: readonly Telling[], lot: number): Written[] {
    const clauses = tellings.flatMap(({ clause }) => clause ?? []);
    const composed = compose(clauses, this.cast, lot).map(({ text, facts, isRepaired }): Written => ({
      text,
      facts,
      writer: isRepaired ? "repair" : "model",
      reused: this.reuse && true,
    }));
    const readings = tellings.flatMap(({ fact, clause }, index): Written[] =>
      clause ? [] : [{ text: readingOf(fact), facts: [index], writer: "template", exact: true }],
    );
    return [...composed, ...readings];
  }
}

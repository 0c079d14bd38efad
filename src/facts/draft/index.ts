import { crc32 } from "node:zlib";
import type { Attempt } from "../bdmg/writer.js";
import { type Fact, readingOf } from "../fact.js";
import type { Teller } from "../narrate.js";
import { type Phrasing, phrasingOf } from "../phrases/phrasing.js";
import { isRecord } from "../plan/outline.js";
import { type Edge, type Part, splitInParagraphs } from "../plan/parts.js";
import type { Prepared } from "../prepare.js";
import type { Description, Written } from "../repair.js";
import { isFlawless } from "../verify/own-text.js";
import { Cast } from "./cast.js";
import { type Ask, choose, type Models } from "./choose.js";
import { type Clause, clauseOf, partsOf } from "./clause.js";
import { compose } from "./compose.js";
import { namesakesIn, partingNamesakes } from "./namesakes.js";
import { shapeOf, type Shapes } from "./shapes.js";

/** How records are filled in from shapes. */
export interface Reuse {
  shapes: Shapes;
  /** Runs work on a shape. It outlives the request that began it, since others may be waiting for it. */
  shared<Result>(work: (models: Models) => Promise<Result>): Promise<Result>;
  /** The request's own. */
  signal: AbortSignal;
}

/** A fact on its way into a text. Each time that its sentence fails the exact checks, it is put more plainly. */
interface Telling {
  fact: Fact;
  phrasing: Phrasing;
  /** Absent once only its reading is left. */
  clause?: Clause;
  confidence: number;
  failures: number;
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
    const lots = this.reuse ? [crc32(facts[0]?.subject ?? "")] : [...Array(beams).keys()];
    const tellings = await Promise.all(facts.map((fact, index) => this.begin(fact, index, lots[0] ?? 0)));
    for (;;) {
      const sentences = await writer.likeliest(
        facts,
        lots.map((lot) => this.draft(tellings, lot)),
      );
      const flaws = verifier?.screen(facts, sentences) ?? [];
      const failed = flaws.flatMap((found, at) => (isFlawless(found) ? [] : (sentences[at]?.facts ?? [])));
      if (failed.length === 0)
        return { sentences, confidence: verifier && tellings.map(({ confidence }) => confidence) };
      if (process.env.DBG)
        console.error(
          "SCREEN",
          JSON.stringify(sentences.flatMap((s, at) => (isFlawless(flaws[at]!) ? [] : [s.text, flaws[at]]))),
        );
      for (const index of failed) tellings[index] = plainer(tellings[index] as Telling, index);
    }
  }

  private async begin(fact: Fact, index: number, lot: number): Promise<Telling> {
    const { reuse, models } = this;
    const [[frame], ends] = [partsOf(fact), this.cast.endsOf(fact)];
    const phrasing = phrasingOf(fact, frame, ends);
    // Qualifiers follow the clause in their reading's words.
    const core = { ...fact, frame, object: phrasing.value, qualifiers: undefined };
    const shape = reuse && shapeOf(core, ends);
    const ask: Ask = (question, work) =>
      shape
        ? reuse.shapes.answer(shape, `${Boolean(models.verifier)} ${question}`, () =>
            reuse.shared((shared) => work(shared, shape)),
          )
        : work(models, core);
    const isPlain = fact.wording !== undefined || /\{\d/.test(frame);
    const { phrase, confidence, isRepaired } = isPlain
      ? OWN_WORDS
      : await choose(core, phrasing, ask, lot && crc32(fact.predicate, lot));
    return {
      fact,
      phrasing,
      clause: { ...clauseOf(fact, index, phrasing, phrase), isRepaired },
      confidence,
      failures: 0,
    };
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

const OWN_WORDS = { phrase: "=", confidence: 1, isRepaired: false };

/** First in its reading's words, then also in a sentence of its own, and last as its reading. */
function plainer({ fact, phrasing, failures }: Telling, index: number): Telling {
  const own = { ...clauseOf(fact, index, { ...phrasing, value: fact.object }), isRepaired: true };
  return {
    fact,
    phrasing,
    clause: [own, { ...own, standsAlone: true }][failures],
    confidence: 1,
    failures: failures + 1,
  };
}

import { valuesOf, type Cited, type Fact } from "./fact.js";
import type { Sentence } from "../core/schemas.js";
import type { Checked, Citing, Verifier } from "./verify/verifier.js";
import { templateFor } from "./bdmg/last-resort.js";
import type { Attempt, Writer } from "./bdmg/writer.js";

export { Writer } from "./bdmg/writer.js";

export interface Written extends Citing {
  writer: Sentence["writer"];
}

export interface Description {
  /** Every fact is cited by exactly one. */
  sentences: Written[];
  /** Absent when nothing was checked. */
  findings?: Checked;
}

const REPAIR_BEAMS = 4;
/** Beams are much alike, so if the verifier's model rejects this many it would reject the rest. */
const DRAFTS_READ = 2;
/** Replacing a sentence can take a name or an antecedent from its neighbours, so they are checked once more. */
const REPAIR_ROUNDS = 2;
/** The verifier errs too, so a sentence that it merely doubts is kept, and reported, rather than templated. */
const SURELY_WRONG = 0.03;
/** Below this a passing sentence is often slightly off, as "made of green" is for a colour. */
const SURELY_RIGHT = 0.8;

/** Writes, checks and repairs one part of a graph. */
export class Describer {
  constructor(
    private readonly writer: Writer,
    private readonly verifier?: Verifier,
  ) {}

  async describe(facts: readonly Fact[], attempt: Attempt): Promise<Description> {
    const drafts = await this.drafts(facts, attempt);
    if (!this.verifier) return { sentences: drafts[0] ?? [] };

    const draft = drafts.at(attempt.mode === "bdmg" ? -1 : 0) ?? [];
    let sentences =
      (await firstSound(facts, drafts, this.verifier)) ??
      // A text written anew reads better than one patched. For one sentence, repair begins with just this.
      (draft.length > 1 ? await firstSound(facts, await this.rewrite(facts), this.verifier) : undefined) ??
      draft;
    let checked = await this.verifier.check(facts, sentences);
    for (let round = 0; round < REPAIR_ROUNDS; round++) {
      const failing = sentences.map((sentence, index) => !checked.sound[index] && sentence.writer === "model");
      if (!failing.includes(true)) break;
      const mended = sentences.map((sentence, index) =>
        failing[index]
          ? within(facts, sentence.facts, (subset) => this.repair(subset, this.verifier as Verifier))
          : [sentence],
      );
      sentences = (await Promise.all(mended)).flat();
      checked = await this.verifier.check(facts, sentences);
    }
    sentences = await this.firmUp(facts, sentences, checked, this.verifier);
    return { sentences, findings: await this.verifier.check(facts, sentences, true) };
  }

  /** A sentence that only just passed, or blurs a predicate, gives way to a better one, if the model can write one. */
  private async firmUp(
    facts: readonly Fact[],
    written: Written[],
    before: Checked,
    verifier: Verifier,
  ): Promise<Written[]> {
    const failed = new Set(written.filter((_, index) => !before.sound[index]));
    let sentences = written;
    for (const sentence of written) {
      // An unsure sentence gives way to a sure one that blurs no more.
      const toBeat =
        sentence.facts.filter((fact) => before.blurred[fact]).length + Number(!isSure(before, sentence.facts));
      if (failed.has(sentence) || toBeat === 0) continue;
      const subset = sentence.facts.map((fact) => facts[fact] as Fact);
      const blurs = (draft: Written[]): number => verifier.screen(subset, draft).blurred.filter(Boolean).length;
      const drafts = (await this.rewrite(subset)).filter((draft) => blurs(draft) < toBeat);
      drafts.sort((a, b) => blurs(a) - blurs(b));
      for (const draft of plausible(subset, drafts, verifier)) {
        const text = sentences.flatMap((other) => (other === sentence ? citingAmong(sentence.facts, draft) : other));
        const after = await verifier.check(facts, text);
        const isNoWorse = text.every((other, index) => after.sound[index] || failed.has(other));
        if (!isNoWorse || !isSure(after, sentence.facts)) continue;
        sentences = text;
        break;
      }
    }
    return sentences;
  }

  /** At least one text. Facts that do not fit in one prompt, or on which the model runs on, are halved. */
  private async drafts(facts: readonly Fact[], attempt: Attempt): Promise<Written[][]> {
    const written = await this.writer.write(facts, attempt);
    if (written.length > 0) return written.map((sentences) => signed(sentences, "model"));
    if (facts.length > 1) return [await inHalves(facts, async (half) => (await this.drafts(half, attempt))[0] ?? [])];
    if (attempt.hidden) return [templated(facts)];
    return this.drafts(facts, { ...attempt, hidden: new Set(facts.flatMap(valuesOf)) });
  }

  private async rewrite(facts: readonly Fact[], options?: Partial<Attempt>): Promise<Written[][]> {
    const drafts = await this.writer.write(facts, { mode: "direct", beams: REPAIR_BEAMS, ...options });
    return drafts.map((sentences) => signed(sentences, "repair"));
  }

  /** From fresh prompts: other beams, then stand-ins for the values that were lost, then halves, and last a template. */
  private async repair(facts: readonly Fact[], verifier: Verifier): Promise<Written[]> {
    if (facts.length === 0) return [];
    const tried: Written[][][] = [];
    const attempt = async (options?: Partial<Attempt>): Promise<Written[] | undefined> => {
      const drafts = await this.rewrite(facts, options);
      tried.push(drafts);
      return firstSound(facts, drafts, verifier);
    };

    const other = await attempt();
    if (other) return other;
    const lost = verifier.screen(facts, tried[0]?.[0] ?? []).facts.flatMap(({ missing }) => missing);
    const hidden = new Set(facts.length === 1 && lost.length === 0 ? facts.flatMap(valuesOf) : lost);
    const exact = hidden.size > 0 && (await attempt({ beams: facts.length === 1 ? REPAIR_BEAMS : 1, hidden }));
    if (exact) return exact;
    if (facts.length > 1) return inHalves(facts, (half) => this.repair(half, verifier));

    let best = { sentences: templated(facts), confidence: SURELY_WRONG };
    for (const sentences of tried.flatMap((drafts) => plausible(facts, drafts, verifier))) {
      const {
        facts: [finding],
        unsupported,
      } = await verifier.check(facts, sentences);
      if (finding && finding.confidence > best.confidence && unsupported.length === 0)
        best = { sentences, confidence: finding.confidence };
    }
    return best.sentences;
  }
}

const signed = (sentences: readonly Cited[], writer: Written["writer"]): Written[] =>
  sentences.map((cited) => ({ ...cited, writer }));

const templated = (facts: readonly Fact[]): Written[] =>
  facts.map((fact, index) => ({ text: templateFor(fact), facts: [index], writer: "template", exact: true }));

const isSure = ({ facts }: Checked, cited: readonly number[]): boolean =>
  cited.every((fact) => (facts[fact]?.confidence ?? 0) >= SURELY_RIGHT);

const plausible = (facts: readonly Fact[], drafts: readonly Written[][], verifier: Verifier): Written[][] =>
  drafts.filter((sentences) => verifier.screen(facts, sentences).sound.every(Boolean)).slice(0, DRAFTS_READ);

async function firstSound(
  facts: readonly Fact[],
  drafts: readonly Written[][],
  verifier: Verifier,
): Promise<Written[] | undefined> {
  for (const sentences of plausible(facts, drafts, verifier)) {
    if ((await verifier.check(facts, sentences)).sound.every(Boolean)) return sentences;
  }
  return undefined;
}

type Write = (facts: readonly Fact[]) => Promise<Written[]>;

/** Writes some of the facts on their own, and cites them by their indexes among all. */
async function within(facts: readonly Fact[], indexes: readonly number[], write: Write): Promise<Written[]> {
  return citingAmong(indexes, await write(indexes.map((index) => facts[index] as Fact)));
}

const citingAmong = (indexes: readonly number[], sentences: readonly Written[]): Written[] =>
  sentences.map((sentence) => ({ ...sentence, facts: sentence.facts.map((index) => indexes[index] as number) }));

/** Each subject's facts stay together, and a subject comes after the fact that introduces it. */
async function inHalves(facts: readonly Fact[], write: Write): Promise<Written[]> {
  const place = (index: number): number => {
    const subject = facts[index]?.subject;
    const isIntroduced = facts.some((fact) => fact.object === subject);
    return facts.findIndex((fact) => fact.subject === subject) + (isIntroduced ? facts.length : 0);
  };
  const order = [...facts.keys()].sort((a, b) => place(a) - place(b));
  const halves = [order.splice(0, Math.ceil(facts.length / 2)), order];
  return (await Promise.all(halves.map((half) => within(facts, half, write)))).flat();
}

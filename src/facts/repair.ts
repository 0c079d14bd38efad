import type { Sentence } from "../core/schemas.js";
import type { Attempt, Writer } from "./bdmg/writer.js";
import { readingOf, valuesOf, type Cited, type Fact } from "./fact.js";
import type { Citing, Verifier } from "./verify/index.js";
import { isFlawless } from "./verify/own-text.js";
import { dropsWord } from "./verify/rewording.js";

export interface Written extends Citing {
  writer: Sentence["writer"];
}

export interface Description {
  /** Every fact is cited by exactly one. */
  sentences: Written[];
  /** By fact, that its sentence states it. Absent when nothing was checked. */
  confidence?: number[];
}

const REPAIR_BEAMS = 4;
/** Beams are much alike, so if the entailment model rejects this many it would reject the rest. */
const DRAFTS_READ = 2;

/** Writes one part of a graph. With a verifier, what it returns has passed its checks or is a fact's reading. */
export class Describer {
  constructor(
    private readonly writer: Writer,
    private readonly verifier?: Verifier,
  ) {}

  async describe(facts: readonly Fact[], attempt: Attempt): Promise<Description> {
    const { verifier } = this;
    const drafts = await this.drafts(facts, attempt);
    if (!verifier) return { sentences: drafts[0] ?? [] };

    let sentences = (await firstSound(facts, drafts, verifier)) ?? leastFlawed(facts, drafts, verifier);
    // A new sentence can take a name from its neighbours, so all are checked again. Each round moves one down the ladder.
    for (;;) {
      const { sound, confidence } = await verifier.check(facts, sentences);
      if (sound.every(Boolean)) return { sentences, confidence };
      const mended = sentences.map(async (sentence, index) => {
        if (sound[index]) return [sentence];
        const mend: Write = sentence.writer === "model" ? (subset) => this.repair(subset, verifier) : readings;
        return within(facts, sentence.facts, mend);
      });
      sentences = (await Promise.all(mended)).flat();
    }
  }

  /** At least one text. Facts that do not fit in one prompt, or on which the model runs on, are halved. */
  private async drafts(facts: readonly Fact[], attempt: Attempt): Promise<Written[][]> {
    const written = await this.writer.write(facts, attempt);
    if (written.length > 0) return written.map((sentences) => signed(sentences, "model"));
    if (facts.length > 1) return [await inHalves(facts, async (half) => (await this.drafts(half, attempt))[0] ?? [])];
    if (attempt.hidden) return [await readings(facts)];
    return this.drafts(facts, { ...attempt, hidden: new Set(facts.flatMap(valuesOf)) });
  }

  /** The ladder: other beams, with stand-ins if values were lost, then halves, and last the reading. */
  private async repair(facts: readonly Fact[], verifier: Verifier, hidden?: ReadonlySet<string>): Promise<Written[]> {
    if (facts.length === 0) return [];
    const beams = await this.writer.write(facts, { mode: "direct", beams: REPAIR_BEAMS, hidden });
    const drafts = beams.map((sentences) => signed(sentences, "repair"));
    const sound = await firstSound(facts, drafts, verifier);
    if (sound) return sound;
    const lost = hidden ? [] : verifier.screen(facts, drafts[0] ?? []).flatMap(({ missing }) => missing);
    if (lost.length > 0) return this.repair(facts, verifier, new Set(lost));
    return facts.length > 1 ? inHalves(facts, (half) => this.repair(half, verifier)) : readings(facts);
  }
}

const signed = (sentences: readonly Cited[], writer: Written["writer"]): Written[] =>
  sentences.map((cited) => ({ ...cited, writer }));

const readings: Write = async (facts) =>
  facts.map((fact, index) => ({ text: readingOf(fact), facts: [index], writer: "template", exact: true }));

function leastFlawed(facts: readonly Fact[], drafts: readonly Written[][], verifier: Verifier): Written[] {
  const flawed = drafts.map((draft) => verifier.screen(facts, draft).filter((flaws) => !isFlawless(flaws)).length);
  return drafts[flawed.indexOf(Math.min(...flawed))] ?? [];
}

async function firstSound(
  facts: readonly Fact[],
  drafts: readonly Written[][],
  verifier: Verifier,
): Promise<Written[] | undefined> {
  const plausible = drafts.filter((sentences) => verifier.screen(facts, sentences).every(isFlawless));
  const dropped = (sentences: readonly Written[]): number =>
    sentences.flatMap(({ text, facts: cited }) => cited.filter((fact) => dropsWord(facts[fact] as Fact, text))).length;
  for (const sentences of plausible.sort((a, b) => dropped(a) - dropped(b)).slice(0, DRAFTS_READ)) {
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

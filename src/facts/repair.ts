import type { Sentence } from "../core/schemas.js";
import { GOOD } from "./bdmg/planner.js";
import type { Drafted } from "./bdmg/verbalise.js";
import type { Attempt, Check, Writer } from "./bdmg/writer.js";
import { citingAmong, readingOf, valuesOf, type Fact } from "./fact.js";
import { joined, listed } from "./plan/join.js";
import { type Citing, FAILED, type Verifier } from "./verify/index.js";
import { isFlawless } from "./verify/own-text.js";
import { dropsWord } from "./verify/rewording.js";

export interface Written extends Citing {
  writer: Sentence["writer"];
  reused?: true;
}

export interface Description {
  /** Every fact is cited by exactly one. */
  sentences: Written[];
  /** By fact, that its sentence states it. Absent when nothing was checked. */
  confidence?: number[];
}

const REPAIR_BEAMS = 4;
/** Beams are much alike, so if the entailment model rejects this many it would reject the rest. */
const DRAFTS_READ = 3;

const SURE_OF_KIND = 0.9;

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

    const best = drafts.length > 1 ? await bestSound(facts, drafts, verifier) : undefined;
    let sentences = best ?? leastFlawed(facts, drafts, verifier);
    const mendedBefore = new Set<Written>();
    // A new sentence can take a name from its neighbours, so all are checked again. Each round moves one down the ladder.
    for (;;) {
      const { sound, confidence } = await verifier.check(facts, sentences);
      if (sound.every(Boolean)) {
        if (verifier.isStyled(facts)) return { sentences, confidence };
        return withJoins(facts, { sentences: withLists(facts, sentences), confidence }, verifier);
      }
      const mended = sentences.map(async (sentence, index) => {
        if (sound[index]) return [sentence];
        const mend: Write = mendedBefore.has(sentence) ? readings : (subset) => this.repair(subset, verifier);
        const written = await within(facts, sentence.facts, mend);
        for (const each of written) mendedBefore.add(each);
        return written;
      });
      sentences = (await Promise.all(mended)).flat();
    }
  }

  /** Undefined if the facts leave it open. */
  async isPerson(facts: readonly Fact[]): Promise<boolean | undefined> {
    const chance = (await this.verifier?.personhood(facts)) ?? 0.5;
    return Math.max(chance, 1 - chance) >= SURE_OF_KIND ? chance > 0.5 : undefined;
  }

  /** At least one text. Facts that do not fit in one prompt, or on which the model runs on, are halved. */
  private async drafts(facts: readonly Fact[], attempt: Attempt): Promise<Written[][]> {
    const { verifier } = this;
    const check: Check | undefined = verifier && ((sentences, from) => verifier.merit(facts, sentences, from));
    const written = await this.writer.write(facts, attempt, check);
    if (written.length > 0) return written.map((sentences) => signed(sentences, "model"));
    if (facts.length > 1) return [await inHalves(facts, async (half) => (await this.drafts(half, attempt))[0] ?? [])];
    if (attempt.hidden) return [await readings(facts)];
    return this.drafts(facts, { ...attempt, hidden: new Set(facts.flatMap(valuesOf)) });
  }

  /** The ladder: other beams, with stand-ins if values were lost, then halves, then beams that open with the subject, and last the reading. */
  private async repair(facts: readonly Fact[], verifier: Verifier, hidden?: ReadonlySet<string>): Promise<Written[]> {
    if (facts.length === 0) return [];
    const beams = await this.writer.write(facts, { mode: "direct", beams: REPAIR_BEAMS, hidden });
    const drafts = beams.map((sentences) => signed(sentences, "repair"));
    const sound = await bestSound(facts, drafts, verifier);
    if (sound) return sound;
    const lost = hidden ? [] : verifier.screen(facts, drafts[0] ?? []).flatMap(({ missing }) => missing);
    if (lost.length > 0) return this.repair(facts, verifier, new Set(lost));
    if (facts.length > 1) return inHalves(facts, (half) => this.repair(half, verifier));
    for (const afterSubject of facts[0]?.frame?.startsWith("The ") ? (["", "'s"] as const) : ([""] as const)) {
      const opened = await this.writer.write(facts, { mode: "direct", beams: REPAIR_BEAMS, hidden, afterSubject });
      const plainer = await bestSound(
        facts,
        opened.map((sentences) => signed(sentences, "repair")),
        verifier,
      );
      if (plainer) return plainer;
    }
    return readings(facts);
  }
}

const signed = (sentences: readonly Drafted[], writer: Written["writer"]): Written[] =>
  sentences.map(({ text, facts, repaired }) => ({ text, facts, writer: repaired ? "repair" : writer }));

const readings: Write = async (facts) =>
  facts.map((fact, index) => ({ text: readingOf(fact), facts: [index], writer: "template", exact: true }));

function leastFlawed(facts: readonly Fact[], drafts: readonly Written[][], verifier: Verifier): Written[] {
  const flawed = drafts.map((draft) => verifier.screen(facts, draft).filter((flaws) => !isFlawless(flaws)).length);
  return drafts[flawed.indexOf(Math.min(...flawed))] ?? [];
}

/** The first text that passes and reads well, or else the best that passes. */
async function bestSound(
  facts: readonly Fact[],
  drafts: readonly Written[][],
  verifier: Verifier,
): Promise<Written[] | undefined> {
  const plausible = drafts.filter((sentences) => verifier.screen(facts, sentences).every(isFlawless));
  const dropped = (sentences: readonly Written[]): number =>
    sentences.flatMap(({ text, facts: cited }) => cited.filter((fact) => dropsWord(facts[fact] as Fact, text))).length;
  let best: { sentences?: Written[]; merit: number } = { merit: FAILED };
  for (const sentences of plausible.sort((a, b) => dropped(a) - dropped(b)).slice(0, DRAFTS_READ)) {
    const merit = await verifier.merit(facts, sentences);
    if (merit > best.merit) best = { sentences, merit };
    if (merit >= GOOD) break;
  }
  return best.sentences;
}

/** Each item has passed in the same words, so the list needs no check of its own. */
function withLists(facts: readonly Fact[], given: readonly Written[]): Written[] {
  const sentences: Written[] = [];
  for (let start = 0, end = 1; start < given.length; start = end++) {
    const isList = (to: number): boolean =>
      given.slice(start, to).every(({ writer }) => writer !== "template") &&
      listed(given.slice(start, to), facts) !== undefined;
    while (end < given.length && isList(end + 1)) end++;
    const [run, first] = [given.slice(start, end), given[start] as Written];
    const text = run.length > 1 && listed(run, facts);
    sentences.push(text ? { ...first, text, facts: run.flatMap((each) => each.facts), exact: true } : first);
  }
  return sentences;
}

/** Makes one sentence of two short ones on the same subject, where that too passes. */
async function withJoins(facts: readonly Fact[], given: Description, verifier: Verifier): Promise<Description> {
  let description = given;
  for (let index = 0; index + 1 < description.sentences.length; index++) {
    const [first, second] = description.sentences.slice(index, index + 2) as [Written, Written];
    const text = [first, second].every(({ exact }) => !exact) && joined(first, second, facts);
    if (!text) continue;
    const writer = first.writer === second.writer ? first.writer : "repair";
    const sentences = description.sentences.toSpliced(index, 2, {
      text,
      facts: [...first.facts, ...second.facts],
      writer,
    });
    const { sound, confidence } = await verifier.check(facts, sentences);
    if (sound.every(Boolean)) description = { sentences, confidence };
  }
  return description;
}

type Write = (facts: readonly Fact[]) => Promise<Written[]>;

/** Writes some of the facts on their own, and cites them by their indexes among all. */
async function within(facts: readonly Fact[], indexes: readonly number[], write: Write): Promise<Written[]> {
  return citingAmong(indexes, await write(indexes.map((index) => facts[index] as Fact)));
}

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

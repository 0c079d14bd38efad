import { GraphtellError } from "../../core/errors.js";
import type { Score, ScoreRequest, Scores } from "../../core/scores.js";
import { cocoBleu, sacreBleu } from "./bleu.js";
import { bootstrap, interval, pValue, RESAMPLES, SEED } from "./bootstrap.js";
import { chrfPlusPlus } from "./chrf.js";
import { type Entries, readEntries } from "./entries.js";
import { cocoMeteor } from "./meteor/index.js";
import type { Metric, Segment } from "./metric.js";
import { tokenisePtb } from "./ptb.js";
import { cocoRougeL } from "./rouge.js";

export interface ScoreOptions {
  /** The path of METEOR's `paraphrase-en.gz`. Without it, METEOR matches exact words, stems and synonyms. */
  paraphrases?: string;
}

export interface Measurement {
  /** Of the entries at these indexes; by default, of all. */
  scores(indexes?: readonly number[]): Scores;
  /** One entry's chrF++. */
  sentenceScore(index: number): number;
}

/** Scores a system's outputs under each protocol, and with `against` tests them against another's. */
export async function score(request: ScoreRequest, options: ScoreOptions = {}): Promise<Scores> {
  return (await measureEntries(readEntries(request), options)).scores();
}

/** Reads the texts once, so that any number of subsets can be scored. */
export async function measure(
  hypotheses: ScoreRequest["hypotheses"],
  references: ScoreRequest["references"],
  options: ScoreOptions = {},
): Promise<Measurement> {
  return measureEntries(readEntries({ hypotheses, references }), options);
}

/** A metric with each system's statistics, segment by segment. */
interface Measured {
  metric: Metric;
  systems: number[][][];
}

async function measureEntries(
  { hypotheses, against, references }: Entries,
  options: ScoreOptions,
): Promise<Measurement> {
  const outputs = against ? [hypotheses, against] : [hypotheses];
  const tokenisedReferences = regroup(tokenisePtb(references.flat()), references);
  const written = outputs.map((texts) => segments(texts, references));
  const tokenised = outputs.map((texts) => segments(tokenisePtb(texts), tokenisedReferences));

  const meteor = apply(await cocoMeteor(tokenised.flat(), options.paraphrases), tokenised);
  const bleu = apply(cocoBleu, tokenised);
  const rougeL = apply(cocoRougeL, tokenised);
  const sacrebleu = apply(sacreBleu, written);
  const chrfpp = apply(chrfPlusPlus, written);

  function check(indexes: readonly number[]): void {
    if (indexes.length > 0 && indexes.every((index) => index in references)) return;
    throw new GraphtellError(
      "invalid_request",
      `Choose at least one entry, by indexes from 0 to ${references.length - 1}.`,
    );
  }

  return {
    scores(indexes = [...references.keys()]) {
      check(indexes);
      const counts = new Set(indexes.map((index) => references[index]!.length));
      const nrefs = counts.size === 1 ? [...counts].join() : "var";
      const of = (measured: Measured): Score => summarise(measured, indexes, nrefs);
      return { bleu: of(bleu), meteor: of(meteor), rougeL: of(rougeL), sacrebleu: of(sacrebleu), chrfpp: of(chrfpp) };
    },
    sentenceScore(index) {
      check([index]);
      return chrfPlusPlus.score(chrfpp.systems[0]![index]!);
    },
  };
}

function summarise({ metric, systems }: Measured, indexes: readonly number[], nrefs: string): Score {
  const [ours, theirs] = systems.map((rows) => bootstrap({ rows: indexes.map((i) => rows[i]!), score: metric.score }));
  return {
    score: ours!.score,
    signature: `${metric.signature}|nrefs:${nrefs}|bs:${RESAMPLES}|seed:${SEED}`,
    interval: interval(ours!),
    ...(theirs && { pValue: pValue(ours!, theirs), against: theirs.score }),
  };
}

function apply(metric: Metric, systems: Segment[][]): Measured {
  return { metric, systems: systems.map((system) => system.map(metric.statistics)) };
}

function segments(hypotheses: readonly string[], references: readonly string[][]): Segment[] {
  return hypotheses.map((hypothesis, i) => ({ hypothesis, references: references[i]! }));
}

function regroup(texts: readonly string[], like: readonly string[][]): string[][] {
  let next = 0;
  return like.map((group) => group.map(() => texts[next++]!));
}

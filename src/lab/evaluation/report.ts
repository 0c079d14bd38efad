import { groupBy } from "../../core/group-by.js";
import type { Warning } from "../../core/schemas.js";
import type { Scores } from "../../core/scores.js";
import { spelt } from "../../core/spelling.js";
import type { Entry } from "../corpora/webnlg.js";
import { measure, type Measurement, score } from "../scoring/index.js";
import type { Benchmark } from "./benchmark.js";
import { lostValues, OMISSION_RULE } from "./omissions.js";
import { PUBLISHED_SOURCE, type PublishedRow, publishedRows } from "./published.js";
import { type RunSummary, summariseRun } from "./run-summary.js";
import { overlapWarning, type Run } from "./run.js";

const WORST_SHOWN = 20;

export interface Group {
  name: string;
  entries: number;
  scores: Scores;
}

export interface Omissions {
  texts: number;
  /** How many of them lose a subject or an object. */
  losing: number;
  percent: number;
}

export interface WorstText extends Pick<Entry, "key" | "triples" | "references"> {
  text: string;
  chrfpp: number;
  lost: string[];
  verified: boolean | null;
}

/** What is printed as JSON, and what `report.json` holds. */
export interface Report extends Omit<Benchmark, "entries" | "names"> {
  format: 1;
  entries: number;
  scores: Scores;
  byTripleCount: Group[];
  byCategory: Group[];
  /** Empty unless the release tells seen categories from unseen ones. */
  bySeen: Group[];
  omissions: { rule: string; system: Omissions; references: Omissions };
  /** Null when the texts are another system's. */
  generation: RunSummary | null;
  published: PublishedRow[];
  warnings: Warning[];
  notes: string[];
  worst: WorstText[];
}

export interface ReportOptions {
  /** The run that wrote the hypotheses, if graphtell did. */
  run?: Run;
  against?: string[];
  paraphrases?: string;
}

export async function buildReport(benchmark: Benchmark, hypotheses: string[], options: ReportOptions): Promise<Report> {
  const { corpus, source, release, split, entriesInSplit, entries } = benchmark;
  const { run, against, paraphrases } = options;
  const references = entries.map((entry) => entry.references);
  const measurement = await measure(hypotheses, references, { paraphrases });
  const published = publishedRows(benchmark);

  return {
    format: 1,
    corpus,
    source,
    release,
    split,
    entries: entries.length,
    entriesInSplit,
    scores: against ? await score({ hypotheses, references, against }, { paraphrases }) : measurement.scores(),
    byTripleCount: groupScores(entries, measurement, ({ triples }) => String(triples.length)),
    byCategory: groupScores(entries, measurement, ({ category }) => category),
    bySeen: groupScores(entries, measurement, ({ seen }) => (seen === undefined ? "" : seen ? "seen" : "unseen")),
    omissions: {
      rule: OMISSION_RULE,
      system: countOmissions(entries, (_, index) => [hypotheses[index]!]),
      references: countOmissions(entries, (entry) => entry.references),
    },
    generation: run ? summariseRun(run, entries) : null,
    published,
    warnings: run ? warningsOf(run) : [],
    notes: notesOn(benchmark, published.length > 0, options),
    worst: worstTexts(entries, hypotheses, measurement, run),
  };
}

/** An entry whose name is empty belongs to no group. */
function groupScores(entries: readonly Entry[], measurement: Measurement, nameOf: (entry: Entry) => string): Group[] {
  return [...groupBy(entries.keys(), (index) => nameOf(entries[index]!))]
    .filter(([name]) => name)
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([name, indexes]) => ({ name, entries: indexes.length, scores: measurement.scores(indexes) }));
}

function countOmissions(entries: readonly Entry[], textsOf: (entry: Entry, index: number) => string[]): Omissions {
  const losses = entries.flatMap((entry, index) =>
    textsOf(entry, index).map((text) => lostValues(entry.triples, text)),
  );
  const losing = losses.filter((lost) => lost.length > 0).length;
  return { texts: losses.length, losing, percent: (100 * losing) / losses.length };
}

function worstTexts(entries: readonly Entry[], hypotheses: string[], measurement: Measurement, run?: Run): WorstText[] {
  return entries
    .map((entry, index) => ({ entry, index, chrfpp: measurement.sentenceScore(index) }))
    .sort((a, b) => a.chrfpp - b.chrfpp)
    .slice(0, WORST_SHOWN)
    .map(({ entry: { key, triples, references }, index, chrfpp }) => {
      const text = hypotheses[index]!;
      const verified = run?.outputs[index]?.result.verified ?? null;
      return { key, triples, references, text, chrfpp, lost: lostValues(triples, text), verified };
    });
}

function warningsOf({ overlap, failures, outputs }: Run): Warning[] {
  const warnings: Warning[] = [];
  if (overlap) warnings.push({ code: "training_overlap", message: overlapWarning(overlap, outputs.length) });
  if (failures.length > 0) {
    const message = `${failures.length} of ${outputs.length} entries failed and are scored as empty. Run again to retry them.`;
    warnings.push({ code: "failed_entries", message });
  }
  return warnings;
}

function notesOn(benchmark: Benchmark, hasPublished: boolean, { run, paraphrases }: ReportOptions): string[] {
  const isWebnlg = benchmark.corpus === "WebNLG";
  const involvesFlan = hasPublished || /flan/i.test(run?.model.base ?? "");
  return [
    hasPublished && `The published rows are from ${PUBLISHED_SOURCE}.`,
    isWebnlg && !hasPublished && "Published rows are shown only for the whole test split of the constrained release.",
    isWebnlg && !benchmark.release && "These entries are not exactly those of any release that graphtell knows.",
    !paraphrases &&
      `METEOR ran without its paraphrase table, which published figures use and which adds about 0.5. See ${spelt("paraphrases")}.`,
    isWebnlg &&
      involvesFlan &&
      "Flan-T5 met WebNLG in its own training, so any score built on it is probably inflated.",
    run?.model.adapter &&
      run.overlap === null &&
      "The adapter does not list its training graphs, so overlap is unknown.",
  ].filter((note) => typeof note === "string");
}

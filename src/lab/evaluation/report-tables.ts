import type { Score, Scores } from "../../core/scores.js";
import type { Group, Omissions, Report } from "./report.js";
import type { RunSummary } from "./run-summary.js";

/** What the terminal and the page both show. The first cell of a row names it. */
export interface Table {
  title: string;
  /** Absent where the rows are names and descriptions rather than figures. */
  header?: string[];
  rows: string[][];
}

export const METRIC_NAMES: Record<keyof Scores, string> = {
  bleu: "BLEU",
  meteor: "METEOR",
  rougeL: "ROUGE-L",
  sacrebleu: "sacreBLEU",
  chrfpp: "chrF++",
};
const METRICS = Object.keys(METRIC_NAMES) as (keyof Scores)[];

const cells = (scores: Scores, cell: (score: Score) => string): string[] => METRICS.map((name) => cell(scores[name]));
const figure = (value: number): string => value.toFixed(2);
const percent = (value: number): string => `${value.toFixed(1)}%`;

export function reportTables(report: Report): Table[] {
  return [
    scoresTable(report),
    faithfulnessTable(report),
    ...groupTable("By category in training", report.bySeen),
    ...groupTable("By triple count", report.byTripleCount),
    ...groupTable("By category", report.byCategory),
    ...(report.generation ? [generationTable(report.generation)] : []),
    { title: "Signatures", rows: METRICS.map((name) => [METRIC_NAMES[name], report.scores[name].signature]) },
  ];
}

function scoresTable({ scores, published, generation }: Report): Table {
  const paired = [
    ["The other system", ...cells(scores, ({ against }) => figure(against ?? NaN))],
    ["p-value", ...cells(scores, ({ pValue }) => (pValue ?? NaN).toFixed(3))],
  ];
  return {
    title: "Scores",
    header: ["", ...Object.values(METRIC_NAMES)],
    rows: [
      [generation ? "graphtell" : "These hypotheses", ...cells(scores, ({ score }) => figure(score))],
      ["95% interval", ...cells(scores, ({ interval }) => interval.map((end) => end.toFixed(1)).join("-"))],
      ...(scores.bleu.pValue === undefined ? [] : paired),
      ...published.map((row) => [
        `${row.system} (published)`,
        ...[row.bleu, row.meteor, row.rougeL].map(figure),
        "",
        "",
      ]),
    ],
  };
}

/** A single group would only repeat the overall scores. */
function groupTable(title: string, groups: Group[]): Table[] {
  const rows = groups.map(({ name, entries, scores }) => [
    name,
    String(entries),
    ...cells(scores, ({ score }) => figure(score)),
  ]);
  return groups.length > 1 ? [{ title, header: ["", "Entries", ...Object.values(METRIC_NAMES)], rows }] : [];
}

function faithfulnessTable({ entries, generation, omissions }: Report): Table {
  const share = ({ losing, texts, percent: value }: Omissions): string => `${percent(value)} (${losing} of ${texts})`;
  const rows = [
    ["Texts that lose a subject or object", share(omissions.system)],
    ["Human references that do", share(omissions.references)],
  ];
  if (generation) {
    const { verified, triplesByWriter, citedWithObject } = generation;
    const writers = Object.entries(triplesByWriter).filter(([writer, { triples }]) => writer !== "none" || triples > 0);
    rows.unshift(
      [
        "Texts verified",
        verified === null ? "not checked" : `${percent((100 * verified) / entries)} (${verified} of ${entries})`,
      ],
      ["Triples by writer", writers.map(([writer, part]) => `${writer} ${percent(part.percent)}`).join(", ")],
      ["Objects in the sentence that cites them", percent(citedWithObject.percent)],
    );
  }
  return { title: "Faithfulness", rows };
}

function generationTable({ version, model, mode, settings, speed }: RunSummary): Table {
  const rows = [
    ["Version", version],
    ["Model", `${model.base} (${model.baseHash})`],
    ["Adapter", model.adapter === null ? "none" : `${model.adapter} (${model.adapterHash})`],
    ["Mode", mode],
    ["Settings", JSON.stringify(settings)],
  ];
  if (speed) {
    const rates = `${figure(speed.entriesPerSecond)} entries/s, ${speed.generatedTokensPerSecond.toFixed(0)} tokens/s`;
    rows.push(["Speed", `${rates}, ${speed.seconds.toFixed(1)} s in all`]);
  }
  return { title: "Generation", rows };
}

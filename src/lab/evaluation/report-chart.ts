import { html } from "hono/html";
import { METRIC_NAMES } from "./report-tables.js";
import type { Group } from "./report.js";

/** Markup in which every interpolated text has been escaped. */
export type Markup = ReturnType<typeof html>;

const PLOT = { left: 36, top: 32, width: 720, height: 220 };
const SERIES = [
  { metric: "bleu", colour: "#0072b2" },
  { metric: "meteor", colour: "#e69f00" },
  { metric: "rougeL", colour: "#009e73" },
] as const;

const yOf = (score: number): number => PLOT.top + PLOT.height * (1 - score / 100);

/** A cluster of bars for each triple count, each bar with its interval. */
export function tripleCountChart(groups: readonly Group[]): Markup {
  const slot = PLOT.width / groups.length;
  const grid = [0, 25, 50, 75, 100].map(
    (score) =>
      html`<path d="M${PLOT.left} ${yOf(score)}h${PLOT.width}" stroke="currentColor" opacity="0.15" />
        <text x="${PLOT.left - 6}" y="${yOf(score) + 4}" text-anchor="end">${score}</text>`,
  );
  const legend = SERIES.map(
    ({ metric, colour }, position) =>
      html`<rect x="${PLOT.left + 100 * position}" y="4" width="12" height="12" fill="${colour}" />
        <text x="${PLOT.left + 100 * position + 18}" y="15">${METRIC_NAMES[metric]}</text>`,
  );
  return html`<svg
    viewBox="0 0 ${PLOT.left + PLOT.width} ${yOf(0) + 44}"
    role="img"
    aria-label="BLEU, METEOR and ROUGE-L by the number of triples"
    fill="currentColor"
    font-size="12"
  >
    ${grid} ${legend} ${groups.map((group, position) => cluster(group, PLOT.left + slot * (position + 0.5), slot))}
  </svg>`;
}

function cluster({ name, entries, scores }: Group, centre: number, slot: number): Markup {
  const width = Math.min(40, slot / (SERIES.length + 1));
  const bars = SERIES.map(({ metric, colour }, position) => {
    const { score, interval } = scores[metric];
    const x = centre + width * (position - SERIES.length / 2);
    return html`<rect x="${x}" y="${yOf(score)}" width="${width - 2}" height="${yOf(0) - yOf(score)}" fill="${colour}">
        <title>${METRIC_NAMES[metric]} ${score.toFixed(2)}</title>
      </rect>
      <path d="M${x + width / 2 - 1} ${yOf(interval[0])}V${yOf(interval[1])}" stroke="currentColor" />`;
  });
  return html`${bars}
    <text x="${centre}" y="${yOf(0) + 18}" text-anchor="middle">${name} ${name === "1" ? "triple" : "triples"}</text>
    <text x="${centre}" y="${yOf(0) + 34}" text-anchor="middle" opacity="0.7">n = ${entries}</text>`;
}

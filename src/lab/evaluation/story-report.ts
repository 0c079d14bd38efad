import { inColumns } from "./columns.js";
import type { StoryMeasures } from "./story-measures.js";
import type { StoryReport } from "./story.js";

const count = (value: number): string => value.toLocaleString("en");
const percent = (value: number): string => `${value.toFixed(1)}%`;

export function storyReportText({ data, stories, total, train, system, human, generation }: StoryReport): string {
  const row = (name: string, cell: (measures: StoryMeasures) => string) => [name, cell(system), cell(human)];
  const rows = [
    ["", generation ? "graphtell" : "hypotheses", "people"],
    row("Token", ({ tokens }) => count(tokens)),
    ...system.dist.map((_, i) => row(`Dist-${i + 1}`, ({ dist }) => count(dist[i]!))),
    ...(train ? ["Uni", "Bi", "Tri"] : []).map((name, i) =>
      row(`${name}-Jaccard`, ({ jaccard }) => jaccard![i]!.toFixed(1)),
    ),
    row("BLEU", ({ bleu }) => bleu?.toFixed(2) ?? ""),
    row("Stories that repeat a 4-gram", ({ repetition }) => percent(repetition)),
  ];
  if (generation) {
    rows.push(["Sentences that hold a target", percent(generation.withTarget), ""]);
    rows.push(["Seconds a story (median)", generation.secondsPerStory?.toFixed(1) ?? "", ""]);
  }
  const without = generation?.settings.without;
  return [
    `${count(stories)} of the ${count(total)} stories in ${data}${without ? `, written without ${without}` : ""}`,
    "",
    ...inColumns(rows, 1).map((line) => `  ${line}`),
    "",
    "Dist-n is a count: read it beside Token. BLEU says little of a story.",
    ...(train
      ? [`Jaccard is against the ${count(train.sentences)} sentences of ${train.file}; lower is more novel.`]
      : []),
  ].join("\n");
}

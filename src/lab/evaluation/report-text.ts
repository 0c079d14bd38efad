import { describeBenchmark } from "./benchmark.js";
import { inColumns } from "./columns.js";
import { reportTables, type Table } from "./report-tables.js";
import type { Report } from "./report.js";

function tableText({ title, header, rows }: Table): string {
  const lines = header ? inColumns([header, ...rows], 1) : inColumns(rows);
  return [title, ...lines.map((line) => `  ${line}`)].join("\n");
}

export function reportText(report: Report): string {
  const remarks = [...report.warnings.map(({ message }) => message), ...report.notes, report.omissions.rule];
  return [
    describeBenchmark(report, report.entries),
    ...reportTables(report).map(tableText),
    ["Notes", ...remarks.map((remark) => `  - ${remark}`)].join("\n"),
  ].join("\n\n");
}

/** Rows of cells as lines whose columns line up. Those from `firstFigure` on are set to the right. */
export function inColumns(rows: readonly string[][], firstFigure = Infinity): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const pad = (cell: string, column: number): string =>
    column >= firstFigure ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

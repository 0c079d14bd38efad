/** What a column holds: things, times, amounts, their units or other values. */
export type Kind = "link" | "time" | "amount" | "unit" | "other";

/**
 * Cells that are true only together become facts, each with the rest as its qualifiers. Measurements each take their
 * date. Anything else is one fact.
 */
export function splitTied<Cell>(cells: Cell[], kindOf: (cell: Cell) => Kind): { facts: Cell[]; qualifiers: Cell[] } {
  const kinds = cells.map(kindOf);
  const first = (["link", "other", "amount", "time", "unit"] as const).find((kind) => kinds.includes(kind));
  const isSeries = first === "amount" && kinds.includes("time");
  const lead = kinds.indexOf(first!);
  const isFact = (index: number) => (isSeries ? kinds[index] === "amount" : index === lead);
  return { facts: cells.filter((_, index) => isFact(index)), qualifiers: cells.filter((_, index) => !isFact(index)) };
}

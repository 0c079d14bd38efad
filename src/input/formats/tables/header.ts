import { quote } from "../../../core/parse.js";
import { columnKey, edgeColumns, namingColumn, namesPredicate } from "../columns.js";
import { badFile } from "../source.js";
import { commonest, type Row, widthOf } from "./rows.js";

const filledCells = ({ cells }: Row) => cells.filter(Boolean);
const isNamed = (cell: string, column?: string) => column !== undefined && columnKey(cell) === columnKey(column);
const marginOf = ({ cells }: Row) => cells.findIndex(Boolean);
const isNumber = (cell = "") => /^[-+$€£]?\d[\d.,]*$/.test(cell);

/** The index of the row that heads an edge list, or -1. Below a triple, "head, opposite of, tail" is another. */
export function edgeHeader(sample: Row[]): number {
  const firstTriple = sample.findIndex((row) => filledCells(row).length >= 3);
  return sample.findIndex(
    ({ cells }, index) => edgeColumns(cells) && (firstTriple < 0 || index <= firstTriple || cells.some(namesPredicate)),
  );
}

/** "drug, relation, disease" names only its predicate, and that is enough where no other row has the word. */
export function isLooseHeader([first, ...rest]: [Row, ...Row[]]): boolean {
  const middle = widthOf(first) - 2;
  const word = first.cells[middle] ?? "";
  // pandas numbers the columns that have no names.
  if (filledCells(first).join() === "0,1,2") return true;
  return (
    /(predicate|relation(ship)?(type)?)$/.test(columnKey(word)) &&
    rest.length > 0 &&
    rest.every(({ cells }) => cells[middle] !== word)
  );
}

/** What stands above it is a title. */
export function firstFullRow(sample: Row[]): number {
  const filled = sample.filter(({ cells }) => cells.filter(Boolean).length > 1);
  const usual = commonest(filled.map(widthOf).reverse()).value;
  // Three cells are a triple or a header, even above slightly longer rows that are at fault.
  const first = filled.find((row) => widthOf(row) >= Math.min(usual, 3) && widthOf(row) * 2 > usual);
  return first ? sample.indexOf(first) : 0;
}

/** A title, or a row of headings that group the columns, leaves gaps or repeats where the header has none. */
export function tableHeader(sample: Row[], labelColumn?: string): number {
  const named = sample.findIndex((row) => widthOf(row) > 1 && row.cells.some((cell) => isNamed(cell, labelColumn)));
  if (named >= 0) return named;
  const first = firstFullRow(sample);
  const [own = [], next = []] = sample.slice(first, first + 2).map(filledCells);
  // A header may repeat itself too, as in "Name, Tag, Tag, Tag", and the row below it is then a record.
  const holdsAmount = next.some((cell) => isNumber(cell) && !/^(19|20)\d\d$/.test(cell));
  const isRecord = holdsAmount || (namingColumn(own) >= 0 && namingColumn(next) < 0);
  return new Set(next).size >= new Set(own).size + 2 && !isRecord ? first + 1 : first;
}

/** Refuses rows without a header unless they can be triples. */
export function refuseTable([first, ...rest]: [Row, ...Row[]], name: string, labelColumn?: string): void {
  const start = rest.reduce((least, row) => Math.min(least, marginOf(row)), marginOf(first));
  const cells = first.cells.slice(start, widthOf(first));
  const looksLikeHeader =
    namingColumn(cells.slice(0, 1)) === 0 ||
    /^(id|sku|product|item)$/i.test(cells[0]!) ||
    cells.some((cell) => isNamed(cell, labelColumn));
  if (cells.length === 3 && !looksLikeHeader && !headsNumbers(first, rest) && !headsNames(first, rest)) return;
  const found = `${cells.length} ${cells.length === 1 ? "column" : "columns"} (${quote(cells.join(", "))})`;
  const next =
    "For a row per thing, add --format table. For an edge list, head its columns subject, predicate and object.";
  throw badFile(name, `expected a subject, a predicate and an object, and found ${found}. ${next}`, first.line);
}

/** "City, Country, Population": words above a column of numbers, and a new thing on each row. */
function headsNumbers(first: Row, rest: Row[]): boolean {
  const width = widthOf(first);
  const holdsNumbers = (column: number) =>
    !isNumber(first.cells[column]) && rest.length > 1 && rest.every(({ cells }) => isNumber(cells[column]));
  const isCapitalised = [first, ...rest].every(({ cells }) => /^\p{Lu}\p{Ll}/u.test(cells[width - 2] ?? ""));
  const things = new Set(rest.map(({ cells }) => cells[width - 3]));
  return holdsNumbers(width - 2) || (holdsNumbers(width - 1) && isCapitalised && things.size === rest.length);
}

const KIND_OF_THING =
  /^(city|town|country|place|company|brand|store|person|employee|customer|student|player|team|author|artist|book|film|movie|song|album|model|course|project)( ?name)?$/i;

/** "City, Country, Mayor": a kind of thing, above a column of names where the predicates would be. */
function headsNames(first: Row, rest: Row[]): boolean {
  const middle = widthOf(first) - 2;
  const isName = (cell = "") => /^\p{Lu}/u.test(cell) && cell !== first.cells[middle];
  return (
    KIND_OF_THING.test(first.cells[middle - 1] ?? "") &&
    rest.length > 0 &&
    rest.every(({ cells }) => isName(cells[middle]))
  );
}

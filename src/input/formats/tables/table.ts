import { quote } from "../../../core/parse.js";
import { isBlank } from "../../../core/triple-input.js";
import { columnKey, namingColumn, personColumns } from "../columns.js";
import { type Draft, type ParseOptions, Thing } from "../draft.js";
import { addAttributes } from "../property-graph.js";
import { type Attributes, scalarText } from "../scalars.js";
import { badFile, shortened } from "../source.js";

/** From JSON, a cell may be a list or an object, and its line is unknown. */
interface TableRow<Cell> {
  cells: Cell[];
  line?: number;
}

/** What databases, spreadsheets and pandas write for an empty or failed cell. NA may be Namibia, and None an answer. */
const PLACEHOLDER =
  /^(#(REF!|DIV\/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|ERROR!)|#?N\/A|n\/a|NULL|null|\\N|NaN|nan|NaT|[-–—])$/;
const IDENTIFYING = /(^|[\s_:])(id|sku|no|nr|code|handle|slug|key|index|url|upc|ean|asin|isbn)\.?$|^#$/i;
const NUMBERING = /^(\p{L}+?)(?:[\s_](?:id|ID|Id|[Nn]o\.?|[Nn]umber|#)|I[Dd])$/u;
const TOTAL = /^(grand |sub-?)?totals?:?$/i;
const GOODS = /^(product|item)([\s_]?name)?$/i;
/** Neo4j's import files type their columns: `born:int`. */
const COLUMN_TYPE = /:(int|long|float|double|boolean|string|date|datetime)(\[\])?$/;

/** A row for each thing, and a column for each attribute. */
export function addTable(
  header: TableRow<string>,
  rows: TableRow<unknown>[],
  name: string,
  draft: Draft,
  { labelColumn, idColumn, separator }: ParseOptions,
): void {
  const headings = header.cells.map((heading) => heading.replace(COLUMN_TYPE, "").replace(/^:LABEL$/, "type"));
  const keys = headings.map(columnKey);
  const named = (wanted: string, flag: string) => {
    const column = headings.includes(wanted) ? headings.indexOf(wanted) : keys.indexOf(columnKey(wanted));
    if (column >= 0) return column;
    const columns = shortened(headings.filter(Boolean).join(", "), 400);
    throw badFile(name, `there is no column ${quote(wanted)}. Give ${flag} one of: ${columns}.`, header.line);
  };
  const ids =
    idColumn === undefined
      ? headings.findIndex((it, column) => keys[column] === "id" || /:ID(\(.*\))?$/.test(it))
      : named(idColumn, "--id-column");
  const labels =
    labelColumn === undefined ? likeliestNames(headings, ids, rows) : [named(labelColumn, "--label-column")];
  const kind = labelColumn === undefined ? NUMBERING.exec(headings[labels[0]!] ?? "")?.[1] : undefined;
  const unheaded = new Set<number>();

  rows.forEach(({ cells, line }, index) => {
    const textIn = (columns: number[]) =>
      columns
        .map((column) => scalarText(cells[column]) ?? "")
        .filter((text) => !isBlank(text))
        .join(" ") || undefined;
    const [id, written] = [textIn([ids]), textIn(labels)];
    // Under "Order ID", 10248 is Order 10248.
    const label = kind && /^\d+$/.test(written ?? "") ? `${kind} ${written}` : written;
    const place = () => (line === undefined ? `record ${index + 1}` : `line ${line}`);
    if (isTotal(cells, index === rows.length - 1))
      return draft.skips.add("not_a_row", name, () => `${name}, ${place()}, a total`);
    if (id === undefined && label === undefined) {
      return draft.skips.add("unnamed", name, () => `${name}, ${place()}, whose ${headings[labels[0]!]} is empty`);
    }
    const thing = id === undefined ? new Thing("key", draft.thingIds.take(label!)) : draft.node(id);
    thing.label ??= label;
    if (label !== undefined && thing.label !== label) {
      const problem = `the id ${quote(id!)} belongs to both ${quote(thing.label!)} and ${quote(label)}. Correct it, or choose another --id-column.`;
      throw badFile(name, problem, line);
    }
    if (id !== undefined) draft.rows.set(id, thing);

    const attributes: Attributes = [];
    cells.forEach((cell, column) => {
      if (column === ids || labels.includes(column) || cell == null || cell === "") return;
      if (!headings[column]) return void unheaded.add(column);
      const values = separator && typeof cell === "string" ? cell.split(separator).map((it) => it.trim()) : [cell];
      for (const value of values) if (value !== "") attributes.push([headings[column], value]);
    });
    if (attributes.length === 0) draft.skips.add("no_value", name, () => `${label ?? id}, whose other cells are empty`);
    addAttributes(thing, attributes, draft, (_, value) =>
      PLACEHOLDER.test(scalarText(value) ?? "") ? "placeholder" : undefined,
    );
  });
  for (const column of unheaded)
    draft.skips.add("other_field", name, () => `${name}: column ${column + 1}, with no heading`);
}

/** A row with no other word in it. Total is also a company, so under that bare name it must be the last. */
function isTotal(cells: unknown[], isLast: boolean): boolean {
  const column = cells.findIndex(scalarText);
  const first = scalarText(cells[column]) ?? "";
  if (!TOTAL.test(first) || (!isLast && /^total$/i.test(first))) return false;
  return !cells.slice(column + 1).some((cell) => /\p{L}{4}/u.test(scalarText(cell) ?? ""));
}

function likeliestNames(headings: string[], ids: number, rows: TableRow<unknown>[]): number[] {
  const isId = (heading: string) => IDENTIFYING.test(heading) || /[a-z](Id|ID)$/.test(heading);
  const first = headings.findIndex((heading, column) => heading && column !== ids && !isId(heading));
  const usual = namingColumn(headings);
  // "Title" after "Employee" is a job, not a name.
  if (usual >= 0 && (usual <= first || columnKey(headings[usual]!) !== "title")) return [usual];
  const person = personColumns(headings);
  if (person.includes(first)) return person;
  const goods = headings.findIndex((heading, column) => column !== ids && GOODS.test(heading));
  const holdsWords = (column: number) => rows.some(({ cells }) => /\p{L}/u.test(scalarText(cells[column]) ?? ""));
  return [[goods, first].find(holdsWords) ?? 0];
}

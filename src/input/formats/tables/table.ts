import { quote } from "../../../core/parse.js";
import { isBlank } from "../../../core/triple-input.js";
import { addAttributes, notesOf } from "../attributes.js";
import { columnKey } from "../columns.js";
import { type Draft, type ParseOptions, type Statement, Thing } from "../draft.js";
import { namedColumn, requiredColumn } from "../edge-header.js";
import { groupBy, shortKey } from "../keys.js";
import { negatesRow, type Role } from "../../../core/language/roles.js";
import { type Attributes, isPlaceholder, scalarText, unlisted } from "../scalars.js";
import { badFile } from "../source.js";
import { cellOf, columnOf, headingOf, idPrefixOf, type Mapping, toolFor } from "../tools.js";
import { continuedBy, likeliestNames } from "./row-names.js";
import { SAMPLE_ROWS } from "./rows.js";
import { differingColumns, tiedCells } from "./variants.js";

/** From JSON, a cell may be a list or an object, and its line is unknown. */
interface TableRow<Cell> {
  cells: Cell[];
  line?: number;
}

const NUMBERING = /^(\p{L}+?)(?:[\s_](?:id|ID|Id|[Nn]o\.?|[Nn]umber|#)|I[Dd])$/u;
const TOTAL = /^(grand |sub-?)?totals?:?$/i;

/** A row for each thing, and a column for each attribute. Rows that share an id are about one thing. */
export function addTable(
  header: TableRow<string>,
  rows: TableRow<unknown>[],
  name: string,
  draft: Draft,
  options: ParseOptions,
): void {
  const table = new Table(header, rows, name, draft, options);
  const groups = groupBy(rows.keys(), (index) => table.idOf(rows[index]!) ?? `\0${index}`);
  for (const indexes of groups.values()) table.add(indexes);
}

class Table {
  private readonly tool: Mapping;
  private readonly headings: string[];
  private readonly ids: number;
  private readonly idPrefix: string;
  private readonly labels: number[];
  /** Under "Order ID", 10248 is Order 10248. */
  private readonly kind: string | undefined;
  /** The columns that say something of a row's facts, and not of its thing. */
  private readonly roles = new Map<number, Role>();
  /** For a column whose heading stands in another's cell, that other. */
  private readonly headedBy = new Map<number, number>();
  private readonly attributes: number[];
  private readonly noisy: Set<string>;

  constructor(
    private readonly header: TableRow<string>,
    private readonly rows: TableRow<unknown>[],
    private readonly name: string,
    private readonly draft: Draft,
    private readonly options: ParseOptions,
  ) {
    const tool = (this.tool = toolFor(header.cells, rows[0]?.cells));
    const headings = (this.headings = header.cells.map((heading) => headingOf(heading, tool)));
    const chosen = (wanted: string | undefined, flag: string, usual?: RegExp) => {
      if (wanted === undefined) return columnOf(header.cells, usual);
      const column = Math.max(namedColumn(header.cells, wanted), namedColumn(headings, wanted));
      return column >= 0 ? column : requiredColumn(headings, wanted, flag, name, header.line);
    };
    const ids = chosen(options.idColumn, "--id-column", tool.id ?? /^\W*_?id\W*$/i);
    const wanted = options.labelColumn ?? (options.objectColumn ? undefined : options.subjectColumn);
    const label = chosen(wanted, "--label-column", tool.name);
    const sample = rows.slice(0, SAMPLE_ROWS).map(({ cells }) => cells);
    // Where a tool has columns for both, only its id can stand in for its name.
    const known = label < 0 && tool.id && tool.name ? ids : label;
    this.labels = known >= 0 ? [known] : likeliestNames(headings, ids, sample);
    this.ids = ids >= 0 ? ids : continuedBy(headings, this.labels[0]!, rows);
    this.idPrefix = idPrefixOf(header.cells[ids]);
    this.kind = label < 0 ? NUMBERING.exec(headings[this.labels[0]!] ?? "")?.[1] : undefined;

    const isAmong = (heading: string, names: string[] = []) => names.map(columnKey).includes(columnKey(heading));
    header.cells.forEach((heading, column) => {
      if (isAmong(heading, options.qualifierColumns)) this.roles.set(column, "qualifier");
      else if (isAmong(heading, options.citationColumns) || tool.citations?.test(heading)) {
        this.roles.set(column, "citation");
      } else if (negatesRow(heading)) this.roles.set(column, "negation");
      else if (tool.headedBy?.[0].test(heading)) {
        this.headedBy.set(column, namedColumn(header.cells, heading.replace(...tool.headedBy)));
      }
    });
    const taken = new Set([this.ids, ...this.labels, ...this.roles.keys(), ...this.headedBy.values()]);
    this.attributes = [...headings.keys()].filter((column) => headings[column] && !taken.has(column));
    this.noisy = new Set(headings.filter((_, column) => tool.noise?.test(header.cells[column]!)));
    headings.forEach((heading, column) => {
      if (heading || taken.has(column) || !rows.some(({ cells }) => cells[column])) return;
      draft.skips.add("other_field", name, () => `${name}: column ${column + 1}, with no heading`);
    });
  }

  idOf({ cells }: TableRow<unknown>): string | undefined {
    const id = textIn(cells, [this.ids]);
    return id && this.idPrefix + id;
  }

  /** Takes the rows about one thing. */
  add(indexes: number[]): void {
    const { draft, name, rows, tool } = this;
    const { cells, line } = rows[indexes[0]!]!;
    const place = () => `${name}, ${line === undefined ? `record ${indexes[0]! + 1}` : `line ${line}`}`;
    if (isTotal(cells, indexes[0] === rows.length - 1)) {
      return draft.skips.add("not_a_row", name, () => `${place()}, a total`);
    }
    const id = this.idOf(rows[indexes[0]!]!);
    const label = indexes.map((index) => this.labelOf(rows[index]!)).find(Boolean);
    if (id === undefined && label === undefined) {
      return draft.skips.add("unnamed", name, () => `${place()}, whose ${this.headings[this.labels[0]!]} is empty`);
    }
    const thing = id === undefined ? new Thing("key", draft.thingIds.take(label!)) : draft.node(id);
    thing.label ??= label;
    if (id !== undefined) draft.rows.set(shortKey(id), thing);
    const own = indexes.map((index) => rows[index]!).filter((row) => this.isAbout(thing, row));

    const values = own.map(({ cells }) => cells.map((cell, column) => this.valueOf(cell, column)));
    const headingAt = (column: number) =>
      (this.headedBy.has(column) && textIn(cells, [this.headedBy.get(column)!])) || this.headings[column]!;
    const notes = values.map((row) => this.notesOn(row));
    const candidates = own.length < 2 ? [] : this.attributes.filter((it) => !this.noisy.has(this.headings[it]!));
    // A row that leaves out the name goes on from the row above, and its blanks say nothing.
    const isWhole = (row: number, column: number) =>
      tool.variants ? tool.variants.test(this.header.cells[column]!) : this.labelOf(own[row]!) !== undefined;
    const tied = differingColumns(values, candidates, isWhole);
    const before = draft.size;
    const told = new Set<string>();
    values.forEach((row, index) => {
      const state = (attributes: Attributes, more: Statement[] = []) => {
        const all = more.length > 0 ? [...more, ...(notes[index] ?? [])] : notes[index];
        addAttributes(thing, attributes, draft, { noiseOf: this.noiseOf, notes: all });
      };
      const isNew = (column: number) => {
        if (own.length === 1 || notes[index]) return true;
        const key = shortKey(JSON.stringify([column, row[column]]));
        return !told.has(key) && told.add(key);
      };
      const filled = this.attributes.filter((column) => row[column] !== undefined);
      const cellsAt = (columns: number[]): Attributes => columns.map((column) => [headingAt(column), row[column]]);
      state(cellsAt(filled.filter((column) => !tied.has(column) && isNew(column))));
      if (tied.size > 0) state(...tiedCells(cellsAt(filled.filter((column) => tied.has(column))), draft));
    });
    if (draft.size === before) draft.skips.add("no_value", name, () => `${label ?? id}, whose other cells are empty`);
  }

  private labelOf({ cells }: TableRow<unknown>): string | undefined {
    const written = textIn(cells, this.labels);
    return this.kind && /^\d+$/.test(written ?? "") ? `${this.kind} ${written}` : written;
  }

  private isAbout(thing: Thing, row: TableRow<unknown>): boolean {
    const label = this.labelOf(row);
    if (label === undefined || label === thing.label) return true;
    const problem = `the id ${quote(thing.id)} belongs to both ${quote(thing.label!)} and ${quote(label)}. Correct it, or choose another --id-column.`;
    this.draft.faults.add(badFile(this.name, problem, row.line));
    return false;
  }

  /** Undefined for an empty cell. */
  private valueOf(cell: unknown, column: number): unknown {
    const { separator } = this.options;
    const lists = separator ? { columns: /./, separator } : undefined;
    const tool = lists ? { ...this.tool, lists } : this.tool;
    const value = cellOf(this.header.cells[column] ?? "", unlisted(cell), tool);
    return value === null || value === "" ? undefined : value;
  }

  private notesOn(row: unknown[]): Statement[] | undefined {
    if (this.roles.size === 0) return undefined;
    return [...this.roles].flatMap(([column, role]) => notesOf(this.headings[column]!, row[column], this.draft, role));
  }

  private readonly noiseOf = (heading: string, value: unknown) =>
    this.noisy.has(heading) ? "metadata" : isPlaceholder(scalarText(value) ?? "") ? "placeholder" : undefined;
}

const textIn = (cells: unknown[], columns: number[]): string | undefined =>
  columns
    .map((column) => scalarText(cells[column]) ?? "")
    .filter((text) => !isBlank(text))
    .join(" ") || undefined;

/** A row with no other word in it. Total is also a company, so under that bare name it must be the last. */
function isTotal(cells: unknown[], isLast: boolean): boolean {
  const column = cells.findIndex(scalarText);
  const first = scalarText(cells[column]) ?? "";
  if (!TOTAL.test(first) || (!isLast && /^total$/i.test(first))) return false;
  return !cells.slice(column + 1).some((cell) => /\p{L}{4}/u.test(scalarText(cell) ?? ""));
}

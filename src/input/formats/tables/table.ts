import { quote } from "../../../core/parse.js";
import { isBlank } from "../../../core/triple-input.js";
import { numberFor } from "../../../system/key-index.js";
import { addAttributes, notesOf } from "../attributes.js";
import { isAmong } from "../columns.js";
import { type Draft, type ParseOptions, type Statement, type TableRow, Thing } from "../draft.js";
import { namedColumn, requiredColumn } from "../edge-header.js";
import { groupBy, shortKey, sortedBy } from "../keys.js";
import { negatesRow, type Role } from "../../../core/language/roles.js";
import { spelt } from "../../../core/spelling.js";
import { type Attributes, isPlaceholder, scalarText, unlisted } from "../scalars.js";
import type { Skips } from "../skips.js";
import { badFile } from "../source.js";
import { cellOf, columnOf, headingOf, idPrefixOf, type Mapping, toolFor } from "../tools.js";
import { continuedBy, likeliestNames } from "./row-names.js";
import { SAMPLE_ROWS } from "./rows.js";
import { differingColumns, tiedCells } from "./variants.js";

const NUMBERING = /^(\p{L}+?)(?:[\s_](?:id|ID|Id|[Nn]o\.?|[Nn]umber|#)|I[Dd])$/u;
const ORDER_FREE_SAMPLE = 200;
const TOTAL = /^(grand |sub-?)?totals?:?$/i;

/** A row for each thing, and a column for each attribute. Rows that share an id are about one thing. */
export function addTable(
  header: TableRow<string>,
  rows: TableRow<unknown>[],
  name: string,
  draft: Draft,
  options: ParseOptions,
): void {
  if (draft.settings.keepsTable && !options.amongOthers) return void (draft.table = { name, header, blocks: [rows] });
  const table = new Table(header, rows, name, draft, options);
  const groups = groupBy(rows.keys(), (index) => table.idOf(rows[index]!) ?? `\0${index}`);
  for (const indexes of groups.values()) {
    const own = indexes.map((index) => rows[index]!);
    const [first, row] = [indexes[0]!, own[0]!];
    if (table.skipsTotal(row, first, rows.length)) continue;
    const [id, label] = [table.idOf(row), own.map((it) => table.labelOf(it)).find(Boolean)];
    if (id === undefined && label === undefined) {
      draft.skips.add("unnamed", name, () => `${table.placeOf(row, first)}, whose ${table.nameHeading} is empty`);
      continue;
    }
    const thing = id === undefined ? new Thing("key", draft.thingIds.take(label!)) : draft.node(id);
    thing.label ??= label;
    if (id !== undefined) draft.rows.set(shortKey(id), thing);
    const isAbout = (it: TableRow<unknown>) => {
      const problem = table.conflictOf(thing, it);
      return !problem || draft.faults.add(badFile(name, problem, it.line));
    };
    const before = draft.size;
    table.describe(thing, own.filter(isAbout), draft);
    if (draft.size === before) draft.skips.add("no_value", name, () => `${label ?? id}, whose other cells are empty`);
  }
}

/** What a table's columns are for. */
export class Table {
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
  private readonly skips: Skips;
  /** The rows by which the columns were judged. */
  readonly sample: unknown[][];

  constructor(
    private readonly header: TableRow<string>,
    rows: Iterable<TableRow<unknown>>,
    private readonly name: string,
    { skips, settings }: Draft,
    private readonly options: ParseOptions,
  ) {
    this.skips = skips;
    const sample = (this.sample = settings.orderFree ? drawnFrom(rows) : firstOf(rows));
    const tool = (this.tool = toolFor(header.cells, sample[0]));
    const headings = (this.headings = header.cells.map((heading) => headingOf(heading, tool)));
    const chosen = (wanted: string | undefined, flag: string, usual?: RegExp) => {
      if (wanted === undefined) return columnOf(header.cells, usual);
      const column = Math.max(namedColumn(header.cells, wanted), namedColumn(headings, wanted));
      return column >= 0 ? column : requiredColumn(headings, wanted, flag, name, header.line);
    };
    const ids = chosen(options.idColumn, spelt("idColumn"), tool.id ?? /^\W*_?id\W*$/i);
    const wanted = options.labelColumn ?? (options.objectColumn ? undefined : options.subjectColumn);
    const label = chosen(wanted, spelt("labelColumn"), tool.name);
    // Where a tool has columns for both, only its id can stand in for its name.
    const known = label < 0 && tool.id && tool.name ? ids : label;
    this.labels = known >= 0 ? [known] : likeliestNames(headings, ids, sample);
    this.ids = ids >= 0 ? ids : continuedBy(headings, this.labels[0]!, rows);
    this.idPrefix = idPrefixOf(header.cells[ids]);
    this.kind = label < 0 ? NUMBERING.exec(headings[this.labels[0]!] ?? "")?.[1] : undefined;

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
    const unheaded = [...headings.keys()].filter((column) => !headings[column] && !taken.has(column));
    const filled = new Set<number>();
    for (const { cells } of unheaded.length > 0 ? rows : [])
      for (const column of unheaded) if (cells[column]) filled.add(column);
    for (const column of unheaded.filter((it) => filled.has(it)))
      skips.add("other_field", name, () => `${name}: column ${column + 1}, with no heading`);
  }

  idOf({ cells }: TableRow<unknown>): string | undefined {
    const id = textIn(cells, [this.ids]);
    return id && this.idPrefix + id;
  }

  get nameHeading(): string | undefined {
    return this.headings[this.labels[0]!];
  }

  /** The headings of the columns that hold facts. */
  get predicates(): string[] {
    return this.attributes.map((column) => this.headings[column]!);
  }

  placeOf({ line }: TableRow<unknown>, index: number): string {
    return `${this.name}, ${line === undefined ? `record ${index + 1}` : `line ${line}`}`;
  }

  /** Whether the row at this index, of so many, only sums up others. It is then reported. */
  skipsTotal(row: TableRow<unknown>, index: number, count: number): boolean {
    if (!isTotal(row.cells, index === count - 1)) return false;
    this.skips.add("not_a_row", this.name, () => `${this.placeOf(row, index)}, a total`);
    return true;
  }

  /** States what the rows about one thing say. */
  describe(thing: Thing, rows: TableRow<unknown>[], draft: Draft): void {
    const { tool } = this;
    const byContents = (row: TableRow<unknown>) => `${this.labelOf(row) ? 0 : 1}${JSON.stringify(row.cells)}`;
    const own = draft.settings.orderFree && rows.length > 1 ? sortedBy(rows, byContents) : rows;
    const cells = own[0]?.cells ?? [];
    const values = own.map(({ cells }) => cells.map((cell, column) => this.valueOf(cell, column)));
    const headingAt = (column: number) =>
      (this.headedBy.has(column) && textIn(cells, [this.headedBy.get(column)!])) || this.headings[column]!;
    const notes = values.map((row) => this.notesOn(row, draft));
    const candidates = own.length < 2 ? [] : this.attributes.filter((it) => !this.noisy.has(this.headings[it]!));
    // A row that leaves out the name goes on from the row above, and its blanks say nothing.
    const isWhole = (row: number, column: number) =>
      tool.variants ? tool.variants.test(this.header.cells[column]!) : this.labelOf(own[row]!) !== undefined;
    const tied = differingColumns(values, candidates, isWhole);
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
  }

  labelOf({ cells }: TableRow<unknown>): string | undefined {
    const written = textIn(cells, this.labels);
    return this.kind && /^\d+$/.test(written ?? "") ? `${this.kind} ${written}` : written;
  }

  /** Why a row that has the thing's id cannot be about it. */
  conflictOf(thing: Thing, row: TableRow<unknown>): string | undefined {
    const label = this.labelOf(row);
    if (label === undefined || label === thing.label) return undefined;
    return `the id ${quote(thing.id)} belongs to both ${quote(thing.label!)} and ${quote(label)}. Correct it, or choose another ${spelt("idColumn")}.`;
  }

  /** Undefined for an empty cell. */
  private valueOf(cell: unknown, column: number): unknown {
    const { separator } = this.options;
    const lists = separator ? { columns: /./, separator } : undefined;
    const tool = lists ? { ...this.tool, lists } : this.tool;
    const value = cellOf(this.header.cells[column] ?? "", unlisted(cell), tool);
    return value === null || value === "" ? undefined : value;
  }

  private notesOn(row: unknown[], draft: Draft): Statement[] | undefined {
    if (this.roles.size === 0) return undefined;
    return [...this.roles].flatMap(([column, role]) => notesOf(this.headings[column]!, row[column], draft, role));
  }

  private readonly noiseOf = (heading: string, value: unknown) =>
    this.noisy.has(heading) ? "metadata" : isPlaceholder(scalarText(value) ?? "") ? "placeholder" : undefined;
}

function firstOf(rows: Iterable<TableRow<unknown>>): unknown[][] {
  const sample: unknown[][] = [];
  for (const { cells } of rows) if (sample.push(cells) === SAMPLE_ROWS) break;
  return sample;
}

/** The rows whose hashes are lowest, which are the same in any order. */
function drawnFrom(rows: Iterable<TableRow<unknown>>): unknown[][] {
  const drawn: { cells: unknown[]; lot: number }[] = [];
  for (const { cells, fault } of rows) {
    const lot = numberFor(JSON.stringify(cells));
    if (fault || lot >= (drawn[ORDER_FREE_SAMPLE - 1]?.lot ?? Infinity)) continue;
    drawn.splice(drawn.findLastIndex((other) => other.lot <= lot) + 1, 0, { cells, lot });
    drawn.splice(ORDER_FREE_SAMPLE);
  }
  return drawn.map(({ cells }) => cells);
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

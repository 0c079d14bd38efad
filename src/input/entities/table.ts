import { setImmediate } from "node:timers/promises";
import { GraphtellError } from "../../core/errors.js";
import { predicateWords } from "../../core/language/labels.js";
import { quote } from "../../core/parse.js";
import { LIMITS, type Triple } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { isBlank } from "../../core/triple-input.js";
import { Spool } from "../../system/spool.js";
import type { Context } from "../facts.js";
import { Draft, type LoneTable, type TableRow, Thing } from "../formats/draft.js";
import { Skips } from "../formats/skips.js";
import { badFile } from "../formats/source.js";
import { Table } from "../formats/tables/table.js";
import { contextOf, type Settled } from "../read.js";
import { withoutNuls } from "../select.js";
import { SubjectTeller } from "../subjects.js";
import { type RowGroup, RowGroups } from "./row-groups.js";
import type { Told } from "./told.js";

type Row = TableRow<unknown>;

/** Things whose statements are in memory at once. They share the work of wording the headings. */
const AT_ONCE = 128;

/** A table of any length, kept on disk, that gives one thing's facts at a time. */
export class StoredTable {
  private readonly table: Table;
  private readonly groups: RowGroups;
  /** The predicates that a row's empty cells would have. */
  private readonly columns: { predicate: string; predicateId: string }[];
  /** For each row, the place of its thing among those told so far, or -1. */
  private readonly places: Int32Array;

  private constructor(
    private readonly source: LoneTable,
    private readonly spool: Spool<Row>,
    /** Whether every row could be read. */
    readonly isWhole: boolean,
    private readonly draft: Draft,
    private readonly options: Settled,
  ) {
    this.table = new Table(source.header, spool, source.name, draft, options);
    this.groups = new RowGroups(spool, this.table);
    this.places = new Int32Array(spool.size).fill(-1);

    const context = contextOf(new Draft(), options);
    this.columns = this.table.predicates.flatMap((predicateId) => {
      const predicate = predicateWords(context.names.ofTerm(context.draft.attribute(predicateId)) ?? "");
      const isWanted = context.filter.allows(context.filter.match(predicateId, predicate));
      const isTellable = !isBlank(predicate) && predicate.length <= LIMITS.predicateLength;
      return isWanted && isTellable ? { predicate, predicateId } : [];
    });
    this.checkFilter(context);
  }

  /** `onRead` is told how many rows have been read. */
  static async of(
    source: LoneTable,
    draft: Draft,
    options: Settled,
    onRead?: (rows: number) => void,
  ): Promise<StoredTable> {
    const spool = new Spool<Row>();
    try {
      let [faults, first]: [number, Row?] = [0];
      for await (const block of source.blocks) {
        for (const row of block) {
          if (row.fault) [faults, first] = [faults + 1, first ?? row];
          spool.add(row);
        }
        onRead?.(spool.size);
      }
      if (first && faults * 2 > spool.size) throw badFile(source.name, first.fault!, first.line);
      return new StoredTable(source, spool, faults === 0, draft, options);
    } catch (error) {
      spool.close();
      throw error;
    }
  }

  get count(): number {
    return this.groups.count;
  }

  get header(): string[] {
    return this.source.header.cells;
  }

  get delimiter(): string | undefined {
    return this.source.delimiter;
  }

  /** A thing for each id, or for each row that has none, in the table's order. */
  async *things(): AsyncGenerator<Told, void> {
    let [waiting, place]: [RowGroup[], number] = [[], 0];
    for (const group of this.groups) {
      for (const index of group.indexes) this.places[index] = place;
      place++;
      if (waiting.push(group) < AT_ONCE && group.indexes.length < AT_ONCE) continue;
      yield* this.tell(waiting);
      waiting = [];
      // Nothing else here waits, and timers keep a run's lock and show its progress.
      await setImmediate();
    }
    yield* this.tell(waiting);
  }

  /** Each row, with its thing's place in `things`, which must have ended. A total has none. */
  *rows(): Generator<{ cells: unknown[]; place: number | undefined }, void> {
    let index = 0;
    for (const { cells } of this.spool) {
      const place = this.places[index++]!;
      yield { cells, place: place < 0 ? undefined : place };
    }
  }

  close(): void {
    this.spool.close();
  }

  /** A misspelt `include` is refused before any text is written. Only rows show the keys inside their cells. */
  private checkFilter(context: Context): void {
    const things = this.table.sample.map((cells) => {
      const thing = Object.assign(new Thing("key", ""), { label: "A row" });
      this.table.describe(thing, [{ cells }], context.draft);
      return thing;
    });
    const teller = new SubjectTeller(context);
    for (const thing of things) teller.triplesOf(thing);
    context.filter.reportUnused(this.draft.skips);
  }

  private tell(groups: RowGroup[]): Told[] {
    const { skips, holdsNul } = this.draft;
    const draft = new Draft({ orderFree: true, skips });
    const things = groups.map((group) => this.thingOf(group, draft));
    const teller = new SubjectTeller(contextOf(draft, this.options));
    return groups.map((group, at): Told => {
      const { id, key } = group;
      const thing = things[at]!;
      if (typeof thing === "string") return this.failed(group, thing);
      skips.bySubject = new Map();
      const all = thing.statements ? teller.triplesOf(thing) : [];
      const triples = holdsNul ? withoutNuls(all, skips) : all;
      const [own = new Skips()] = skips.bySubject.values();
      skips.subject = undefined;
      if (triples.length > 0) return { id: id!, triples, blanks: this.blanksOf(triples), skipped: own.list() };
      const hasName = thing.label !== undefined || own.list().length > 0 || !thing.statements;
      const problem = hasName
        ? `nothing is left to say of ${quote(thing.label ?? key!)}, whose other cells are empty or set aside.`
        : this.lacksName();
      return this.failed(group, problem);
    });
  }

  /** Or why there is none. */
  private thingOf({ key, first, indexes }: RowGroup, draft: Draft): Thing | string {
    const { table } = this;
    if (first.fault) return first.fault;
    if (key === undefined) return this.lacksName();
    if (indexes.length > LIMITS.triples) {
      return `over ${LIMITS.triples.toLocaleString("en")} rows have the id ${quote(key)}. Choose another ${spelt("idColumn")}.`;
    }
    const rows = [first, ...indexes.slice(1).map((index) => this.spool.at(index))];
    const thing = new Thing("key", key);
    thing.label = rows.map((row) => table.labelOf(row)).find(Boolean);
    const conflict = rows.length > 1 && rows.map((row) => table.conflictOf(thing, row)).find(Boolean);
    if (conflict) return conflict;
    table.describe(thing, rows, draft);
    return thing;
  }

  private lacksName(): string {
    return `its ${this.table.nameHeading} is empty. Fill it in, or choose another ${spelt("labelColumn")}.`;
  }

  private failed({ id, first, indexes: [index = 0] }: RowGroup, problem: string): Told {
    const error = new GraphtellError("invalid_graph", `${this.table.placeOf(first, index)}: ${problem}`);
    return { id: id ?? first.line ?? index + 1, error };
  }

  /** A glossary's entry may name any column, so a request shows even those in which its row is empty. */
  private blanksOf(triples: Triple[]): Triple[] {
    const { subject, subjectId } = triples[0]!;
    const told = new Set(triples.map(({ predicateId }) => predicateId));
    return this.columns
      .filter(({ predicateId }) => !told.has(predicateId))
      .map(({ predicate, predicateId }) => ({ subject, predicate, object: "", subjectId, predicateId }));
  }
}

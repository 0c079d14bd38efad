import { KeyIndex, numberFor } from "../../system/key-index.js";
import type { Spool } from "../../system/spool.js";
import type { TableRow } from "../formats/draft.js";
import { sortedBy } from "../formats/keys.js";
import type { Table } from "../formats/tables/table.js";

type Row = TableRow<unknown>;

/** The rows about one thing. */
export interface RowGroup {
  /** Undefined for a row that is faulty, or has neither an id nor a name. */
  id?: string;
  /** The same, without the number that tells namesakes apart. */
  key?: string;
  first: Row;
  indexes: number[];
}

const [NAMELESS, TOTAL] = [-1, -2];
const idKey = (id: string) => numberFor(`id ${id}`);
const nameKey = (name: string) => numberFor(`name ${name}`);

/** Finds the rows that share an id, wherever they stand, with a few numbers in memory for each row. */
export class RowGroups implements Iterable<RowGroup> {
  readonly count: number;
  private readonly keys: number[] = [];
  private readonly index: KeyIndex;

  constructor(
    private readonly rows: Spool<Row>,
    private readonly table: Table,
  ) {
    const { keys } = this;
    const hasId = new Uint8Array(rows.size);
    for (const row of rows) {
      const [id, name] = row.fault ? [] : [table.idOf(row), table.labelOf(row)];
      hasId[keys.length] = Number(id !== undefined);
      if (!row.fault && table.skipsTotal(row, keys.length, rows.size)) keys.push(TOTAL);
      else keys.push(id !== undefined ? idKey(id) : name !== undefined ? nameKey(name) : NAMELESS);
    }
    this.index = new KeyIndex(keys);
    const counts = (key: number, place: number) =>
      key !== TOTAL && (!hasId[place] || this.index.lastPlaceOf(key) === place);
    this.count = keys.reduce((count, key, place) => count + Number(counts(key, place)), 0);
  }

  /** In the order of their first rows. */
  *[Symbol.iterator](): Generator<RowGroup, void> {
    const { table, rows } = this;
    const isTaken = new Uint8Array(rows.size);
    const numbers = new Int32Array(rows.size);
    let index = -1;
    for (const first of rows) {
      const hashed = this.keys[++index]!;
      if (hashed === TOTAL || isTaken[index]) continue;
      if (hashed === NAMELESS) {
        yield { first, indexes: [index] };
        continue;
      }
      const id = table.idOf(first);
      if (id !== undefined) {
        // Two ids may have one hash.
        const isOwn = (other: number) => other === index || table.idOf(rows.at(other)) === id;
        const indexes = [...this.index.placesOf(hashed)].filter(isOwn).reverse();
        for (const other of indexes) isTaken[other] = 1;
        yield { id, key: id, first, indexes };
        continue;
      }
      const key = table.labelOf(first)!;
      if (!numbers[index]) this.number(key, numbers);
      yield { id: numbered(key, numbers[index]!), key, first, indexes: [index] };
    }
  }

  /** Namesakes are numbered by their cells and not by their places. A number that spells another row's id is passed over. */
  private number(name: string, numbers: Int32Array): void {
    const has = (key: number) => this.index.lastPlaceOf(key) !== undefined;
    const isFree = (id: string) => !has(idKey(id)) && (id === name || !has(nameKey(id)));
    const indexes = [...this.index.placesOf(nameKey(name))].reverse();
    const byCells = (index: number) => JSON.stringify(this.rows.at(index).cells);
    let number = 0;
    for (const index of indexes.length > 1 ? sortedBy(indexes, byCells) : indexes) {
      while (!isFree(numbered(name, ++number)));
      numbers[index] = number;
    }
  }
}

const numbered = (name: string, number: number) => (number === 1 ? name : `${name}#${number}`);

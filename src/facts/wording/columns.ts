import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";
import type { Triple } from "../../core/schemas.js";
import { wordsOf } from "./fact-of.js";
import { byWord } from "./remember.js";
import { PREPOSITIONS } from "./words.js";

const PLACEHOLDER = /\{(?!(?:subject|object)\})([^{}]*)\}/g;
const LINK = `(?:${[...PREPOSITIONS].join("|")})`;
const GAP = "\0";
/** An empty slot that can go, with its brackets or preposition, and leave a sentence. */
const DROPPABLE = new RegExp(
  ` ?\\([^(){}]*${GAP}[^(){}]*\\)|(?:,? ${LINK}(?: an?| the)? \\p{Sc}?|(?<=\\}),? ?)${GAP}%?(?=$|[,.;]| ${LINK} | \\()`,
  "gu",
);

const columnKey = byWord((predicate) => wordsOf({ predicate }).toLowerCase());

/** A subject's values of one predicate. */
export interface Cell {
  first: Triple;
  /** They are not all the same. */
  isMixed: boolean;
}

export interface Resolved {
  /** With `{0}` for the first qualifier. Undefined if the entry makes no sense without a column that is empty. */
  entry: string | undefined;
  /** Those that the entry names. They follow the triple's own qualifiers. */
  cells: Cell[];
}

/** A graph seen as rows and columns, which a glossary's entry may name. */
export class Table {
  private readonly rows = new Map<string, Map<string, Cell>>();
  private readonly withSeveral = new Set<string>();
  private readonly known: Set<string>;

  /** `names` are all that a placeholder may be. */
  constructor(triples: readonly Triple[], names: readonly string[]) {
    this.known = new Set([...new Set(names)].map(columnKey));
    for (const triple of triples) {
      const cell = this.cellOf(triple);
      if (cell.first.object.trim() === triple.object.trim()) continue;
      cell.isMixed = true;
      // With qualifiers, the values more often follow one another, as mayors do.
      if (!triple.qualifiers?.length && !cell.first.qualifiers?.length) this.withSeveral.add(triple.predicate);
    }
  }

  cellOf(triple: Triple): Cell {
    const [row, key] = [this.rowOf(triple), columnKey(triple.predicate)];
    if (!row.has(key)) row.set(key, { first: triple, isMixed: false });
    return row.get(key) as Cell;
  }

  /** Whether some subject has several values of it at once. */
  hasSeveral(predicate: string): boolean {
    return this.withSeveral.has(predicate);
  }

  /** Gives each placeholder the triple's qualifier of that name, or else the subject's one value of that predicate. */
  resolve(entryKey: string, entry: string, triple: Triple): Resolved {
    const own = (triple.qualifiers ?? []).map(({ predicate }) => columnKey(predicate));
    const cells: Cell[] = [];
    const slotted = entry.replace(PLACEHOLDER, (placeholder, name: string) => {
      const key = columnKey(name);
      if (!this.known.has(key)) throw unknown(entryKey, placeholder);
      if (own.includes(key)) return `{${own.indexOf(key)}}`;
      if (key === columnKey(triple.predicate)) return "{object}";
      const cell = this.rowOf(triple).get(key);
      if (!cell || cell.isMixed) return GAP;
      if (!cells.includes(cell)) cells.push(cell);
      return `{${own.length + cells.indexOf(cell)}}`;
    });
    const closed = slotted.includes(GAP) ? slotted.replace(DROPPABLE, "") : slotted;
    return closed.includes(GAP) ? { entry: undefined, cells: [] } : { entry: closed, cells };
  }

  private rowOf({ subject, subjectId = subject.trim() }: Triple): Map<string, Cell> {
    if (!this.rows.has(subjectId)) this.rows.set(subjectId, new Map());
    return this.rows.get(subjectId) as Map<string, Cell>;
  }
}

const unknown = (key: string, placeholder: string): GraphtellError =>
  new GraphtellError(
    "invalid_request",
    `The glossary's entry for ${quote(key)} has the placeholder ${quote(placeholder)}, but the graph has no such predicate or qualifier. Use {subject}, {object}, or the name of a qualifier or another column. A column that some requests lack needs an entry of its own.`,
  );

import { GraphtellError } from "../../core/errors.js";
import type { Triple } from "../../core/schemas.js";
import { Faults } from "./faults.js";
import { shortKey } from "./keys.js";
import { checkTriples, MEBIBYTE, READ_LIMITS } from "./limits.js";
import type { Role } from "../../core/language/roles.js";
import { type Reason, Skips } from "./skips.js";

/** A subject, a predicate, or an object that is more than a value. */
export class Thing {
  /** Its name, where the format has a place for one. RDF's labels are among the statements. */
  label: string | undefined;
  statements: Statement[] | undefined;
  isObject = false;
  /** A whole Wikidata item, which holds more than a text should. */
  isItem = false;
  /** A cell of an edge list, whose text will do as a name even if it looks like a code. */
  isSpelt = false;
  /** A predicate that its ontology declares to hold both ways. */
  declare isSymmetric?: boolean;

  constructor(
    /** A `key` is a node's id, a row's id or a column's name. */
    readonly kind: "iri" | "blank" | "key",
    readonly id: string,
  ) {}
}

export interface Literal {
  value: string;
  language?: string;
  datatype?: string;
  unit?: Thing;
}

export type Value = Thing | Literal;

export interface Statement {
  predicate: Thing;
  object: Value;
  /** The source's own. */
  id?: string;
  /** What the source says about the statement: its qualifiers, its provenance, or that it is false. */
  notes?: Statement[];
  /** Of a note, where the format knows it better than its name would show. */
  role?: Role;
  /** Why the format itself counts it as noise. */
  noise?: Reason;
}

/** A triple that came in words. */
export interface Worded extends Triple {
  notes?: Statement[];
  /** Its ends are ids, which another file may name. */
  keyed?: boolean;
}

/** What the user says of a file's columns, or of its nodes' and edges' attributes. */
export interface ColumnChoices {
  /** The column of an edge list that holds subjects, or the variable that a query's results are about. */
  subjectColumn?: string;
  /** The column of an edge list, or the attribute of an edge, that holds predicates. */
  predicateColumn?: string;
  objectColumn?: string;
  /** The column of a table, or the attribute of a node, that names it. */
  labelColumn?: string;
  /** The column of a table that identifies a row. Default: the one headed `id`. */
  idColumn?: string;
  /** These qualify the facts in their row, whatever their names suggest. */
  qualifierColumns?: string[];
  /** These say where the facts in their row come from. They are returned, and not worded. */
  citationColumns?: string[];
  /** Reads an undirected edge from its source to its target. */
  directed?: boolean;
}

/** What the readers are told. */
export interface ParseOptions extends ColumnChoices {
  format?: string;
  encoding?: string;
  lang: string;
  delimiter?: string;
  separator?: string;
  sheet?: string;
  /** Whether other files are read with this one. */
  amongOthers?: boolean;
}

/** From JSON, a cell may be a list or an object, and its line is unknown. */
export interface TableRow<Cell> {
  cells: Cell[];
  line?: number;
  /** Why it cannot be read. */
  fault?: string;
}

/** A table that is all of the input, handed over as rows and not as statements. */
export interface LoneTable {
  name: string;
  header: TableRow<string>;
  delimiter?: string;
  blocks: AsyncIterable<TableRow<unknown>[]> | TableRow<unknown>[][];
}

export interface DraftSettings {
  /** Nothing may depend on the order of rows, records or statements. */
  orderFree?: boolean;
  /** A table that is all of the input goes to `table`. */
  keepsTable?: boolean;
  skips?: Skips;
}

/** All that the files of one graph state, before any of it is named or chosen. */
export class Draft {
  /** In the order read: each subject once, and each triple that came in words. */
  readonly entries: (Thing | Worded)[] = [];
  /** The triples that came as `s | p | o` lines. */
  readonly lines = new Set<Triple>();
  /** Table rows, and other things that an edge list may refer to, by the `shortKey` of their id. */
  readonly rows = new Map<string, Thing>();
  /** What JSON files hold beside their triples. */
  readonly fields: { file: string; key: string; value: unknown }[] = [];
  readonly skips: Skips;
  readonly faults: Faults;
  readonly iris = new Map<string, Thing>();
  readonly thingIds = new UniqueIds();
  readonly statementIds = new UniqueIds();
  /** The ids that a database found for the option `entity`. */
  entities: string[] | undefined;
  table: LoneTable | undefined;
  size = 0;
  /** Whether a file had a NUL character in it. */
  holdsNul = false;
  private iriCharacters = 0;
  private readonly nodes = new Map<string, Thing>();
  private readonly attributes = new Map<string, Thing>();

  constructor(readonly settings: DraftSettings = {}) {
    this.skips = settings.skips ?? new Skips();
    this.faults = new Faults(this.skips);
  }

  iri(id: string): Thing {
    const known = this.iris.size;
    const thing = intern(this.iris, "iri", id);
    // A prefix lets a short file spell many long IRIs.
    if (this.iris.size > known || id.length > READ_LIMITS.namespaceCharacters) this.iriCharacters += id.length;
    if (this.iriCharacters <= READ_LIMITS.iriCharacters) return thing;
    const message = `The graph's IRIs, written out, are past the limit of ${READ_LIMITS.iriCharacters / MEBIBYTE} MiB. Shorten its prefixes, or split it.`;
    throw new GraphtellError("input_too_long", message);
  }

  node(id: string): Thing {
    return intern(this.nodes, "key", id);
  }

  attribute(name: string): Thing {
    return intern(this.attributes, "key", name);
  }

  state(subject: Thing, statement: Statement): void {
    checkTriples(++this.size);
    if (statement.object instanceof Thing) statement.object.isObject = true;
    if (subject.statements) return void subject.statements.push(statement);
    subject.statements = [statement];
    this.entries.push(subject);
  }

  addTriple(triple: Worded): void {
    checkTriples(++this.size);
    this.entries.push(triple);
  }
}

/** Gives `a`, then `a#2`, so that things with one name stay apart. */
class UniqueIds {
  private readonly counts = new Map<string, number>();

  take(wanted: string): string {
    const key = shortKey(wanted);
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count === 1 ? wanted : this.take(`${wanted}#${count}`);
  }
}

export function intern(things: Map<string, Thing>, kind: Thing["kind"], id: string): Thing {
  const key = shortKey(id);
  let thing = things.get(key);
  if (!thing) things.set(key, (thing = new Thing(kind, id)));
  return thing;
}

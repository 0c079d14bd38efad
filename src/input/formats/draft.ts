import { GraphtellError } from "../../core/errors.js";
import type { Triple } from "../../core/schemas.js";
import { READ_LIMITS } from "./limits.js";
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

export interface Statement {
  predicate: Thing;
  object: Thing | Literal;
  /** The source's own. */
  id?: string;
  qualifiers?: Statement[];
  /** Why the format itself counts it as noise. */
  noise?: Reason;
}

/** What the readers are told. */
export interface ParseOptions {
  format?: string;
  encoding?: string;
  lang: string;
  delimiter?: string;
  labelColumn?: string;
  idColumn?: string;
  separator?: string;
  /** Whether other files are read with this one. */
  amongOthers?: boolean;
}

/** All that the files of one graph state, before any of it is named or chosen. */
export class Draft {
  /** In the order read: each subject once, and each triple that came in words. */
  readonly entries: (Thing | Triple)[] = [];
  /** The triples that came as `s | p | o` lines. */
  readonly lines = new Set<Triple>();
  /** Table rows, and other things that an edge list may refer to by id. */
  readonly rows = new Map<string, Thing>();
  /** What JSON files hold beside their triples. */
  readonly fields: { file: string; key: string; value: unknown }[] = [];
  readonly skips = new Skips();
  readonly iris = new Map<string, Thing>();
  readonly thingIds = new UniqueIds();
  readonly statementIds = new UniqueIds();
  /** The ids that a database found for the option `entity`. */
  entities: string[] | undefined;
  size = 0;
  private readonly nodes = new Map<string, Thing>();
  private readonly attributes = new Map<string, Thing>();

  iri(id: string): Thing {
    return intern(this.iris, "iri", id);
  }

  node(id: string): Thing {
    return intern(this.nodes, "key", id);
  }

  attribute(name: string): Thing {
    return intern(this.attributes, "key", name);
  }

  state(subject: Thing, statement: Statement): void {
    this.count();
    if (statement.object instanceof Thing) statement.object.isObject = true;
    if (subject.statements) return void subject.statements.push(statement);
    subject.statements = [statement];
    this.entries.push(subject);
  }

  addTriple(triple: Triple): void {
    this.count();
    this.entries.push(triple);
  }

  private count(): void {
    if (++this.size <= READ_LIMITS.statements) return;
    const limit = READ_LIMITS.statements.toLocaleString("en");
    throw new GraphtellError("input_too_long", `The graph is past the limit of ${limit} triples. Split it.`);
  }
}

/** Gives `a`, then `a#2`, so that things with one name stay apart. */
export class UniqueIds {
  private readonly counts = new Map<string, number>();

  take(wanted: string): string {
    const count = (this.counts.get(wanted) ?? 0) + 1;
    this.counts.set(wanted, count);
    return count === 1 ? wanted : this.take(`${wanted}#${count}`);
  }
}

export function intern(things: Map<string, Thing>, kind: Thing["kind"], id: string): Thing {
  let thing = things.get(id);
  if (!thing) things.set(id, (thing = new Thing(kind, id)));
  return thing;
}

import { isRecord } from "../../core/parse.js";
import { notesOf } from "./attributes.js";
import { columnKey, type EdgeColumns, UNLABELLED_EDGE } from "./columns.js";
import type { Draft, Statement, Worded } from "./draft.js";
import type { Fix } from "./fixes.js";
import { takeName } from "./node-names.js";
import { isAmount, scalarText } from "./scalars.js";
import { cellOf, columnOf, headingOf, idPrefixOf, type Mapping } from "./tools.js";

type Part = "subject" | "predicate" | "object";

/** The columns of a part's words and of its id. */
type Pair = [name: number, id: number];

export const undirectedNote = (draft: Draft): Statement => ({
  predicate: draft.attribute("type"),
  object: { value: "undirected" },
});

/** Makes triples of the rows under one header. Every column that is no part of the triple is a note on it. */
export class EdgeMaker {
  private readonly parts: Record<Part, Pair>;
  private readonly id: number;
  private readonly types: number[];
  private readonly prefixes: Record<"subject" | "object", string>;
  private readonly others: { column: number; heading: string; name: string }[];
  /** Gephi leaves a label blank where there is none. Elsewhere a blank predicate is a fault. */
  private readonly mayLackLabels: boolean;

  constructor(
    header: string[],
    { subject, object, predicates }: EdgeColumns,
    sample: unknown[][],
    private readonly tool: Mapping,
    private readonly draft: Draft,
  ) {
    const keys = header.map(columnKey);
    const all = (column: number, test: (text: string) => boolean) =>
      sample.every((cells) => test(scalarText(cells[column]) ?? ""));
    // Gephi's Type column holds the direction, and a classifier's label says whether the edge is true.
    const holdsDirections = (column: number) => all(column, (text) => /^(un)?directed$/i.test(text));
    const holdsFlags = (column: number) =>
      !/^(p|r|pred|rel)/.test(keys[column] || "p") &&
      all(column, (text) => isAmount(text) || /^(true|false)$/i.test(text));
    const labels = predicates.filter((column) => !holdsDirections(column) && !holdsFlags(column));
    const predicate = labels.find((column) => !all(column, (text) => text === "")) ?? labels[0] ?? -1;
    this.mayLackLabels = predicate < 0 || predicates.some(holdsDirections);

    const [from, to] = [pairOf(subject, keys), pairOf(object, keys)];
    // A `source_id` with no `target_id` is where the edge was found.
    const isPaired = from[1] >= 0 === to[1] >= 0;
    const end = (column: number, pair: Pair, part: Part, id?: RegExp): Pair => {
      const own = [columnOf(header, id), keys.indexOf(`${part}id`)].find((it) => it >= 0 && it !== column);
      return own !== undefined ? [column, own] : isPaired ? pair : [column, -1];
    };
    this.parts = {
      subject: end(subject, from, "subject", tool.subjectId),
      predicate: predicate < 0 ? [-1, -1] : end(predicate, pairOf(predicate, keys), "predicate"),
      object: end(object, to, "object", tool.objectId),
    };
    this.id = keys.indexOf("id");
    this.types = [columnOf(header, tool.types?.subject), columnOf(header, tool.types?.object)];
    this.prefixes = { subject: idPrefixOf(header[subject]), object: idPrefixOf(header[object]) };
    const used = [this.id, ...Object.values(this.parts).flat()];
    this.others = header.flatMap((heading, column) => {
      // What stands unheaded before the triple is an index.
      const name = headingOf(heading, tool) || (column < Math.min(subject, object) ? "index" : "note");
      return used.includes(column) || tool.noise?.test(heading) ? [] : { column, heading, name };
    });
  }

  /** The fewest cells that hold a triple. */
  get width(): number {
    return Math.max(...Object.values(this.parts).map(([name, id]) => (id < 0 ? name : Math.min(name, id)))) + 1;
  }

  /** A part that is neither a text nor a node is left as it is, for the caller to refuse. */
  edgeOf(cells: unknown[]): Worded {
    const { tool, draft } = this;
    const edge: Worded = { subject: "", predicate: "", object: "" };
    for (const part of ["subject", "predicate", "object"] as const) {
      const [name, id] = [cells[this.parts[part][0]], scalarText(cells[this.parts[part][1]])];
      const text = scalarText(isRecord(name) ? (takeName(Object.entries(name))[0] ?? name.id) : (name ?? ""));
      edge[part] = text === undefined ? (name as string) : text || (id ?? "");
      if (id) edge[`${part}Id`] = id;
      else if (part !== "predicate" && tool.keyed) edge[`${part}Id`] = this.prefixes[part] + text;
    }
    if (this.mayLackLabels) edge.predicate ||= UNLABELLED_EDGE;
    const id = scalarText(cells[this.id]);
    if (id) edge.id = id;
    if (tool.keyed) edge.keyed = true;
    const notes = this.others.flatMap(({ column, heading, name }) => {
      const role = tool.citations?.test(heading) ? "citation" : undefined;
      return cells[column] === "" ? [] : notesOf(name, cellOf(heading, cells[column], tool), draft, role);
    });
    if (notes.length > 0) edge.notes = notes.slice();
    return tool.types && !this.types.includes(-1) ? this.oriented(edge, cells, tool.types.order) : edge;
  }

  private oriented(edge: Worded, cells: unknown[], order: string[]): Worded {
    const [from = 0, to = 0] = this.types.map((column) => [...order, cells[column]].indexOf(cells[column]));
    if (from === to) return { ...edge, notes: [...(edge.notes ?? []), undirectedNote(this.draft)] };
    const { subject, subjectId, object, objectId } = edge;
    return from < to ? edge : { ...edge, subject: object, subjectId: objectId, object: subject, objectId: subjectId };
  }
}

/** `head` beside `head_name` is an id, and beside `head_id` a name. */
function pairOf(column: number, keys: string[]): Pair {
  const stem = keys[column]?.replace(/(?<=.)(name|label|id)$/, "");
  if (!stem) return [column, -1];
  const [name = column, ...rest] = ["name", "label", "", "id"]
    .map((it) => keys.indexOf(stem + it))
    .filter((it) => it >= 0);
  const id = rest.findLast((other) => !/(name|label)$/.test(keys[other]!));
  return [name, id ?? -1];
}

/** Reads these columns as an edge list. */
export function asEdgesBy(header: string[], { subject, object, predicates: [predicate] }: EdgeColumns): Fix {
  const columns = Object.entries({ subject, predicate, object }).filter(([, column]) => column !== undefined);
  const spelt = (column: number) => (/^[\w .-]{1,60}$/.test(header[column]!) ? header[column]! : `${column + 1}`);
  const options = Object.fromEntries(columns.map(([part, column]) => [`${part}Column`, spelt(column!)]));
  return { label: "Read each row below the header as a fact", options };
}

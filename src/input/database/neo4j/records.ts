import neo4j, { type Node, type Relationship } from "neo4j-driver-lite";
import { GraphtellError } from "../../../core/errors.js";
import { isRecord } from "../../../core/parse.js";
import { edgeColumns } from "../../formats/columns.js";
import type { Draft, ParseOptions } from "../../formats/draft.js";
import { addItems } from "../../formats/json/shapes.js";
import { checkRecords } from "../../formats/limits.js";
import { addPropertyGraph, type GraphEdge, type GraphNode } from "../../formats/property-graph.js";
import { plainValue } from "./values.js";

/** A record of any of Neo4j's JavaScript drivers, from version 5. */
export interface Neo4jRecord {
  keys: PropertyKey[];
  toObject(): object;
}

export const graphNode = ({ elementId, labels, properties }: Node): GraphNode => ({
  id: elementId,
  types: labels,
  attributes: attributesOf(properties),
});

const graphEdge = (link: Relationship): GraphEdge => ({
  ...{ id: link.elementId, source: link.startNodeElementId, target: link.endNodeElementId },
  ...{ label: link.type, attributes: attributesOf(link.properties) },
});

/** Sorted, since Neo4j keeps properties in no order. */
const attributesOf = (properties: object) =>
  Object.entries(plainValue(properties) as object).sort(([a], [b]) => (a < b ? -1 : 1));

/** The nodes and relationships in a value, however they are nested in paths, lists and maps. */
function elementsIn(value: unknown): (Node | Relationship)[] {
  if (neo4j.isNode(value) || neo4j.isRelationship(value)) return [value];
  if (neo4j.isPath(value)) return [value.start, ...value.segments.flatMap((it) => [it.relationship, it.end])];
  if (ArrayBuffer.isView(value) || !(Array.isArray(value) || isRecord(value))) return [];
  return Object.values(value).flatMap(elementsIn);
}

/** Gathers records. Those with nodes and relationships are a property graph, and those with only values a table. */
export class RecordReader {
  count = 0;
  private readonly nodes = new Map<string, GraphNode>();
  private readonly edges = new Map<string, GraphEdge>();
  private readonly rows: Record<string, unknown>[] = [];
  private readonly valueColumns = new Set<string>();

  constructor(private readonly name: string) {}

  add(record: Neo4jRecord): void {
    checkRecords(this.name, ++this.count);
    const row = record.toObject() as Record<string, unknown>;
    for (const [column, cell] of Object.entries(row)) {
      const elements = elementsIn(cell);
      if (elements.length === 0 && [cell ?? []].flat().length > 0) this.valueColumns.add(column);
      for (const element of elements) this.addElement(element);
    }
    if (this.nodes.size + this.edges.size === 0) this.rows.push(row);
  }

  addElement(element: Node | Relationship): void {
    const id = element.elementId;
    if (neo4j.isNode(element)) this.nodes.set(id, this.nodes.get(id) ?? graphNode(element));
    else this.edges.set(id, this.edges.get(id) ?? graphEdge(element));
  }

  async finish(draft: Draft, options: ParseOptions): Promise<void> {
    const { name, nodes, edges } = this;
    if (nodes.size + edges.size === 0) return this.addRows(draft, options);
    const loose = [...edges.values()].find(({ source, target }) => !nodes.has(source) || !nodes.has(target));
    if (loose) {
      const message = `${name}: a ${loose.label} relationship comes without its nodes. Return them too, as in RETURN a, r, b.`;
      throw new GraphtellError("invalid_request", message);
    }
    for (const column of this.valueColumns) draft.skips.add("other_field", name, () => `${name}: the column ${column}`);
    addPropertyGraph([...nodes.values()], [...edges.values()], name, draft, options);
  }

  private async addRows(draft: Draft, options: ParseOptions): Promise<void> {
    if (this.rows.length === 0) return;
    const header = headerOf(Object.keys(this.rows[0]!));
    const items = this.rows.map((row) => ({
      value: Object.fromEntries(Object.values(row).map((cell, column) => [header[column], plainValue(cell)])),
    }));
    const format = options.format ?? (edgeColumns(header) ? undefined : "table");
    return addItems(items, this.name, draft, { ...options, format });
  }
}

/** Names the columns that a query left as expressions: `a.name, type(r), b.name` is a triple, and `p.born` is "born". */
function headerOf(columns: string[]): string[] {
  if (columns.length === 3 && /^type\(\w+\)$/i.test(columns[1]!)) return ["subject", "predicate", "object"];
  const [owner = ""] = /^\w+\./.exec(columns[0] ?? "") ?? [];
  const short = columns.map((column) => (column.startsWith(owner) ? column.slice(owner.length) : column));
  return new Set(short).size === columns.length ? short : columns;
}

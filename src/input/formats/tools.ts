/** Which columns, or attributes, play which part. Each pattern is tried on a heading as the file has it. */
export interface Mapping {
  subject?: RegExp;
  predicate?: RegExp;
  object?: RegExp;
  subjectId?: RegExp;
  objectId?: RegExp;
  /** The ends are the ids of nodes in another file, and no names unless they are words. */
  keyed?: boolean;
  /** Each edge is listed both ways. It runs from the end whose type comes first here, and between equals neither way. */
  types?: { subject: RegExp; object: RegExp; order: string[] };
  id?: RegExp;
  name?: RegExp;
  citations?: RegExp;
  /** Set aside as the tool's own bookkeeping. */
  noise?: RegExp;
  lists?: { columns: RegExp; separator: string };
  /** What the tool writes around a value. */
  wrapping?: RegExp;
  /** Headings to replace. */
  rename?: [RegExp, string][];
  /** Rows that share an id are variants, and these columns are each one's own. */
  variants?: RegExp;
  /** These columns take their heading from another's cell. */
  headedBy?: [RegExp, string];
}

const GRAPHRAG_CITATIONS = /^(human_readable_id|text_unit_ids|(combined_|source_|target_)?degree|rank|frequency)$/;

/**
 * Tools' exports, each known by having all of its marks among its headings. A cell with its `sign` will do
 * for the last mark. The first that fits is taken.
 */
const TOOLS: Record<string, Mapping & { marks: RegExp[]; sign?: RegExp }> = {
  "neo4j-admin's relationships": {
    marks: [/:START_ID\b/i, /:END_ID\b/i],
    ...{ subject: /:START_ID\b/i, predicate: /:TYPE$/i, object: /:END_ID\b/i, keyed: true },
    noise: /:IGNORE$/i,
    lists: { columns: /\[\]$/, separator: ";" },
  },
  "neo4j-admin's nodes": {
    marks: [/^\w*:ID(\(.*\))?(\{.*\})?$/],
    id: /:ID\b/,
    noise: /:IGNORE$/i,
    lists: { columns: /:LABEL$|\[\]$/, separator: ";" },
    rename: [[/^\w*:LABEL$/, "type"]],
  },
  "Neptune's edges": {
    marks: [/^~from$/, /^~to$/],
    ...{ subject: /^~from$/, predicate: /^~label$/, object: /^~to$/, keyed: true },
  },
  "Neptune's nodes": {
    marks: [/^~id$/],
    lists: { columns: /^~label$|\[\]$/, separator: ";" },
    rename: [[/^~label$/, "type"]],
  },
  PrimeKG: {
    marks: [/^x_name$/, /^y_name$/],
    ...{ subject: /^x_name$/, predicate: /^display_relation$/, object: /^y_name$/ },
    ...{ subjectId: /^x_index$/, objectId: /^y_index$/, citations: /^([xy]_\w+|relation)$/ },
    types: { subject: /^x_type$/, object: /^y_type$/, order: ["drug", "exposure", "disease", "anatomy"] },
  },
  "KGX's edges": {
    marks: [/^subject$/, /^object$/, /^(provided_by|\w*knowledge_source|knowledge_level|agent_type)$/],
    sign: /^biolink:/,
    ...{ subject: /^subject$/, predicate: /^predicate$/, object: /^object$/ },
    citations: /^(category|relation|agent_type|\w+_closure\w*|\w+_count|grouping_key)$/,
    lists: { columns: /./, separator: "|" },
    wrapping: /^biolink:|^(knowledge_assertion|not_provided)$/,
  },
  "KGX's nodes": {
    marks: [/^id$/, /^category$/, /^(provided_by|xrefs?|synonyms?|iri|in_taxon)$/],
    sign: /^biolink:/,
    citations: /^(provided_by|\w*knowledge_source|publications|source)$/,
    noise: /^(xrefs?|\w*synonyms?|iri|same_as|in_taxon|subsets|namespace)$/,
    lists: { columns: /^(?!name$|description$)/, separator: "|" },
    wrapping: /^biolink:(NamedThing$)?/,
  },
  "GraphRAG's relationships": {
    marks: [/^source$/, /^target$/, /^(human_readable_id|text_unit_ids|combined_degree)$/],
    ...{ subject: /^source$/, object: /^target$/, citations: GRAPHRAG_CITATIONS },
  },
  "GraphRAG's entities": {
    marks: [/^(title|name|description)$/, /^(human_readable_id|text_unit_ids)$/],
    // Its relationships refer to an entity by its title.
    ...{ id: /^(title|name)$/, name: /^(title|name)$/ },
    citations: new RegExp(`^id$|${GRAPHRAG_CITATIONS.source}`),
    noise: /^([xy]|\w*embedding|community|level|size|top_level_node_id)$/,
  },
  LightRAG: {
    marks: [/^(entity_type|description|keywords)$/, /^(entity_type|source_id|file_path)$/],
    name: /^entity_name$/,
    citations: /^(source_id|file_path|created_at)$/,
    noise: /^(entity_id|truncate|clusters|order)$/,
    lists: { columns: /./, separator: "<SEP>" },
    wrapping: /^"?UNKNOWN"?$|^"(?=[^"]*"$)|(?<=^"[^"]*)"$/g,
    rename: [[/^entity_type$/, "type"]],
  },
  Shopify: {
    marks: [/^(URL )?Handle$/i, /^(Option1 (Name|Value)|Variant \w+|Body \(HTML\)|Vendor)$/i],
    ...{ id: /^(URL )?Handle$/i, name: /^Title$/i, headedBy: [/^(Option\d) Value$/i, "$1 Name"] },
    variants: /^(Option\d |Variant |(SKU|Barcode|Price|Compare.at price|Inventory quantity|Weight value.*)$)/i,
    noise:
      /^(Published|SEO |Google Shopping|Gift Card|Cost per item|Included \/|Option\d Linked)|Image|Inventory (Tracker|Policy)|Fulfillment|Requires Shipping|\bTax|Weight Unit|Continue selling/i,
    lists: { columns: /^Tags$/i, separator: "," },
    wrapping: /^Default Title$|^'(?=\d+$)/,
    rename: [
      [/^(Variant Grams|Weight value \(grams\))$/i, "weight in grams"],
      [/^Variant | \(product\.metafields\..*\)$/i, ""],
    ],
  },
};

export const NO_TOOL: Mapping = {};

/** The mapping for a file with these headings and this first row. */
export function toolFor(headings: readonly string[], cells: readonly unknown[] = []): Mapping {
  const fits = ({ marks, sign }: (typeof TOOLS)[string]) =>
    marks.every(
      (mark, index) =>
        headings.some((heading) => mark.test(heading)) ||
        (index === marks.length - 1 && cells.some((cell) => sign?.test(String(cell)))),
    );
  return Object.values(TOOLS).find(fits) ?? NO_TOOL;
}

export const columnOf = (headings: readonly string[], pattern?: RegExp): number =>
  pattern ? headings.findIndex((heading) => pattern.test(heading)) : -1;

/** Graph databases type their columns: `born:int`, `name:ID(Person)`. */
const COLUMN_TYPE =
  /:((int|long|short|byte|float|double|bool(ean)?|char|string|(local)?(date)?time|date|duration|point)(\[\])?|(?<=\w:)ID(\(.*\))?)(\{.*\})?$/i;

/** A heading as a predicate. */
export const headingOf = (heading: string, { rename = [] }: Mapping): string =>
  rename.reduce((name, [pattern, replacement]) => name.replace(pattern, replacement), heading).replace(COLUMN_TYPE, "");

/** Neo4j's ids are unique only within the space that their heading names, as in `:START_ID(Person)`. */
export function idPrefixOf(heading = ""): string {
  const space = /:(?:START_|END_)?ID\(([^)]+)\)/i.exec(heading)?.[1];
  return space ? `${space}:` : "";
}

/** A cell without its tool's markup: a text, or a list of them. */
export function cellOf(heading: string, cell: unknown, { lists, wrapping }: Mapping): unknown {
  if (!lists && !wrapping) return cell;
  const bare = (item: unknown) => (wrapping && typeof item === "string" ? item.replace(wrapping, "") : item);
  const isList = typeof cell === "string" && lists?.columns.test(heading) && cell.includes(lists.separator);
  const items = isList ? [...new Set(cell.split(lists!.separator).map((item) => item.trim()))] : cell;
  return Array.isArray(items) ? items.map(bare).filter((item) => item !== "") : bare(items);
}

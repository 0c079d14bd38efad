import { columnKey, namingColumn, personColumns } from "../columns.js";
import { isAttribute, namesPerson } from "../headings.js";
import { looksOpaque } from "../opaque.js";
import { scalarText } from "../scalars.js";

const IDENTIFYING = /(^|[\s_:])(id|sku|no|nr|code|handle|slug|key|index|url|upc|ean|asin|isbn)\.?$|^#$/i;
const GOODS = /^(product|item)([\s_]?name)?$/i;
const CREATOR = /artist|author|creator|maker|director|composer/i;
const POST =
  /^(mrs?|ms|dr|prof|sir|dame)\.?$|\b(manager|director|engineer|officer|president|analyst|assistant|representative|professor|head|chief|c[eft]o|vp)\b/i;

const isId = (heading: string) => IDENTIFYING.test(heading) || /[a-z](Id|ID)$/.test(heading);

/** The columns that most likely name a table's rows. `ids` is the column that identifies them, or -1. */
export function likeliestNames(headings: string[], ids: number, sample: unknown[][]): number[] {
  const values = (column: number) => sample.map((cells) => scalarText(cells[column]) ?? "").filter(Boolean);
  const mostly = (column: number, test: (text: string) => boolean) =>
    values(column).filter(test).length * 2 > values(column).length;
  const holdsWords = (column: number) => values(column).some((text) => /\p{L}/u.test(text));
  const find = (test: (heading: string, column: number) => unknown) => headings.findIndex(test);
  const first = find((heading, column) => heading && column !== ids && !isId(heading));
  const person = personColumns(headings);

  // A label may be a record company, and a title a job.
  const [label, title] = ["label", "title"].map((key) => find((it) => columnKey(it) === key)) as [number, number];
  const usual = namingColumn(headings.map((heading, column) => (column === label || column === title ? "" : heading)));
  if (usual >= 0) return [usual];
  if (label >= 0 && (label <= first || (title < 0 && (isAttribute(headings[first]!) || !holdsWords(first))))) {
    return [label];
  }
  const isPost =
    person.length > 0 ||
    (title > first &&
      (headings.slice(0, title).some(namesPerson) ||
        (!headings.some((it) => CREATOR.test(it)) && mostly(title, (text) => POST.test(text)))));
  if (title >= 0 && !isPost) return [title];
  // Beside its creator, a `work_title` names the row.
  const work = find(
    (heading) => /title$/i.test(heading) && !CREATOR.test(heading) && !/job|post|position/i.test(heading),
  );
  if (work >= 0 && !isPost && CREATOR.test(headings[first] ?? "")) return [work];
  if (person.includes(first) || (title >= 0 && person.length > 0)) return person;

  const goods = find((heading, column) => column !== ids && GOODS.test(heading));
  if (holdsWords(goods)) return [goods];
  if (mostly(ids, (text) => /^\p{Lu}\p{Ll}/u.test(text) && !/\d/.test(text) && !looksOpaque(text))) return [ids];
  const isCode = (column: number) => mostly(column, (text) => /^\S*\d\S*$/.test(text));
  if (isCode(first)) {
    const named = find(
      (heading) => /(name|title)$/i.test(heading) && !isAttribute(heading.replace(/.?(name|title)$/i, "")),
    );
    if (named >= 0) return [named];
  }
  // A colour or an artist does not name a row that has a code of its own.
  const code = find((heading, column) => heading && column < first);
  if (code >= 0 && isAttribute(headings[first]!) && !isOwner(headings[code]!, headings[first]!)) return [code];
  return [holdsWords(first) ? first : Math.max(0, find(Boolean))];
}

/** The column of codes that rows without a name repeat from the row above, as a product's variants do, or -1. */
export function continuedBy(headings: string[], names: number, rows: Iterable<{ cells: unknown[] }>): number {
  const codes = [...headings.keys()].filter((column) => isId(headings[column]!));
  const repeated = new Set<number>();
  let above: unknown[] = [];
  for (const { cells } of codes.length > 0 ? rows : []) {
    for (const column of cells[names] ? [] : codes)
      if (cells[column] && cells[column] === above[column]) repeated.add(column);
    above = cells;
  }
  return codes.find((column) => repeated.has(column)) ?? -1;
}

/** `artist_id` identifies the `artist`, and a bare `id` whatever follows it. */
const isOwner = (code: string, heading: string): boolean =>
  columnKey(code) === "id" || columnKey(code).startsWith(columnKey(heading));

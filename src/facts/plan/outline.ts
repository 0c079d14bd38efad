import { groupBy } from "../../core/group-by.js";

export interface Edge {
  /** Identities, not labels. */
  subject: string;
  predicate: string;
  object: string;
  /** Its object is a number, a date or a flag, which joins nothing to anything. */
  isLiteral?: boolean;
  /** Edges of one sort, such as flags or lengths, are best told together. */
  sort?: string;
  /** It says what kind of thing its subject is. */
  isKind?: boolean;
}

/** Edges that are told together: one subject's, or those of several subjects that have nothing else. */
export interface Topic {
  edges: number[];
  /** A table's row, which is a paragraph to itself. */
  isRow: boolean;
}

/** The edges of each connected piece, in the input's order but for the piece that has `about`. */
export function piecesOf(edges: readonly Edge[], about?: string): number[][] {
  const parents = new Map<string, string>();
  const rootOf = (node: string): string => {
    let root = node;
    for (let parent; (parent = parents.get(root)) !== undefined; root = parent) {
      const above = parents.get(parent);
      if (above !== undefined) parents.set(root, above);
    }
    return root;
  };
  const subjects = new Set(edges.map(({ subject }) => subject));
  for (const { subject, object, isLiteral } of edges) {
    const [from, to] = [rootOf(subject), rootOf(object)];
    if (from !== to && (!isLiteral || subjects.has(object))) parents.set(to, from);
  }
  const pieces = groupBy(edges.keys(), (index) => rootOf((edges[index] as Edge).subject));
  const first = about === undefined ? undefined : pieces.get(rootOf(about));
  return [...new Set([...(first ? [first] : []), ...pieces.values()])];
}

/** Whether the subjects are rows of one table: three or more, each with most of its predicates among the commonest. */
export function isTable(indexes: readonly number[], edges: readonly Edge[]): boolean {
  const rows = [...groupBy(indexes, (index) => edges[index]?.subject).values()];
  const predicates = rows.map((row) => new Set(row.map((index) => edges[index]?.predicate)));
  const counts = new Map<string | undefined, number>();
  for (const predicate of predicates.flatMap((own) => [...own]))
    counts.set(predicate, (counts.get(predicate) ?? 0) + 1);
  const isUsual = (predicate: string | undefined): boolean => 2 * (counts.get(predicate) ?? 0) > rows.length;
  return rows.length > 2 && predicates.every((own) => own.size > 1 && 2 * [...own].filter(isUsual).length > own.size);
}

/** Whether the graph is what data repeats: the rows of a table, or the facts of one entity. */
export function isRecord(edges: readonly Edge[]): boolean {
  const [first] = edges;
  if (!first || (edges.length < 3 && !edges.some(({ isLiteral }) => isLiteral))) return false;
  const isCentre = (node: string): boolean => edges.every(({ subject, object }) => subject === node || object === node);
  return isCentre(first.subject) || isCentre(first.object) || isTable([...edges.keys()], edges);
}

/** Orders the edges by topic: a table's rows as they stand, and any other graph from its main entity outwards. */
export function topicsOf(indexes: readonly number[], edges: readonly Edge[], about?: string): Topic[] {
  const at = (index: number): Edge => edges[index] as Edge;
  const from = groupBy(indexes, (index) => at(index).subject);
  const into = groupBy(
    indexes.filter((index) => !at(index).isLiteral),
    (index) => at(index).object,
  );
  const kindsFirst = (own: readonly number[]): number[] => {
    // Of many kinds, or many attributes that are named as kinds, the first says what the thing is.
    const kind = at(own.find((index) => at(index).isKind) ?? own[0] ?? 0).predicate;
    return own.toSorted((a, b) => Number(at(b).predicate === kind) - Number(at(a).predicate === kind));
  };
  const isAsked = about !== undefined && (from.has(about) || into.has(about));
  if (!isAsked && isTable(indexes, edges))
    return [...from.values()].map((own) => ({ edges: kindsFirst(own), isRow: true }));

  const degree = (node: string): number => (from.get(node)?.length ?? 0) + (into.get(node)?.length ?? 0);
  const weight = (node: string): number => degree(node) + (into.has(node) ? 0 : 1.5);
  const main = isAsked ? about : [...from.keys()].reduce((best, node) => (weight(node) > weight(best) ? node : best));
  const [topics, reached, told]: [Topic[], Set<string>, Set<number>] = [[], new Set([main]), new Set()];
  const tell = (own: readonly number[]): void => {
    const untold = own.filter((index) => !told.has(index));
    for (const index of untold) told.add(index);
    if (untold.length > 0) topics.push({ edges: untold, isRow: false });
  };
  // A set is walked in the order of its additions, those made on the way included.
  for (const node of reached) {
    const [own, incoming] = [from.get(node) ?? [], into.get(node) ?? []];
    if (own.length > 0) tell(kindsFirst(own));
    // All that points at the main entity is part of its description.
    const pointing = incoming.filter((index) => node === main || from.get(at(index).subject)?.length === 1);
    for (const alike of groupBy(pointing, (index) => at(index).predicate).values()) tell(alike);
    for (const index of own) if (!at(index).isLiteral || from.has(at(index).object)) reached.add(at(index).object);
    for (const index of incoming) reached.add(at(index).subject);
  }
  for (const own of from.values()) tell(own);
  return topics;
}

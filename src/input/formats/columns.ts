import { couldLimit, roleOf } from "../../core/language/roles.js";

/** `Source ID`, `source_id` and `:SOURCE_ID` are one name. */
export const columnKey = (name: string): string =>
  name
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export const isAmong = (name: string, others: string[] = []): boolean =>
  others.some((other) => columnKey(other) === columnKey(name));

const names = (list: string) => list.split(" ");
const pairs = (list: string) => names(list).map((pair) => pair.split("/") as [string, string]);

const GRAPH_ENDS = pairs(
  "subject/object s/o subj/obj sub/obj head/tail h/t headentity/tailentity source/target src/dst src/tgt src/dest " +
    "sourcenode/targetnode sourcename/targetname sourceentity/targetentity sourceid/targetid startid/endid " +
    "startnode/endnode fromnode/tonode node1/node2 entity1/entity2 e1/e2 subjectlabel/objectlabel " +
    "subjectname/objectname subjectid/objectid headname/tailname headid/tailid srcid/tgtid srcid/dstid " +
    "sourcenodeid/targetnodeid fromid/toid fromname/toname " +
    "subjekt/objekt sujet/objet sujeto/objeto soggetto/oggetto",
);
/** These also head the columns of ordinary tables, such as a timetable. */
const EVERYDAY_ENDS = pairs("from/to start/end source/destination subject/value entity/value item/value s/v");
const PREDICATES = names(
  "predicate p pred relation rel r relationship relationtype relationshiptype reltype edgetype edgelabel property " +
    "prop attribute predicatelabel relationlabel relationname predicateid relationid pradikat predikat predicat predicado predicato",
);
const EVERYDAY_PREDICATES = names("label type edge interaction verb link");
const EDGE_EXTRAS = names("id weight key");

/** Indexes into a header. `predicates` are the candidates, best first. */
export interface EdgeColumns {
  subject: number;
  object: number;
  predicates: number[];
}

/** The columns that a header names as an edge's ends. `everyday` names also head the columns of ordinary tables. */
export function endColumns(
  header: readonly string[],
): { subject: number; object: number; everyday: boolean } | undefined {
  const keys = header.map(columnKey);
  const find = (wanted: string[][]) => wanted.map((pair) => indexesOf(keys, pair)).find((found) => found.length === 2);
  const graphEnds = find(GRAPH_ENDS);
  // `person1` and `person2`, or `gene_a` and `gene_b`.
  const stem = header
    .slice(0, 3)
    .map((heading) => /^(\p{L}{3,})(?:[ _]?1|[ _]a|[ _]?A)$/u.exec(heading)?.[1])
    .find(Boolean);
  const twins =
    stem && !keys.includes(`${columnKey(stem)}3`)
      ? ["12", "ab"].map((marks) => [...marks].map((it) => columnKey(stem) + it))
      : [];
  const [subject, object] = graphEnds ?? find([...EVERYDAY_ENDS, ...twins]) ?? [];
  return subject === undefined ? undefined : { subject, object: object!, everyday: !graphEnds };
}

const indexesOf = (keys: string[], wanted: string[]) =>
  wanted.map((name) => keys.indexOf(name)).filter((index) => index >= 0);

/** The columns whose names would do for a predicate's, best first. */
export const predicateColumns = (header: readonly string[]): number[] =>
  indexesOf(header.map(columnKey), [...PREDICATES, ...EVERYDAY_PREDICATES]);

/** The roles that a header, or a record's keys, name; undefined unless they can only name an edge. */
export function edgeColumns(header: readonly string[]): EdgeColumns | undefined {
  const found = endColumns(header);
  if (!found) return undefined;
  const { subject, object } = found;
  const [keys, ends, graphEnds] = [header.map(columnKey), [subject, object], !found.everyday];
  const named = indexesOf(keys, PREDICATES);
  const predicates = predicateColumns(header);
  const others = keys.flatMap((key, index) =>
    key && !ends.includes(index) && !EDGE_EXTRAS.includes(key) ? index : [],
  );
  if (named.length > 0 || (graphEnds && predicates.length > 0) || others.length === 0) {
    return { subject, object, predicates };
  }
  if (others.length > 1 || !(graphEnds || predicates.length > 0)) return undefined;
  // The one other column is the predicate where it stands between the ends, and otherwise may be a year or a score.
  const other = others[0]!;
  const isPredicate =
    predicates.length > 0 ||
    (roleOf(header[other]!) === "qualifier" &&
      !couldLimit(header[other]!) &&
      ((subject < other && other < object) || /rel|type|kind|label|name/.test(keys[other]!)));
  return { subject, object, predicates: isPredicate ? others : [] };
}

export const isPredicateColumn = (name: string): boolean => PREDICATES.includes(columnKey(name));

export const namesPredicate = (name: string): boolean =>
  isPredicateColumn(name) || EVERYDAY_PREDICATES.includes(columnKey(name));

/** For an edge that has no label. */
export const UNLABELLED_EDGE = "connected to";

const NAMING = names("name label title displayname fullname productname nom nombre nome naam namn navn nazwa titel");

/** The index of the column or attribute that usually names a thing, or -1. */
export function namingColumn(header: readonly string[]): number {
  const keys = header.map(columnKey);
  return keys.indexOf(NAMING.find((name) => keys.includes(name)) ?? " ");
}

/** The indexes of a person's first and last name, if there are both. */
export function personColumns(header: readonly string[]): number[] {
  const keys = header.map(columnKey);
  const parts = [/^(first|given|fore)name$/, /^(last|family|sur)name$/];
  const columns = parts.map((part) => keys.findIndex((key) => part.test(key)));
  return columns.includes(-1) ? [] : columns;
}

import { isAmong } from "./columns.js";
import type { ColumnChoices } from "./draft.js";
import { groupBy, shortKey } from "./keys.js";
import { anyPhrase, namesSpan, namesTime, roleOf, spaced } from "../../core/language/roles.js";
import { spelt } from "../../core/spelling.js";
import { isAmount } from "./scalars.js";
import { badFile } from "./source.js";
import type { RdfTerm } from "./rdf/quads.js";
import { type Kind, splitTied } from "./ties.js";

/** One row of results: a term, or none, for each variable. */
export type Solution = (RdfTerm | undefined)[];

interface Table {
  variables: string[];
  solutions: Solution[];
  /** The column that the results are about. */
  first: number;
  file: string;
}

/** Kinds of linked thing, each with what could as well be said of it as of the first variable. */
const DESCRIBABLE: [link: RegExp, attribute: RegExp][] = [
  [
    anyPhrase("(.* )?(city|town|village|capital|seat|municipality|island|place), birthplace"),
    anyPhrase("population, pop, area, elevation, inhabitants"),
  ],
  [
    anyPhrase(`spouse, partner, father, mother, parent, child, sibling, author, director, founder, creator, composer
      architect, mayor, president, leader, ceo, head of (state|government)`),
    anyPhrase("(date of |place of )?(birth|death) ?(date|year|place)?, born, died, dob, age, gender, citizenship"),
  ],
];

/** A column is compared with so many groups before it, which keeps wide results linear. */
const REACH = 8;

/**
 * A query's results do not say what each column describes. This groups the columns that go together, by their names
 * and by how their values vary. Only a group's `facts` are said of the first variable, and the rest qualify those.
 */
export function columnGroups(
  table: Table,
  columns: number[],
  { subjectColumn, qualifierColumns }: ColumnChoices,
): { facts: number[]; qualifiers: number[] }[] {
  const { variables, solutions, first, file } = table;
  const names = variables.map((variable) => spaced(variable).replace(/(?<=.) label$/, ""));
  const kinds = new Map(columns.map((column) => [column, kindOf(table, column)]));
  const bySubject = [...groupBy(solutions, (solution) => textOf(solution, first)).values()];
  const repeated = bySubject.filter((rows) => rows.length > 1);
  const groups: number[][] = [];

  const groupOf = (column: number): number[] | undefined => {
    const name = names[column]!;
    const recent = groups.slice(-REACH).reverse();
    const links = recent.filter(([lead]) => kinds.get(lead!) === "link");
    const isDetail = namesTime(name) || roleOf(name) === "unit";
    if (isAmong(name, qualifierColumns)) return (!isDetail && links[0]) || recent[0];
    const namesake = recent.find((group) =>
      group.some((other) => name.startsWith(`${names[other]} `) && (isDetail || kinds.get(other) === "link")),
    );
    if (namesake || name.startsWith(`${names[first]} `)) return namesake;
    const tied = recent.find(([lead]) => varyTogether(repeated, lead!, column));
    if (tied || subjectColumn !== undefined) return tied;

    // What stays the same for a subject while its links change is the subject's.
    const open = (group?: number[]) =>
      group && !repeated.some((rows) => isApart(rows, group[0]!, column)) ? group : undefined;
    const [last, link] = [open(recent[0]), open(links[0])];
    const followsAmount = last && kinds.get(last[0]!) === "amount";
    if (followsAmount && (roleOf(name) === "unit" || /^(date|point in time|as of)$/.test(name))) return last;
    if (!link) return undefined;
    if (namesSpan(name) || (name === "rank" && kinds.get(column) === "link")) return link;
    const follows = followsLink(table, link[0]!, column);
    if (follows !== undefined) return follows ? link : undefined;
    if (!DESCRIBABLE.some(([thing, attribute]) => thing.test(names[link[0]!]!) && attribute.test(name)))
      return undefined;
    const [subject, linked, own] = [first, link[0]!, column].map((index) => variables[index]);
    const ways = `For the first, add ${spelt({ subjectColumn: subject! })}. For the second, add ${spelt({ qualifierColumns: own! })}.`;
    throw badFile(file, `?${own} may describe ?${subject} or ?${linked}, and the rows do not show which. ${ways}`);
  };
  for (const column of columns) if (!groupOf(column)?.push(column)) groups.push([column]);
  return groups.map((group) => splitTied(group, (column) => kinds.get(column)!));
}

const textOf = (solution: Solution, column: number): string => solution[column]?.value ?? "";

const distinct = (rows: Solution[], ...columns: number[]): number =>
  new Set(rows.map((row) => shortKey(columns.map((column) => textOf(row, column)).join("\0")))).size;

function kindOf({ variables, solutions }: Table, column: number): Kind {
  if (roleOf(variables[column]!) === "unit") return "unit";
  const terms = solutions.flatMap((solution) => solution[column] ?? []);
  const isPage = ({ value }: { value: string }) =>
    /\/Special:FilePath\/|\.wikipedia\.org\/|\.(jpe?g|png|svg)$/i.test(value);
  if (/[a-z]Label$/.test(variables[column]!) || terms.some((term) => term.termType !== "Literal" && !isPage(term))) {
    return "link";
  }
  if (namesTime(variables[column]!)) return "time";
  return terms.length > 0 && terms.every(({ value }) => isAmount(value)) ? "amount" : "other";
}

/** Two lists of one subject's values come in every combination. Columns that go together come only in some. */
function varyTogether(subjects: Solution[][], one: number, other: number): boolean {
  let balance = 0;
  for (const rows of subjects) {
    const [ones, others] = [distinct(rows, one), distinct(rows, other)];
    if (ones > 1 && others > 1) balance += distinct(rows, one, other) < ones * others ? 1 : -1;
  }
  return balance > 0;
}

/** Whether one subject's rows give each of several links the same values of a column. */
const isApart = (rows: Solution[], link: number, column: number): boolean =>
  distinct(rows, link) > 1 &&
  rows.every((row) => row[column]) &&
  distinct(rows, link, column) === distinct(rows, link) * distinct(rows, column);

/** Whether subjects that share a link also share this column's value. Undefined if the rows do not show. */
function followsLink({ solutions, first }: Table, link: number, column: number): boolean | undefined {
  const filled = solutions.filter((solution) => solution[link] && solution[column]);
  const byLink = [...groupBy(filled, (solution) => textOf(solution, link)).values()];
  const shared = byLink.filter((rows) => distinct(rows, first) > 1);
  if (shared.some((rows) => distinct(rows, first, column) < distinct(rows, first) * distinct(rows, column)))
    return false;
  // That all rows have one genre or one type shows nothing.
  const isTelling = distinct(filled, column) > 1 || filled.every((solution) => isAmount(textOf(solution, column)));
  return shared.length > 0 && isTelling ? true : undefined;
}

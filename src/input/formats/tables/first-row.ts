import { isHeading } from "../headings.js";
import { iriIn } from "../rdf/iri.js";
import { spaced } from "../../../core/language/roles.js";
import { isAmount } from "../scalars.js";

const VERBS =
  /^(is|are|was|were|has|have|had|can|knows|likes|loves|owns|uses|treats|causes|contains|includes|leads|manages|makes|produces|requires|follows|borders|wrote|won|born)\b|\b(of|in|on|at|to|by|for|from|with|as|into|under|a)$|^[a-z]{3,}ed$/;

/** Whether a cell reads as a predicate and not as a heading or a name: "works for", `KNOWS_WELL`, `ex:knows`. */
export function isVerbal(cell: string): boolean {
  if (isHeading(cell)) return false;
  return (
    VERBS.test(spaced(cell)) || /^\p{Ll}{2,}[^s]s\b|^\p{Lu}+(_\p{Lu}+)+$|^\p{Lu}{4,}S$|^P\d+$|^\w+:\S+$/u.test(cell)
  );
}

const isPredicate = (cell: string) => isVerbal(cell) || isHeading(cell);
const isLower = (cell: string) => /^\p{Ll}/u.test(cell);
const isYear = (cell: string) => /^(19|20)\d\d$/.test(cell);
const isNumbered = (cell: string) => /^\p{L}\D*\d+$/u.test(cell);
const stemOf = (cell: string) => cell.replace(/\d/g, "");
/** Unlike `col1, col2, col3`. */
const isPartlyNumbered = (cells: string[]) => cells.some(isNumbered) && !cells.every(isNumbered);
export const isName = (cell: string): boolean =>
  /^\p{Lu}\p{Ll}/u.test(cell) && !isLower(cell.split(" ").at(-1)!) && !isPredicate(cell);

/** Whether a file's first row, in which no heading names an edge, heads a table or is a record like the rest. */
export function firstRowOf(first: string[], body: string[][]): "header" | "record" | "either" {
  const [subject = "", middle = ""] = first;
  const below = (column: number) => body.map((cells) => cells[column] ?? "").filter(Boolean);
  const mostly = (column: number, test: (cell: string) => boolean) =>
    below(column).filter(test).length * 2 > below(column).length;
  const isTriple = first.length === 3;
  if (body.length === 0) return first.every(isHeading) && !isPartlyNumbered(first) ? "either" : "record";
  // `Person0` heads nothing if `Person1` stands below it.
  const isInSeries = (cell: string, column: number) =>
    isNumbered(cell) &&
    below(column).some((other) => other !== cell && isNumbered(other) && stemOf(other) === stemOf(cell));
  if (first.some(isInSeries)) return "record";

  const values = first.filter((cell) => isAmount(cell) || iriIn(cell));
  if (values.length > 0) {
    // Years head the columns of a series.
    const isSeries = values.every(isYear) && !isYear(subject) && mostly(first.indexOf(values[0]!), isAmount);
    const areYearsBelow = mostly(first.indexOf(values[0]!), isYear);
    return isSeries && !areYearsBelow && (isHeading(subject) || values.length > 1) ? "header" : "record";
  }
  if (mostly(1, isAmount)) return "header";

  const known = first.filter(isHeading).length;
  const hasPredicates = mostly(1, isPredicate);
  const recurs = (cell: string, column: number) => below(column).includes(cell);
  const headsNames =
    mostly(0, (cell) => !isLower(cell) && !isHeading(cell)) &&
    !recurs(subject, 0) &&
    (isHeading(subject) || (first.every(isLower) && !hasPredicates));
  const recursAcross = isTriple && (recurs(subject, 2) || recurs(first[2]!, 0));
  const isRepeated = recursAcross || first.some((cell, column) => cell && recurs(cell, column));
  const headsAmounts = first.some((_, column) => mostly(column, isAmount));
  if (isRepeated || isVerbal(middle)) {
    const headsValues = isLower(middle) ? isHeading(subject) && !hasPredicates : mostly(1, isName);
    if (headsNames || (!isRepeated && headsValues)) return isTriple ? "either" : "header";
    return !isTriple && !hasPredicates && (known >= 2 || (headsAmounts && !isRepeated)) ? "header" : "record";
  }
  if (!isHeading(subject) && !isLower(subject) && isLower(middle) && known < first.length - 1) return "record";
  if (!isTriple) {
    return isHeading(subject) || headsNames || headsAmounts || known >= 2 ? "header" : "either";
  }
  if (hasPredicates) return headsNames || known === 3 ? "either" : "record";
  if (known >= 2 && (isHeading(subject) || mostly(1, isName))) return "header";
  const differsInCase = !isLower(middle) && /^\p{Lu}/u.test(middle) && mostly(1, isLower);
  // A new thing in each row, and a few values that recur beside them.
  const [things, middles] = [below(0), below(1)];
  const headsClasses =
    isLower(middle) &&
    new Set(things).size === things.length &&
    new Set(middles).size < middles.length &&
    !middles.some(isPredicate) &&
    !isHeading(middle);
  // Names in lower case: phrases below a word, none of which is a verb or a heading.
  const headsPhrases =
    first.every(isLower) && !middle.includes(" ") && middles.every((cell) => cell.includes(" ") && !isPredicate(cell));
  const isDoubtful =
    isHeading(subject) ||
    headsNames ||
    known >= 2 ||
    mostly(1, isName) ||
    differsInCase ||
    headsClasses ||
    headsPhrases;
  return isDoubtful ? "either" : "record";
}

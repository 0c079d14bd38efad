import { columnKey, edgeColumns, isPredicateColumn, namingColumn } from "./columns.js";
import { type Draft, type ParseOptions, type Statement, Thing, type Value } from "./draft.js";
import { chosenColumns, namedColumn, requiredColumn } from "./edge-header.js";
import { iriIn, localName, RDFS } from "./rdf/iri.js";
import { QuadReader, type RdfTerm } from "./rdf/quads.js";
import { namesTime, negatesRow, roleOf } from "../../core/language/roles.js";
import { spelt } from "../../core/spelling.js";
import { isAmount, scalarText } from "./scalars.js";
import { badFile } from "./source.js";
import { columnGroups, type Solution } from "./sparql-groups.js";
import { termIn } from "./triples.js";
import { wikidataDate } from "./wikidata/dates.js";

const TERM_TYPES: Record<string, string> = { uri: "NamedNode", bnode: "BlankNode", triple: "Quad" };

/** A term as the JSON and XML result formats describe it. */
export const resultTerm = (type: string, value: string, language?: string, datatype?: string): RdfTerm => ({
  termType: TERM_TYPES[type] ?? "Literal",
  value,
  language,
  datatype: datatype === undefined ? undefined : { value: datatype },
});

/** For each variable, the index of the one that adds `suffix` to its name, as `?xLabel` does, or -1. */
function companions(variables: readonly string[], suffix: string): number[] {
  const indexes = new Map(variables.map((variable, index) => [columnKey(variable), index]));
  return variables.map((variable) => (variable ? (indexes.get(columnKey(variable) + suffix) ?? -1) : -1));
}

const holds = (solutions: Solution[], column: number, test: (term: RdfTerm) => boolean) =>
  solutions.some((solution) => solution[column] && test(solution[column]));
const isIri = (term: RdfTerm) => term.termType === "NamedNode";
const isLabelVariable = (variable: string) => /^\w*[a-z\d]Label$/.test(variable);

/** A query's results have `?variables`, Wikidata's `xLabel` columns, or a first column of IRIs under a header. */
export function isResults(header: string[], firstRow: string[] = [], { format }: ParseOptions): boolean {
  if (format === "sparql" || header.every((cell) => /^\?\w+$/.test(cell))) return true;
  const labels = companions(header, "label");
  if (labels[0]! >= 0 || (labels.some((index) => index >= 0) && header.some(isPredicateColumn))) return true;
  if (!header.every((cell) => /^\w+$/.test(cell))) return false;
  if (isLabelVariable(header[0] ?? "") || labels.some((index) => isLabelVariable(header[index] ?? ""))) return true;
  const isAddress = header.length > 3 && /(url|link|page|image)$/i.test(header[0]!);
  return !edgeColumns(header) && !isAddress && iriIn(firstRow[0] ?? "") !== undefined;
}

/** Results whose terms are cells of text. */
export function addTextResults(
  header: string[],
  rows: unknown[][],
  name: string,
  draft: Draft,
  options: ParseOptions,
): void {
  const variables = header.map((cell) => cell.replace(/^\?/, ""));
  const solutions = rows.map((cells) => cells.map(scalarText).map((cell) => (cell ? termIn(cell) : undefined)));
  addSolutions(variables, solutions, name, draft, options);
}

/** Results with a predicate variable are triples. Any others are about their first variable. */
export function addSolutions(
  variables: string[],
  solutions: Solution[],
  name: string,
  draft: Draft,
  options: ParseOptions,
): void {
  const results = new Results(variables, solutions, draft);
  const { columns, names } = results;
  const usual = tripleColumns(columns, names, name);
  const edge = chosenColumns(variables, usual, name, options);
  const skipRow = (index: number) => draft.skips.add("no_value", name, () => `${name}: result ${index + 1}`);

  if (edge) {
    const [link = -1] = edge.predicates;
    const others = columns.filter((column) => ![edge.subject, link, edge.object].includes(column));
    return solutions.forEach((solution, index) => {
      const [subject, object] = [results.thingAt(solution, edge.subject), results.valueAt(solution, edge.object)];
      const predicate = link < 0 ? draft.attribute(names[edge.object]!) : results.thingAt(solution, link);
      if (!subject || !predicate || !object) return skipRow(index);
      const notes = results.notesAt(solution, others);
      draft.state(subject, notes.length > 0 ? { predicate, object, notes } : { predicate, object });
    });
  }

  const { subjectColumn, citationColumns = [] } = options;
  const chosen = subjectColumn && requiredColumn(names, subjectColumn.replace(/^\?/, ""), spelt("subjectColumn"), name);
  const first =
    typeof chosen === "number"
      ? columns.find((it) => names[it] === names[chosen])!
      : firstThing(columns, names, solutions);
  const cited = citationColumns.map((column) => namedColumn(names, column));
  const isStatement = (column: number) => solutions.some((it) => it[column]?.value.includes("/entity/statement/"));
  const aboutRow = columns.filter((it) => cited.includes(it) || negatesRow(names[it]!) || isStatement(it));
  const rest = columns.filter((column) => column !== first && !aboutRow.includes(column));
  // ?cityName and ?cityDescription are the name and the description of ?city.
  const prefix = new RegExp(`^${columnKey(names[first] ?? "")}_?(?=(name|description|altlabel)$)`, "i");
  const own = names.map((variable) => variable.replace(prefix, ""));
  const naming = results.hasLabel(first) ? undefined : rest[namingColumn(rest.map((column) => own[column]!))];
  const described = rest.filter((column) => column !== naming);
  const groups = columnGroups({ variables, solutions, first, file: name }, described, options);
  const label = draft.iri(`${RDFS}label`);

  solutions.forEach((solution, index) => {
    const subject = results.thingAt(solution, first);
    if (!subject) return skipRow(index);
    const given = naming === undefined ? undefined : results.valueAt(solution, naming);
    const isNamed = solution[first]!.termType === "Literal";
    if (given) draft.state(subject, { predicate: isNamed ? draft.attribute(own[naming!]!) : label, object: given });
    for (const { facts, qualifiers } of groups) {
      const details = results.notesAt(solution, qualifiers);
      const notes = [...details, ...results.notesAt(solution, aboutRow)];
      for (const column of facts) {
        const [predicate, object] = [draft.attribute(own[column]!), results.valueAt(solution, column)];
        if (object) draft.state(subject, notes.length > 0 ? { predicate, object, notes } : { predicate, object });
        else if (details.length > 0) skipRow(index);
      }
    }
  });
}

/** A measure that is selected first is not what the results are about, as a year or an id may be. */
function firstThing(columns: number[], names: string[], solutions: Solution[]): number {
  const [first = 0] = columns;
  const isKey = namesTime(names[first] ?? "") || roleOf(names[first] ?? "") === "citation";
  if (isKey || holds(solutions, first, ({ value }) => !isAmount(value))) return first;
  return columns.find((column) => holds(solutions, column, isIri)) ?? first;
}

/** Reads the terms of a query's results, each with what its companion columns say of it. */
class Results {
  /** The variables that are no other's label or precision. */
  readonly columns: number[];
  readonly names: string[];
  private readonly labels: number[];
  private readonly precisions: number[];
  private readonly isWikidata: boolean;
  private readonly reader: QuadReader;

  constructor(
    variables: string[],
    solutions: Solution[],
    private readonly draft: Draft,
  ) {
    const named = companions(variables, "name");
    this.labels = companions(variables, "label").map((label, column) =>
      label < 0 && column > 0 && named[column]! >= 0 && holds(solutions, column, isIri) ? named[column]! : label,
    );
    const anywhere = (test: (term: RdfTerm) => boolean) =>
      variables.some((_, column) => holds(solutions, column, test));
    this.isWikidata =
      anywhere((term) => isIri(term) && /\/entity\/[PQ]\d+$/.test(term.value)) ||
      (variables.some(isLabelVariable) && !anywhere(isIri));

    // A precision is that of the date that it is named after, or else of the last before it.
    this.precisions = companions(variables, "precision");
    const paired = new Set(this.precisions);
    const isDate = (column: number) => holds(solutions, column, ({ value }) => /^[+-]?\d+-\d\d-\d\dT/.test(value));
    let date = -1;
    variables.forEach((variable, column) => {
      if (!this.isWikidata || !isDate(column)) this.precisions[column] = -1;
      else date = column;
      if (date >= 0 && /prec(ision)?$/i.test(variable) && !paired.has(column)) this.precisions[date] = column;
    });
    const accompanying = new Set([...this.labels, ...this.precisions]);
    this.columns = [...variables.keys()].filter((column) => !accompanying.has(column));
    this.names = variables.map((variable) => variable.replace(/(?<=.)[_ ]?Label$/, ""));
    this.reader = new QuadReader(draft);
  }

  hasLabel(column: number): boolean {
    return this.labels[column]! >= 0;
  }

  valueAt(solution: Solution, column: number): Value | undefined {
    const [term, named] = [solution[column], solution[this.labels[column]!]];
    const value = term && this.reader.value(term);
    if (this.isWikidata && value && !(value instanceof Thing)) {
      const date = wikidataDate(value.value, solution[this.precisions[column]!]?.value);
      if (date) return date;
    }
    // Wikidata's label service answers with the id where it has no label.
    if (!value || !named || named.value === localName(term.value) || named.value === term.value) return value;
    const thing = value instanceof Thing ? value : term.datatype ? undefined : this.draft.node(term.value);
    if (thing) thing.label ??= named.value;
    return thing ?? value;
  }

  thingAt(solution: Solution, column: number): Thing | undefined {
    const value = this.valueAt(solution, column);
    if (!value || value instanceof Thing) return value;
    const thing = this.draft.node(value.value);
    if (!/^[PQ]\d+$/.test(value.value)) thing.label ??= value.value;
    return thing;
  }

  notesAt(solution: Solution, columns: number[]): Statement[] {
    return columns.flatMap((column): Statement | [] => {
      const [name, object] = [this.names[column]!, this.valueAt(solution, column)];
      // A weight that a query selects is a fact about something.
      const role = /^(weight|strength)$/i.test(name) ? "qualifier" : undefined;
      return object ? { predicate: this.draft.attribute(name), object, role } : [];
    });
  }
}

function tripleColumns(columns: number[], names: string[], file: string) {
  const header = columns.map((column) => names[column]!);
  const at = (subject: number, predicate: number, object: number) => ({
    subject: columns[subject]!,
    predicates: [columns[predicate]!],
    object: columns[object]!,
  });
  const roles = edgeColumns(header);
  const named = roles?.predicates[0];
  if (roles && named !== undefined) return at(roles.subject, named, roles.object);
  if (header.length === 3 && header.every((name) => name.length === 1)) return at(0, 1, 2);
  // A one-letter ?p or ?r beside other names is as likely a person or a river.
  const position = header.findIndex((name) => isPredicateColumn(name) && (name.length > 1 || header.length <= 3));
  if (position > 0 && position < header.length - 1) return at(0, position, position + 1);
  if (position === 0 && header.length === 2 && /^(o|obj|object|v|val|value|hasValue)$/i.test(header[1]!)) {
    throw badFile(file, "the results have a predicate and a value but no subject. Select the subject too.");
  }
  return undefined;
}

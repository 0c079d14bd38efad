import { columnKey, edgeColumns, isPredicateColumn, namingColumn } from "./columns.js";
import { type Draft, Thing } from "./draft.js";
import { localName, RDFS } from "./rdf/iri.js";
import { QuadReader, type RdfTerm } from "./rdf/quads.js";
import { badFile } from "./source.js";

/** One row of results: a term, or none, for each variable. */
export type Solution = (RdfTerm | undefined)[];

const TERM_TYPES: Record<string, string> = { uri: "NamedNode", bnode: "BlankNode", triple: "Quad" };

/** A term as the JSON and XML result formats describe it. */
export const resultTerm = (type: string, value: string, language?: string, datatype?: string): RdfTerm => ({
  termType: TERM_TYPES[type] ?? "Literal",
  value,
  language,
  datatype: datatype === undefined ? undefined : { value: datatype },
});

/** For each variable, the index of its `?xLabel`, or -1. */
export function labelColumns(variables: readonly string[]): number[] {
  const indexes = new Map(variables.map((variable, index) => [columnKey(variable), index]));
  return variables.map((variable) => (variable && indexes.get(`${columnKey(variable)}label`)) || -1);
}

/** Results with a predicate variable are triples. Any others are a table about their first variable. */
export function addSolutions(variables: string[], solutions: Solution[], name: string, draft: Draft): void {
  const labels = labelColumns(variables);
  const labelling = new Set(labels);
  const columns = variables.flatMap((_, index) => (labelling.has(index) ? [] : index));
  const names = variables.map((variable) => variable.replace(/(?<=.)[_ ]?Label$/, ""));
  const edge = tripleColumns(columns, names, name);
  const reader = new QuadReader(draft);
  const label = draft.iri(`${RDFS}label`);

  const valueAt = (solution: Solution, column: number) => {
    const [term, named] = [solution[column], solution[labels[column]!]];
    const value = term && reader.value(term);
    // Wikidata's label service answers with the id where it has no label.
    if (!value || !named || named.value === localName(term.value) || named.value === term.value) return value;
    const thing = value instanceof Thing ? value : term.datatype ? undefined : draft.node(term.value);
    if (thing) thing.label ??= named.value;
    return thing ?? value;
  };
  const thingAt = (solution: Solution, column: number) => {
    const value = valueAt(solution, column);
    if (!value || value instanceof Thing) return value;
    const thing = draft.node(value.value);
    if (!/^[PQ]\d+$/.test(value.value)) thing.label ??= value.value;
    return thing;
  };
  const skipRow = (index: number) => draft.skips.add("no_value", name, () => `${name}: result ${index + 1}`);

  if (edge) {
    for (const column of columns.filter((column) => !edge.includes(column))) {
      draft.skips.add("other_column", name, () => `${name}: ?${variables[column]}`);
    }
    return solutions.forEach((solution, index) => {
      const [subject, predicate] = [thingAt(solution, edge[0]), thingAt(solution, edge[1])];
      const object = valueAt(solution, edge[2]);
      if (subject && predicate && object) draft.state(subject, { predicate, object });
      else skipRow(index);
    });
  }

  const [first = 0, ...rest] = columns;
  // ?cityName and ?cityDescription are the name and the description of ?city.
  const own = (column: number) =>
    names[column]!.replace(new RegExp(`^${columnKey(names[first]!)}_?(?=(name|description|altlabel)$)`, "i"), "");
  const naming = labels[first]! < 0 ? rest[namingColumn(rest.map(own))] : undefined;
  const predicates = new Map(rest.map((column) => [column, draft.attribute(own(column))]));
  solutions.forEach((solution, index) => {
    const subject = thingAt(solution, first);
    if (!subject) return skipRow(index);
    const isNamed = solution[first]!.termType === "Literal";
    for (const [column, predicate] of predicates) {
      const object = valueAt(solution, column);
      if (object) draft.state(subject, { predicate: column === naming && !isNamed ? label : predicate, object });
    }
  });
}

function tripleColumns(columns: number[], names: string[], file: string): [number, number, number] | undefined {
  const header = columns.map((column) => names[column]!);
  const roles = edgeColumns(header);
  const named = roles?.predicates[0];
  if (roles && named !== undefined) return [columns[roles.subject]!, columns[named]!, columns[roles.object]!];
  if (header.length === 3 && header.every((name) => name.length === 1)) return columns as [number, number, number];
  // A one-letter ?p or ?r beside other names is as likely a person or a river.
  const position = header.findIndex((name) => isPredicateColumn(name) && (name.length > 1 || header.length <= 3));
  if (position > 0 && position < header.length - 1) return [columns[0]!, columns[position]!, columns[position + 1]!];
  if (position === 0 && header.length === 2 && /^(o|obj|object|v|val|value|hasValue)$/i.test(header[1]!)) {
    throw badFile(file, "the results have a predicate and a value but no subject. Select the subject too.");
  }
  return undefined;
}
